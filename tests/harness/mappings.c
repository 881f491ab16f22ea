/* Memory from cuMemCreate and from host pools, with a driver that refuses. */
#include <cuda_runtime_api.h>
#include <string.h>

#include "harness/machine/host.h"
#include "harness/trial/executor.h"
#include "harness/trial/trial.h"
#include "library/fake_driver.h"
#include "machines/described.h"
#include "suite/suite.h"
#include "unit.h"

static struct executor executor;
static struct outcome outcome;
static bool in_container;

FAKE(host_tells_memory_policy);
bool __wrap_host_tells_memory_policy(void)
{
    return !in_container;
}

FAKE(cudaMemPoolCreate);
cudaError_t __wrap_cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    (void)pool, (void)properties;
    return cudaErrorInvalidValue;
}

FAKE(cudaDeviceSynchronize);
cudaError_t __wrap_cudaDeviceSynchronize(void)
{
    return cudaSuccess;
}

FAKE(cudaGetLastError);
cudaError_t __wrap_cudaGetLastError(void)
{
    return cudaSuccess;
}

static void take_buffer(struct trial *t)
{
    if (trial_buffer(t, cell_value(t->cell, &axis_memory), MIB))
        expect_that(t, "result", true, "%s", "");
}

/* With the driver's call of that number failing, or none for 0. */
static enum status run(void (*body)(struct trial *t), const char *kind, long failing_call)
{
    const struct check check = {.id = "abi/any", .claim = "", .run = body};
    struct cell cell;

    fake_gpu_start();
    fake_gpu.failing_call = failing_call;
    cell_from_check(&check, 0, &cell);
    cell_set(&cell, &axis_memory, kind);
    outcome_free(&outcome);
    executor_execute(&executor, &cell, &outcome);
    buffer_cache_release(&executor.cache);
    assert_int_equal(fake_gpu.held, 0);
    return outcome_status(&outcome);
}

static void a_mapping_leaves_nothing_whichever_call_fails(void **state)
{
    (void)state;
    assert_int_equal(run(take_buffer, "vmm", 0), STATUS_PASS);
    for (long call = fake_gpu.calls; call > 0; call--)
        assert_int_equal(run(take_buffer, "vmm", call), STATUS_ERROR);
    assert_non_null(strstr(outcome.findings->detail, "cuMemGetAllocationGranularity"));
}

static void a_container_that_refuses_a_node_costs_a_skip(void **state)
{
    enum { CREATE = 2 };
    struct cell check;

    (void)state;
    assert_true(cell_from_id(&memlens_suite, "classify/host-mapping", &check));
    for (int contained = 0; contained < 2; contained++) {
        enum status expected = contained ? STATUS_SKIP : STATUS_ERROR;

        in_container = contained;
        assert_int_equal(run(take_buffer, "vmm", CREATE), STATUS_ERROR);
        assert_int_equal(run(take_buffer, "host-vmm", 0), STATUS_PASS);
        assert_int_equal(run(take_buffer, "host-vmm", CREATE), expected);
        assert_int_equal(run(take_buffer, "host-pool", 0), contained ? STATUS_SKIP : STATUS_FAIL);
        assert_int_equal(run(check.run, "", CREATE), expected);
        assert_int_equal(outcome.conditions.denied, contained);
    }
    assert_non_null(strstr(outcome.findings->detail, "SYS_NICE"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mapping_leaves_nothing_whichever_call_fails),
        cmocka_unit_test(a_container_that_refuses_a_node_costs_a_skip),
    };
    struct error error;

    if (executor_open(&executor, &(struct executor_setup){.machine.gpu = server_gpu(0)}, &error) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
