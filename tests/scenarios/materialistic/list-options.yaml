appId: io.github.hidroh.materialistic
---
- launchApp
- tapOn: Open drawer
- tapOn: Catch Up
- tapOn: More options
- tapOn: List display options
- tapOn: Default
- tapOn: Droid Sans
- assertVisible: Droid Sans
