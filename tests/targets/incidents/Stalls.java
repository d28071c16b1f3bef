package incidents;

import java.lang.reflect.Field;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One lock is released without a wake-up, and the holder of another ends. It needs
 * java.util.concurrent.locks to be open.
 */
public final class Stalls {
    private Stalls() {}

    private static void awaitForgotten(ReentrantLock lock) {
        lock.lock();
    }

    private static void awaitAbandoned(ReentrantLock lock) {
        lock.lock();
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    public static void main(String[] args) throws Exception {
        ReentrantLock forgotten = new ReentrantLock();
        forgotten.lock();
        Stage.untilWaiting(Stage.virtual("forgotten", () -> awaitForgotten(forgotten)));
        Object sync = field(ReentrantLock.class, "sync").get(forgotten);
        field(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread").set(sync, null);
        field(AbstractQueuedSynchronizer.class, "state").setInt(sync, 0);

        ReentrantLock abandoned = new ReentrantLock();
        Stage.virtual("careless", abandoned::lock).join();
        Stage.untilWaiting(Stage.virtual("abandoned", () -> awaitAbandoned(abandoned)));
        Stage.ready();
    }
}
