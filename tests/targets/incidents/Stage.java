package incidents;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** What all incidents need to set their scene without depending on timing. */
final class Stage {
    static final long FOREVER_MILLIS = 600_000;

    interface Task {
        void run() throws Throwable;
    }

    private Stage() {}

    static void run(Task task) {
        try {
            task.run();
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(3);
        }
    }

    static Thread virtual(String name, Task task) {
        return Thread.ofVirtual().name(name).start(() -> run(task));
    }

    static Thread platform(String name, Task task) {
        return Thread.ofPlatform().daemon().name(name).start(() -> run(task));
    }

    static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(2);
        }
    }

    static void untilWaiting(Thread thread) throws InterruptedException {
        until(() -> thread.getState() != Thread.State.RUNNABLE);
    }

    static void meet(CountDownLatch all) throws InterruptedException {
        all.countDown();
        all.await();
    }

    /** Keeps the scene up until the input ends. */
    static void ready() throws IOException {
        System.out.println("READY");
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }
}
