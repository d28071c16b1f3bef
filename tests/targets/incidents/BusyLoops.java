package incidents;

import java.util.concurrent.CountDownLatch;

/** Two loops never leave the two carriers, and three threads queue. */
public final class BusyLoops {
    private static volatile long spins;

    private BusyLoops() {}

    private static void spin(CountDownLatch spinning) {
        spinning.countDown();
        while (true) {
            spins++;
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch spinning = new CountDownLatch(2);
        Stage.virtual("hog-1", () -> spin(spinning));
        Stage.virtual("hog-2", () -> spin(spinning));
        spinning.await();
        for (int i = 0; i < 3; i++) {
            Stage.virtual("starved", () -> {});
        }
        Stage.ready();
    }
}
