appId: com.farmerbb.notepad
---
- launchApp
- tapOn: Close
- tapOn: {id: button_floating_action.*}
- inputText: Buy milk
- tapOn: Save
- tapOn: Close
- tapOn: Navigate up
- assertVisible: {id: noteTitle, text: Buy milk}
