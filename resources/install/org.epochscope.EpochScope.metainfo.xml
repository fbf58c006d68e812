<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.epochscope.EpochScope</id>
  <name>EpochScope</name>
  <summary>Design a neural network and watch it learn</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      EpochScope trains neural networks on any OpenCL device while live charts show what they learn. It works on
      its own examples and on your tables and images, has lessons that check themselves, and exports its models.
    </p>
  </description>
  <launchable type="desktop-id">org.epochscope.EpochScope.desktop</launchable>
  <provides>
    <binary>epochscope</binary>
    <binary>epochscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
