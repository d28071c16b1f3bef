package incidents;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** 9,800 threads wait on a semaphore of 200, and 500 on an empty pool, while the carriers idle. */
public final class Bottlenecks {
    private static final Semaphore PERMITS = new Semaphore(200);
    private static final BlockingQueue<Object> POOL = new LinkedBlockingQueue<>();

    private Bottlenecks() {}

    private static void callBackend() throws InterruptedException {
        PERMITS.acquire();
        Thread.sleep(Stage.FOREVER_MILLIS);
    }

    private static void borrow() throws InterruptedException {
        POOL.take();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 500; i++) {
            Stage.virtual("borrower", Bottlenecks::borrow);
        }
        for (int i = 0; i < 10_000; i++) {
            Stage.virtual("caller", Bottlenecks::callBackend);
        }
        Stage.until(() -> PERMITS.getQueueLength() == 9_800);
        Stage.ready();
    }
}
