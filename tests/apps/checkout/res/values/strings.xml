<resources>
  <string name="pay">Pay</string>
  <string name="share">Share</string>
  <string name="parcels">%d parcels</string>
</resources>
