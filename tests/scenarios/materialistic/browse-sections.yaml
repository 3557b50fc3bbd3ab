appId: io.github.hidroh.materialistic
---
- launchApp
- tapOn: Open drawer
- tapOn: More sections
- tapOn: Ask HN
- tapOn: Open drawer
- tapOn: More sections
- tapOn: Show HN
- assertVisible: {text: Show HN, childOf: {id: toolbar}}
