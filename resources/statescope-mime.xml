<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-statescope">
    <comment>StateScope recording</comment>
    <icon name="statescope"/>
    <glob pattern="*.statescope"/>
  </mime-type>
</mime-info>
