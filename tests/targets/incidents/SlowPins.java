package incidents;

import java.util.concurrent.ConcurrentHashMap;

/** Slow work in computeIfAbsent, which pins up to JDK 23, and far below an upcall. */
public final class SlowPins {
    private SlowPins() {}

    private static void lookUp() {
        new ConcurrentHashMap<String, String>().computeIfAbsent("key", SlowPins::load);
    }

    private static String load(String key) {
        Stage.run(() -> Thread.sleep(Stage.FOREVER_MILLIS));
        return key;
    }

    private static void descend(int frames) throws InterruptedException {
        if (frames == 0) {
            Thread.sleep(Stage.FOREVER_MILLIS);
        } else {
            descend(frames - 1);
        }
    }

    public static void main(String[] args) throws Exception {
        Stage.untilWaiting(Stage.virtual("cache", SlowPins::lookUp));
        Stage.untilWaiting(Stage.virtual("upcall", () -> Pins.by("upcall", () -> descend(80))));
        Stage.ready();
    }
}
