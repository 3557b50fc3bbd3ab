package dev.retake.agent;

import android.app.Application;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.net.Uri;
import dev.retake.agent.core.Agent;
import dev.retake.agent.phone.AdbPort;
import dev.retake.agent.phone.AgentInstrumentation;
import dev.retake.agent.tester.TesterMode;
import dev.retake.port.Ports;

/**
 * Starts the agent before {@code Application.onCreate}. It provides no content.
 *
 * <p>Android creates an app's providers first. See {@code ActivityThread#handleBindApplication} in
 * frameworks/base/core/java/android/app/ActivityThread.java.
 */
public final class AgentProvider extends ContentProvider {
  public AgentProvider() {}

  @Override
  public boolean onCreate() {
    Application app = (Application) getContext().getApplicationContext();
    if (Ports.installed() != null) {
      Agent.start(app, Ports.installed());
    } else if (AgentInstrumentation.running() != null) {
      Agent.start(app, AdbPort.open(app, AgentInstrumentation.running()));
    } else {
      TesterMode.start(app);
    }
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    return null;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues row) {
    return null;
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    return 0;
  }

  @Override
  public int update(Uri uri, ContentValues row, String where, String[] values) {
    return 0;
  }
}
