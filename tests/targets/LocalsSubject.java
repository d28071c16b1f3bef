import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Threads with known locals. The argument picks a scene, and lines of input drive it. */
public class LocalsSubject {
    enum Colour { RED, GREEN }

    record Order(long id, String tenant) {}

    record Point(int x, int y) {}

    static class Node {
        int depth = 1;
        Node next = this;

        @Override
        public String toString() {
            System.out.println("APPLICATION CODE RAN");
            return "node";
        }
    }

    static class Leaf extends Node {
        int depth = 2;
    }

    /** Loaded only when it is first called. */
    static class Late {
        static int twice(int number) {
            return 2 * number; // LATE LINE
        }
    }

    static final ThreadLocal<String> USER = new ThreadLocal<>();
    static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    static final List<Thread> THREADS = new ArrayList<>();
    static volatile boolean done;
    static volatile boolean parking;
    static volatile Object sink;
    static volatile long total;

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "types" -> types();
            case "compiled" -> compiled();
            case "churn" -> churn();
            case "group" -> group(Integer.parseInt(arguments[1]));
            default -> stops();
        }
    }

    static Thread start(Thread.Builder builder, String name, Runnable task) {
        Thread thread = builder.name(name).start(task);
        THREADS.add(thread);
        return thread;
    }

    static void awaitParked(Thread thread) {
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
    }

    static void rest() {
        while (!done) {
            LockSupport.park(Colour.RED);
        }
    }

    static void pinnedRest() {
        jdk.internal.vm.Continuation.pin();
        rest();
    }

    /** Without a way to wait, it spins in its own frame. */
    static void everyType(Runnable wait) {
        boolean yes = true;
        byte tiny = -7;
        char letter = 'Ж';
        short small = -300;
        int answer = 42;
        int zero = 0;
        long big = -9_000_000_000L;
        float ratio = 1.5f;
        double precise = 2.5e-9;
        String text = "日本語 \"😀\"\n";
        Colour colour = Colour.GREEN;
        Long boxed = 77L;
        int[] numbers = {1, 2, 3};
        Order order = new Order(7, "acme");
        Object nothing = null;
        if (wait != null) {
            wait.run();
        }
        sink = order;
        while (!done) {
            total++;
        }
        sink = Arrays.asList(yes, tiny, letter, small, answer, zero, big, ratio, precise, text,
                colour, boxed, numbers, order, nothing);
    }

    static <T extends Map<Integer, String>> T filled(T map) {
        for (int i = 0; i < 250; i++) {
            map.put(i, "v" + i);
        }
        return map;
    }

    static void objects() {
        USER.set("ada");
        List<Integer> list = new ArrayList<>(filled(new TreeMap<>()).keySet());
        Object linked = new LinkedList<>(list);
        Object deque = new ArrayDeque<>(list);
        Object set = Collections.unmodifiableSet(new TreeSet<>(list));
        Object array = list.stream().mapToLong(i -> i).toArray();
        Object hashed = filled(new HashMap<>());
        Object ordered = filled(new LinkedHashMap<>());
        Object sorted = filled(new TreeMap<>());
        Object shared = filled(new ConcurrentHashMap<>());
        Object frozen = Map.copyOf(filled(new HashMap<>()));
        Object single = List.of("only");
        Node cycle = new Leaf();
        String longText = "x".repeat(10_000);
        WeakReference<Object> watch = new WeakReference<>(cycle);
        sink = watch;
        rest();
        Objects.hash(linked, deque, set, array, hashed, ordered, sorted, shared, frozen, single,
                cycle, longText);
    }

    static void types() throws Exception {
        awaitParked(start(Thread.ofVirtual(), "parked", () -> everyType(LocalsSubject::rest)));
        awaitParked(start(Thread.ofVirtual(), "pinned", () -> everyType(LocalsSubject::pinnedRest)));
        awaitParked(start(Thread.ofPlatform().daemon(), "platform", () -> everyType(LocalsSubject::rest)));
        Thread holder = start(Thread.ofVirtual(), "objects", LocalsSubject::objects);
        awaitParked(holder);
        WeakReference<?> watch = (WeakReference<?>) sink;
        System.out.println("READY");
        for (String line; (line = INPUT.readLine()) != null; ) {
            if (line.equals("spin")) {
                start(Thread.ofVirtual(), "spinning", () -> everyType(null));
                while (total == 0) {
                    Thread.yield();
                }
            } else {
                done = true;
                LockSupport.unpark(holder);
                holder.join();
                while (watch.get() != null) {
                    System.gc();
                }
            }
            System.out.println("DONE " + line);
        }
    }

    static int inlined(int seed) {
        int kept = seed * 3;
        long dropped = seed + 5L;
        total = dropped;
        maybePark();
        return kept;
    }

    static void maybePark() {
        if (parking) {
            LockSupport.park();
        }
    }

    static long hot(int seed) {
        Point point = new Point(seed, seed + 1);
        String unused = seed > 0 ? "positive" : "other";
        sink = unused;
        int zero = seed >> 20;
        double half = seed / 2.0;
        return inlined(seed) + point.x() + point.y() + zero + (long) half;
    }

    /** The rare branch makes the frame an interpreted one, with zeros for what was dropped. */
    static int deoptimised(int seed) {
        int dropped = seed + 1;
        total = dropped;
        int kept = 0;
        if (seed < 0) {
            maybePark();
        }
        return kept;
    }

    /** Needs -Xbatch. */
    static void compiled() throws Exception {
        for (int i = 0; i < 30_000; i++) {
            parking = i % 2 == 0;
            LockSupport.unpark(Thread.currentThread());
            total = hot(i) + deoptimised(i);
        }
        parking = true;
        awaitParked(start(Thread.ofVirtual(), "hot", () -> total = hot(11)));
        awaitParked(start(Thread.ofVirtual(), "deoptimised", () -> total = deoptimised(-8)));
        System.out.println("READY");
        INPUT.read();
    }

    static void turn(long round, Semaphore own, Semaphore other) {
        long negated = -round;
        String text = Long.toString(round);
        own.acquireUninterruptibly();
        other.release();
        if (negated + round != 0 || text.isEmpty()) {
            throw new AssertionError();
        }
    }

    static void waitTurn(long round, int[] next, int side) {
        long negated = -round;
        String text = Long.toString(round);
        synchronized (next) {
            try {
                while (next[0] != side) {
                    next.wait();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            next[0] = 1 - side;
            next.notify();
        }
        if (negated + round != 0 || text.isEmpty()) {
            throw new AssertionError();
        }
    }

    /** Pairs take turns with no timeout, so one lost wake-up stops a pair for good. */
    static void churn() throws Exception {
        for (int pair = 0; pair < 32; pair++) {
            Semaphore[] permits = {new Semaphore(1), new Semaphore(0)};
            int[] next = {0};
            AtomicLong last = new AtomicLong(Long.MAX_VALUE);
            boolean monitors = pair % 2 == 0 && Runtime.version().feature() >= 24;
            for (int each = 0; each < 2; each++) {
                int side = each;
                start(Thread.ofVirtual(), "churn", () -> {
                    for (long round = 1; round <= last.get(); round++) {
                        if (monitors) {
                            waitTurn(round, next, side);
                        } else {
                            turn(round, permits[side], permits[1 - side]);
                        }
                        if (round % 4 == 0) {
                            Thread.yield();
                        }
                        if (done) {
                            last.compareAndSet(Long.MAX_VALUE, round + 3);
                        }
                    }
                });
            }
        }
        System.out.println("READY");
        INPUT.readLine();
        done = true;
        for (Thread thread : THREADS) {
            thread.join();
        }
        System.out.println("ALL AWAKE");
    }

    static void serve(Order order) {
        rest();
        sink = order;
    }

    static void group(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Order order = new Order(i, i % 10 == 0 ? "small" : "large");
            start(Thread.ofVirtual(), "waiter-" + i, () -> serve(order));
        }
        THREADS.forEach(LocalsSubject::awaitParked);
        System.out.println("READY");
        INPUT.read();
    }

    static String change(int count, long big, float ratio, double precise, boolean yes, String text,
            Order order, Order spare) {
        return count + " " + big + " " + ratio + " " + precise + " " + yes + " " + text + " " + order.id();
    }

    static void call(String name) {
        int outer = 5;
        String result = change(1, 2, 3, 4, false, "old", new Order(1, "a"), new Order(2, "b"));
        System.out.println("RESULT " + name + " " + result + " " + outer);
    }

    static void stops() throws Exception {
        System.out.println("READY");
        for (String line; (line = INPUT.readLine()) != null; ) {
            String name = line;
            switch (line) {
                case "late" -> start(Thread.ofVirtual(), name, () -> System.out.println("LATE " + Late.twice(4)));
                case "spin" -> start(Thread.ofVirtual(), name, () -> everyType(null));
                case "rest" -> awaitParked(start(Thread.ofVirtual(), name, LocalsSubject::rest));
                case "finish" -> {
                    done = true;
                    for (Thread thread : THREADS) {
                        LockSupport.unpark(thread);
                        thread.join();
                    }
                    System.out.println("FINISHED");
                }
                default -> start(Thread.ofVirtual(), name, () -> call(name));
            }
        }
    }
}
