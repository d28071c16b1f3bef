package incidents;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;

/** Pinned clients read from a server that is a virtual thread of the same JVM. */
public final class SocketToSelf {
    private SocketToSelf() {}

    private static void readReply(Socket socket) throws IOException {
        socket.getInputStream().read();
    }

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = new ServerSocket(0, 2, loopback)) {
            for (String name : new String[] {"pinned-1", "pinned-2"}) {
                Socket socket = new Socket(loopback, listener.getLocalPort());
                Thread client = Stage.virtual(name, () -> Pins.by(args[0], () -> readReply(socket)));
                Stage.until(() -> parksForInput(client));
            }
            Stage.virtual("server", () -> {
                while (true) {
                    listener.accept().getOutputStream().write(1);
                }
            });
            Stage.ready();
        }
    }

    private static boolean parksForInput(Thread thread) {
        return thread.getState() == Thread.State.WAITING
                && Arrays.toString(thread.getStackTrace()).contains("Poller.poll");
    }
}
