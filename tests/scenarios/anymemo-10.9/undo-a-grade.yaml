appId: org.liberty.android.fantastischmemo
---
- launchApp
- tapOn: OK
- tapOn: french-body-parts.db
- tapOn: .*Show answer
- tapOn: {id: grade_button_5}
- tapOn: More options
- tapOn: Undo
- assertVisible: '.*: [0-9]+ [^:]+: 28 .*ID: 1 .*'
