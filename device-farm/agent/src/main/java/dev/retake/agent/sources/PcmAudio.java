package dev.retake.agent.sources;

import android.media.AudioFormat;
import android.media.AudioRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** A fed sound: one channel of 16-bit little-endian samples. */
final class PcmAudio {
  private static final int WAV_HEADER_BYTES = 44;

  private final int rate;
  private final ByteBuffer samples;

  PcmAudio(int rate, byte[] samples) {
    this.rate = rate;
    this.samples = ByteBuffer.wrap(samples).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int bytesPerFrame(AudioRecord record) {
    int format = record.getAudioFormat();
    int width =
        format == AudioFormat.ENCODING_PCM_8BIT
            ? 1
            : format == AudioFormat.ENCODING_PCM_FLOAT ? 4 : 2;
    return width * Math.max(1, record.getChannelCount());
  }

  /** Fills a buffer in the record's rate, channels and format, from that frame on. */
  void fill(ByteBuffer to, AudioRecord record, long firstFrame) {
    int frames = to.remaining() / bytesPerFrame(record);
    for (long frame = firstFrame; frame < firstFrame + frames; frame++) {
      long at = frame * rate / record.getSampleRate() * 2;
      short sample = at + 1 < samples.limit() ? samples.getShort((int) at) : 0;
      for (int channel = 0; channel < record.getChannelCount(); channel++) {
        if (record.getAudioFormat() == AudioFormat.ENCODING_PCM_8BIT) {
          to.put((byte) ((sample >> 8) + 128));
        } else if (record.getAudioFormat() == AudioFormat.ENCODING_PCM_FLOAT) {
          to.putFloat(sample / 32768f);
        } else {
          to.putShort(sample);
        }
      }
    }
  }

  int peak() {
    int peak = 0;
    for (int at = 0; at + 1 < samples.limit(); at += 2) {
      peak = Math.max(peak, Math.abs(samples.getShort(at)));
    }
    return peak;
  }

  byte[] wav() {
    ByteBuffer wav =
        ByteBuffer.allocate(WAV_HEADER_BYTES + samples.limit()).order(ByteOrder.LITTLE_ENDIAN);
    wav.put(ascii("RIFF")).putInt(wav.limit() - 8).put(ascii("WAVEfmt ")).putInt(16);
    wav.putShort((short) 1)
        .putShort((short) 1)
        .putInt(rate)
        .putInt(rate * 2)
        .putShort((short) 2)
        .putShort((short) 16);
    return wav.put(ascii("data")).putInt(samples.limit()).put(samples.array()).array();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}
