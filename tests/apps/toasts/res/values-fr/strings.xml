<resources>
  <string name="save">Enregistrer</string>
  <string name="saved">Brouillon enregistré</string>
</resources>
