appId: io.github.hidroh.materialistic
---
- launchApp
- tapOn: Open drawer
- tapOn: Catch Up
- tapOn: Open drawer
- tapOn: More sections
- tapOn: Jobs
- assertVisible: {text: Jobs, childOf: {id: toolbar}}
