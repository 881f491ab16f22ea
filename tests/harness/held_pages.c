/* Timings of real host pages, beside a described GPU whose driver may take them away. */
#include <cuda_runtime_api.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/timing/measure.h"
#include "harness/trial/executor.h"
#include "machines/described.h"
#include "unit.h"

enum driver { OBEYS, REFUSES_ADVICE, TAKES_LAST_PAGE, MOVES_TO_ITS_NODE };

static struct executor executor;
static struct cell cell;
static struct outcome outcome;
static enum driver driver;
static bool advised_host, advised_access, nodes_are_foreign;

#if CUDART_VERSION < 13000
#define __wrap_cudaMemAdvise __wrap_cudaMemAdvise_v2
FAKE(cudaMemAdvise_v2);
#else
FAKE(cudaMemAdvise);
#endif
cudaError_t __wrap_cudaMemAdvise(const void *pages, size_t bytes, enum cudaMemoryAdvise advice,
                                 struct cudaMemLocation to)
{
    assert_true(pages && bytes == MIB);
    advised_host |= advice == cudaMemAdviseSetPreferredLocation && to.type == cudaMemLocationTypeHostNuma;
    advised_access |= advice == cudaMemAdviseSetAccessedBy && to.type == cudaMemLocationTypeDevice;
    return driver == REFUSES_ADVICE ? cudaErrorInvalidValue : cudaSuccess;
}

FAKE(cudaHostRegister);
cudaError_t __wrap_cudaHostRegister(void *pages, size_t bytes, unsigned flags)
{
    return pages && bytes && flags ? cudaSuccess : cudaErrorInvalidValue;
}

FAKE(cudaHostGetDevicePointer);
cudaError_t __wrap_cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    (void)flags;
    *device = host;
    return cudaSuccess;
}

FAKE(cudaHostUnregister);
cudaError_t __wrap_cudaHostUnregister(void *pages)
{
    (void)pages;
    return cudaSuccess;
}

FAKE(topology_has_host_node);
bool __wrap_topology_has_host_node(const struct topology *topology, int node)
{
    (void)topology;
    return node >= 0 && !nodes_are_foreign;
}

static bool sample(void *pages, size_t repetition, double *seconds)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);

    if (driver == TAKES_LAST_PAGE && repetition == 2)
        assert_int_equal(madvise((char *)pages + MIB - page_bytes, page_bytes, MADV_DONTNEED), 0);
    nodes_are_foreign = driver == MOVES_TO_ITS_NODE;
    *seconds = 0.001;
    return true;
}

static void measure(struct trial *t)
{
    const struct buffer *buffer = trial_array(t, cell_value(t->cell, &axis_memory), MIB);
    struct samples seconds;

    if (buffer && trial_time(t, sample, buffer->host, 7, &seconds))
        report_bandwidth(t, MIB, &seconds);
}

static struct row run(struct gpu gpu, const char *agent, const char *memory, enum driver behaviour)
{
    if (access("/proc/self/pagemap", R_OK) != 0 || access("/proc/self/numa_maps", R_OK) != 0)
        skip();
    cell = (struct cell){.id = "held", .row_class = CLASS_MEASUREMENT, .revision = 1, .run = measure};
    cell_set(&cell, &axis_agent, agent);
    cell_set(&cell, &axis_memory, memory);
    executor.setup.machine.gpu = gpu;
    driver = behaviour;
    advised_host = advised_access = nodes_are_foreign = false;
    outcome_free(&outcome);
    executor_execute(&executor, &cell, &outcome);
    assert_int_equal(outcome.count, 1);
    return outcome_row(&outcome, &cell, 0);
}

static struct gpu with_hmm(struct gpu gpu)
{
    gpu.pageable_access = true;
    return gpu;
}

static void assert_measured(struct row row, bool held)
{
    assert_int_equal(row.status, STATUS_PASS);
    assert_string_equal(row.metric, "bandwidth");
    assert_int_equal(row.revision, held ? 2 : 1);
    assert_int_equal(advised_host, held);
    assert_int_equal(advised_access, held && driver == OBEYS);
}

static void assert_skipped(struct row row, const char *reason)
{
    assert_int_equal(row.status, STATUS_SKIP);
    assert_non_null(strstr(row.detail, reason));
    assert_true(outcome.conditions.denied);
}

static void only_pages_that_can_move_are_held(void **state)
{
    (void)state;
    assert_measured(run(grace_hopper_gpu(), "gpu", "pageable", OBEYS), true);
    assert_measured(run(grace_hopper_gpu(), "gpu", "registered", REFUSES_ADVICE), true);
    assert_measured(run(with_hmm(server_gpu(0)), "gpu", "pageable", OBEYS), true);
    assert_measured(run(with_hmm(server_gpu(0)), "gpu", "registered", OBEYS), false);
    assert_measured(run(server_gpu(0), "gpu", "registered", OBEYS), false);
    assert_measured(run(with_hmm(jetson_orin()), "gpu", "pageable", OBEYS), false);
    assert_measured(run(grace_hopper_gpu(), "cpu", "pageable", OBEYS), false);
}

static void a_page_that_leaves_costs_the_figure_and_the_buffer(void **state)
{
    (void)state;
    assert_skipped(run(with_hmm(server_gpu(0)), "gpu", "pageable", TAKES_LAST_PAGE), ": 1 of its ");
    assert_measured(run(with_hmm(server_gpu(0)), "gpu", "pageable", OBEYS), true);
}

static void pages_on_the_gpus_node_cost_the_figure(void **state)
{
    (void)state;
    assert_skipped(run(grace_hopper_gpu(), "gpu", "pageable", MOVES_TO_ITS_NODE), "moved to NUMA node");
    assert_skipped(run(grace_hopper_gpu(), "gpu", "registered", MOVES_TO_ITS_NODE), "moved to NUMA node");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_pages_that_can_move_are_held),
        cmocka_unit_test(a_page_that_leaves_costs_the_figure_and_the_buffer),
        cmocka_unit_test(pages_on_the_gpus_node_cost_the_figure),
    };
    struct error error;

    if (executor_open(&executor, &(struct executor_setup){0}, &error) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
