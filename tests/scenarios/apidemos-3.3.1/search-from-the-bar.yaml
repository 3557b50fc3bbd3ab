appId: io.appium.android.apis
---
- launchApp
- tapOn: App
- tapOn: Action Bar
- tapOn: Action Bar Usage
- tapOn: Search
- inputText: tempest
- hideKeyboard
- assertVisible: 'Query so far: tempest'
