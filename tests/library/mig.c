/* The harness and the library on a MIG slice that announces a set-aside and then refuses it. */
#include <string.h>

#include "fake_driver.h"
#include "harness/machine/gpu.h"
#include "harness/trial/executor.h"
#include "harness/trial/gpu.h"
#include "machines/described.h"
#include "memlens.h"
#include "unit.h"

FAKE(cudaSetDevice);
cudaError_t __wrap_cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

FAKE(cudaMemGetInfo);
cudaError_t __wrap_cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *free_bytes = *total_bytes = GIB;
    return cudaSuccess;
}

FAKE(cudaMalloc);
cudaError_t __wrap_cudaMalloc(void **memory, size_t bytes)
{
    (void)bytes;
    *memory = NULL;
    return cudaSuccess;
}

FAKE(cudaFree);
cudaError_t __wrap_cudaFree(void *memory)
{
    (void)memory;
    return cudaSuccess;
}

FAKE(cudaFreeHost);
cudaError_t __wrap_cudaFreeHost(void *memory)
{
    (void)memory;
    return cudaSuccess;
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

static int start(void **state)
{
    (void)state;
    fake_gpu_start();
    fake_gpu.is_slice = true;
    fake_gpu.name = "Made-up GPU MIG 1g.10gb";
    return 0;
}

static void pass(struct trial *t)
{
    expect_that(t, "result", true, "%s", "");
}

static void the_harness_runs_cases_on_a_slice_only(void **state)
{
    const struct check check = {.id = "abi/any", .claim = "", .needs = NEEDS_GPU, .run = pass};
    struct executor_setup setup = {.machine.gpu = mig_slice()};
    struct gpu whole = tesla_t4();
    struct executor executor;
    struct outcome outcome;
    struct error error;
    struct cell cell;

    (void)state;
    fake_gpu.name = "Made-up virtual GPU"; /* NVML has told that it is a slice */
    gpu_describe(&setup.machine.gpu);
    assert_int_equal(setup.machine.gpu.state, GPU_READY);
    assert_true(cell_from_check(&check, 0, &cell));
    assert_int_equal(executor_open(&executor, &setup, &error), 0);
    executor_execute(&executor, &cell, &outcome);
    assert_int_equal(outcome_status(&outcome), STATUS_PASS);
    outcome_free(&outcome);
    executor_close(&executor);

    gpu_describe(&whole); /* on a whole GPU, the refusal is a fault */
    assert_int_equal(whole.state, GPU_UNUSABLE);
    assert_non_null(strstr(whole.reason, "cuCtxGetLimit"));
}

static const struct memlens_buffer hot = {FAKE_ALLOCATION(0), .bytes = FAKE_STEP};

static int step(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    fake_gpu.seconds += 0.001 * (1 + fake_read(hot.base, hot.bytes));
    return 0;
}

static void the_library_does_all_but_set_aside(void **state)
{
    const struct memlens_program program = {&hot, 1, .step = step};
    struct memlens_setting setting = {0, hot.base, hot.bytes, .hit_ratio = 1};
    struct memlens_plan_summary summary;
    struct memlens_plan *plan;
    struct memlens_share share;
    struct memlens_undo undo;
    struct memlens_error error;

    (void)state;
    assert_int_equal(memlens_census(&program, &share, &error), MEMLENS_OK);
    assert_float_equal(share.resident, 1, 0);

    assert_int_equal(memlens_apply(&setting, NULL, &undo, &error), MEMLENS_OK);
    assert_int_equal(fake_gpu.window.num_bytes, hot.bytes);
    assert_int_equal(memlens_restore(&undo, &error), MEMLENS_OK);
    setting.set_aside = FAKE_STEP;
    assert_int_equal(memlens_apply(&setting, NULL, &undo, &error), MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "MIG"));

    assert_int_equal(memlens_plan_create(&program, &plan, &summary, &error), MEMLENS_OK);
    assert_int_equal(summary.tuning.advice, MEMLENS_ADVICE_UNAVAILABLE);
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_OK);
    assert_int_equal(memlens_plan_undo(plan, &error), MEMLENS_OK);
    memlens_plan_destroy(plan);
    assert_int_equal(fake_gpu.held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_harness_runs_cases_on_a_slice_only, start),
        cmocka_unit_test_setup(the_library_does_all_but_set_aside, start),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
