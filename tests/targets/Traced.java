import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/**
 * Threads that wait at gates, and then make known calls. A line of input names the thread whose
 * gate opens once.
 */
public class Traced {
    static final ContinuationScope SCOPE = new ContinuationScope("generator");
    static final Semaphore VIRTUAL = new Semaphore(0);
    static final Semaphore PLATFORM = new Semaphore(0);
    static final Semaphore RAW = new Semaphore(0);
    static final Semaphore NESTED = new Semaphore(0);
    static final Semaphore BUSY = new Semaphore(0);
    static volatile long sink;

    /** A class initialiser pins on every JDK. */
    static class SlowInitialiser {
        static {
            LockSupport.parkNanos(1_000_000);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread[] threads = {
            Thread.ofVirtual().name("virtual").start(() -> serve(VIRTUAL)),
            Thread.ofPlatform().name("platform").daemon().start(() -> serve(PLATFORM)),
            Thread.ofPlatform().name("raw").daemon().start(Traced::drive),
            Thread.ofVirtual().name("nested").start(() -> recurse(2)),
            Thread.ofVirtual().name("busy").start(Traced::compute),
        };
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
        System.out.println("READY");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            switch (line) {
                case "virtual" -> VIRTUAL.release();
                case "platform" -> PLATFORM.release();
                case "raw" -> RAW.release();
                case "nested" -> NESTED.release();
                case "busy" -> BUSY.release();
                case "request" -> Thread.ofVirtual().name("request").start(Traced::handle).join();
                case "exit" -> {
                    VIRTUAL.release();
                    threads[0].join();
                    System.exit(0);
                }
                default -> throw new IllegalArgumentException(line);
            }
        }
    }

    static void serve(Semaphore gate) {
        gate.acquireUninterruptibly();
        handle();
        sink += new SlowInitialiser().hashCode();
    }

    static void handle() {
        fetch();
        try {
            fail();
        } catch (IllegalStateException expected) {
            sink++;
        }
    }

    static void fetch() {
        Thread.yield();
    }

    static void fail() {
        Thread.yield();
        throw new IllegalStateException();
    }

    static void drive() {
        RAW.acquireUninterruptibly();
        Continuation generator = new Continuation(SCOPE, Traced::generate);
        generator.run();
        between();
        generator.run();
        resumeDeeper(generator);
    }

    static void resumeDeeper(Continuation generator) {
        generator.run();
    }

    static void generate() {
        emit();
        RAW.acquireUninterruptibly();
        emit();
    }

    static void emit() {
        Continuation.yield(SCOPE);
    }

    static void between() {
        sink++;
    }

    /** Each level waits at the gate once, the innermost first. */
    static void recurse(int levels) {
        if (levels > 0) {
            recurse(levels - 1);
        }
        System.out.println("WAITING " + levels);
        NESTED.acquireUninterruptibly();
    }

    static void compute() {
        while (true) {
            BUSY.acquireUninterruptibly();
            long began = System.nanoTime();
            for (int i = 0; i < 20_000_000; i++) {
                between();
            }
            System.out.println("COMPUTED " + (System.nanoTime() - began));
        }
    }
}
