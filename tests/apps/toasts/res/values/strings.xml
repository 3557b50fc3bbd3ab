<resources>
  <string name="save">Save</string>
  <string name="saved">Draft saved</string>
</resources>
