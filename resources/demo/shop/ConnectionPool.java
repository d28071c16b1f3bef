package shop;

import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Fault: over a thousand checkouts queue for a few connections, while the carriers idle. */
final class ConnectionPool {
    final class Connection implements AutoCloseable {
        void insert(String schema, long key, int length) throws InterruptedException {
            Thread.sleep(Workers.about(Duration.ofMillis(40)));
        }

        @Override
        public void close() {
            available.release();
        }
    }

    private final Semaphore available;

    ConnectionPool(int size) {
        available = new Semaphore(size, true);
    }

    Connection borrow() throws InterruptedException {
        available.acquire();
        return new Connection();
    }
}
