import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.logging.LogManager;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Tomcat on virtual threads, on loopback. Takes a scratch directory, and prints "READY port". */
public final class TomcatServer {
    private TomcatServer() {}

    /** Waits for a pooled connection and then for a query, as a real handler would. */
    private static final class Orders extends HttpServlet {
        private static final long serialVersionUID = 1;
        private final Semaphore pool = new Semaphore(48);

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response)
                throws IOException {
            String order = request.getParameter("order");
            String millis = request.getParameter("millis");
            pool.acquireUninterruptibly();
            try {
                Thread.sleep(millis == null ? 5 : Long.parseLong(millis));
            } catch (InterruptedException e) {
                throw new IOException(e);
            } finally {
                pool.release();
            }
            response.getWriter().println("order " + order);
        }
    }

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[0]);
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", "127.0.0.1");
        connector.setProperty("useVirtualThreads", "true");
        connector.setProperty("maxKeepAliveRequests", "-1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "orders", new Orders()).addMapping("/");
        tomcat.start();
        if (Turmoil.instrumentation != null) {
            Restless.begin(3);
            Turmoil.keepRedefining(Orders.class, "order ", 300);
        }
        System.out.println("READY " + connector.getLocalPort());
        System.in.readAllBytes();
        System.exit(0);
    }
}
