appId: io.appium.android.apis
---
- launchApp
- tapOn: Views
- tapOn: Rating Bar
- back
- tapOn: Seek Bar
- tapOn: {id: seek, point: '75%,50%'}
- tapOn: {id: seek, point: '25%,50%'}
- assertVisible: 2. from touch=true
