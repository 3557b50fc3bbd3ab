<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.shop">
  <uses-permission android:name="android.permission.INTERNET" />
  <application android:label="Shop" android:usesCleartextTraffic="true">
    <uses-library android:name="org.apache.http.legacy" android:required="false" />
    <activity android:name=".Shop" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
