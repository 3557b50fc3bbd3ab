package dev.retake.agent.network;

import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.streams.ExceptionCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.ssl.SSLSocket;
import org.json.JSONObject;

/**
 * Puts a {@link SocketInterceptor} on each socket that the app connects. A replay only simulates
 * connecting.
 */
final class SocketHooks {
  static final String OPAQUE = "opaque ";

  private static final String REACHABILITY = "reach ";

  /**
   * The address of every host in a replay. It is set aside for examples (RFC 5737), and nothing is
   * ever sent to it.
   */
  private static final byte[] PLACEHOLDER_ADDRESS = {(byte) 192, 0, 2, 1};

  private final NetworkSource network;
  private final Map<Object, SocketInterceptor> interceptors =
      Collections.synchronizedMap(new WeakHashMap<Object, SocketInterceptor>());

  SocketHooks(NetworkSource network) {
    this.network = network;
  }

  void before(Call call) throws IOException {
    SocketInterceptor interceptor =
        call.receiver instanceof Socket ? interceptors.get(call.receiver) : null;
    String host = hostOf(call);
    if (interceptor != null && call.hook.name.equals("getInputStream")) {
      call.answer(interceptor.input);
    } else if (interceptor != null && call.hook.name.equals("getOutputStream")) {
      call.answer(interceptor.output);
    } else if (call.hook.name.equals("getOutputStream") && network.writeGuard.isActive()) {
      refuseUnintercepted(call);
    } else if (call.hook.name.equals("createSocket")) {
      SocketInterceptor below = interceptors.get(call.argument(0));
      if (below != null && below.isSimulated) {
        call.answer(
            new InterceptedTlsSocket(
                network, (Socket) call.argument(0), (String) call.argument(1), null));
      }
    } else if (host != null && simulates(call, host)) {
      simulate(call, host);
    }
  }

  void after(Call call) {
    String host = hostOf(call);
    if (call.hook.kind == Hook.Kind.CONSTRUCTOR
        || call.hook.name.equals("connect") && call.receiver instanceof SSLSocket) {
      network.notice(
          "a socket that is connected as it is made, or is secure from the start, is not captured");
    } else if (call.result() instanceof SSLSocket
        && !(call.result() instanceof InterceptedTlsSocket)) {
      call.answer(
          new InterceptedTlsSocket(
              network,
              (Socket) call.argument(0),
              (String) call.argument(1),
              (SSLSocket) call.result()));
    } else if (host != null && !isSimulated(call)) {
      boolean connects = call.hook.name.equals("connect");
      if (call.thrown() != null || connects) {
        network.recordHostFact(
            REACHABILITY + host,
            call.thrown() == null ? new JSONObject() : ExceptionCodec.encode(call.thrown()));
      }
      if (call.thrown() == null && connects) {
        interceptors.put(
            call.receiver,
            new SocketInterceptor(network, (Socket) call.receiver, host, false, false));
      }
    }
  }

  /**
   * Fails {@code getOutputStream} on a socket that has no interceptor. However a socket was made,
   * the app can write to it only through this call.
   */
  private void refuseUnintercepted(Call call) {
    if (!(call.receiver instanceof InterceptedTlsSocket)) {
      InetAddress server = ((Socket) call.receiver).getInetAddress();
      String host = server == null ? "a server" : new InetSocketAddress(server, 0).getHostString();
      call.fail(network.writeGuard.withholdUnreadable(host));
    }
  }

  private static boolean isSimulated(Call call) {
    return call.tag != null;
  }

  /**
   * Returns whether a lookup or a connection is simulated. What was not captured goes to the real
   * network, if the device has any.
   */
  private boolean simulates(Call call, String host) {
    return network.isReplayed()
        && !(call.receiver instanceof SSLSocket)
        && network.recordedHostFact(OPAQUE + host) == null;
  }

  private void simulate(Call call, String host) throws UnknownHostException {
    JSONObject reachability = network.recordedHostFact(REACHABILITY + host);
    Exception failure = reachability == null ? null : ExceptionCodec.decode(reachability);
    boolean connects = call.hook.name.equals("connect");
    if (!connects && host.matches("[\\d.]+|.*:.*|localhost")) {
      return;
    }
    call.tag = this;
    if (failure != null && (connects || failure instanceof UnknownHostException)) {
      call.fail(failure);
    } else if (connects) {
      interceptors.put(
          call.receiver, new SocketInterceptor(network, (Socket) call.receiver, host, false, true));
      call.answer(null);
    } else {
      InetAddress address = InetAddress.getByAddress(host, PLACEHOLDER_ADDRESS);
      call.answer(call.hook.name.equals("getByName") ? address : new InetAddress[] {address});
    }
  }

  /** Returns the host that a call looks up or connects to, or null for any other call. */
  private static String hostOf(Call call) {
    InetSocketAddress address = call.argument(InetSocketAddress.class);
    return address != null
        ? address.getHostString()
        : call.hook.name.endsWith("ByName") ? (String) call.argument(0) : null;
  }
}
