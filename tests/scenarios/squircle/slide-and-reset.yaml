appId: com.stoyanvuchev.squircleshape.app
---
- launchApp
- tapOn: {below: Corner radius.*, above: Corner smoothing.*}
- tapOn: {below: Aspect ratio.*, above: Corner radius.*}
- tapOn: Reset
- tapOn: {below: Aspect ratio.*, above: Corner radius.*}
- tapOn: Reset
- assertVisible: 'Corner radius: +100%'
- assertVisible: 'Aspect ratio: +1.0'
