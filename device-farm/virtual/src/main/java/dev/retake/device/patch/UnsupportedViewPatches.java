package dev.retake.device.patch;

import android.opengl.GLSurfaceView;
import android.view.Surface;
import android.view.SurfaceHolder;
import android.view.TextureView;
import android.view.View;
import android.webkit.WebView;
import android.widget.VideoView;
import dev.retake.device.host.MissingFeatures;
import dev.retake.device.process.ProcessExit;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import dev.retake.device.window.SoftSurfaceHolder;
import dev.retake.device.window.UnsupportedViews;

/** Notes each view that this device cannot draw, so that showing one ends in "unsupported". */
final class UnsupportedViewPatches {
  private UnsupportedViewPatches() {}

  @Replaces({
    "android.webkit.WebView#loadUrl",
    "android.webkit.WebView#loadData",
    "android.webkit.WebView#loadDataWithBaseURL",
    "android.webkit.WebView#postUrl"
  })
  static void load(WebView view, Original load) throws Throwable {
    note(view, "a WebView", load);
  }

  /** A WebView leaves even its own place to the browser engine. */
  @Replaces("android.webkit.WebView#setFrame")
  static boolean place(WebView view, int left, int top, int right, int bottom) {
    return view.new PrivateAccess().super_setFrame(left, top, right, bottom);
  }

  /** The lens over a text selection needs a surface of its own. Selecting works without it. */
  @Replaces({"android.widget.Editor$HandleView#updateMagnifier", "android.widget.Magnifier#show"})
  static void skipMagnifier() {}

  @Replaces("android.opengl.GLSurfaceView#setRenderer")
  static void setRenderer(GLSurfaceView view) {
    UnsupportedViews.add(view, "OpenGL");
  }

  /** They would reach for the thread that a renderer starts. */
  @Replaces({
    "android.opengl.GLSurfaceView#setRenderMode",
    "android.opengl.GLSurfaceView#getRenderMode",
    "android.opengl.GLSurfaceView#requestRender",
    "android.opengl.GLSurfaceView#queueEvent"
  })
  static void skipRendering() {}

  @Replaces({
    "android.opengl.EGL14#eglCreateWindowSurface",
    "com.google.android.gles_jni.EGLImpl#eglCreateWindowSurface"
  })
  static void createWindowSurface() {
    throw ProcessExit.unsupported("the app draws with OpenGL, which the virtual device lacks");
  }

  @Replaces("android.view.TextureView#setSurfaceTextureListener")
  static void listenForTexture(TextureView view, Original listen) throws Throwable {
    note(view, "a TextureView", listen);
  }

  @Replaces("android.media.MediaPlayer#setDisplay")
  static void playOn(SurfaceHolder holder) {
    if (holder instanceof SoftSurfaceHolder surface) {
      UnsupportedViews.add(surface.view(), "video");
    }
  }

  /** A surface does not tell which view it belongs to. */
  @Replaces("android.media.MediaPlayer#setSurface")
  static void playOn(Surface surface) {
    if (surface != null) {
      MissingFeatures.noteAndReport("video");
    }
  }

  @Replaces("android.widget.VideoView#setVideoURI")
  static void setVideo(VideoView view) {
    UnsupportedViews.add(view, "video");
  }

  private static void note(View view, String what, Original original) throws Throwable {
    UnsupportedViews.add(view, what);
    original.call();
  }
}
