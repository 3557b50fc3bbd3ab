package dev.retake.agent.network;

import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.world.Failures;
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

/** Puts a {@link Tap} on each socket that the app connects. A replay only pretends to connect. */
final class Sockets {
  static final String OPAQUE = "opaque ";

  private static final String REACH = "reach ";

  /** From a range that is set aside for examples. Nothing is ever sent to it. */
  private static final byte[] NOWHERE = {(byte) 192, 0, 2, 1};

  private final Network network;
  private final Map<Object, Tap> taps = Collections.synchronizedMap(new WeakHashMap<Object, Tap>());

  Sockets(Network network) {
    this.network = network;
  }

  void before(Call call) throws IOException {
    Tap tap = call.receiver instanceof Socket ? taps.get(call.receiver) : null;
    String host = hostOf(call);
    if (tap != null && call.hook.name.equals("getInputStream")) {
      call.answer(tap.input);
    } else if (tap != null && call.hook.name.equals("getOutputStream")) {
      call.answer(tap.output);
    } else if (call.hook.name.equals("getOutputStream") && network.writes.areGuarded()) {
      refuseUntapped(call);
    } else if (call.hook.name.equals("createSocket")) {
      Tap below = taps.get(call.argument(0));
      if (below != null && below.isPretended) {
        call.answer(
            new TlsSocket(network, (Socket) call.argument(0), (String) call.argument(1), null));
      }
    } else if (host != null && pretends(call, host)) {
      pretend(call, host);
    }
  }

  void after(Call call) {
    String host = hostOf(call);
    if (call.hook.kind == Hook.Kind.CONSTRUCTOR
        || call.hook.name.equals("connect") && call.receiver instanceof SSLSocket) {
      network.notice(
          "a socket that is connected as it is made, or is secure from the start, is not captured");
    } else if (call.result() instanceof SSLSocket && !(call.result() instanceof TlsSocket)) {
      call.answer(
          new TlsSocket(
              network,
              (Socket) call.argument(0),
              (String) call.argument(1),
              (SSLSocket) call.result()));
    } else if (host != null && !isPretended(call)) {
      boolean connects = call.hook.name.equals("connect");
      if (call.thrown() != null || connects) {
        network.remember(
            REACH + host,
            call.thrown() == null ? new JSONObject() : Failures.describe(call.thrown()));
      }
      if (call.thrown() == null && connects) {
        taps.put(call.receiver, new Tap(network, (Socket) call.receiver, host, false, false));
      }
    }
  }

  /** However a socket was made, the app can write to it only through this call. */
  private void refuseUntapped(Call call) {
    if (!(call.receiver instanceof TlsSocket)) {
      InetAddress server = ((Socket) call.receiver).getInetAddress();
      String host = server == null ? "a server" : new InetSocketAddress(server, 0).getHostString();
      call.fail(network.writes.withholdUnread(host));
    }
  }

  private static boolean isPretended(Call call) {
    return call.tag != null;
  }

  /** What was not captured goes to the real network, if the device has any. */
  private boolean pretends(Call call, String host) {
    return network.isReplayed()
        && !(call.receiver instanceof SSLSocket)
        && network.recall(OPAQUE + host) == null;
  }

  private void pretend(Call call, String host) throws UnknownHostException {
    JSONObject reach = network.recall(REACH + host);
    Exception failure = reach == null ? null : Failures.revive(reach);
    boolean connects = call.hook.name.equals("connect");
    if (!connects && host.matches("[\\d.]+|.*:.*|localhost")) {
      return;
    }
    call.tag = this;
    if (failure != null && (connects || failure instanceof UnknownHostException)) {
      call.fail(failure);
    } else if (connects) {
      taps.put(call.receiver, new Tap(network, (Socket) call.receiver, host, false, true));
      call.answer(null);
    } else {
      InetAddress address = InetAddress.getByAddress(host, NOWHERE);
      call.answer(call.hook.name.equals("getByName") ? address : new InetAddress[] {address});
    }
  }

  /** The host that a call looks up or connects to. Null for any other call. */
  private static String hostOf(Call call) {
    InetSocketAddress address = call.argument(InetSocketAddress.class);
    return address != null
        ? address.getHostString()
        : call.hook.name.endsWith("ByName") ? (String) call.argument(0) : null;
  }
}
