package shop;

import java.time.Duration;

/** Fault: each receipt leaves a thread asleep for ten minutes, up to about 6,000 of them. */
final class Receipts {
    private record Reminder(long orderId, String tenant) implements Runnable {
        @Override
        public void run() {
            // Nothing cancels this when the receipt has arrived.
            try {
                Thread.sleep(Duration.ofMinutes(10));
            } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Receipts() {}

    static void sendAll() throws InterruptedException {
        while (true) {
            Order order = Order.next();
            Thread.ofVirtual()
                    .name("receipt-reminder-" + order.id())
                    .start(new Reminder(order.id(), order.tenant()));
            Thread.sleep(Duration.ofMillis(100));
        }
    }
}
