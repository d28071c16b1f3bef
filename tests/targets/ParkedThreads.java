import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads that park in interpreted frames, and later ones in compiled frames. */
public final class ParkedThreads {
    private ParkedThreads() {}

    /** Gives the threads once all are parked. */
    public static Thread[] start() {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int depth = 3 * i;
            Thread thread = Thread.startVirtualThread(() -> descend(depth, 1L, threads));
            while (thread.getState() != Thread.State.WAITING) {
                Thread.yield();
            }
            threads.add(thread);
            for (int round = 0; round < 100 * i * i; round++) {
                descend(20, round, null);
            }
        }
        return threads.toArray(new Thread[0]);
    }

    private static long descend(int depth, long sum, Object reason) {
        return depth == 0 ? rest(reason) : step(depth, sum) + descend(depth - 1, sum + 1, reason);
    }

    private static long step(int depth, long sum) {
        return depth ^ sum;
    }

    private static long rest(Object reason) {
        while (reason != null) {
            LockSupport.park(reason);
        }
        return 0;
    }
}
