<!-- Shows toasts of each kind. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.toasts">
  <application android:label="Toasts" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Toasts" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
