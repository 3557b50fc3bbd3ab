<!-- Shows, sends and stores an order, rightly or with the faults that its assets name. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.checkout">
  <uses-permission android:name="android.permission.INTERNET"/>
  <application android:label="Checkout" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Checkout" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
    </activity>
  </application>
</manifest>
