package incidents;

import java.util.concurrent.locks.LockSupport;

/** A virtual thread that keeps going down into native code and up again, and parks in between. */
public final class ForeignCalls {
    private ForeignCalls() {}

    public static void main(String[] args) throws Exception {
        Stage.virtual("caller", ForeignCalls::callForever);
        Stage.ready();
    }

    private static void callForever() throws Throwable {
        while (true) {
            Pins.by("upcall", ForeignCalls::callback);
            LockSupport.parkNanos(100_000);
        }
    }

    private static void callback() {
        long end = System.nanoTime() + 200_000;
        while (System.nanoTime() < end) {
            Thread.onSpinWait();
        }
        LockSupport.parkNanos(100_000);
    }
}
