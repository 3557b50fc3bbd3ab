package dev.retake.device.network;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;

/** Makes the device trust the user's certificates, as one does on a phone for a test server. */
public final class TrustedCertificates {
  private TrustedCertificates() {}

  /** Adds certificates to the JDK's own. Each is the text of a PEM file. */
  public static void install(List<String> certificates, Path root) throws IOException {
    if (certificates.isEmpty()) {
      return;
    }
    Path file = root.resolve("tmp/trusted.jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      Path own = Path.of(System.getProperty("java.home"), "lib/security/cacerts");
      KeyStore trusted = KeyStore.getInstance("JKS");
      trusted.load(
          Files.isReadable(own) ? new ByteArrayInputStream(Files.readAllBytes(own)) : null, null);
      for (String text : certificates) {
        var pem = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
        for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
          trusted.setCertificateEntry("added " + trusted.size(), one);
        }
      }
      trusted.store(out, new char[0]);
    } catch (GeneralSecurityException unreadable) {
      throw new IOException("a certificate to trust cannot be read", unreadable);
    }
    System.setProperty("javax.net.ssl.trustStore", file.toString());
  }
}
