#include "harness/machine/topology.h"

#include <errno.h>
#include <hwloc.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/support/text.h"

struct topology {
    hwloc_topology_t hwloc;
    hwloc_cpuset_t usable; /* a scheduler or taskset may have narrowed it */
    bool by_first_touch;   /* there are several nodes, and a memory policy is forbidden, as in a plain container */
};

static void want_pci_only(hwloc_topology_t hwloc)
{
    /* These plug-ins would start GPU drivers in a process that must stay clear of them. */
    static const char *const unwanted[] = {"cuda", "nvml", "opencl", "gl", "rsmi", "levelzero"};

    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        hwloc_topology_set_components(hwloc, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, unwanted[i]);
    hwloc_topology_set_type_filter(hwloc, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    hwloc_topology_set_type_filter(hwloc, HWLOC_OBJ_BRIDGE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
}

struct topology *topology_open(bool with_pci, struct error *error)
{
    struct topology *topology = calloc(1, sizeof *topology);

    if (!topology || hwloc_topology_init(&topology->hwloc) != 0) {
        error_from_errno(error, "hwloc_topology_init");
        free(topology);
        return NULL;
    }
    if (with_pci)
        want_pci_only(topology->hwloc);
    topology->usable = hwloc_bitmap_alloc();
    if (!topology->usable || hwloc_topology_load(topology->hwloc) != 0) {
        error_from_errno(error, "hwloc_topology_load");
        topology_close(topology);
        return NULL;
    }
    if (hwloc_get_cpubind(topology->hwloc, topology->usable, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(topology->usable);
    hwloc_bitmap_and(topology->usable, topology->usable, hwloc_topology_get_allowed_cpuset(topology->hwloc));
    /* An invalid mode asks for the permission alone, and leaves a policy that the user has set. */
    topology->by_first_touch = hwloc_get_nbobjs_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE) > 1 &&
                               hwloc_topology_is_thissystem(topology->hwloc) &&
                               syscall(SYS_set_mempolicy, -1, NULL, 0) != 0 && errno != EINVAL;
    return topology;
}

void topology_close(struct topology *topology)
{
    if (topology) {
        hwloc_bitmap_free(topology->usable);
        hwloc_topology_destroy(topology->hwloc);
        free(topology);
    }
}

static bool is_host_memory(hwloc_obj_t node)
{
    return node && node->attr->numanode.local_memory > 0 && !same_string(node->subtype, "GPUMemory");
}

static hwloc_obj_t find_node(const struct topology *topology, int node)
{
    return node < 0 ? NULL : hwloc_get_numanode_obj_by_os_index(topology->hwloc, (unsigned)node);
}

static hwloc_obj_t next_host_node(const struct topology *topology, hwloc_obj_t node)
{
    do
        node = hwloc_get_next_obj_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE, node);
    while (node && !is_host_memory(node));
    return node;
}

/*
 * The first of the nodes beside some processors. hwloc labels only the GPUs that a container can see, so one of the
 * others may be another GPU's memory. Linux numbers the nodes that have processors first.
 */
static bool is_main_memory(const struct topology *topology, hwloc_obj_t node)
{
    for (hwloc_obj_t other = NULL; (other = next_host_node(topology, other));)
        if (other->os_index < node->os_index && hwloc_bitmap_intersects(other->complete_cpuset, node->complete_cpuset))
            return false;
    return !hwloc_bitmap_iszero(node->complete_cpuset);
}

bool topology_has_host_node(const struct topology *topology, int node)
{
    return is_host_memory(find_node(topology, node));
}

size_t topology_node_bytes(const struct topology *topology, int node)
{
    hwloc_obj_t found = find_node(topology, node);

    return found ? (size_t)found->attr->numanode.local_memory : 0;
}

/*
 * The part of the machine that the GPU hangs off, or NULL. Firmware and hypervisors often put a PCI device under the
 * whole machine, so the driver's node is taken wherever PCI does not contradict it.
 */
static hwloc_obj_t gpu_locality(const struct topology *topology, const struct gpu *gpu)
{
    hwloc_obj_t named = gpu->state == GPU_READY ? find_node(topology, gpu->host_numa_id) : NULL;
    hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(topology->hwloc, gpu->pci_address);
    hwloc_obj_t above = device ? hwloc_get_non_io_ancestor_obj(topology->hwloc, device) : NULL;

    if (is_host_memory(named) && (!above || hwloc_bitmap_intersects(named->nodeset, above->nodeset)))
        return named->parent;
    return above;
}

/* By nodes, because a job may be given the memory beside its GPU and none of the processors there. */
static bool is_near(const struct topology *topology, hwloc_obj_t node, hwloc_obj_t locality)
{
    if (locality)
        return hwloc_bitmap_intersects(node->nodeset, locality->nodeset);
    return hwloc_bitmap_intersects(node->cpuset, topology->usable);
}

/* The last level, as one core sees it. */
static size_t cache_bytes(const struct topology *topology)
{
    size_t bytes = 0;

    for (hwloc_obj_t above = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, 0); above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type))
            bytes = above->attr->cache.size;
    return bytes;
}

static int count_gpus(const struct topology *topology)
{
    enum { VENDOR_NVIDIA = 0x10de, CLASS_DISPLAY = 0x03 };
    int count = 0;

    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology->hwloc, device));)
        count += device->attr->pcidev.vendor_id == VENDOR_NVIDIA && device->attr->pcidev.class_id >> 8 == CLASS_DISPLAY;
    return count;
}

/* The bridge just above the GPU is left out: it is the other end of the GPU's own link, which slows down when idle. */
static double pci_path_rate(const struct topology *topology, const struct gpu *gpu)
{
    hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(topology->hwloc, gpu->pci_address);
    double slowest = 0;

    for (hwloc_obj_t bridge = device ? device->parent->parent : NULL;
         bridge && bridge->type == HWLOC_OBJ_BRIDGE && bridge->attr->bridge.upstream_type == HWLOC_OBJ_BRIDGE_PCI;
         bridge = bridge->parent) {
        double rate = bridge->attr->bridge.upstream.pci.linkspeed;

        if (rate > 0 && (slowest == 0 || rate < slowest))
            slowest = rate;
    }
    return slowest;
}

void topology_describe(const struct topology *topology, const struct gpu *gpu, struct host *host)
{
    hwloc_obj_t locality = gpu_locality(topology, gpu);

    host->numa_nodes = 0;
    host->near_node = host->far_node = -1;
    for (hwloc_obj_t node = NULL; (node = next_host_node(topology, node)); host->numa_nodes++) {
        if (!is_main_memory(topology, node))
            continue;
        if (!is_near(topology, node, locality))
            host->far_node = (int)node->os_index;
        else if (host->near_node < 0)
            host->near_node = (int)node->os_index;
    }
    if (host->near_node < 0) { /* the near ones are forbidden to this process */
        host->near_node = host->far_node;
        host->far_node = -1;
    }
    host->cores = topology_core_count(topology, -1);
    host->cache_bytes = cache_bytes(topology);
    host->gpus_on_bus = count_gpus(topology);
    host->pci_path_rate = pci_path_rate(topology, gpu);
}

/* A page comes from the node of the processor that first touches it. */
static int move_beside(const struct topology *topology, hwloc_obj_t node, struct error *error)
{
    hwloc_cpuset_t processors = hwloc_bitmap_dup(topology->usable);
    int status = processors ? 0 : error_no_memory(error);

    if (processors)
        hwloc_bitmap_and(processors, processors, node->cpuset);
    if (processors && (!is_main_memory(topology, node) || hwloc_bitmap_iszero(processors)))
        status = error_set(error,
                           "this process may neither set a memory policy nor run on NUMA node %u; a container needs "
                           "--cap-add SYS_NICE",
                           node->os_index);
    else if (processors && hwloc_set_cpubind(topology->hwloc, processors, HWLOC_CPUBIND_THREAD) != 0)
        status = error_from_errno(error, "this process may set neither a memory policy nor its processors");
    hwloc_bitmap_free(processors);
    return status;
}

bool topology_places_by_first_touch(const struct topology *topology)
{
    return topology->by_first_touch;
}

int topology_bind_memory(const struct topology *topology, int node, struct error *error)
{
    hwloc_obj_t found = find_node(topology, node);
    hwloc_const_nodeset_t nodes = found ? found->nodeset : hwloc_topology_get_topology_nodeset(topology->hwloc);

    /* One node needs no policy, and containers often forbid setting one. */
    if (hwloc_get_nbobjs_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE) == 1)
        return 0;
    if (topology->by_first_touch && found)
        return move_beside(topology, found, error);
    if (topology->by_first_touch)
        topology_unbind_thread(topology);
    else if (hwloc_set_membind(topology->hwloc, nodes, found ? HWLOC_MEMBIND_BIND : HWLOC_MEMBIND_DEFAULT,
                               HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET) != 0)
        return error_from_errno(error, "cannot bind memory to NUMA node %d", node);
    return 0;
}

static hwloc_obj_t next_core(const struct topology *topology, int node, hwloc_obj_t core)
{
    hwloc_obj_t found = find_node(topology, node);
    bool local = found && hwloc_bitmap_intersects(found->cpuset, topology->usable);
    int depth = hwloc_get_type_or_below_depth(topology->hwloc, HWLOC_OBJ_CORE);

    do
        core = hwloc_get_next_obj_by_depth(topology->hwloc, depth, core);
    while (core && !(hwloc_bitmap_intersects(core->cpuset, topology->usable) &&
                     (!local || hwloc_bitmap_intersects(core->cpuset, found->cpuset))));
    return core;
}

int topology_core_count(const struct topology *topology, int node)
{
    int count = 0;

    for (hwloc_obj_t core = NULL; (core = next_core(topology, node, core));)
        count++;
    return count;
}

/* Thread 0 is the caller. */
static int bind_thread(const struct topology *topology, pid_t thread, int node, int index, struct error *error)
{
    hwloc_obj_t core = next_core(topology, node, NULL);
    hwloc_cpuset_t one = hwloc_bitmap_alloc();

    for (int i = 0; core && i < index; i++)
        core = next_core(topology, node, core);

    bool bound = core && one && hwloc_bitmap_and(one, core->cpuset, topology->usable) == 0 &&
                 hwloc_bitmap_singlify(one) == 0 &&
                 hwloc_set_proc_cpubind(topology->hwloc, thread, one, HWLOC_CPUBIND_THREAD) == 0;
    int result = bound ? 0 : error_from_errno(error, "cannot bind a thread to core %d of NUMA node %d", index, node);

    hwloc_bitmap_free(one);
    return result;
}

int topology_bind_thread(const struct topology *topology, int node, int index, struct error *error)
{
    return bind_thread(topology, 0, node, index, error);
}

void topology_share_core(const struct topology *topology, pid_t process)
{
    int core = topology_this_core(topology, -1);
    struct error ignored; /* threads that may not be bound run where Linux puts them */

    bind_thread(topology, 0, -1, core, &ignored);
    bind_thread(topology, process, -1, core, &ignored);
}

void topology_unbind_thread(const struct topology *topology)
{
    hwloc_set_cpubind(topology->hwloc, topology->usable, HWLOC_CPUBIND_THREAD);
}

int topology_this_core(const struct topology *topology, int node)
{
    int processor = sched_getcpu(), index = 0;

    for (hwloc_obj_t core = NULL; processor >= 0 && (core = next_core(topology, node, core)); index++)
        if (hwloc_bitmap_isset(core->cpuset, (unsigned)processor))
            return index;
    return 0;
}
