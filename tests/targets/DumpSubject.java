import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One thread for each thing that a dump can show; the files in tests/fixtures/dumps are of it. Run
 * it with a scheduler parallelism of 6. Each line of input starts one more sleeper, named so.
 */
public final class DumpSubject {
    private static final long HOUR = 3_600_000;
    private static final Object LEDGER = new Object();
    private static final Object MAILBOX = new Object();
    private static final ReentrantLock TILL = new ReentrantLock();

    private DumpSubject() {}

    private static final class Catalogue {
        static {
            doze();
        }

        static Object open() {
            return null;
        }
    }

    private static Object doze() {
        try {
            Thread.sleep(HOUR);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return null;
    }

    private static Object pay() {
        TILL.lock();
        return null;
    }

    private static Object book() {
        synchronized (LEDGER) {
            return doze();
        }
    }

    private static Object awaitMail() throws InterruptedException {
        synchronized (MAILBOX) {
            MAILBOX.wait();
        }
        return null;
    }

    private static void start(Thread.Builder builder, String name, Callable<?> task)
            throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        builder.name(name).start(() -> {
            started.countDown();
            try {
                task.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        started.await();
        Thread.sleep(200);
    }

    public static void main(String[] args) throws Exception {
        Thread.Builder virtual = Thread.ofVirtual();
        ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TILL.lock();
        start(virtual, "dozer", DumpSubject::doze);
        start(virtual, "payer", DumpSubject::pay);
        start(Thread.ofPlatform().daemon(), "platform-payer", DumpSubject::pay);
        start(virtual, "doorman", door::accept);
        start(virtual, "<b>\"caf\u00e9\"</b> \\\n\uD83E\uDDF5", () -> {
            LockSupport.park();
            return null;
        });
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        executor.submit(DumpSubject::doze);
        start(virtual, "mail-waiter", DumpSubject::awaitMail);
        start(virtual, "bookkeeper", DumpSubject::book);
        start(virtual, "auditor", DumpSubject::book);
        start(virtual, "initialiser", () -> Catalogue.open());
        start(virtual, "browser", () -> Catalogue.open());
        System.out.println("READY");

        var input = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        for (String name; (name = input.readLine()) != null; ) {
            start(virtual, name, DumpSubject::doze);
            System.out.println("STARTED");
        }
    }
}
