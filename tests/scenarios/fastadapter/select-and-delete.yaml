appId: com.mikepenz.fastadapter.app
---
- launchApp
- tapOn: MultiSelect Sample
- longPressOn: Test 2
- tapOn: Test 3
- tapOn: Test 20
- tapOn: Delete|Remove
- assertVisible: Item removed
