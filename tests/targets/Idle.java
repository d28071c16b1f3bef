/** A JVM that does nothing, and has no virtual thread, until its input ends. */
public final class Idle {
    private Idle() {}

    public static void main(String[] args) throws Exception {
        System.out.println("READY");
        System.in.readAllBytes();
    }
}
