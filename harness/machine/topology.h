/* NUMA nodes and cores, through hwloc. Nodes are named by their operating-system index. */
#ifndef HARNESS_MACHINE_TOPOLOGY_H
#define HARNESS_MACHINE_TOPOLOGY_H

#include <sys/types.h>

#include "base/support/error.h"
#include "harness/machine/machine.h"

struct topology;

/* Of this machine, or of the one that HWLOC_XMLFILE describes. Only topology_describe needs the PCI devices. */
struct topology *topology_open(bool with_pci, struct error *error);
void topology_close(struct topology *topology);

/* Fills in the cores, the cache, the nodes, which node is near to and far from the GPU, and what the PCI bus shows. */
void topology_describe(const struct topology *topology, const struct gpu *gpu, struct host *host);

/* False for a node that is missing, forbidden to this process, or a GPU's own memory. */
bool topology_has_host_node(const struct topology *topology, int node);

/* All of the node's memory, free or not; 0 for a missing node. */
size_t topology_node_bytes(const struct topology *topology, int node);

/* Makes the calling thread's new pages come from `node`; -1 restores the default. */
int topology_bind_memory(const struct topology *topology, int node, struct error *error);

/* Whether that is done by moving the thread, which does not keep pages from spilling over to another node. */
bool topology_places_by_first_touch(const struct topology *topology);

/* How many cores threads may use beside `node`: its own, or all where this process has none of those. */
int topology_core_count(const struct topology *topology, int node);

/* Binds the calling thread to the `index`th of those cores. */
int topology_bind_thread(const struct topology *topology, int node, int index, struct error *error);
void topology_unbind_thread(const struct topology *topology);

/* Binds the calling thread, and the first thread of that process, to the core that the caller is on. */
void topology_share_core(const struct topology *topology, pid_t process);

/* The index of the one that the calling thread is on, or 0 if it is elsewhere. */
int topology_this_core(const struct topology *topology, int node);

#endif
