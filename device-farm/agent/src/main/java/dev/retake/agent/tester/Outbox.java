package dev.retake.agent.tester;

import android.app.Application;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import android.widget.Toast;
import dev.retake.agent.world.Bytes;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * Keeps each take until the server has it. It speaks HTTP itself, because the app's own policy on
 * plain text, its cookies and its response cache would all apply to a URL connection.
 */
final class Outbox {
  private static final String WAITING = ".take";
  private static final int TIMEOUT_MILLIS = 120_000;
  private static final int CREATED = 201;
  private static final int TOO_LARGE = 413;
  private static final int UNREADABLE = 422;

  private final Application app;
  private final File folder;
  private final URI url;
  private final String token;

  Outbox(Application app, File folder, String url, String token) {
    this.app = app;
    this.folder = folder;
    this.url = URI.create(url);
    this.token = token;
  }

  /** The file for a new take. */
  File open() {
    return new File(folder, UUID.randomUUID() + WAITING);
  }

  /** Sends, in the background, the takes that there are now. None of them may be open. */
  void send() {
    final File[] files = folder.listFiles();
    if (files == null) {
      return;
    }
    new Thread("Retake outbox") {
      @Override
      public void run() {
        sendAll(files);
      }
    }.start();
  }

  void tell(final String news) {
    Log.i("Retake", news);
    new Handler(Looper.getMainLooper())
        .post(
            new Runnable() {
              @Override
              public void run() {
                Toast.makeText(app, news, Toast.LENGTH_LONG).show();
              }
            });
  }

  private synchronized void sendAll(File[] files) {
    for (File file : files) {
      try {
        if (file.getName().endsWith(WAITING) && file.exists()) {
          settle(file, post(file));
        }
      } catch (IOException | RuntimeException failure) {
        tell("The recording will be sent at the next start: " + failure.getMessage());
        return;
      }
    }
  }

  private void settle(File file, int status) throws IOException {
    if (status == CREATED && file.delete()) {
      tell("The recording was sent");
    } else if (status == TOO_LARGE || status == UNREADABLE) {
      file.renameTo(new File(file + ".refused"));
      tell("The server refused the recording with status " + status);
    } else {
      throw new IOException("the server answered with status " + status);
    }
  }

  /** The file's name is the key that keeps a take from being stored twice. */
  private int post(File file) throws IOException {
    String boundary = UUID.randomUUID().toString();
    String opening =
        "--"
            + boundary
            + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"take\"\r\n\r\n";
    String closing = "\r\n--" + boundary + "--\r\n";
    String head =
        ("POST " + url.getRawPath() + " HTTP/1.1\r\n")
            + ("Host: " + url.getRawAuthority() + "\r\n")
            + ("Authorization: Bearer " + token + "\r\n")
            + ("Idempotency-Key: " + file.getName() + "\r\n")
            + ("Content-Type: multipart/form-data; boundary=" + boundary + "\r\n")
            + ("Content-Length: " + (opening.length() + file.length() + closing.length()))
            + "\r\nConnection: close\r\n\r\n";
    try (Socket socket = connect();
        InputStream take = new FileInputStream(file)) {
      OutputStream out = new BufferedOutputStream(socket.getOutputStream());
      out.write((head + opening).getBytes(StandardCharsets.UTF_8));
      Bytes.copy(take, out, file.length());
      out.write(closing.getBytes(StandardCharsets.UTF_8));
      out.flush();
      return Integer.parseInt(Bytes.text(Bytes.line(socket.getInputStream())).split(" ")[1]);
    }
  }

  private Socket connect() throws IOException {
    boolean secure = url.getScheme().equals("https");
    int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
    Socket plain = new Socket();
    plain.connect(new InetSocketAddress(url.getHost(), port), TIMEOUT_MILLIS);
    plain.setSoTimeout(TIMEOUT_MILLIS);
    if (!secure) {
      return plain;
    }
    SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
    SSLSocket socket = (SSLSocket) factory.createSocket(plain, url.getHost(), port, true);
    if (!HttpsURLConnection.getDefaultHostnameVerifier()
        .verify(url.getHost(), socket.getSession())) {
      socket.close();
      throw new IOException("the certificate is not that of " + url.getHost());
    }
    return socket;
  }
}
