package incidents;

/** Each request leaves a thread that sleeps for ten minutes. */
public final class Leak {
    private Leak() {}

    private static final class Expiry implements Runnable {
        @Override
        public void run() {
            try {
                Thread.sleep(Stage.FOREVER_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Stage.platform("acceptor", () -> {
            while (true) {
                Stage.virtual("request", () -> Thread.ofVirtual().name("expiry").start(new Expiry()));
                Thread.sleep(5);
            }
        });
        Stage.ready();
    }
}
