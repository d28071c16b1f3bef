import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/**
 * A Java agent for TomcatServer that keeps the VM's code in motion: it unloads classes, and it
 * redefines the servlet under its parked frames, which also deoptimises what has inlined it.
 */
public final class Turmoil {
    private Turmoil() {}

    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        byte[] original = Restless.bytesOf("TomcatServer$Orders");
        byte[][] versions = {original, Restless.replaced(original, "order ", "Order ")};
        Thread.ofPlatform().daemon().name("redefiner").start(() -> {
            try {
                while (System.getProperty("tomcat.started") == null) {
                    Thread.sleep(20);
                }
                Restless.begin(3);
                Class<?> servlet = Class.forName("TomcatServer$Orders");
                for (int round = 0; ; round++) {
                    Thread.sleep(300);
                    instrumentation.redefineClasses(new ClassDefinition(servlet, versions[round % 2]));
                }
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(3);
            }
        });
    }
}
