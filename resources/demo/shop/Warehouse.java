package shop;

import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** Fault: two transfers take the same two locks in opposite order, and restocking queues behind. */
final class Warehouse {
    private final ReentrantLock stockLock = new ReentrantLock();
    private final String city;
    private int stock = 1_000;

    private Warehouse(String city) {
        this.city = city;
    }

    static void rebalance() {
        var north = new Warehouse("Hamburg");
        var south = new Warehouse("Lyon");
        // Makes certain the bad timing that production meets once a month.
        var bothBegun = new Phaser(3);
        Workers.start("transfer-south", 1, worker -> north.transfer(Order.next(), south, bothBegun));
        Workers.start("transfer-north", 1, worker -> south.transfer(Order.next(), north, bothBegun));
        bothBegun.arriveAndAwaitAdvance();
        Workers.start("restock", 40, worker -> (worker % 2 == 0 ? north : south).receive(Order.next()));
    }

    private void transfer(Order order, Warehouse destination, Phaser bothBegun) {
        stockLock.lock();
        try {
            bothBegun.arriveAndAwaitAdvance();
            destination.receive(order);
            stock -= order.quantity();
        } finally {
            stockLock.unlock();
        }
    }

    private void receive(Order order) {
        stockLock.lock();
        try {
            stock += order.quantity();
            System.out.println(city + " has " + stock + " after order " + order.id());
        } finally {
            stockLock.unlock();
        }
    }
}
