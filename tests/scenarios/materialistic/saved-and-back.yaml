appId: io.github.hidroh.materialistic
---
- launchApp
- tapOn: Open drawer
- tapOn: Saved Stories
- tapOn: Open drawer
- tapOn: New Stories
- tapOn: Open drawer
- tapOn: Top Stories
- assertVisible: {text: Top Stories, childOf: {id: toolbar}}
