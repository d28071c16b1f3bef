package incidents;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Much that looks like trouble and is none: as many sleepers as the argument says, idle workers,
 * threads in Object.wait, brief pins, and requests that take turns at a lock.
 */
public final class Healthy {
    private static final Lock LOCK = new ReentrantLock();

    private Healthy() {}

    private static void awaitNotice(Object monitor) throws InterruptedException {
        synchronized (monitor) {
            monitor.wait();
        }
    }

    private static void request() throws InterruptedException {
        LOCK.lock();
        try {
            Thread.yield();
        } finally {
            LOCK.unlock();
        }
        Thread.sleep(300);
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch started = new CountDownLatch(Integer.parseInt(args[0]));
        for (long i = started.getCount(); i > 0; i--) {
            Stage.virtual("sleeper", () -> {
                started.countDown();
                Thread.sleep(Stage.FOREVER_MILLIS);
            });
        }
        started.await();
        ExecutorService pool = Executors.newFixedThreadPool(150, Thread.ofVirtual().factory());
        for (int i = 0; i < 150; i++) {
            pool.execute(() -> {});
        }
        Object monitor = new Object();
        for (int i = 0; i < 120; i++) {
            Stage.virtual("listener", () -> awaitNotice(monitor));
        }
        Stage.virtual("brief-pins", () -> {
            while (true) {
                Pins.by("monitor", () -> Thread.sleep(10));
                Thread.sleep(10);
            }
        });
        Stage.platform("acceptor", () -> {
            while (true) {
                Stage.virtual("request", Healthy::request);
                Thread.sleep(2);
            }
        });
        Stage.ready();
    }
}
