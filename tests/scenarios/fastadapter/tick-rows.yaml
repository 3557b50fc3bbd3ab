appId: com.mikepenz.fastadapter.app
---
- launchApp
- tapOn: CheckBox Sample
- tapOn: A Test 2
- tapOn: A Test 3
- back
- tapOn: MultiSelect Sample
- tapOn: Test 4
- assertVisible: .*Test 4
