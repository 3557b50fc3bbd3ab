appId: io.appium.android.apis
---
- launchApp
- tapOn: Views
- tapOn: Tabs
- tapOn: 1. Content By Id
- tapOn: tab2
- tapOn: tab3
- assertVisible: {id: view3}
- assertNotVisible: {id: view2}
