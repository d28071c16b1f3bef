package incidents;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A cycle of each kind, between threads named KIND-a and KIND-b. It needs eight carriers. */
public final class Deadlocks {
    private static final CountDownLatch BOTH_INITIALISING = new CountDownLatch(2);

    private Deadlocks() {}

    private static void monitors(Object first, Object second, CountDownLatch both)
            throws InterruptedException {
        synchronized (first) {
            Stage.meet(both);
            synchronized (second) {
                both.countDown();
            }
        }
    }

    private static void locks(Lock first, Lock second, CountDownLatch both)
            throws InterruptedException {
        first.lock();
        Stage.meet(both);
        second.lock();
    }

    private static void readWrite(Lock first, Lock second, CountDownLatch both)
            throws InterruptedException {
        first.lock();
        Stage.meet(both);
        second.lock();
    }

    private static void join(CompletableFuture<Thread> other) throws InterruptedException {
        other.join().join();
    }

    private static void lockThenMonitor(Lock lock, Object monitor, CountDownLatch both)
            throws InterruptedException {
        lock.lock();
        Stage.meet(both);
        synchronized (monitor) {
            both.countDown();
        }
    }

    private static void monitorThenLock(Lock lock, Object monitor, CountDownLatch both)
            throws InterruptedException {
        synchronized (monitor) {
            Stage.meet(both);
            lock.lock();
        }
    }

    private static final class Left {
        static {
            Stage.run(() -> Stage.meet(BOTH_INITIALISING));
            Right.touch();
        }

        static void touch() {}
    }

    private static final class Right {
        static {
            Stage.run(() -> Stage.meet(BOTH_INITIALISING));
            Left.touch();
        }

        static void touch() {}
    }

    public static void main(String[] args) throws Exception {
        Object x = new Object();
        Object y = new Object();
        CountDownLatch inMonitors = new CountDownLatch(2);
        Stage.virtual("monitors-a", () -> monitors(x, y, inMonitors));
        Stage.virtual("monitors-b", () -> monitors(y, x, inMonitors));

        Lock p = new ReentrantLock();
        Lock q = new ReentrantLock();
        CountDownLatch inLocks = new CountDownLatch(2);
        Stage.virtual("locks-a", () -> locks(p, q, inLocks));
        Stage.virtual("locks-b", () -> locks(q, p, inLocks));

        ReadWriteLock r = new ReentrantReadWriteLock();
        ReadWriteLock s = new ReentrantReadWriteLock();
        CountDownLatch inReadWrite = new CountDownLatch(2);
        Stage.virtual("readWrite-a", () -> readWrite(r.readLock(), s.readLock(), inReadWrite));
        Stage.virtual("readWrite-b", () -> readWrite(s.writeLock(), r.writeLock(), inReadWrite));

        Stage.virtual("clinit-a", () -> Left.touch());
        Stage.virtual("clinit-b", () -> Right.touch());

        CompletableFuture<Thread> a = new CompletableFuture<>();
        CompletableFuture<Thread> b = new CompletableFuture<>();
        a.complete(Stage.virtual("join-a", () -> join(b)));
        b.complete(Stage.virtual("join-b", () -> join(a)));

        Lock lock = new ReentrantLock();
        Object monitor = new Object();
        CountDownLatch inMixed = new CountDownLatch(2);
        Stage.virtual("mixed-a", () -> lockThenMonitor(lock, monitor, inMixed));
        Stage.platform("mixed-b", () -> monitorThenLock(lock, monitor, inMixed));
        Stage.ready();
    }
}
