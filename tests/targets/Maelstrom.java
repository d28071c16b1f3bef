import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads that are made, wait in every way and end as fast as they can. */
public final class Maelstrom {
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final ThreadLocal<String> NOTE = new InheritableThreadLocal<>();
    private static volatile long rounds;

    private Maelstrom() {}

    private static void live(int kind, CountDownLatch gate) throws InterruptedException {
        NOTE.set("kind " + kind);
        switch (kind % 6) {
            case 0 -> LockSupport.parkNanos(1_000_000);
            case 1 -> Thread.yield();
            case 2 -> gate.await();
            case 3 -> Thread.startVirtualThread(Thread::yield).join();
            case 4 -> {
                synchronized (MONITOR) {
                    Thread.yield();
                }
            }
            default -> {
                LOCK.lock();
                Thread.yield();
                LOCK.unlock();
            }
        }
    }

    private static void whirl() {
        for (; ; rounds++) {
            CountDownLatch gate = new CountDownLatch(1);
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 120; i++) {
                    int kind = i;
                    executor.submit(() -> {
                        for (int step = 0; step < kind % 16; step++) {
                            live(kind + step, gate);
                        }
                        return NOTE.get();
                    });
                }
                gate.countDown();
            }
        }
    }

    /** Ends only once two more rounds have, which a thread that was lost would prevent. */
    public static void main(String[] args) throws Exception {
        Thread.ofPlatform().daemon().start(Maelstrom::whirl);
        if (Turmoil.instrumentation != null) {
            Turmoil.keepRedefining(Maelstrom.class, "kind ", 5);
        }
        System.out.println("READY");
        System.in.readAllBytes();
        for (long goal = rounds + 2; rounds < goal; ) {
            Thread.sleep(1);
        }
    }
}
