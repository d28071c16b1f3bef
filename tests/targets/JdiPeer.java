import com.sun.jdi.*;
import com.sun.jdi.connect.AttachingConnector;
import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * What a debugger does to show a virtual thread's locals, once for each line of input. Arguments:
 * the JDWP port on this machine, and the thread's name.
 */
public final class JdiPeer {
    private JdiPeer() {}

    public static void main(String[] arguments) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors()
                .stream().filter(each -> each.name().endsWith("SocketAttach")).findAny().get();
        var options = connector.defaultArguments();
        options.get("hostname").setValue("127.0.0.1");
        options.get("port").setValue(arguments[0]);
        ThreadReference thread = connector.attach(options).allThreads().stream()
                .filter(each -> each.name().equals(arguments[1])).findAny().get();
        System.out.println("READY");
        var input = new BufferedReader(new InputStreamReader(System.in));
        while (input.readLine() != null) {
            long start = System.nanoTime();
            int values = read(thread);
            System.out.println("READ " + (System.nanoTime() - start) / 1e9 + " " + values);
        }
    }

    private static int read(ThreadReference thread) throws Exception {
        int values = 0;
        thread.suspend();
        for (StackFrame frame : thread.frames()) {
            try {
                for (Value value : frame.getValues(frame.visibleVariables()).values()) {
                    values += String.valueOf(value).isEmpty() ? 0 : 1;
                }
                values += frame.thisObject() == null ? 0 : 1;
            } catch (AbsentInformationException e) {
                // A hidden or native frame.
            }
        }
        thread.resume();
        return values;
    }
}
