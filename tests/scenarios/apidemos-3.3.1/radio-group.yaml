appId: io.appium.android.apis
---
- launchApp
- tapOn: Views
- tapOn: Radio Group
- tapOn: Dinner
- tapOn: Clear
- tapOn: Breakfast
- assertVisible: {text: Breakfast, checked: true}
- assertVisible: {text: Dinner, checked: false}
