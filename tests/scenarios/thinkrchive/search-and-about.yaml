appId: work.racka.thinkrchive
---
- launchApp
- tapOn: Options
- tapOn: About
- back
- tapOn: {leftOf: Options, rightOf: Search Icon}
- inputText: X1 Carbon
- assertVisible: X1 Carbon
