<!-- Opening fixture://NAME runs code that was compiled against something which is not there. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.shrunk">
  <application android:label="Shrunk" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Shrunk" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.VIEW" />
        <category android:name="android.intent.category.DEFAULT" />
        <data android:scheme="fixture" />
      </intent-filter>
    </activity>
  </application>
</manifest>
