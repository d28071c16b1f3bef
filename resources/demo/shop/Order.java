package shop;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

record Order(long id, String tenant, String sku, int quantity, double total) {
    private static final List<String> TENANTS =
            List.of("alpine-outfitters", "harbour-books", "maple-toys", "copper-kitchen");
    private static final AtomicLong LAST_ID = new AtomicLong(480_000);

    static Order next() {
        long id = LAST_ID.incrementAndGet();
        int quantity = 1 + (int) (id % 3);
        String tenant = TENANTS.get((int) (id % TENANTS.size()));
        return new Order(id, tenant, Catalog.sku(id), quantity, quantity * (4.5 + id % 60));
    }
}
