<!-- Watches its own windows and touches, as leak detectors and session recorders do. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.monitored">
  <application android:label="Monitored" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Monitored" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
