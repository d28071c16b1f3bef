package shop;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Fault: a buffer for each thread suited a pool of twenty. Now every checkout keeps one. */
final class Invoices {
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[64 * 1024]);

    private Invoices() {}

    static int render(Order order) {
        String text = "Invoice " + order.id() + " from " + order.tenant();
        return ByteBuffer.wrap(BUFFER.get()).put(text.getBytes(StandardCharsets.UTF_8)).position();
    }
}
