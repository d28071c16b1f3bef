import java.util.concurrent.Semaphore;

/**
 * Waits in compiled frames whose objects escape analysis has removed, or whose locks it has.
 *
 * <p>Needs {@code -Xbatch -XX:-TieredCompilation}, and {@code pause} and {@code pass} must not be
 * inlined. After a line of input the frames go on, and say whether their locks still worked.
 */
public final class HeapEscape {
    static final class Removed {
        int value;
    }

    static final class RemovedInVirtual {
        int value;
    }

    static final class Passed {
        int value;
    }

    static final Semaphore ARRIVED = new Semaphore(0);
    static final Semaphore GO = new Semaphore(0);
    static volatile boolean waits;

    private HeapEscape() {}

    static void pause() {
        if (waits) {
            ARRIVED.release();
            GO.acquireUninterruptibly();
        }
    }

    static int removed(int value) {
        Removed box = new Removed();
        synchronized (box) {
            box.value = value;
            pause();
            return box.value + 1;
        }
    }

    static int removedInVirtual(int value) {
        RemovedInVirtual box = new RemovedInVirtual();
        box.value = value;
        pause();
        return box.value + 1;
    }

    /** The object exists, but it is in no local of the caller, and its lock is elided. */
    static int passed(int value) {
        return new Passer().lockAndPass(new Passed(), value);
    }

    static final class Passer {
        int lockAndPass(Passed box, int value) {
            synchronized (box) {
                box.value = value;
                return pass(box) + 1;
            }
        }
    }

    static int pass(Passed box) {
        int value = box.value;
        pause();
        return value;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) {
            removed(i);
            removedInVirtual(i);
            passed(i);
        }
        waits = true;
        int[] results = new int[3];
        Thread[] threads = {
            Thread.ofPlatform().name("removed").start(() -> results[0] = removed(10)),
            Thread.ofPlatform().name("passed").start(() -> results[1] = passed(20)),
            Thread.ofVirtual().name("virtual").start(() -> results[2] = removedInVirtual(30))
        };
        ARRIVED.acquire(threads.length);
        System.gc();
        System.out.println("READY");
        System.in.read();
        GO.release(threads.length);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("RESULTS " + java.util.Arrays.toString(results));
    }
}
