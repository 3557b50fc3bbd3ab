package dev.retake.agent.tester;

import android.app.Application;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import android.widget.Toast;
import dev.retake.agent.util.Bytes;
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
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.json.JSONException;

/**
 * Keeps each recording until the tester has agreed to it and the server has it. It speaks HTTP
 * itself, because the app's own policy on plain text, its cookies and its response cache would all
 * apply to a URL connection.
 */
final class Outbox {
  private static final String UNANSWERED = ".take";

  /** The endings that follow that one, for the copy that is being made and for the one to send. */
  private static final String PARTIAL = ".partial";

  private static final String AGREED = ".agreed";

  /** How long the server may be silent. It is long because a phone's connection may be slow. */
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

  /** Returns the file for a new recording. */
  File open() {
    return new File(folder, UUID.randomUUID() + UNANSWERED);
  }

  String server() {
    return url.getHost();
  }

  /** Returns the recordings that the tester has neither agreed to nor declined. */
  File[] unanswered() {
    return endingIn(UNANSWERED);
  }

  /** Sends this recording in the background, or failing that at a later start. */
  void agree(final File recording, final boolean withSavedData) {
    new Thread("Retake outbox") {
      @Override
      public void run() {
        try {
          release(recording, withSavedData);
          sendAll();
        } catch (IOException | JSONException | RuntimeException | OutOfMemoryError failure) {
          showToast(
              "The recording was not sent, and you will be asked again: " + failure.getMessage());
        }
      }
    }.start();
  }

  /** Deletes a recording, and returns whether it is gone. */
  boolean delete(File recording) {
    new File(recording + PARTIAL).delete();
    return recording.delete();
  }

  /** Sends, in the background, the recordings that the tester has agreed to earlier. */
  void send() {
    if (endingIn(AGREED).length == 0) {
      return;
    }
    new Thread("Retake outbox") {
      @Override
      public void run() {
        sendAll();
      }
    }.start();
  }

  void showToast(final String news) {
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

  private File[] endingIn(String ending) {
    List<File> found = new ArrayList<>();
    File[] files = folder.listFiles();
    for (File file : files == null ? new File[0] : files) {
      if (file.getName().endsWith(ending)) {
        found.add(file);
      }
    }
    return found.toArray(new File[0]);
  }

  /**
   * Marks a recording as one to send. A file gets the name of one to send only once it holds no
   * more than was agreed to.
   */
  private void release(File recording, boolean withSavedData) throws IOException, JSONException {
    File agreed = withSavedData ? recording : new File(recording + PARTIAL);
    if (!withSavedData) {
      SavedDataFilter.leaveOut(recording, agreed);
    }
    if (!agreed.renameTo(new File(recording + AGREED))) {
      throw new IOException("its file cannot be renamed");
    }
    delete(recording);
  }

  private synchronized void sendAll() {
    for (File file : endingIn(AGREED)) {
      try {
        settle(file, post(file));
      } catch (IOException | RuntimeException failure) {
        showToast("The recording will be sent at the next start: " + failure.getMessage());
        return;
      }
    }
  }

  private void settle(File file, int status) throws IOException {
    if (status == CREATED && file.delete()) {
      showToast("The recording was sent");
    } else if (status == TOO_LARGE || status == UNREADABLE) {
      file.renameTo(new File(file + ".refused"));
      showToast("The server refused the recording with status " + status);
    } else {
      throw new IOException("the server answered with status " + status);
    }
  }

  /**
   * Uploads a file, and returns the status. Its name is the key that keeps it from being stored
   * twice.
   */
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
        InputStream recording = new FileInputStream(file)) {
      OutputStream out = new BufferedOutputStream(socket.getOutputStream());
      out.write((head + opening).getBytes(StandardCharsets.UTF_8));
      Bytes.copy(recording, out, file.length());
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
