package shop;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Healthy, and busy enough to be worth tracing. */
final class Catalog {
    private static final int PRODUCTS = 500;

    private final Map<String, Double> prices = new ConcurrentHashMap<>();

    static String sku(long number) {
        return "SKU-" + (1000 + number % PRODUCTS);
    }

    double priceOf(String sku) throws InterruptedException {
        Thread.sleep(Workers.about(Duration.ofMillis(300)));
        return prices.getOrDefault(sku, 9.99);
    }

    void followPrices() throws InterruptedException {
        for (long tick = 0; ; tick++) {
            String sku = sku(tick);
            try {
                prices.put(sku, parse(fetchQuote(tick)));
            } catch (NumberFormatException withdrawn) {
                prices.remove(sku);
            }
        }
    }

    private static String fetchQuote(long tick) throws InterruptedException {
        Thread.sleep(Workers.about(Duration.ofMillis(80)));
        return tick % 7 == 0 ? "n/a" : (5 + tick % 90) + ".50";
    }

    private static double parse(String quote) {
        return Double.parseDouble(quote);
    }
}
