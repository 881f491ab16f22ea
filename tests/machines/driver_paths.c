/* Cases about the driver's own paths, as described machines would run them. */
#include <string.h>

#include "described.h"
#include "fake_node.h"
#include "harness/trial/executor.h"
#include "harness/trial/gpu.h"
#include "harness/trial/gpu_session.h"
#include "suite/copy/forms.h"
#include "suite/suite.h"
#include "unit.h"

static struct executor executor;
static struct outcome outcome;

FAKE(gpu_session_begin_case);
bool __wrap_gpu_session_begin_case(struct trial *t)
{
    return RUNTIME_OK(t, cudaSetDevice, t->machine->gpu.ordinal);
}

FAKE(cudaGetLastError);
cudaError_t __wrap_cudaGetLastError(void)
{
    return cudaSuccess;
}

FAKE(cudaMallocArray);
cudaError_t __wrap_cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width,
                                   size_t height, unsigned flags)
{
    (void)format, (void)width, (void)height, (void)flags;
    *array = NULL;
    return cudaSuccess;
}

FAKE(cudaFreeArray);
cudaError_t __wrap_cudaFreeArray(cudaArray_t array)
{
    return array ? cudaErrorInvalidValue : cudaSuccess;
}

static int copy(const struct operation *op)
{
    if (!fake_node_can_copy(op->from.buffer, op->to.buffer))
        return cudaErrorInvalidValue;
    memcpy(op->to.buffer + box_offset(&op->to, 0, 0), op->from.buffer + box_offset(&op->from, 0, 0), op->extent.width);
    return cudaSuccess;
}

FAKE(copy_forms);
const struct form __wrap_copy_forms[] = {{"the one form", 1, FORM_SYNC, 1, copy}, {0}};

static enum status run(struct gpu gpu, const char *id)
{
    struct cell cell;

    executor.setup.machine = (struct machine){.host.huge_pages = true, .gpu = gpu};
    assert_true(cell_from_id(&memlens_suite, id, &cell));
    outcome_free(&outcome);
    executor_execute(&executor, &cell, &outcome);
    buffer_cache_release(&executor.cache);
    return outcome_status(&outcome);
}

static size_t rows_with(enum status status, const char *words)
{
    size_t count = 0;

    FOR_EACH (const struct finding, finding, outcome.findings, outcome.count)
        count += finding->status == status && strstr(finding->metric.name, words);
    return count;
}

static void a_kind_that_is_refused_costs_only_its_pairs(void **state)
{
    (void)state;
    fake_node = (struct fake_node){0};
    assert_int_equal(run(server_gpu(1), "copy/small/memory=device"), STATUS_PASS);
    assert_false(outcome.conditions.denied);

    size_t pairs = rows_with(STATUS_PASS, "");

    fake_node.refused = memory_kind_named("huge-pages");
    assert_int_equal(run(server_gpu(1), "copy/small/memory=device"), STATUS_PASS);
    assert_int_equal(rows_with(STATUS_PASS, ""), pairs - 1);
    assert_int_equal(rows_with(STATUS_SKIP, "device to huge-pages"), 1);
    assert_true(outcome.conditions.denied);

    assert_int_equal(run(server_gpu(1), "copy/small/memory=peer"), STATUS_PASS);
    assert_int_equal(rows_with(STATUS_PASS, ""), 2 * (pairs - 1));
    assert_int_equal(rows_with(STATUS_SKIP, "huge-pages"), 2);

    assert_int_equal(run(server_gpu(1), "copy/small/memory=huge-pages"), STATUS_SKIP);
    assert_int_equal(outcome.count, 1);
}

static void a_peer_copies_to_and_from_pools_and_mappings(void **state)
{
    (void)state;
    fake_node = (struct fake_node){0};
    assert_int_equal(run(server_gpu(7), "copy/small/memory=peer"), STATUS_PASS);
    assert_int_equal(rows_with(STATUS_PASS, "vmm"), 4);
    assert_int_equal(rows_with(STATUS_PASS, "host-pool"), 2);
    assert_int_equal(run(server_gpu(7), "transfer/memcpy/from=vmm/to=device/to-device=2/size=1KiB"), STATUS_PASS);
    assert_int_equal(run(server_gpu(7), "transfer/memcpy/from=peer/to=pool/size=1KiB"), STATUS_PASS);
    assert_int_equal(fake_node.trespasses, 0);
}

static void a_leak_on_the_peer_is_found(void **state)
{
    (void)state;
    for (int leaks = 0; leaks < 2; leaks++) {
        fake_node = (struct fake_node){.leaks = leaks};
        run(server_gpu(2), "allocation/leak/memory=peer");
        assert_int_equal(rows_with(leaks ? STATUS_WARN : STATUS_PASS, "device memory"), 1);
    }
}

/* Whether the cell gets as far as asking for its buffer. */
static bool migrates(struct gpu gpu, const char *move, const char *advice)
{
    char id[CASE_ID_BYTES];

    fake_node = (struct fake_node){.refused = memory_kind_named("managed")};
    FORMAT_STRING(id, "migration/%s/memory=managed/advice=%s/size=16MiB", move, advice);
    assert_int_equal(run(gpu, id), STATUS_SKIP);
    return outcome.conditions.denied;
}

static void pages_that_do_not_move_get_no_rate(void **state)
{
    struct gpu integrated = jetson_orin();

    (void)state;
    integrated.concurrent_managed = true;
    assert_false(migrates(integrated, "cpu-faults", "none"));
    assert_false(migrates(grace_hopper_gpu(), "cpu-faults", "prefer-device"));
    assert_true(migrates(grace_hopper_gpu(), "cpu-faults", "none"));
    assert_true(migrates(grace_hopper_gpu(), "prefetch-to-cpu", "prefer-device"));
    assert_true(migrates(server_gpu(0), "cpu-faults", "prefer-device"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kind_that_is_refused_costs_only_its_pairs),
        cmocka_unit_test(a_peer_copies_to_and_from_pools_and_mappings),
        cmocka_unit_test(a_leak_on_the_peer_is_found),
        cmocka_unit_test(pages_that_do_not_move_get_no_rate),
    };
    struct error error;

    if (executor_open(&executor, &(struct executor_setup){0}, &error) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
