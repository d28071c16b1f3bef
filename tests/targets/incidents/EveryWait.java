package incidents;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** One thread for each thing that a thread can wait on, named for it. Prints "PORT n" first. */
public final class EveryWait {
    private EveryWait() {}

    private static final class Ledger {}

    private static final class Slow {
        static {
            Stage.run(EveryWait::rest);
        }

        static void touch() {}
    }

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread holder = waiting("holder", () -> {
            lock.lock();
            rest();
        });
        waiting("first in line", lock::lock);
        waiting("second in line", lock::lock);

        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        for (String reader : new String[] {"reader 1", "reader 2"}) {
            waiting(reader, () -> {
                shared.readLock().lock();
                lock.lock();
            });
        }
        waiting("writer", shared.writeLock()::lock);

        waiting("semaphore", () -> new Semaphore(2).acquire(5));
        waiting("latch", () -> new CountDownLatch(3).await());
        waiting("queue", () -> new LinkedBlockingQueue<String>().take());
        waiting("promise", () -> new CompletableFuture<String>().get());
        waiting("own blocker", () -> LockSupport.park(new Ledger()));
        waiting("joins virtual", holder::join);
        Thread main = Thread.currentThread();
        waiting("joins platform", main::join);
        FutureTask<Void> task = new FutureTask<>(() -> Stage.run(EveryWait::rest), null);
        waiting("runner", task::run);
        waiting("future", task::get);

        Ledger ledger = new Ledger();
        for (String name : new String[] {"in monitor", "at monitor"}) {
            waiting(name, () -> {
                synchronized (ledger) {
                    rest();
                }
            });
        }
        waiting("initialiser", Slow::touch);
        Stage.virtual("needs class", Slow::touch);

        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket socket = new Socket(server.getInetAddress(), server.getLocalPort());
        waiting("socket", () -> socket.getInputStream().read());
        waiting("napper", () -> {
            while (true) {
                Thread.sleep(20);
            }
        });
        System.out.println("PORT " + server.getLocalPort());
        Stage.ready();
        server.close();
    }

    private static Thread waiting(String name, Stage.Task task) throws InterruptedException {
        Thread thread = Stage.virtual(name, task);
        Stage.untilWaiting(thread);
        return thread;
    }

    private static void rest() throws InterruptedException {
        Thread.sleep(Stage.FOREVER_MILLIS);
    }
}
