<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.retake.fixture.saboteur">
  <application />
</manifest>
