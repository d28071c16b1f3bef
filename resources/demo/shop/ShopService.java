package shop;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * A shop with about ten thousand virtual threads and five faults, none of which stops it: see
 * {@link Warehouse}, {@link ConnectionPool}, {@link TaxTable}, {@link Receipts} and {@link Invoices}.
 */
public final class ShopService {
    private ShopService() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        // One carrier stays pinned, so there must be others however small the machine is.
        System.getProperties().putIfAbsent("jdk.virtualThreadScheduler.parallelism", "4");

        var catalog = new Catalog();
        var payments = new PaymentGateway();
        var tracking = new Tracking();
        var checkout = new Checkout(new ConnectionPool(8), payments, tracking);

        Workers.start("price-feed", 1, worker -> catalog.followPrices());
        Workers.start("shopper", 5_000, worker -> new Shopper(worker, catalog).browse());
        Workers.start("tracking", Tracking.SUBSCRIBERS, tracking::streamUpdates);
        Workers.start("checkout", 1_200, worker -> checkout.serve());
        Workers.start("refund", 200, worker -> payments.settleRefunds());
        Workers.start("receipts", 1, worker -> Receipts.sendAll());
        Workers.start("export-order", 1, worker -> TaxTable.quoteExport(Order.next()));
        Warehouse.rebalance();

        System.out.println("The shop is open, in process " + ProcessHandle.current().pid());
        stayOpen(List.of(args).contains("--end-with-parent"));
    }

    private static void stayOpen(boolean endWithParent) throws InterruptedException {
        var parent = ProcessHandle.current().parent();
        while (!endWithParent || ProcessHandle.current().parent().equals(parent)) {
            Thread.sleep(Duration.ofSeconds(1));
        }
    }
}
