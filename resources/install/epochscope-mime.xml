<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-epochscope-project">
    <comment>EpochScope project</comment>
    <icon name="epochscope"/>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.epochscope"/>
    <magic priority="60"><match type="string" offset="68" value="EpSc"/></magic>
  </mime-type>
  <mime-type type="application/x-epochscope-design">
    <comment>EpochScope design</comment>
    <icon name="epochscope"/>
    <sub-class-of type="application/json"/>
    <!-- Below JSON's own weight, so that only the content makes a .json file a design. -->
    <glob pattern="*.json" weight="10"/>
    <magic priority="80"><match type="string" offset="0:64" value="&quot;epochscope-design&quot;"/></magic>
  </mime-type>
</mime-info>
