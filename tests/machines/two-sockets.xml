<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0x00000fff" complete_cpuset="0x00000fff" nodeset="0x00000003" complete_nodeset="0x00000003" allowed_cpuset="0x00000fff" allowed_nodeset="0x00000003">
    <object type="Package" os_index="0" cpuset="0x000001c7" complete_cpuset="0x000001c7" nodeset="0x00000001" complete_nodeset="0x00000001">
      <object type="NUMANode" os_index="0" cpuset="0x000001c7" complete_cpuset="0x000001c7" nodeset="0x00000001" complete_nodeset="0x00000001" local_memory="549755813888"/>
      <object type="L3Cache" cpuset="0x000001c7" complete_cpuset="0x000001c7" nodeset="0x00000001" complete_nodeset="0x00000001" cache_size="110100480" depth="3" cache_linesize="64" cache_associativity="0" cache_type="0">
        <object type="Core" os_index="0" cpuset="0x00000041" complete_cpuset="0x00000041" nodeset="0x00000001" complete_nodeset="0x00000001">
          <object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001"/>
          <object type="PU" os_index="6" cpuset="0x00000040" complete_cpuset="0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001"/>
        </object>
        <object type="Core" os_index="1" cpuset="0x00000082" complete_cpuset="0x00000082" nodeset="0x00000001" complete_nodeset="0x00000001">
          <object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001"/>
          <object type="PU" os_index="7" cpuset="0x00000080" complete_cpuset="0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001"/>
        </object>
        <object type="Core" os_index="2" cpuset="0x00000104" complete_cpuset="0x00000104" nodeset="0x00000001" complete_nodeset="0x00000001">
          <object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001"/>
          <object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001"/>
        </object>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[1a-1a]">
        <object type="PCIDev" pci_busid="0000:1a:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[2a-2a]">
        <object type="PCIDev" pci_busid="0000:2a:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[3a-3a]">
        <object type="PCIDev" pci_busid="0000:3a:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[4a-4a]">
        <object type="PCIDev" pci_busid="0000:4a:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
    </object>
    <object type="Package" os_index="1" cpuset="0x00000e38" complete_cpuset="0x00000e38" nodeset="0x00000002" complete_nodeset="0x00000002">
      <object type="NUMANode" os_index="1" cpuset="0x00000e38" complete_cpuset="0x00000e38" nodeset="0x00000002" complete_nodeset="0x00000002" local_memory="549755813888"/>
      <object type="L3Cache" cpuset="0x00000e38" complete_cpuset="0x00000e38" nodeset="0x00000002" complete_nodeset="0x00000002" cache_size="110100480" depth="3" cache_linesize="64" cache_associativity="0" cache_type="0">
        <object type="Core" os_index="0" cpuset="0x00000208" complete_cpuset="0x00000208" nodeset="0x00000002" complete_nodeset="0x00000002">
          <object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000002" complete_nodeset="0x00000002"/>
          <object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000002" complete_nodeset="0x00000002"/>
        </object>
        <object type="Core" os_index="1" cpuset="0x00000410" complete_cpuset="0x00000410" nodeset="0x00000002" complete_nodeset="0x00000002">
          <object type="PU" os_index="4" cpuset="0x00000010" complete_cpuset="0x00000010" nodeset="0x00000002" complete_nodeset="0x00000002"/>
          <object type="PU" os_index="10" cpuset="0x00000400" complete_cpuset="0x00000400" nodeset="0x00000002" complete_nodeset="0x00000002"/>
        </object>
        <object type="Core" os_index="2" cpuset="0x00000820" complete_cpuset="0x00000820" nodeset="0x00000002" complete_nodeset="0x00000002">
          <object type="PU" os_index="5" cpuset="0x00000020" complete_cpuset="0x00000020" nodeset="0x00000002" complete_nodeset="0x00000002"/>
          <object type="PU" os_index="11" cpuset="0x00000800" complete_cpuset="0x00000800" nodeset="0x00000002" complete_nodeset="0x00000002"/>
        </object>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[9a-9a]">
        <object type="PCIDev" pci_busid="0000:9a:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[aa-aa]">
        <object type="PCIDev" pci_busid="0000:aa:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[ba-ba]">
        <object type="PCIDev" pci_busid="0000:ba:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[ca-ca]">
        <object type="PCIDev" pci_busid="0000:ca:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
    </object>
  </object>
</topology>
