package dev.retake.agent.phone;

import android.app.Activity;
import android.app.Application;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.os.Bundle;
import dev.retake.agent.util.ActivityLifecycleAdapter;
import java.util.Locale;

/** Gives one app another language, for which Android has no command before API 33. */
final class LocaleOverride extends ActivityLifecycleAdapter {
  private final Locale locale;

  private LocaleOverride(Locale locale) {
    this.locale = locale;
  }

  static void install(Application app, String tag) {
    LocaleOverride language = new LocaleOverride(Locale.forLanguageTag(tag));
    language.apply(app.getResources());
    app.registerActivityLifecycleCallbacks(language);
  }

  @Override
  public void onActivityCreated(Activity activity, Bundle state) {
    apply(activity.getApplication().getResources());
    apply(activity.getResources());
  }

  @SuppressWarnings("deprecation") // Its replacement cannot change a context that exists.
  private void apply(Resources resources) {
    Locale.setDefault(locale);
    Configuration configuration = new Configuration(resources.getConfiguration());
    configuration.setLocale(locale);
    resources.updateConfiguration(configuration, null);
  }
}
