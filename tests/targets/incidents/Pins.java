package incidents;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a task so that its virtual thread cannot unmount. */
final class Pins {
    private static final ThreadLocal<Stage.Task> TASK = new ThreadLocal<>();
    private static final AtomicInteger INITIALISED = new AtomicInteger();

    private Pins() {}

    /** "clinit" works twice, since a class is initialised once. */
    static void by(String way, Stage.Task task) throws Throwable {
        TASK.set(task);
        switch (way) {
            case "monitor" -> inMonitor(task);
            case "clinit" -> {
                if (INITIALISED.getAndIncrement() == 0) {
                    First.touch();
                } else {
                    Second.touch();
                }
            }
            case "loading" -> Class.forName("java.lang.Object", false, new SlowLoader());
            case "upcall" -> inUpcall();
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static void inMonitor(Stage.Task task) throws Throwable {
        synchronized (new Object()) {
            task.run();
        }
    }

    private static void runTask() {
        Stage.run(TASK.get());
    }

    private static final class First {
        static {
            runTask();
        }

        static void touch() {}
    }

    private static final class Second {
        static {
            runTask();
        }

        static void touch() {}
    }

    private static final class SlowLoader extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            runTask();
            return super.loadClass(name);
        }
    }

    /** By reflection, because on JDK 21 the foreign function API is a preview. */
    private static void inUpcall() throws Throwable {
        Class<?> linkerType = foreign("Linker");
        Class<?> descriptorType = foreign("FunctionDescriptor");
        Object noLayouts = Array.newInstance(foreign("MemoryLayout"), 0);
        Object noOptions = Array.newInstance(foreign("Linker$Option"), 0);
        Object linker = linkerType.getMethod("nativeLinker").invoke(null);
        Object descriptor =
                descriptorType.getMethod("ofVoid", noLayouts.getClass()).invoke(null, noLayouts);
        Object arena = foreign("Arena").getMethod("global").invoke(null);
        MethodHandle callback = MethodHandles.lookup()
                .findStatic(Pins.class, "runTask", MethodType.methodType(void.class));
        Object stub = linkerType
                .getMethod("upcallStub", MethodHandle.class, descriptorType, foreign("Arena"),
                        noOptions.getClass())
                .invoke(linker, callback, descriptor, arena, noOptions);
        MethodHandle call = (MethodHandle) linkerType
                .getMethod("downcallHandle", foreign("MemorySegment"), descriptorType,
                        noOptions.getClass())
                .invoke(linker, stub, descriptor, noOptions);
        call.invoke();
    }

    private static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }
}
