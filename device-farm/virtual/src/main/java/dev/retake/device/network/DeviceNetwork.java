package dev.retake.device.network;

import dev.retake.device.host.Logcat;
import dev.retake.device.host.Outages;
import dev.retake.device.protocol.BootSettings;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.kernel.Scheduler;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Routes the app's connections out of a sandbox that has no network. Names resolve to made-up
 * addresses, and each connection goes through a {@link SocksTunnel} to the host's proxy, which
 * alone decides what is allowed.
 */
public final class DeviceNetwork extends ProxySelector implements InetAddressResolver {
  /**
   * Made-up addresses begin here. 198.18.0.0/15 is set aside for tests, so no real host has such an
   * address.
   */
  private static final int FIRST_ADDRESS = 198 << 24 | 18 << 16 | 1;

  private static volatile SocksTunnel tunnel;

  private final List<String> names = new CopyOnWriteArrayList<>();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private final boolean proxiesLoopback;

  private DeviceNetwork(boolean proxiesLoopback) {
    this.proxiesLoopback = proxiesLoopback;
  }

  public static void install(BootSettings settings) throws IOException {
    DeviceNetwork network = new DeviceNetwork(settings.proxiesLoopback());
    HiddenApi.set(InetAddress.class, "resolver", network);
    if (settings.proxy() != null) {
      tunnel = new SocksTunnel(Path.of(settings.proxy()), network::nameOf);
      Scheduler.addExternalWork(tunnel);
      ProxySelector.setDefault(network);
    }
  }

  public static boolean isConnected() {
    return tunnel != null && !Outages.isNetworkLost();
  }

  @Override
  public Stream<InetAddress> lookupByName(String name, LookupPolicy policy)
      throws UnknownHostException {
    if (name.equalsIgnoreCase("localhost")) {
      return Stream.of(InetAddress.getLoopbackAddress());
    } else if (!isConnected()) {
      if (tunnel == null && refused.add(name)) {
        Logcat.info("The app has no network. To let it reach this host: --allow-host " + name);
      }
      throw new UnknownHostException(
          "Unable to resolve host \"" + name + "\": No address associated with hostname");
    }
    synchronized (names) {
      if (!names.contains(name)) {
        names.add(name);
      }
    }
    byte[] address =
        ByteBuffer.allocate(Integer.BYTES).putInt(FIRST_ADDRESS + names.indexOf(name)).array();
    return Stream.of(InetAddress.getByAddress(name, address));
  }

  @Override
  public String lookupByAddress(byte[] address) throws UnknownHostException {
    return nameOf(InetAddress.getByAddress(address));
  }

  @Override
  public List<Proxy> select(URI to) {
    boolean loopback = String.valueOf(to.getHost()).matches("localhost|127\\.[\\d.]+|\\[[0:]+1]");
    return List.of(
        loopback && !proxiesLoopback || Outages.isNetworkLost()
            ? Proxy.NO_PROXY
            : tunnel.asProxy());
  }

  @Override
  public void connectFailed(URI to, SocketAddress proxy, IOException failure) {}

  private String nameOf(InetAddress address) {
    long place =
        address instanceof Inet4Address
            ? (long) ByteBuffer.wrap(address.getAddress()).getInt() - FIRST_ADDRESS
            : -1;
    return place >= 0 && place < names.size() ? names.get((int) place) : address.getHostAddress();
  }
}
