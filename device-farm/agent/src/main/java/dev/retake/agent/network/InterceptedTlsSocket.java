package dev.retake.agent.network;

import android.os.Build;
import dev.retake.agent.streams.ExceptionCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.HandshakeCompletedListener;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;

/**
 * A TLS socket above an intercepted one. It offers the server no HTTP/2. In a replay there is no
 * handshake, and the client is shown the certificates that the server had.
 */
final class InterceptedTlsSocket extends SSLSocket {
  private static final String SESSION = "session ";

  private final NetworkSource network;
  private final Socket below;
  private final String host;

  /** The socket that does the real TLS, or null in a replay. */
  private final SSLSocket real;

  private final SocketInterceptor interceptor;
  private SSLSession session;

  /** Whether the client speaks only HTTP/2, as gRPC does, and so gets the real socket's streams. */
  private boolean isPassedThrough;

  InterceptedTlsSocket(NetworkSource network, Socket below, String host, SSLSocket real) {
    this.network = network;
    this.below = below;
    this.host = host;
    this.real = real;
    interceptor =
        new SocketInterceptor(network, real == null ? below : real, host, true, real == null);
  }

  @Override
  public void startHandshake() throws IOException {
    if (session != null) {
      return;
    } else if (real == null) {
      session = RecordedTlsSession.decode(network, host, network.recordedHostFact(SESSION + host));
      return;
    }
    try {
      real.startHandshake();
      session = real.getSession();
      network.recordHostFact(SESSION + host, RecordedTlsSession.encode(session));
    } catch (IOException failure) {
      network.recordHostFact(SESSION + host, ExceptionCodec.encode(failure));
      throw failure;
    }
  }

  @Override
  public SSLSession getSession() {
    try {
      startHandshake();
    } catch (IOException failed) {
      return real == null ? RecordedTlsSession.none(host) : real.getSession();
    }
    return session;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    startHandshake();
    return isPassedThrough ? real.getInputStream() : interceptor.input;
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    startHandshake();
    return isPassedThrough ? real.getOutputStream() : interceptor.output;
  }

  @Override
  public void close() throws IOException {
    (real == null ? below : real).close();
  }

  @Override
  public boolean isClosed() {
    return (real == null ? below : real).isClosed();
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public InetAddress getInetAddress() {
    return below.getInetAddress();
  }

  @Override
  public int getPort() {
    return below.getPort();
  }

  @Override
  public void setSoTimeout(int millis) throws SocketException {
    (real == null ? below : real).setSoTimeout(millis);
  }

  @Override
  public int getSoTimeout() throws SocketException {
    return below.getSoTimeout();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return real == null ? defaults().getCipherSuites() : real.getSupportedCipherSuites();
  }

  @Override
  public String[] getEnabledCipherSuites() {
    return real == null ? defaults().getCipherSuites() : real.getEnabledCipherSuites();
  }

  @Override
  public void setEnabledCipherSuites(String[] suites) {
    if (real != null) {
      real.setEnabledCipherSuites(suites);
    }
  }

  @Override
  public String[] getSupportedProtocols() {
    return real == null ? defaults().getProtocols() : real.getSupportedProtocols();
  }

  @Override
  public String[] getEnabledProtocols() {
    return real == null ? defaults().getProtocols() : real.getEnabledProtocols();
  }

  @Override
  public void setEnabledProtocols(String[] protocols) {
    if (real != null) {
      real.setEnabledProtocols(protocols);
    }
  }

  @Override
  public SSLParameters getSSLParameters() {
    return real == null ? defaults() : real.getSSLParameters();
  }

  @Override
  public void setSSLParameters(SSLParameters parameters) {
    if (Build.VERSION.SDK_INT >= 29) {
      List<String> offered = Arrays.asList(parameters.getApplicationProtocols());
      isPassedThrough =
          offered.contains("h2")
              && !offered.contains("http/1.1")
              && real != null
              && network.allowsUncaptured(host);
      if (!isPassedThrough) {
        parameters.setApplicationProtocols(new String[0]);
      }
    }
    if (real != null) {
      real.setSSLParameters(parameters);
    }
  }

  /** Returns the protocol that was negotiated. It overrides a method of API 29. */
  public String getApplicationProtocol() {
    return Build.VERSION.SDK_INT >= 29 && isPassedThrough ? real.getApplicationProtocol() : "";
  }

  @Override
  public void addHandshakeCompletedListener(HandshakeCompletedListener listener) {
    if (real != null) {
      real.addHandshakeCompletedListener(listener);
    }
  }

  @Override
  public void removeHandshakeCompletedListener(HandshakeCompletedListener listener) {
    if (real != null) {
      real.removeHandshakeCompletedListener(listener);
    }
  }

  @Override
  public void setUseClientMode(boolean isClient) {
    if (real != null) {
      real.setUseClientMode(isClient);
    }
  }

  @Override
  public boolean getUseClientMode() {
    return real == null || real.getUseClientMode();
  }

  @Override
  public void setNeedClientAuth(boolean need) {
    if (real != null) {
      real.setNeedClientAuth(need);
    }
  }

  @Override
  public boolean getNeedClientAuth() {
    return real != null && real.getNeedClientAuth();
  }

  @Override
  public void setWantClientAuth(boolean want) {
    if (real != null) {
      real.setWantClientAuth(want);
    }
  }

  @Override
  public boolean getWantClientAuth() {
    return real != null && real.getWantClientAuth();
  }

  @Override
  public void setEnableSessionCreation(boolean enable) {
    if (real != null) {
      real.setEnableSessionCreation(enable);
    }
  }

  @Override
  public boolean getEnableSessionCreation() {
    return real == null || real.getEnableSessionCreation();
  }

  private static SSLParameters defaults() {
    try {
      return SSLContext.getDefault().getDefaultSSLParameters();
    } catch (GeneralSecurityException absent) {
      throw new IllegalStateException(absent);
    }
  }
}
