appId: com.google.samples.apps.sunflower
---
- launchApp
- tapOn: Navigate up
- tapOn: Plant list
- tapOn: Tomato
- tapOn: {id: fab}
- back
- back
- assertVisible: Tomato.*
