import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/** A Java agent that redefines a class under its frames, which deoptimises what has inlined it. */
public final class Turmoil {
    /** Null unless the JVM was started with this agent. */
    static Instrumentation instrumentation;

    private Turmoil() {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /** Swaps a text of the class between lower and upper case, for ever. */
    static void keepRedefining(Class<?> type, String text, long pauseMillis) {
        Thread.ofPlatform().daemon().name("redefiner").start(() -> {
            try {
                byte[] original = Restless.bytesOf(type.getName());
                byte[][] versions = {original, Restless.replaced(original, text, text.toUpperCase())};
                for (int round = 0; ; round++) {
                    Thread.sleep(pauseMillis);
                    instrumentation.redefineClasses(new ClassDefinition(type, versions[round % 2]));
                    if (round % 8 == 7) {
                        // Only a collection frees the old methods.
                        System.gc();
                    }
                }
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(3);
            }
        });
    }
}
