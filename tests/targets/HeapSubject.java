import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds known numbers of objects in every way that a JVM can.
 *
 * <p>Of {@link Item}: 1,000 in a static field; 3 in each of 20 parked virtual threads; after "mount",
 * 5 in a mounted one; 7 in a platform thread; 1 in each parked thread's ThreadLocal. {@link Twin} has 11
 * instances in one loader and 22 in another. Each line of input is a command, and gets "DONE".
 */
public final class HeapSubject {
    static final class Item {
        final long[] payload = new long[4];
    }

    static final class Mote {}

    static final class Faint {}

    static final class Link implements Marked {
        int rank;
        Object next;
    }

    /** Its constant shifts the indexes that a heap walk gives to fields. */
    interface Marked {
        Object MARK = new Object();
    }

    static final class Whisper extends WeakReference<Object> implements Marked {
        Whisper(Object referent) {
            super(referent);
        }
    }

    public static final class Twin {
        public Twin() {}
    }

    static final class TwinLoader extends ClassLoader {
        TwinLoader(String name) {
            super(name, null);
        }

        Class<?> define() throws IOException {
            try (InputStream in = HeapSubject.class.getResourceAsStream("HeapSubject$Twin.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static final List<Item> SHELF = items(1000);
    static final Map<String, Item> INDEX = new HashMap<>();
    static final List<Object> TWINS = new ArrayList<>();
    static final ThreadLocal<Item> CURRENT = ThreadLocal.withInitial(Item::new);
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[65536]);
    static final ExecutorService POOL = Executors.newVirtualThreadPerTaskExecutor();
    static Mote[] motes = new Mote[0];
    static Link chain;
    static Whisper whisper;
    static volatile boolean spinning;

    private HeapSubject() {}

    static List<Item> items(int count) {
        List<Item> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(new Item());
        }
        return items;
    }

    static void parkForGood() {
        while (true) {
            LockSupport.park();
        }
    }

    static void holdParked(int count) {
        List<Item> mine = items(count);
        List<Item> shared = SHELF;
        parkForGood();
        Reference.reachabilityFence(mine);
        Reference.reachabilityFence(shared);
    }

    static void holdMounted(int count) {
        List<Item> mine = items(count);
        spinning = true;
        while (spinning) {
            Thread.onSpinWait();
        }
        Reference.reachabilityFence(mine);
    }

    static void awaitParked(List<Thread> threads) {
        while (!threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING)) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    static void keepBuffers(int count) throws InterruptedException {
        CountDownLatch filled = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            POOL.execute(() -> {
                BUFFER.get();
                filled.countDown();
                parkForGood();
            });
        }
        filled.await();
    }

    /** Each short thread has Items of its own, and can reach the shelf. */
    static void churn() {
        while (true) {
            POOL.execute(() -> {
                List<List<Item>> both = List.of(items(2), SHELF);
                LockSupport.parkNanos(5_000_000);
                Reference.reachabilityFence(both);
            });
            LockSupport.parkNanos(100_000);
        }
    }

    static void obey(String verb, int count) throws InterruptedException {
        switch (verb) {
            case "motes" -> {
                motes = new Mote[count];
                Arrays.setAll(motes, i -> new Mote());
            }
            case "drop" -> Arrays.fill(motes, 0, count, null);
            case "index" -> {
                // Five objects an entry.
                for (int i = 0; i < count / 5; i++) {
                    INDEX.put(Integer.toString(i), new Item());
                }
            }
            case "gc" -> System.gc();
            case "buffers" -> keepBuffers(count);
            case "mount" -> {
                Thread.ofVirtual().name("mounted").start(() -> holdMounted(5));
                while (!spinning) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
            case "chain" -> {
                Object last = new Faint();
                whisper = new Whisper(last);
                for (int i = 0; i < count; i++) {
                    chain = new Link();
                    chain.next = last;
                    last = chain;
                }
            }
            case "churn" -> Thread.ofPlatform().daemon().start(HeapSubject::churn);
            case "unchain" -> chain = null;
            default -> throw new IllegalArgumentException(verb);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int count : new int[] {11, 22}) {
            Class<?> twin = new TwinLoader("loader" + count).define();
            for (int i = 0; i < count; i++) {
                TWINS.add(twin.getConstructor().newInstance());
            }
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            threads.add(Thread.ofVirtual().name("parked-" + i).start(() -> {
                CURRENT.get();
                holdParked(3);
            }));
        }
        threads.add(Thread.ofPlatform().name("platform").daemon().start(() -> holdParked(7)));
        awaitParked(threads);
        System.out.println("READY");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            obey(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0);
            System.out.println("DONE");
        }
    }
}
