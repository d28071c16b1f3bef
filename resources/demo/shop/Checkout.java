package shop;

import java.io.IOException;

final class Checkout {
    private final ConnectionPool pool;
    private final PaymentGateway payments;
    private final Tracking tracking;

    Checkout(ConnectionPool pool, PaymentGateway payments, Tracking tracking) {
        this.pool = pool;
        this.payments = payments;
        this.tracking = tracking;
    }

    void serve() throws IOException, InterruptedException {
        while (true) {
            Order order = Order.next();
            placeOrder(order, order.id(), order.tenant());
            tracking.publish(order);
        }
    }

    private void placeOrder(Order order, long orderId, String tenant)
            throws IOException, InterruptedException {
        int invoiceLength = Invoices.render(order);
        try (var connection = pool.borrow()) {
            // The cause of the starved pool: a slow remote call in the middle of a transaction.
            payments.charge(order);
            connection.insert(tenant, orderId, invoiceLength);
        }
    }
}
