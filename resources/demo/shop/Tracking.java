package shop;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** Pushes order updates to subscribers. Healthy: each waits on a queue of its own. */
final class Tracking {
    static final int SUBSCRIBERS = 3_400;

    private final List<BlockingQueue<Order>> inboxes =
            Stream.<BlockingQueue<Order>>generate(LinkedBlockingQueue::new).limit(SUBSCRIBERS).toList();

    void publish(Order order) {
        inboxes.get((int) (order.id() % SUBSCRIBERS)).add(order);
    }

    void streamUpdates(int subscriber) throws InterruptedException {
        BlockingQueue<Order> inbox = inboxes.get(subscriber);
        while (true) {
            inbox.take();
        }
    }
}
