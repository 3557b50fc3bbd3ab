<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.racy">
  <application android:label="Racy" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
    </activity>
    <activity android:name=".Harmful$LateLoad"/>
    <activity android:name=".Harmful$StaleResult"/>
    <activity android:name=".Harmful$AfterDestroy"/>
    <activity android:name=".Harmful$Defaults"/>
    <activity android:name=".Benign$Batch"/>
    <activity android:name=".Benign$Cancelled"/>
    <activity android:name=".Benign$Optional"/>
    <activity android:name=".Benign$Loaders"/>
    <activity android:name=".Benign$LastUse"/>
    <activity android:name=".Benign$Journal"/>
    <activity android:name=".Ordered$Lifecycle"/>
    <activity android:name=".Ordered$Latch"/>
    <activity android:name=".Ordered$Result"/>
    <activity android:name=".Ordered$TwoPosts"/>
    <activity android:name=".Ordered$Serial"/>
    <activity android:name=".Ordered$Timers"/>
    <activity android:name=".Ordered$Front"/>
  </application>
</manifest>
