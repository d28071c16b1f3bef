import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Yields in known ways and numbers. Each line of input names an act; DONE follows it. */
public class Yielders {
    interface Act {
        void run() throws Exception;
    }

    static final Object MONITOR = new Object();
    static final LongAdder SPINS = new LongAdder();
    static final List<Thread> STORM = new ArrayList<>();
    static volatile boolean storming;

    /** A class initialiser pins on every JDK. */
    static class SlowInitialiser {
        static {
            LockSupport.parkNanos(50_000_000);
        }
    }

    static class ContendedInitialiser {
        static {
            try {
                enterAndWait();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("READY");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            System.out.println("DONE " + perform(words[0], words));
        }
    }

    static long perform(String act, String[] words) throws Exception {
        int threads = words.length > 1 ? Integer.parseInt(words[1]) : 1;
        int times = words.length > 2 ? Integer.parseInt(words[2]) : 1;
        long began = System.nanoTime();
        switch (act) {
            case "yield" -> join(start(threads, () -> politely(times)));
            case "sleep" -> join(start(threads, () -> sleepily(times)));
            case "nap" -> join(start(1, Yielders::longNap));
            case "pin" -> join(start(1, SlowInitialiser::new));
            case "monitor" -> contend(Yielders::enterAndWait);
            case "pinned-monitor" -> contend(ContendedInitialiser::new);
            case "socket" -> readSocket();
            case "linger" -> {
                Thread thread = start(1, () -> linger(times)).get(0);
                awaitState(thread, Thread.State.WAITING);
                return thread.threadId();
            }
            case "storm" -> {
                storming = true;
                STORM.addAll(start(threads, Yielders::spin));
            }
            case "nap-in-storm" -> {
                // On JDK 25 a storm starves other threads, so this one must have begun before it.
                STORM.addAll(start(1, Yielders::longNap));
                perform("storm", words);
                Thread.sleep(500);
            }
            case "hog" -> {
                storming = true;
                STORM.addAll(start(threads, Yielders::hog));
            }
            case "calm" -> {
                storming = false;
                join(STORM);
                return SPINS.sumThenReset();
            }
            default -> throw new IllegalArgumentException(act);
        }
        return System.nanoTime() - began;
    }

    static void politely(int times) {
        for (int i = 0; i < times; i++) {
            Thread.yield();
        }
    }

    static void sleepily(int times) throws InterruptedException {
        for (int i = 0; i < times; i++) {
            Thread.sleep(20);
        }
    }

    static void longNap() throws InterruptedException {
        Thread.sleep(400);
    }

    static void linger(int times) throws InterruptedException {
        politely(times);
        new CountDownLatch(1).await();
    }

    static void spin() {
        long spins = 0;
        for (; storming; spins++) {
            Thread.yield();
        }
        SPINS.add(spins);
    }

    static void hog() {
        while (storming) {
            Thread.onSpinWait();
        }
    }

    static void enterAndWait() throws InterruptedException {
        synchronized (MONITOR) {
            MONITOR.wait(20);
        }
    }

    static void contend(Act entry) throws InterruptedException {
        List<Thread> threads;
        synchronized (MONITOR) {
            threads = start(1, entry);
            awaitState(threads.get(0), Thread.State.BLOCKED);
        }
        join(threads);
    }

    static void readSocket() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket accepted = server.accept()) {
            List<Thread> threads = start(1, () -> client.getInputStream().read());
            awaitState(threads.get(0), Thread.State.WAITING);
            accepted.getOutputStream().write(1);
            join(threads);
        }
    }

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
    }

    static List<Thread> start(int count, Act act) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    act.run();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }));
        }
        return threads;
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
