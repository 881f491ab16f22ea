/* No case hands a garbled range property to a kernel. */
#include <string.h>

#include "checks/stage_node.h"
#include "driver/wrapper.h"
#include "harness/matrix/selection.h"
#include "kernels/checks/properties.h"
#include "simulated/description.h"
#include "suite/persistence/experiment.h"
#include "suite/suite.h"
#include "unit.h"

static uint64_t start_mask;
static struct text launched; /* kernels' names, each followed by a comma */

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

static const char *last_found;

HOOK(cuModuleGetFunction, 0, CUfunction *kernel, CUmodule module, const char *name)
{
    last_found = name;
    return real_cuModuleGetFunction(kernel, module, name);
}

/* The cases look each kernel up just before they launch it. */
HOOK(cuLaunchKernel, 0, CUfunction kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,
     unsigned threads_y, unsigned threads_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra)
{
    text_printf(&launched, "%s,", last_found);
    return real_cuLaunchKernel(kernel, blocks_x, blocks_y, blocks_z, threads_x, threads_y, threads_z, shared_bytes,
                               stream, arguments, extra);
}

/* Ranges that a kernel builds for itself are sound in every toolkit. */
static void conformance_leaves_out_only_the_garbled_range(void **state)
{
    static const char *const cases[] = {"hint/results/machine-code", "hint/results/driver-compiled"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int garbled = 0; garbled < 2; garbled++) {
            start_mask = garbled ? UINT32_MAX : 0x7F;
            stage_node("", 0);
            stage_run(cases[i]);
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
    struct selection selection = selection_of(&memlens_suite);
    struct cell_list list;
    struct error error;
    int kept_back = 0;

    (void)state;
    stage_node("", 0);
    selection.preset = PRESET_FULL;
    assert_int_equal(selection_cells(&selection, &list, &error), 0);
    for (int garbled = 0; garbled < 2; garbled++) {
        start_mask = garbled ? UINT32_MAX : 0x7F;
        stage_run("hint/range-built-on-host");
        assert_int_equal(stage_row("same policy")->status != STATUS_PASS, garbled);
        for (size_t i = 0; i < list.count; i++) {
            const char *id = list.cells[i].id;

            if (!starts_with(id, "persistence/") || starts_with(id, "persistence/cost/"))
                continue;
            stage_run(id);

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
        for (int built_for = 70; built_for <= 90; built_for += 10) {
            stage_node("", 0);
            described[0].code_capability = built_for;
            stage_run(table[i].id);
            assert_int_equal(starts_with(stage_row("result")->detail, "this build has no code"),
                             built_for < table[i].least);
        }
    }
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
