import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Serves the file {@code routes} over HTTP and HTTPS, prints both ports, and ends with its input.
 * It lists what it is asked in the file {@code requests}.
 */
public final class Server {
  private static final char[] PASSWORD = "fixture".toCharArray();

  private Server() {}

  public static void main(String[] arguments) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(new File("keys"), PASSWORD), PASSWORD);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    HttpsServer secure = HttpsServer.create(anyPort, 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    for (HttpServer server : List.of(HttpServer.create(anyPort, 0), secure)) {
      server.createContext("/", Server::answer);
      server.start();
      System.out.println(server.getAddress().getPort());
    }
    System.in.readAllBytes();
    System.exit(0);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String asked = exchange.getRequestURI().toString();
    String request = exchange.getRequestMethod() + " " + asked + "\n";
    Files.writeString(
        Path.of("requests"), request, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    String body =
        Files.readAllLines(Path.of("routes")).stream()
            .map(line -> line.split("\t", 2))
            .filter(route -> asked.contains(route[0]))
            .map(route -> route[1])
            .findFirst()
            .orElse(null);
    exchange.getRequestBody().readAllBytes();
    exchange.getResponseHeaders().add("X-Served", "yes");
    exchange.getResponseHeaders().add("Set-Cookie", "id=chocolate-chip; Path=/");
    // A length of zero asks for chunks.
    exchange.sendResponseHeaders(body == null ? 404 : 200, 0);
    exchange
        .getResponseBody()
        .write((body == null ? "absent" : body).getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }
}
