appId: org.liberty.android.fantastischmemo
---
- launchApp
- tapOn: OK
- tapOn: french-body-parts.db
- tapOn: .*Show answer
- tapOn: {id: grade_button_5}
- tapOn: .*Show answer
- tapOn: {id: grade_button_2}
- assertVisible: '.*: [0-9]+ [^:]+: 26 .*'
