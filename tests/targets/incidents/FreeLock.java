package incidents;

import java.util.concurrent.locks.ReentrantLock;

/**
 * Two waiters for a lock pin both carriers, in the way that the argument names. The lock is then
 * released, but the thread that is woken to take it has no carrier.
 */
public final class FreeLock {
    private static final ReentrantLock LOCK = new ReentrantLock();

    private FreeLock() {}

    private static void useLock() {
        LOCK.lock();
        LOCK.unlock();
    }

    public static void main(String[] args) throws Exception {
        LOCK.lock();
        Stage.untilWaiting(Stage.virtual("successor", FreeLock::useLock));
        for (String name : new String[] {"pinned-1", "pinned-2"}) {
            Thread pinned = Stage.virtual(name, () -> Pins.by(args[0], FreeLock::useLock));
            Stage.until(() -> LOCK.hasQueuedThread(pinned));
        }
        LOCK.unlock();
        for (int i = 0; i < 3; i++) {
            Stage.virtual("latecomer", FreeLock::useLock);
        }
        Stage.ready();
    }
}
