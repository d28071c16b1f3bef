import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Virtual threads that park and resume all the time, while classes and compiled code are unloaded
 * under them. Each runs a copy of Walk that is named as the thread is, so a frame from the wrong
 * class, or from a mix of two moments, shows.
 */
public final class Restless {
    private Restless() {}

    /** Its methods call each other in two chains, of different depths and frame sizes. */
    public static final class Walk00000 implements Runnable {
        @Override
        public void run() {
            for (int i = 0; i < 3000; i++) {
                left1(i);
                right1(i, i, i);
            }
        }

        private long left1(int x) {
            return left2(x) + x;
        }

        private long left2(int x) {
            return left3(x) + x;
        }

        private long left3(int x) {
            LockSupport.parkNanos(x % 64 == 0 ? 2_000_000 : 1);
            return x;
        }

        private long right1(long x, long y, double z) {
            return right2(x, y, z, x + y) + (long) z;
        }

        private long right2(long x, long y, double z, long sum) {
            Thread.yield();
            return x + y + sum + (long) z;
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] template, String name) {
            byte[] bytes = replaced(template, "Restless$Walk00000", name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        begin(24);
        System.out.println("READY");
        System.in.readAllBytes();
    }

    static void begin(int threads) throws IOException {
        byte[] template = bytesOf("Restless$Walk00000");
        Thread.ofPlatform().daemon().start(() -> replaceForever(template, threads));
    }

    static byte[] bytesOf(String className) throws IOException {
        try (InputStream in = Restless.class.getResourceAsStream(className + ".class")) {
            return in.readAllBytes();
        }
    }

    /** The two texts must be equally long. */
    static byte[] replaced(byte[] bytes, String text, String replacement) {
        return new String(bytes, StandardCharsets.ISO_8859_1)
                .replace(text, replacement).getBytes(StandardCharsets.ISO_8859_1);
    }

    private static void replaceForever(byte[] template, int threads) {
        Semaphore room = new Semaphore(threads);
        for (int number = 1; ; number++) {
            String name = String.format("Restless$Walk%05d", number % 100_000);
            Runnable walk;
            try {
                walk = (Runnable) new Loader().define(template, name).getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            for (int copy = 0; copy < 6; copy++) {
                room.acquireUninterruptibly();
                Thread.ofVirtual().name(name).start(() -> {
                    walk.run();
                    room.release();
                });
            }
            System.gc();
            System.out.println("REPLACED " + number);
        }
    }
}
