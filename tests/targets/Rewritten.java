import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.Semaphore;

/** A class that Turmoil's instrumentation rewrites on command. */
public final class Rewritten {
    private static final Semaphore GO_ON = new Semaphore(0);

    private Rewritten() {}

    static final class Subject {
        private Subject() {}

        static void work() {
            System.out.println("worked well");
        }

        static void linger() {
            String mood = "resting well";
            System.out.println("LINGERING");
            GO_ON.acquireUninterruptibly();
            System.out.println(mood);
        }
    }

    /** Keeps a retransformation under way until it is told to go on. */
    private static final class Lingerer implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
                ProtectionDomain domain, byte[] bytes) {
            if (redefined == Subject.class) {
                System.out.println("BEGUN");
                GO_ON.acquireUninterruptibly();
            }
            return null;
        }
    }

    private static void retransform() {
        ClassFileTransformer lingerer = new Lingerer();
        Turmoil.instrumentation.addTransformer(lingerer, true);
        try {
            Turmoil.instrumentation.retransformClasses(Subject.class);
        } catch (UnmodifiableClassException e) {
            throw new IllegalStateException(e);
        }
        Turmoil.instrumentation.removeTransformer(lingerer);
        System.out.println("ENDED");
    }

    public static void main(String[] args) throws Exception {
        Subject.work();
        System.out.println("READY");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            switch (line) {
                case "begin" -> Thread.ofPlatform().daemon().start(Rewritten::retransform);
                case "end" -> GO_ON.release();
                case "linger" -> Thread.ofPlatform().daemon().name("old").start(Subject::linger);
                case "work" -> Thread.ofPlatform().daemon().start(Subject::work);
                default -> Turmoil.keepRedefining(Subject.class, " well", 1);
            }
        }
    }
}
