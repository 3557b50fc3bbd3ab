appId: com.casticalabs.forecastie
---
- launchApp
- tapOn: Later
- tapOn: Today
- tapOn: More options
- tapOn: Settings
- tapOn: Theme
- tapOn: Classic Dark
- assertVisible: Classic Dark
