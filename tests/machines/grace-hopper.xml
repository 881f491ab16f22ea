<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x000001ff" complete_nodeset="0x000001ff" allowed_cpuset="0x0000000f" allowed_nodeset="0x000001ff">
    <object type="Package" os_index="0" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x000001ff" complete_nodeset="0x000001ff">
      <object type="NUMANode" os_index="0" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000001" complete_nodeset="0x00000001" local_memory="128849018880"/>
      <object type="NUMANode" os_index="1" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000002" complete_nodeset="0x00000002" local_memory="103079215104" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="2" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000004" complete_nodeset="0x00000004" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="3" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000008" complete_nodeset="0x00000008" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="4" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000010" complete_nodeset="0x00000010" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="5" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000020" complete_nodeset="0x00000020" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="6" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000040" complete_nodeset="0x00000040" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="7" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000080" complete_nodeset="0x00000080" local_memory="0" subtype="GPUMemory"/>
      <object type="NUMANode" os_index="8" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x00000100" complete_nodeset="0x00000100" local_memory="0" subtype="GPUMemory"/>
      <object type="L3Cache" cpuset="0x0000000f" complete_cpuset="0x0000000f" nodeset="0x000001ff" complete_nodeset="0x000001ff" cache_size="119537664" depth="3" cache_linesize="64" cache_associativity="0" cache_type="0">
        <object type="Core" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x000001ff" complete_nodeset="0x000001ff">
          <object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x000001ff" complete_nodeset="0x000001ff"/>
        </object>
        <object type="Core" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x000001ff" complete_nodeset="0x000001ff">
          <object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x000001ff" complete_nodeset="0x000001ff"/>
        </object>
        <object type="Core" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x000001ff" complete_nodeset="0x000001ff">
          <object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x000001ff" complete_nodeset="0x000001ff"/>
        </object>
        <object type="Core" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x000001ff" complete_nodeset="0x000001ff">
          <object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x000001ff" complete_nodeset="0x000001ff"/>
        </object>
      </object>
      <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0009:[01-01]">
        <object type="PCIDev" pci_busid="0009:01:00.0" pci_type="0302 [10de:2342] [10de:0000] a1" pci_link_speed="0.000000"/>
      </object>
    </object>
  </object>
</topology>
