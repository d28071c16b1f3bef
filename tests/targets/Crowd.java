import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Many parked virtual threads of about 30 frames. Arguments: their number, and a shape.
 *
 * <ul>
 *   <li>alike: 64 different stacks
 *   <li>distinct: nearly every stack differs
 *   <li>deep: 1,000 frames
 *   <li>named: each has a name of its own
 *   <li>executors: ten threads to an executor
 *   <li>waiters: they wait on 64 semaphores
 *   <li>loners: each waits on a semaphore of its own
 *   <li>active: one in a hundred wakes ten times a second
 *   <li>churn: besides, short threads start and end all the time
 * </ul>
 *
 * <p>The property "depth" sets the depth of their recursion.
 */
public final class Crowd {
    private static final Semaphore[] GATES = new Semaphore[64];
    private static final List<ExecutorService> EXECUTORS = new ArrayList<>();
    private static CountDownLatch arrived;
    private static String shape;

    private Crowd() {}

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        shape = args[1];
        arrived = new CountDownLatch(count);
        java.util.Arrays.setAll(GATES, i -> new Semaphore(0));
        for (int i = 0; i < count; i++) {
            start(i);
        }
        arrived.await();
        if (shape.equals("churn")) {
            Thread.ofPlatform().daemon().start(Crowd::churn);
        }
        System.out.println("READY");
        System.in.readAllBytes();
    }

    private static void start(int number) {
        int path = shape.equals("distinct") ? number : number % 64;
        int depth = Integer.getInteger("depth", shape.equals("deep") ? 1000 : 23);
        Runnable task = () -> descend(depth, path, number);
        if (shape.equals("executors")) {
            if (number % 10 == 0) {
                EXECUTORS.add(Executors.newVirtualThreadPerTaskExecutor());
            }
            EXECUTORS.getLast().execute(task);
        } else if (shape.equals("named")) {
            Thread.ofVirtual().name("request-handler-" + number).start(task);
        } else {
            Thread.startVirtualThread(task);
        }
    }

    /** Each bit of the path picks one of two lines. */
    private static int descend(int depth, int path, int number) {
        if (depth == 0) {
            return rest(number);
        }
        if ((path & 1) == 0) {
            return descend(depth - 1, path >> 1, number) + 1;
        }
        return descend(depth - 1, path >> 1, number) + 2;
    }

    private static int rest(int number) {
        arrived.countDown();
        while (number >= 0) {
            switch (shape) {
                case "waiters" -> GATES[number % GATES.length].acquireUninterruptibly();
                case "loners" -> new Semaphore(0).acquireUninterruptibly();
                case "active" -> LockSupport.parkNanos(number % 100 == 0 ? 100_000_000 : 1L << 60);
                default -> LockSupport.park();
            }
        }
        return 0;
    }

    private static void churn() {
        while (true) {
            for (int i = 0; i < 100; i++) {
                Thread.ofVirtual().name("job-" + System.nanoTime())
                        .start(() -> LockSupport.parkNanos(200_000_000));
            }
            LockSupport.parkNanos(1_000_000);
        }
    }
}
