<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.planted">
  <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE"/>
  <uses-permission android:name="android.permission.CAMERA"/>
  <application android:label="Planted" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
    </activity>
    <activity android:name=".Widgets$Buttons"/>
    <activity android:name=".Widgets$Dials"/>
    <activity android:name=".Widgets$Rows"/>
    <activity android:name=".Widgets$Canvas"/>
    <activity android:name=".Deep$Orders"/>
    <activity android:name=".Deep$NewOrder"/>
    <activity android:name=".Deep$Settings"/>
    <activity android:name=".Events$Pauses"/>
    <activity android:name=".Events$Restarts"/>
    <activity android:name=".Events$Turns"/>
    <activity android:name=".Events$Session"/>
    <activity android:name=".Events$Online"/>
    <activity android:name=".Events$Card"/>
    <activity android:name=".Events$Camera"/>
    <activity android:name=".Traps" android:configChanges="orientation|screenSize|screenLayout|smallestScreenSize|uiMode"/>
    <activity android:name=".Events$Link" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.VIEW"/>
        <category android:name="android.intent.category.DEFAULT"/>
        <data android:scheme="planted" android:host="item"/>
      </intent-filter>
    </activity>
    <receiver android:name=".Events$Power" android:exported="true">
      <intent-filter><action android:name="android.intent.action.ACTION_POWER_CONNECTED"/></intent-filter>
    </receiver>
  </application>
</manifest>
