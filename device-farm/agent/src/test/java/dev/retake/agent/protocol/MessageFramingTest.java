package dev.retake.agent.protocol;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.retake.port.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;

class MessageFramingTest {
  @Test
  void aMessageIsItsChannelTwoLengthsItsJsonAndItsBlob() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    MessageFraming.write(
        new DataOutputStream(bytes), new Message(new JSONObject(), new byte[] {7}));
    assertArrayEquals(new byte[] {1, 0, 0, 0, 2, 0, 0, 0, 1, '{', '}', 7}, bytes.toByteArray());
  }

  @Test
  void aHeaderNamesItsChannelAndBoundsItsBody() throws IOException {
    var in =
        new DataInputStream(new ByteArrayInputStream(new byte[] {2, 0, 0, 0, 1, 0, 0, 0, 3, 7, 8}));
    MessageFraming.Header header = MessageFraming.Header.read(in);
    assertEquals(Channel.SOCKET, header.channel());
    assertEquals(3, header.blobLength);
    assertArrayEquals(new byte[] {7}, header.readBody(in));
  }
}
