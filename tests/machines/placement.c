/* Which node host memory goes on, and which cores work on it. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "base/support/common.h"
#include "described.h"
#include "harness/machine/fast_core.h"
#include "harness/machine/host.h"
#include "harness/memory/buffer_cache.h"
#include "unit.h"

static const struct confinement unconfined = {0};

/* Of two-sockets.xml, where each core has two threads. */
enum { FIRST_SOCKET = 0x1c7, SECOND_SOCKET = 0xe38 };

static struct host host_of(const char *file, struct confinement confinement, struct gpu gpu)
{
    struct topology *topology = described_topology(file, confinement);
    struct host host = {0};

    topology_describe(topology, &gpu, &host);
    topology_close(topology);
    return host;
}

#define assert_nodes(found, count, near, far)                                                                          \
    do {                                                                                                               \
        const struct host got = (found);                                                                               \
        assert_int_equal(got.numa_nodes, count);                                                                       \
        assert_int_equal(got.near_node, near);                                                                         \
        assert_int_equal(got.far_node, far);                                                                           \
    } while (0)

static void gpu_memory_is_not_host_memory(void **state)
{
    struct topology *topology = described_topology("grace-hopper.xml", unconfined);
    struct host host = host_of("grace-hopper.xml", unconfined, grace_hopper_gpu());

    (void)state;
    assert_nodes(host, 1, 0, -1);
    assert_int_equal(host.cores, 4);
    assert_int_equal(host.cache_bytes, 114 * MIB);
    for (int node = 0; node < 10; node++)
        assert_int_equal(topology_has_host_node(topology, node), node == 0);
    topology_close(topology);
}

/* A container that sees one GPU of two has no label on the other's memory, node 3. */
static void an_unseen_gpu_is_not_far_memory(void **state)
{
    (void)state;
    assert_nodes(host_of("two-grace-hoppers.xml", unconfined, grace_hopper_gpu()), 3, 0, 1);
}

static size_t available_in(const char *folder)
{
    char root[4096];

    FORMAT_STRING(root, "%s/machines/limits/%s", TESTS_DIR, folder);
    return host_available_bytes(root);
}

/* Each has 64 GiB available, and a job of 8 GiB that uses one. */
static void a_control_group_of_either_version_limits_memory(void **state)
{
    (void)state;
    assert_int_equal(available_in("v1"), 7 * GIB);
    assert_int_equal(available_in("v2"), 7 * GIB);
}

static void each_gpu_gets_its_own_socket(void **state)
{
    (void)state;
    for (int ordinal = 0; ordinal < 8; ordinal++)
        assert_nodes(host_of("two-sockets.xml", unconfined, server_gpu(ordinal)), 2, ordinal / 4, 1 - ordinal / 4);
}

static void threads_are_not_cores(void **state)
{
    struct topology *topology = described_topology("two-sockets.xml", unconfined);

    (void)state;
    assert_int_equal(topology_core_count(topology, -1), 6);
    assert_int_equal(topology_core_count(topology, 1), 3);
    topology_close(topology);
}

static void near_memory_stays_near_when_its_cores_are_forbidden(void **state)
{
    const struct confinement first = {.processors = FIRST_SOCKET}, second = {.processors = SECOND_SOCKET};
    struct topology *topology = described_topology("two-sockets.xml", second);

    (void)state;
    assert_nodes(host_of("two-sockets.xml", second, server_gpu(0)), 2, 0, 1);
    assert_nodes(host_of("two-sockets.xml", first, server_gpu(7)), 2, 1, 0);
    assert_int_equal(topology_core_count(topology, 0), 3); /* the other socket's */
    topology_close(topology);
}

static void forbidden_memory_is_never_chosen(void **state)
{
    (void)state;
    assert_nodes(host_of("two-sockets.xml", (struct confinement){SECOND_SOCKET, 2}, server_gpu(0)), 1, 1, -1);
}

static void without_a_gpu_near_means_near_the_process(void **state)
{
    const struct gpu none = {.state = GPU_ABSENT};

    (void)state;
    assert_nodes(host_of("two-sockets.xml", (struct confinement){.processors = SECOND_SOCKET}, none), 2, 1, 0);
    assert_nodes(host_of("two-sockets.xml", unconfined, none), 2, 0, -1);
}

static void the_driver_decides_where_pci_does_not(void **state)
{
    struct gpu behind_hypervisor = tesla_t4(), not_on_the_bus = mig_slice();

    (void)state;
    assert_nodes(host_of("virtual-machine.xml", unconfined, behind_hypervisor), 2, 0, -1);
    behind_hypervisor.host_numa_id = not_on_the_bus.host_numa_id = 1;
    assert_nodes(host_of("virtual-machine.xml", unconfined, behind_hypervisor), 2, 1, 0);
    assert_nodes(host_of("two-sockets.xml", unconfined, not_on_the_bus), 2, 1, 0);
}

/* Linux counts a Grace Hopper's GPU memory as available, and would put the rest of a host buffer there. */
static void host_buffers_must_fit_their_node(void **state)
{
    const struct machine machine = {.gpu = grace_hopper_gpu()};
    struct topology *topology = described_topology("grace-hopper.xml", unconfined);
    struct buffer_cache cache = {&machine, topology, .buffers = {{memory_kind_named("pageable"), 70 * GIB, .node = 0}}};
    struct buffer_request request = {memory_kind_named("pageable"), 70 * GIB, .node = 0};

    (void)state;
    assert_non_null(buffer_cache_refusal(&cache, request, 146 * GIB));
    request.bytes = 20 * GIB;
    assert_null(buffer_cache_refusal(&cache, request, 146 * GIB));
    request = (struct buffer_request){memory_kind_named("device"), 70 * GIB, .node = 0};
    assert_null(buffer_cache_refusal(&cache, request, 146 * GIB));
    topology_close(topology);
}

static void *bind_to_first_core(void *topology)
{
    struct error error;

    return topology_bind_thread(topology, -1, 0, &error) == 0 && topology_this_core(topology, -1) == 0 ? topology
                                                                                                       : NULL;
}

/* On this machine. The driver's threads would inherit a binding that was left behind. */
static void the_search_for_a_core_leaves_the_thread_unbound(void **state)
{
    struct error error;
    struct core_paces paces = {0};
    cpu_set_t before, after;
    pthread_t other;
    void *bound = NULL;

    (void)state;
    unsetenv("HWLOC_XMLFILE");

    struct topology *topology = topology_open(false, &error);

    assert_non_null(topology);
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    for (int core = 0; core < topology_core_count(topology, -1); core++) {
        assert_int_equal(topology_bind_thread(topology, -1, core, &error), 0);
        assert_int_equal(topology_this_core(topology, -1), core);
    }
    find_fast_core(topology, -1, &paces);
    assert_true(paces.best > 0 && paces.best < 1);
    assert_true(pthread_create(&other, NULL, bind_to_first_core, topology) == 0 && pthread_join(other, &bound) == 0 &&
                bound);
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
    topology_close(topology);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpu_memory_is_not_host_memory),
        cmocka_unit_test(an_unseen_gpu_is_not_far_memory),
        cmocka_unit_test(a_control_group_of_either_version_limits_memory),
        cmocka_unit_test(each_gpu_gets_its_own_socket),
        cmocka_unit_test(threads_are_not_cores),
        cmocka_unit_test(near_memory_stays_near_when_its_cores_are_forbidden),
        cmocka_unit_test(forbidden_memory_is_never_chosen),
        cmocka_unit_test(without_a_gpu_near_means_near_the_process),
        cmocka_unit_test(the_driver_decides_where_pci_does_not),
        cmocka_unit_test(host_buffers_must_fit_their_node),
        cmocka_unit_test(the_search_for_a_core_leaves_the_thread_unbound),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
