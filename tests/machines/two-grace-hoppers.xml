<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0x00000003" complete_cpuset="0x00000003" nodeset="0x0000000f" complete_nodeset="0x0000000f" allowed_cpuset="0x00000003" allowed_nodeset="0x0000000f">
    <object type="Package" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000005" complete_nodeset="0x00000005">
      <object type="NUMANode" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" local_memory="128849018880"/>
      <object type="NUMANode" os_index="2" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000004" complete_nodeset="0x00000004" local_memory="103079215104" subtype="GPUMemory"/>
      <object type="Core" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000005" complete_nodeset="0x00000005">
        <object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000005" complete_nodeset="0x00000005"/>
      </object>
    </object>
    <object type="Package" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x0000000a" complete_nodeset="0x0000000a">
      <object type="NUMANode" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000002" complete_nodeset="0x00000002" local_memory="128849018880"/>
      <object type="NUMANode" os_index="3" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000008" complete_nodeset="0x00000008" local_memory="103079215104"/>
      <object type="Core" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x0000000a" complete_nodeset="0x0000000a">
        <object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x0000000a" complete_nodeset="0x0000000a"/>
      </object>
    </object>
  </object>
</topology>
