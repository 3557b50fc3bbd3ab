<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.careless">
  <uses-permission android:name="android.permission.INTERNET" />
  <application android:label="Careless" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Form" android:exported="true" android:windowSoftInputMode="stateHidden">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Till" />
  </application>
</manifest>
