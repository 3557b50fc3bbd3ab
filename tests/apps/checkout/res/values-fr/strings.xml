<resources>
  <string name="pay">Payer</string>
  <string name="share">Partager</string>
  <string name="parcels">%d colis</string>
</resources>
