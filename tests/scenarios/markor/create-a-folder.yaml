appId: net.gsantner.markor
---
- launchApp
- tapOn: OK
- runFlow: {when: {notVisible: Create Folder}, commands: [{tapOn: More options}]}
- tapOn: Create Folder
- tapOn: {id: create_folder_dialog__folder_name}
- inputText: Recipes
- tapOn: Create
- assertVisible: Recipes
