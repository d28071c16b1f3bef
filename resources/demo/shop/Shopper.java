package shop;

import java.time.Duration;

/** A visitor's session. Healthy: it spends its life asleep. */
final class Shopper {
    private final int visitor;
    private final Catalog catalog;
    private double basketTotal;

    Shopper(int visitor, Catalog catalog) {
        this.visitor = visitor;
        this.catalog = catalog;
    }

    void browse() throws InterruptedException {
        for (int page = visitor; ; page++) {
            String sku = Catalog.sku(page);
            switch (page % 5) {
                case 0 -> reviewBasket();
                case 1 -> compareOffers(sku);
                default -> readProductPage(sku);
            }
            basketTotal += catalog.priceOf(sku);
        }
    }

    private void readProductPage(String sku) throws InterruptedException {
        Thread.sleep(Workers.about(Duration.ofSeconds(40)));
    }

    private void compareOffers(String sku) throws InterruptedException {
        Thread.sleep(Workers.about(Duration.ofSeconds(25)));
    }

    private void reviewBasket() throws InterruptedException {
        Thread.sleep(Workers.about(Duration.ofSeconds(10)));
        basketTotal = 0;
    }
}
