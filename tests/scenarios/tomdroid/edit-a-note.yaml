appId: org.tomdroid
---
- launchApp
- tapOn: OK
- runFlow: {when: {notVisible: Edit}, commands: [{tapOn: {id: note_title}}]}
- tapOn: Edit
- tapOn: {id: content}
- inputText: Shorter
- tapOn: {id: edit_note_save}
- assertVisible: {id: content, text: .*Shorter.*}
