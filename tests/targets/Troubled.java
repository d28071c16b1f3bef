import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Parks 20,000 virtual threads, and does what each line of input says. Then it prints "OK". */
public final class Troubled {
    private static final List<byte[]> BALLAST = new ArrayList<>(100_000);
    private static final byte[] OK = "OK\n".getBytes(StandardCharsets.UTF_8);
    private static volatile Object garbage;

    private Troubled() {}

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) {
            Thread.startVirtualThread(LockSupport::park);
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("READY");
        for (String line; (line = in.readLine()) != null; System.out.write(OK)) {
            switch (line) {
                case "exit" -> System.exit(7);
                case "litter" -> Thread.ofPlatform().daemon().start(Troubled::litter);
                case "fill" -> fillForAWhile();
                case "own scheduler" -> useOwnScheduler();
                default -> throw new IllegalArgumentException(line);
            }
        }
    }

    private static void litter() {
        while (true) {
            garbage = new byte[10_000];
        }
    }

    private static void fillForAWhile() throws InterruptedException {
        Thread.sleep(1);
        for (int size = 1 << 16; size > 8; size /= 16) {
            try {
                while (true) {
                    BALLAST.add(new byte[size]);
                }
            } catch (OutOfMemoryError full) {
                continue;
            }
        }
        Thread.sleep(500);
        BALLAST.clear();
    }

    /** The JDK has no public way to do this. */
    private static void useOwnScheduler() throws Exception {
        Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
                .getDeclaredConstructor(Executor.class);
        builder.setAccessible(true);
        Executor scheduler = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().daemon().name("own carrier").factory());
        Thread.Builder threads = (Thread.Builder) builder.newInstance(scheduler);
        threads.name("busy").start(() -> {
            while (true) {
                Thread.onSpinWait();
            }
        });
        threads.name("behind").start(() -> {});
    }
}
