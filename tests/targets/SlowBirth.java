import java.util.concurrent.Semaphore;

/** A thread of the kind that the argument names waits inside a virtual thread's constructor. */
public final class SlowBirth {
    private static final Semaphore GO_ON = new Semaphore(0);
    private static final ThreadLocal<String> HEIRLOOM = new InheritableThreadLocal<>() {
        @Override
        protected String childValue(String value) {
            GO_ON.acquireUninterruptibly();
            return value;
        }
    };

    private SlowBirth() {}

    public static void main(String[] args) throws Exception {
        Thread.Builder builder = args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform();
        Thread maker = builder.start(() -> {
            HEIRLOOM.set("clock");
            Thread.startVirtualThread(() -> {});
        });
        while (maker.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        System.out.println("READY");
        System.in.read();
        // The scheduler may start threads that inherit too.
        GO_ON.release(100);
        maker.join();
        System.out.println("BORN");
        System.in.readAllBytes();
    }
}
