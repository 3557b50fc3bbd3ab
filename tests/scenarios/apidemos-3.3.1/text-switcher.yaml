appId: io.appium.android.apis
---
- launchApp
- tapOn: Views
- tapOn: TextSwitcher
- tapOn: Next
- tapOn: Next
- tapOn: Next
- assertVisible: '3'
