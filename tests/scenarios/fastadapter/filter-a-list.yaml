appId: com.mikepenz.fastadapter.app
---
- launchApp
- tapOn: SimpleItemList Sample
- tapOn: B Test 1
- tapOn: {id: search}
- inputText: Z Test 1
- hideKeyboard
- assertVisible: Z Test 1.*
- assertNotVisible: B Test 0
