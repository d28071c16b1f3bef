package shop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;

/** Stands in for another company's server. It listens on the loopback interface only. */
final class RemoteService {
    private final ServerSocket listener;
    private final Duration latency;

    RemoteService(String name, Duration latency) throws IOException {
        this.listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
        this.latency = latency;
        Workers.start(name, 1, worker -> accept(name));
    }

    /** Blocks in a socket read until the service answers. */
    int call() throws IOException {
        try (var socket = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
            return socket.getInputStream().read();
        }
    }

    private void accept(String name) throws IOException {
        var threads = Thread.ofVirtual().name(name + "-", 1);
        while (true) {
            Socket client = listener.accept();
            threads.start(() -> answer(client));
        }
    }

    private void answer(Socket client) {
        try (client) {
            Thread.sleep(Workers.about(latency));
            client.getOutputStream().write(1);
        } catch (IOException | InterruptedException gone) {
            // Nobody is left to tell.
        }
    }
}
