package dev.retake.agent.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpParserTest {
  private static final int SEEDS = 300;
  private static final Request GET = request("GET");
  private static final String CHUNKED = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  private static final String NEXT = "HTTP/1.1 202 Next\r\nContent-Length: 0\r\n\r\n";

  @Test
  void aRequestsUrlIsMadeOfItsSchemeHostAndTarget() throws IOException {
    String text = "GET /a?b=c HTTP/1.1\r\nHost: example.com:8443\r\n\r\n";
    assertEquals(
        "GET https://example.com:8443/a?b=c",
        HttpParser.readRequest(stream(text), true).toString());
    assertEquals(
        "GET http://example.com:8443/a?b=c",
        HttpParser.readRequest(stream(text), false).toString());
  }

  @Test
  void aRequestToAProxyKeepsItsOwnUrl() throws IOException {
    InputStream in = stream("GET http://example.com/a HTTP/1.1\r\nHost: proxy.example\r\n\r\n");
    assertEquals("http://example.com/a", HttpParser.readRequest(in, true).url);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRI * HTTP/2.0", "EHLO example.com", "get / HTTP/1.1", "GET /", ""})
  void anotherProtocolIsNoRequest(String line) throws IOException {
    assertNull(HttpParser.readRequest(stream(line + "\r\n\r\n"), false));
  }

  @Test
  void headersKeepTheirOrderAndSpellingAndTheLastOfANameWins() throws IOException {
    Headers headers =
        HttpParser.readResponse(stream("HTTP/1.1 204\nx-A:  1:2 \nX-a:3\n\n"), GET).headers;
    assertEquals("[[\"x-A\",\"1:2\"],[\"X-a\",\"3\"]]", headers.json().toString());
    assertEquals("3", headers.get("X-A"));
  }

  @Test
  void chunkExtensionsAndTrailersAreNoPartOfTheBody() throws IOException {
    InputStream in =
        stream(CHUNKED + "2;a=b\r\nhi\r\nA\r\n, everyone\r\n0\r\nDigest: x\r\n\r\n" + NEXT);
    assertEquals("hi, everyone", body(HttpParser.readResponse(in, GET)));
    assertEquals(202, HttpParser.readResponse(in, GET).status);
  }

  @Test
  void chunksOverrideAStatedLength() throws IOException {
    InputStream in =
        stream(
            "HTTP/1.1 200 OK\r\n"
                + "Content-Length: 1\r\n"
                + "Transfer-Encoding: Chunked\r\n\r\n"
                + "2\r\n"
                + "hi\r\n"
                + "0\r\n\r\n");
    assertEquals("hi", body(HttpParser.readResponse(in, GET)));
  }

  @Test
  void interimResponsesAreSkipped() throws IOException {
    InputStream in =
        stream(
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + NEXT);
    Response response = HttpParser.readResponse(in, GET);
    assertEquals(202, response.status);
    assertNull(response.headers.get("Link"));
  }

  @ParameterizedTest
  @CsvSource({"HEAD, 200", "GET, 204", "GET, 304"})
  void someResponsesHaveNoBodyWhateverTheirLengthSays(String method, int status)
      throws IOException {
    InputStream in = stream("HTTP/1.1 " + status + " X\r\nContent-Length: 5\r\n\r\n" + NEXT);
    assertEquals("", body(HttpParser.readResponse(in, request(method))));
    assertEquals(202, HttpParser.readResponse(in, GET).status);
  }

  @Test
  void anHttp10BodyOfNoLengthEndsWithTheConnection() throws IOException {
    Response response = HttpParser.readResponse(stream("HTTP/1.0 200 OK\r\n\r\nall of it"), GET);
    assertEquals("close", response.headers.get("Connection"));
    assertEquals("all of it", body(response));
  }

  @Test
  void aReasonPhraseMayHoldAnyByteAboveAscii() throws IOException {
    for (char one = 0x80; one <= 0xff; one++) {
      InputStream in = stream("HTTP/1.1 200 a" + one + "z\r\n\r\n");
      assertEquals("a" + one + "z", HttpParser.readResponse(in, GET).message);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ICY 200 OK\r\n\r\n",
        "HTTP/1.1 200 OK\r\nno colon\r\n\r\n",
        CHUNKED + "-1\r\n",
        CHUNKED + "ffffffffffffffff\r\n"
      })
  void aMalformedResponseIsAProtocolError(String text) {
    assertThrows(ProtocolException.class, () -> body(HttpParser.readResponse(stream(text), GET)));
  }

  @Test
  void endlessHeadersAreRefused() {
    InputStream in = stream("HTTP/1.1 200 OK\r\n" + "a: b\r\n".repeat(2000) + "\r\n");
    assertThrows(ProtocolException.class, () -> HttpParser.readResponse(in, GET));
  }

  @Test
  void pipelinedRequestsAreTheSameHoweverTheBytesAreSplit() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<String> bodies = bodies(random);
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < bodies.size(); i++) {
        text.append("POST /" + i + " HTTP/1.1\r\nHost: h\r\n")
            .append(framed(bodies.get(i), random));
      }
      InputStream in = split(text.toString(), random);
      for (int i = 0; i < bodies.size(); i++) {
        Request request = HttpParser.readRequest(in, false);
        assertEquals("POST http://h/" + i, request.toString(), "seed " + seed);
        assertEquals(bodies.get(i), new String(request.body, ISO_8859_1), "seed " + seed);
      }
      assertEquals(-1, in.read(), "seed " + seed);
    }
  }

  @Test
  void pipelinedResponsesAreTheSameHoweverTheBytesAreSplit() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<String> bodies = bodies(random);
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < bodies.size(); i++) {
        text.append("HTTP/1.1 100 Continue\r\n\r\n".repeat(random.nextInt(3)));
        text.append("HTTP/1.1 " + (400 + i) + " X\r\n").append(framed(bodies.get(i), random));
      }
      InputStream in = split(text.toString(), random);
      for (int i = 0; i < bodies.size(); i++) {
        Response response = HttpParser.readResponse(in, GET);
        assertEquals(400 + i, response.status, "seed " + seed);
        assertEquals(bodies.get(i), body(response), "seed " + seed);
      }
      assertEquals(-1, in.read(), "seed " + seed);
    }
  }

  /** A socket's interceptor waits for more bytes on exactly this exception. */
  @Test
  void everyPrefixOfARequestIsNotWholeYet() {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      String text =
          "PUT / HTTP/1.1\r\nHost: h\r\n" + framed(noise(random, random.nextInt(40)), random);
      for (int length = 0; length < text.length(); length++) {
        InputStream in = stream(text.substring(0, length));
        assertThrows(
            EOFException.class,
            () -> HttpParser.readRequest(in, false),
            "seed " + seed + ", length " + length);
      }
    }
  }

  @Test
  void anEncodedResponseIsParsedAsItWas() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      String body = bodies(random).get(0);
      Headers headers = new Headers();
      headers.add("ETag", "e" + seed);
      if (random.nextBoolean()) {
        headers.add("Content-Length", "" + body.length());
      } else {
        headers.add("Transfer-Encoding", "chunked");
      }
      InputStream in =
          ResponseEncoder.encode(new Response(201, "Made it", headers, split(body, random)), GET);
      Response parsed = HttpParser.readResponse(in, GET);
      assertEquals(
          "201 Made it e" + seed,
          parsed.status + " " + parsed.message + " " + parsed.headers.get("ETag"));
      assertEquals(body, body(parsed), "seed " + seed);
      assertEquals(-1, in.read(), "seed " + seed);
    }
  }

  @Test
  void damagedMessagesAreParsedOrRefusedWithAnIoException() {
    int parsed = 0;
    int refused = 0;
    for (int seed = 0; seed < 20 * SEEDS; seed++) {
      Random random = new Random(seed);
      boolean isRequest = random.nextBoolean();
      StringBuilder text =
          new StringBuilder(isRequest ? "POST / HTTP/1.1\r\n" : "HTTP/1.1 200 OK\r\n");
      text.append(framed(noise(random, random.nextInt(60)), random));
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(3), noise(random, random.nextInt(4)));
      }
      InputStream in = split(text.toString(), random);
      try {
        if (isRequest) {
          HttpParser.readRequest(in, false);
        } else {
          body(HttpParser.readResponse(in, GET));
        }
        parsed++;
      } catch (IOException expected) {
        refused++;
      } catch (RuntimeException fault) {
        throw new AssertionError("seed " + seed, fault);
      }
    }
    assertTrue(parsed > SEEDS && refused > SEEDS, parsed + " parsed, " + refused + " refused");
  }

  private static Request request(String method) {
    return new Request(method, "http://h/", new Headers(), new byte[0]);
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(ISO_8859_1));
  }

  private static String body(Response response) throws IOException {
    return new String(response.body.readAllBytes(), ISO_8859_1);
  }

  /** Returns a few bodies, of which some are longer than the parser's buffer. */
  private static List<String> bodies(Random random) {
    List<String> bodies = new ArrayList<>();
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      bodies.add(noise(random, random.nextInt(random.nextInt(10) == 0 ? 40_000 : 30)));
    }
    return bodies;
  }

  /** Returns random bytes, half of them ones that mean something in HTTP. */
  private static String noise(Random random, int length) {
    String syntax = "\r\n\r\n:; -09af";
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.append(
          random.nextBoolean()
              ? syntax.charAt(random.nextInt(syntax.length()))
              : (char) random.nextInt(256));
    }
    return text.toString();
  }

  /** Returns the last header and the body of a message, with a length or in chunks. */
  private static String framed(String body, Random random) {
    if (random.nextBoolean()) {
      return "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }
    StringBuilder text = new StringBuilder("Transfer-Encoding: chunked\r\n\r\n");
    for (int at = 0; at < body.length(); ) {
      int size = 1 + random.nextInt(body.length() - at);
      text.append(Integer.toHexString(size)).append(random.nextBoolean() ? ";x=y\r\n" : "\r\n");
      text.append(body, at, at + size).append("\r\n");
      at += size;
    }
    return text + "0\r\n" + "Trailer: t\r\n".repeat(random.nextInt(3)) + "\r\n";
  }

  /**
   * Returns the text in reads of random sizes. A reader that spins at its end fails, and so cannot
   * hang.
   */
  private static InputStream split(String text, Random random) {
    int longestRead = 1 << random.nextInt(16);
    return new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
      private int emptyReads;

      @Override
      public int read() {
        noteRead(1);
        return super.read();
      }

      @Override
      public int read(byte[] to, int offset, int most) {
        noteRead(most);
        return super.read(to, offset, Math.min(most, 1 + random.nextInt(longestRead)));
      }

      private void noteRead(int most) {
        emptyReads += available() == 0 || most == 0 ? 1 : 0;
        assertTrue(emptyReads < 10, "it keeps reading with no progress");
      }
    };
  }
}
