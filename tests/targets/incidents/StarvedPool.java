package incidents;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;

/** Waiters for the only connection pin both carriers, so its holder cannot run to return it. */
public final class StarvedPool {
    private static final BlockingQueue<Object> POOL = new ArrayBlockingQueue<>(1);

    private StarvedPool() {}

    private static void borrow() throws InterruptedException {
        POOL.put(POOL.take());
    }

    private static void query(CountDownLatch answer) throws InterruptedException {
        answer.await();
        POOL.put(new Object());
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch answer = new CountDownLatch(1);
        Stage.untilWaiting(Stage.virtual("holder", () -> query(answer)));
        Stage.untilWaiting(Stage.virtual("pinned-1", () -> Pins.by(args[0], StarvedPool::borrow)));
        Stage.untilWaiting(Stage.virtual("pinned-2", () -> Pins.by(args[0], StarvedPool::borrow)));
        answer.countDown();
        Stage.ready();
    }
}
