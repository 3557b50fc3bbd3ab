package dev.retake.agent.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.retake.agent.protocol.WritePolicy;
import dev.retake.agent.testing.FakeHost;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteGuardTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "POST, /, Accept, ''",
    "GET, /, Accept, body",
    "GET, /?_method=DELETE, Accept, ''",
    "GET, /, X-HTTP-Method-Override, ''"
  })
  void whatMayChangeSomethingIsWithheldAndReportedOnce(
      String method, String path, String header, String body) {
    FakeHost host = new FakeHost(folder);
    WriteGuard guard = new WriteGuard(host.context("writes", "refused"));
    Request request = request(method, path, header, body);
    assertThrows(UnknownHostException.class, () -> guard.check(request));
    assertThrows(UnknownHostException.class, () -> guard.check(request));
    assertEquals(
        List.of("notice: Retake withheld " + method + " to example.com"), host.announced());
  }

  @Test
  void readsAndAScriptsWritesAreSent() throws IOException {
    FakeHost host = new FakeHost(folder);
    WriteGuard guard = new WriteGuard(host.context("writes", "refused"));
    guard.check(request("GET", "/", "Accept", ""));
    guard.setMode(WritePolicy.SCRIPTED);
    guard.check(request("POST", "/", "Accept", "body"));
    assertEquals(List.of(), host.announced());
  }

  private static Request request(String method, String path, String header, String body) {
    Headers headers = new Headers();
    headers.add(header, "x");
    return new Request(
        method, "https://ada:secret@example.com" + path, headers, body.getBytes(UTF_8));
  }
}
