/* No case hands a garbled range property to a kernel. */
#include <string.h>

#include "checks/stage.h"
#include "harness/matrix/selection.h"
#include "kernels/checks/properties.h"
#include "kernels/checks/work.h"
#include "kernels/toolkit.h"
#include "libmemlens/src/l2.h"
#include "suite/persistence/experiment.h"
#include "suite/suite.h"
#include "unit.h"

static uint64_t start_mask;
static struct text launched; /* kernels' names, each followed by a comma */

static int built_for = 90;

/* The start belongs in 7 bits. */
FAKE(property_range_word);
uint64_t __wrap_property_range_word(uintptr_t address, size_t leading_bytes, size_t total_bytes)
{
    (void)leading_bytes;
    (void)total_bytes;
    return UINT64_C(0x1C5) << 52 | (address >> 17 & start_mask) << 44;
}

FAKE(experiment_open);
struct experiment *__wrap_experiment_open(struct trial *t, enum workload workload, const char *hot_memory,
                                          size_t hot_bytes, size_t traffic_bytes, size_t placements)
{
    (void)workload;
    (void)hot_memory;
    (void)hot_bytes;
    (void)traffic_bytes;
    (void)placements;
    trial_skip(t, "went to the GPU");
    return NULL;
}

FAKE(toolkit_code_capability);
cudaError_t __wrap_toolkit_code_capability(int *capability)
{
    *capability = built_for;
    return cudaSuccess;
}

/* The rest stand in for a GPU that notes each launch and computes nothing. */
FAKE(trial_buffer);
const struct buffer *__wrap_trial_buffer(struct trial *t, const char *kind, size_t bytes)
{
    struct buffer *buffer = trial_allocate(t, sizeof *buffer);

    (void)kind;
    buffer->device = trial_allocate(t, bytes);
    return buffer;
}

FAKE(staged_array_describe);
cudaError_t __wrap_staged_array_describe(struct staged_array *array, void *base, uint64_t bytes, uint32_t tile_rows,
                                         struct access access, map_encoder *encode)
{
    (void)array, (void)base, (void)bytes, (void)tile_rows, (void)access, (void)encode;
    return cudaSuccess;
}

FAKE(trial_tools);
struct gpu_tools *__wrap_trial_tools(const struct trial *t)
{
    (void)t;
    return NULL;
}

FAKE(l2_mark);
bool __wrap_l2_mark(struct gpu_tools *tools, struct shape buffer, CUstream stream)
{
    (void)tools, (void)buffer, (void)stream;
    return true;
}

FAKE(work_fill);
cudaError_t __wrap_work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                             const struct cudaAccessPolicyWindow *window)
{
    (void)words, (void)count, (void)seed, (void)stream, (void)window;
    return cudaSuccess;
}

FAKE(cudaStreamSynchronize);
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream)
{
    (void)stream;
    return cudaSuccess;
}

static CUresult load_module(CUmodule *module, const void *image)
{
    *module = (CUmodule)image;
    return CUDA_SUCCESS;
}

static CUresult unload_module(CUmodule module)
{
    return module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult find_kernel(CUfunction *kernel, CUmodule module, const char *name)
{
    (void)module;
    *kernel = (CUfunction)name;
    return CUDA_SUCCESS;
}

static CUresult launch_kernel(CUfunction kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                              unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                              CUstream stream, void **arguments, void **extra)
{
    (void)blocks_x, (void)blocks_y, (void)blocks_z, (void)threads_x, (void)threads_y, (void)threads_z;
    (void)shared_bytes, (void)stream, (void)arguments, (void)extra;
    text_printf(&launched, "%s,", (const char *)kernel);
    return CUDA_SUCCESS;
}

FAKE(driver_open);
const struct driver *__wrap_driver_open(void)
{
    static const struct driver driver = {.cuModuleLoadData = load_module,
                                         .cuModuleUnload = unload_module,
                                         .cuModuleGetFunction = find_kernel,
                                         .cuLaunchKernel = launch_kernel};

    return &driver;
}

/* Ranges that a kernel builds for itself are sound in every toolkit. */
static void conformance_leaves_out_only_the_garbled_range(void **state)
{
    static const char *const cases[] = {"hint/results/machine-code", "hint/results/driver-compiled"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int garbled = 0; garbled < 2; garbled++) {
            start_mask = garbled ? UINT32_MAX : 0x7F;
            stage_case(cases[i], (struct gpu){0});
            assert_int_equal(list_contains(launched.data, ',', "annotated_from_host"), !garbled);
            assert_int_equal(stage_row("annotated_from_host")->status == STATUS_SKIP, garbled);
            assert_true(list_contains(launched.data, ',', "annotated_range"));
            assert_true(list_contains(launched.data, ',', "ptx_discard"));
            text_free(&launched);
        }
    }
}

static void persistence_leaves_out_only_the_garbled_ranges(void **state)
{
    const struct gpu gpu = {.l2_bytes = 50 << 20};
    struct selection selection = selection_of(&memlens_suite);
    struct cell_list list;
    struct error error;
    int kept_back = 0;

    (void)state;
    selection.preset = PRESET_FULL;
    assert_int_equal(selection_cells(&selection, &list, &error), 0);
    for (int garbled = 0; garbled < 2; garbled++) {
        start_mask = garbled ? UINT32_MAX : 0x7F;
        stage_case("hint/range-built-on-host", gpu);
        assert_int_equal(stage_row("same policy")->status != STATUS_PASS, garbled);
        for (size_t i = 0; i < list.count; i++) {
            const char *id = list.cells[i].id;

            if (!starts_with(id, "persistence/") || starts_with(id, "persistence/cost/"))
                continue;
            stage_case(id, gpu);

            bool ran = same_string(stage_row("result")->detail, "went to the GPU");

            assert_int_equal(ran, !garbled || !strstr(id, "range") || strstr(id, "ptx"));
            kept_back += !ran;
        }
    }
    assert_int_equal(kept_back, 5);
    cell_list_free(&list);
}

/* Such code would run, without the instruction that the cell is named for. */
static void code_for_an_older_gpu_gives_no_figure(void **state)
{
    static const struct {
        const char *id;
        int least;
    } table[] = {
        {"persistence/keeps/async", 80},
        {"persistence/keeps/bulk", 90},
        {"window/reaches/bulk-tensor-store", 90},
        {"persistence/mixed/agent=gpu/memory=device/hint=persisting/route=prefetch-bulk/size=1MiB/set-aside=max/on=hot",
         90},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        for (built_for = 70; built_for <= 90; built_for += 10) {
            stage_case(table[i].id, (struct gpu){.l2_bytes = 50 << 20});
            assert_int_equal(starts_with(stage_row("result")->detail, "this build has no code"),
                             built_for < table[i].least);
        }
    }
    built_for = 90;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conformance_leaves_out_only_the_garbled_range),
        cmocka_unit_test(persistence_leaves_out_only_the_garbled_ranges),
        cmocka_unit_test(code_for_an_older_gpu_gives_no_figure),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
