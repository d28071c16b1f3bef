import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Parks virtual threads on every kind of frame. For each line of input it collects garbage, then
 * prints "id TAB name TAB frame TAB frame..." for each as Thread.getStackTrace has it, and "END".
 */
public final class StackShapes {
    private static final List<Thread> THREADS = new ArrayList<>();
    private static final Object MONITOR = new Object();
    private static volatile boolean warm = true;
    private static volatile int rests;

    private StackShapes() {}

    /** Code is compiled for there being one of these, until a second class is loaded. */
    static class Only {
        int weight() {
            return 1;
        }
    }

    static final class Late extends Only {
        @Override
        int weight() {
            return 2;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread warmUp = Thread.startVirtualThread(() -> {
            for (int i = 0; i < 20_000; i++) {
                outer(i, new Only(), () -> {});
                recurse(i % 8, -1);
            }
        });
        warmUp.join();
        warm = false;
        // The warm-up has never seen the flag false, so the callers of rest stay compiled only
        // because it is kept from being inlined.
        start("compiled", () -> outer(1, new Only(), () -> {}));
        start("recursive", () -> recurse(40, -1));
        start("deoptimised", () -> outer(1, new Only(), StackShapes::loadLate));
        start("interpreted \u00e9\u4e16\ud83e\uddf5", () -> gr\u00f6\u00dfe(1L, 2.0, "three"));
        start("", () -> new SynchronousQueue<String>().take());
        start("stream", () -> Stream.of(1).map(x -> rest()).toList());
        start("reflection", () -> StackShapes.class.getDeclaredMethod("rest").invoke(null));
        start("handle", StackShapes::throughHandle);
        if (Runtime.version().feature() >= 24) {
            start("waiting", StackShapes::await);
            start("holding", StackShapes::locked);
            start("blocked", StackShapes::locked);
        }
        for (int i = 0; i < 3; i++) {
            Thread thread = start("partly thawed", () -> recurse(700, 695));
            if (i > 0) {
                System.gc();
            }
            for (int wakes = 0; wakes < 1 + 3 * i; wakes++) {
                int before = rests;
                LockSupport.unpark(thread);
                while (rests == before || thread.getState() == Thread.State.RUNNABLE) {
                    Thread.onSpinWait();
                }
            }
        }
        serve();
    }

    private static Thread start(String name, Callable<?> task) {
        Thread thread = Thread.ofVirtual().name(name).start(() -> {
            try {
                task.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        THREADS.add(thread);
        while (thread.getState() == Thread.State.RUNNABLE) {
            Thread.yield();
        }
        return thread;
    }

    private static void serve() throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        out.println("READY");
        while (in.readLine() != null) {
            System.gc();
            for (Thread thread : THREADS) {
                StringBuilder line = new StringBuilder(thread.threadId() + "\t" + thread.getName());
                for (StackTraceElement frame : thread.getStackTrace()) {
                    line.append('\t').append(new StackTraceElement(frame.getClassName(),
                            frame.getMethodName(), frame.getFileName(), frame.getLineNumber()));
                }
                out.println(line);
            }
            out.println("END");
        }
    }

    static int rest() {
        if (warm) {
            Thread.yield();
        } else {
            rests++;
            LockSupport.park();
        }
        return 1;
    }

    private static int outer(int x, Only only, Runnable before) {
        return middle(x + only.weight(), before) + only.weight();
    }

    private static int middle(int x, Runnable before) {
        return manyArguments(x, 2, 3, 4, 5, 6, 7, 8, 9, before) * 3;
    }

    private static int manyArguments(int a, long b, int c, long d, int e, long f, int g, long h,
            int i, Runnable before) {
        return (int) (call(before) + a + b + c + d + e + f + g + h + i);
    }

    static int call(Runnable before) {
        before.run();
        return rest();
    }

    private static void loadLate() {
        try {
            Class.forName("StackShapes$Late");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    /** On its way back it rests again at every fifth depth below the limit. */
    private static int recurse(int depth, int restBelow) {
        int result = depth == 0 ? rest() : recurse(depth - 1, restBelow) + 1;
        return depth < restBelow && depth % 5 == 4 ? result + rest() : result;
    }

    private static int gr\u00f6\u00dfe(long a, double b, String c) {
        return rest() + (int) (a + b) + c.length();
    }

    private static int throughHandle() {
        try {
            return (int) MethodHandles.lookup()
                    .findStatic(StackShapes.class, "rest", MethodType.methodType(int.class))
                    .invokeExact();
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static int await() throws InterruptedException {
        synchronized (MONITOR) {
            MONITOR.wait();
        }
        return 0;
    }

    private static synchronized int locked() {
        return rest();
    }
}
