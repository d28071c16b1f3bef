import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Writes a JSON dump of so many parked threads, which share 64 stacks: 1.4 kB a thread. */
public final class DumpCrowd {
    private static final int DEPTH = 13;

    private DumpCrowd() {}

    private static void descend(int depth, int path, CountDownLatch parked) {
        if (depth == 0) {
            parked.countDown();
            while (true) {
                LockSupport.park();
            }
        }
        if ((path & 1) == 0) {
            descend(depth - 1, path >> 1, parked);
        } else {
            descend(depth - 1, path >> 1, parked);
        }
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch parked = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            int path = i % 64;
            Thread.ofVirtual().name("request-" + i).start(() -> descend(DEPTH, path, parked));
        }
        parked.await();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(args[1], HotSpotDiagnosticMXBean.ThreadDumpFormat.JSON);
    }
}
