<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-loomglass-recording">
    <comment>Loomglass recording</comment>
    <icon name="loomglass"/>
    <glob pattern="*.lgr"/>
  </mime-type>
</mime-info>
