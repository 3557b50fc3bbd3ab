appId: net.mandaria.tippytipper
---
- launchApp
- tapOn: '4'
- tapOn: '2'
- tapOn: '5'
- tapOn: '0'
- tapOn: Calculate!
- tapOn: Split Bill.*
- assertVisible: '\D*24.44\D*'
