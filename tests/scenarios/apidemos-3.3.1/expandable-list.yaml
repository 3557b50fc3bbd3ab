appId: io.appium.android.apis
---
- launchApp
- tapOn: Views
- tapOn: Expandable Lists
- tapOn: 1. Custom Adapter
- tapOn: Cat Names
- tapOn: Dog Names
- assertVisible: Ace
- assertVisible: Fluffy
