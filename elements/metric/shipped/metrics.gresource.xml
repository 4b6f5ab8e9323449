<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/geodesic/metrics">
    <file>alcubierre.ini</file>
    <file>hayward.ini</file>
    <file>kerr-sen.ini</file>
    <file>majumdar-papapetrou.ini</file>
    <file>simpson-visser.ini</file>
    <file>tilted-kerr.ini</file>
  </gresource>
</gresources>
