package dev.retake.agent.network;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URL;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocketFactory;

/** An {@link InterceptedHttpConnection} of the type that apps cast to for HTTPS. */
final class InterceptedHttpsConnection extends HttpsURLConnection {
  private final InterceptedHttpConnection plain;
  private final HttpsURLConnection real;

  InterceptedHttpsConnection(InterceptedHttpConnection plain, HttpsURLConnection real) {
    super(real.getURL());
    this.plain = plain;
    this.real = real;
  }

  @Override
  public void connect() throws IOException {
    plain.connect();
  }

  @Override
  public void disconnect() {
    plain.disconnect();
  }

  @Override
  public boolean usingProxy() {
    return plain.usingProxy();
  }

  @Override
  public URL getURL() {
    return plain.getURL();
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return plain.getInputStream();
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return plain.getOutputStream();
  }

  @Override
  public InputStream getErrorStream() {
    return plain.getErrorStream();
  }

  @Override
  public int getResponseCode() throws IOException {
    return plain.getResponseCode();
  }

  @Override
  public String getResponseMessage() throws IOException {
    return plain.getResponseMessage();
  }

  @Override
  public String getHeaderField(String name) {
    return plain.getHeaderField(name);
  }

  @Override
  public String getHeaderField(int index) {
    return plain.getHeaderField(index);
  }

  @Override
  public String getHeaderFieldKey(int index) {
    return plain.getHeaderFieldKey(index);
  }

  @Override
  public Map<String, List<String>> getHeaderFields() {
    return plain.getHeaderFields();
  }

  @Override
  public String getRequestMethod() {
    return plain.getRequestMethod();
  }

  @Override
  public void setRequestMethod(String name) throws ProtocolException {
    plain.setRequestMethod(name);
  }

  @Override
  public void setRequestProperty(String name, String value) {
    plain.setRequestProperty(name, value);
  }

  @Override
  public void addRequestProperty(String name, String value) {
    plain.addRequestProperty(name, value);
  }

  @Override
  public String getRequestProperty(String name) {
    return plain.getRequestProperty(name);
  }

  @Override
  public Map<String, List<String>> getRequestProperties() {
    return plain.getRequestProperties();
  }

  @Override
  public void setDoOutput(boolean value) {
    super.setDoOutput(value);
    plain.setDoOutput(value);
  }

  @Override
  public void setConnectTimeout(int millis) {
    super.setConnectTimeout(millis);
    plain.setConnectTimeout(millis);
  }

  @Override
  public void setReadTimeout(int millis) {
    super.setReadTimeout(millis);
    plain.setReadTimeout(millis);
  }

  @Override
  public void setInstanceFollowRedirects(boolean value) {
    super.setInstanceFollowRedirects(value);
    plain.setInstanceFollowRedirects(value);
  }

  @Override
  public void setUseCaches(boolean value) {
    super.setUseCaches(value);
    plain.setUseCaches(value);
  }

  @Override
  public void setIfModifiedSince(long time) {
    super.setIfModifiedSince(time);
    plain.setIfModifiedSince(time);
  }

  @Override
  public void setSSLSocketFactory(SSLSocketFactory factory) {
    super.setSSLSocketFactory(factory);
    real.setSSLSocketFactory(factory);
  }

  @Override
  public void setHostnameVerifier(HostnameVerifier verifier) {
    super.setHostnameVerifier(verifier);
    real.setHostnameVerifier(verifier);
  }

  @Override
  public String getCipherSuite() {
    return plain.isReplayed() ? "TLS_AES_128_GCM_SHA256" : real.getCipherSuite();
  }

  @Override
  public Certificate[] getLocalCertificates() {
    return plain.isReplayed() ? null : real.getLocalCertificates();
  }

  @Override
  public Certificate[] getServerCertificates() throws SSLPeerUnverifiedException {
    if (plain.isReplayed()) {
      throw new SSLPeerUnverifiedException("the recording has no certificates of this connection");
    }
    return real.getServerCertificates();
  }
}
