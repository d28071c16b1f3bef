import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.ThreadFlock;

/** Threads in every kind of container, named for where they are. A line of input ends "root". */
public final class Families {
    private static final CountDownLatch STARTED = new CountDownLatch(7);
    private static final CountDownLatch ROOT_MAY_END = new CountDownLatch(1);

    private Families() {}

    public static void main(String[] args) throws Exception {
        named("root").newThread(() -> {
            STARTED.countDown();
            try {
                ROOT_MAY_END.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }).start();
        Thread deep = named("deep").newThread(() -> descend(10_000));
        deep.start();
        ExecutorService perTask = Executors.newThreadPerTaskExecutor(named("per task"));
        perTask.execute(() -> fork("outer", () -> fork("inner", Families::rest)));
        ExecutorService pool = Executors.newFixedThreadPool(1, named("pooled"));
        pool.execute(Families::rest);
        ExecutorService platform = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().name("platform").daemon().factory());
        platform.execute(Families::rest);
        STARTED.await();
        System.out.println("READY");
        while (System.in.read() >= 0) {
            ROOT_MAY_END.countDown();
        }
        java.lang.ref.Reference.reachabilityFence(new Object[] {deep, perTask, pool, platform});
    }

    private static ThreadFactory named(String name) {
        return Thread.ofVirtual().name(name).factory();
    }

    /** A flock is what StructuredTaskScope is made of, and its API is the same in every JDK. */
    private static void fork(String name, Runnable task) {
        ThreadFlock.open(name).start(named(name).newThread(task));
        rest();
    }

    private static int descend(int depth) {
        if (depth == 0) {
            rest();
        }
        return descend(depth - 1) + 1;
    }

    private static void rest() {
        STARTED.countDown();
        while (true) {
            LockSupport.park();
        }
    }
}
