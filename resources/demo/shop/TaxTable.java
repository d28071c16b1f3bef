package shop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/** Fault: a class initialiser waits for a server that hangs, and so pins its carrier on any JDK. */
final class TaxTable {
    private static final class Customs {
        static final int DUTY_PERCENT = downloadRates();
    }

    private TaxTable() {}

    static double quoteExport(Order order) {
        return order.total() * Customs.DUTY_PERCENT / 100;
    }

    private static int downloadRates() {
        try {
            return new RemoteService("customs-office", Duration.ofDays(365)).call();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
