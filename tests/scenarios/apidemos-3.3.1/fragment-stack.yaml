appId: io.appium.android.apis
---
- launchApp
- tapOn: App
- tapOn: Fragment
- tapOn: Stack
- tapOn: {id: new_fragment}
- tapOn: {id: new_fragment}
- back
- assertVisible: 'Fragment #2'
