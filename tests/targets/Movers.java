import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

/** 500 parked virtual threads, one of which is moved, renamed or woken by each line of input. */
public final class Movers {
    private static volatile boolean hogging;

    private Movers() {}

    private static void alternate() {
        while (true) {
            here();
            there();
        }
    }

    private static void here() {
        LockSupport.park();
    }

    private static void there() {
        LockSupport.park();
    }

    private static void hog() {
        hogging = true;
        while (hogging) {
            Thread.onSpinWait();
        }
    }

    private static void awaitParked(Thread thread) {
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread mover = null;
        for (int i = 0; i < 500; i++) {
            awaitParked(mover = Thread.ofVirtual().name("still").start(Movers::alternate));
        }
        mover.setName("mover");
        System.out.println("READY");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; System.out.println("OK")) {
            switch (line) {
                case "move" -> {
                    LockSupport.unpark(mover);
                    awaitParked(mover);
                    System.gc();
                }
                case "rename" -> mover.setName("renamed");
                default -> {
                    Thread.startVirtualThread(Movers::hog);
                    while (!hogging) {
                        Thread.yield();
                    }
                    LockSupport.unpark(mover);
                }
            }
        }
    }
}
