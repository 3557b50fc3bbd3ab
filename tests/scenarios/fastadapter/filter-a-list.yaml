appId: com.mikepenz.fastadapter.app
---
- launchApp
- tapOn: SimpleItemList Sample
- tapOn: A Test 1
- tapOn: {id: search}
- inputText: Z Test 1
- hideKeyboard
- assertVisible: Z Test 1.*
- assertNotVisible: A Test 0
