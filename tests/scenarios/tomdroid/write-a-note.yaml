appId: org.tomdroid
---
- launchApp
- tapOn: OK
- tapOn: {id: menuNew}
- inputText: Trip
- tapOn: {id: content}
- inputText: Pack the tent
- tapOn: {id: edit_note_save}
- assertVisible: {id: note_title, text: Trip}
