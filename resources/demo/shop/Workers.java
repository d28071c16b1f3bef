package shop;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/** Starts named virtual threads, each kind in an executor of its own. */
final class Workers {
    interface Job {
        void run(int worker) throws Exception;
    }

    /** The JDK forgets an executor that nobody refers to. */
    private static final List<ExecutorService> EXECUTORS = new CopyOnWriteArrayList<>();

    private Workers() {}

    static void start(String name, int count, Job job) {
        var threads = count == 1 ? Thread.ofVirtual().name(name) : Thread.ofVirtual().name(name + "-", 1);
        var executor = Executors.newThreadPerTaskExecutor(threads.factory());
        EXECUTORS.add(executor);
        for (int i = 0; i < count; i++) {
            int worker = i;
            executor.execute(() -> perform(job, worker));
        }
    }

    private static void perform(Job job, int worker) {
        try {
            job.run(worker);
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Between half and one and a half times the typical time. */
    static Duration about(Duration typical) {
        return typical.multipliedBy(ThreadLocalRandom.current().nextInt(50, 150)).dividedBy(100);
    }
}
