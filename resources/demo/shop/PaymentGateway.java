package shop;

import java.io.IOException;
import java.time.Duration;

final class PaymentGateway {
    private final RemoteService cards = new RemoteService("card-network", Duration.ofSeconds(2));
    private final RemoteService bank = new RemoteService("bank", Duration.ofSeconds(20));

    PaymentGateway() throws IOException {}

    void charge(Order order) throws IOException {
        if (cards.call() < 0) {
            throw new IOException("No answer about order " + order.id());
        }
    }

    void settleRefunds() throws IOException {
        while (true) {
            refund(Order.next());
        }
    }

    private void refund(Order order) throws IOException {
        if (bank.call() < 0) {
            throw new IOException("No answer about the refund of order " + order.id());
        }
    }
}
