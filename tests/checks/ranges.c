/* No case hands a garbled range property to a kernel. */
#include <stdlib.h>
#include <string.h>

#include "checks/stage.h"
#include "harness/matrix/selection.h"
#include "kernels/checks/properties.h"
#include "suite/benchmarks/rig.h"
#include "suite/suite.h"
#include "unit.h"

static uint64_t start_mask;

/* The start belongs in 7 bits. */
FAKE(property_range_word);
uint64_t __wrap_property_range_word(uintptr_t address, size_t leading_bytes, size_t total_bytes)
{
    (void)leading_bytes;
    (void)total_bytes;
    return UINT64_C(0x1C5) << 52 | (address >> 17 & start_mask) << 44;
}

FAKE(rig_open);
struct rig *__wrap_rig_open(struct trial *t, enum workload workload, const char *hot_memory, size_t hot_bytes,
                            size_t traffic_bytes)
{
    (void)workload;
    (void)hot_memory;
    (void)hot_bytes;
    (void)traffic_bytes;
    trial_skip(t, "went to the GPU");
    return NULL;
}

static void only_garbled_ranges_are_kept_from_the_gpu(void **state)
{
    const struct gpu gpu = {.l2_bytes = 50 << 20};
    struct cell_list list;
    struct error error;
    int kept_back = 0;

    (void)state;
    assert_int_equal(selection_cells(&(struct selection){.preset = PRESET_FULL}, &memlens_suite, &list, &error), 0);
    for (int garbled = 0; garbled < 2; garbled++) {
        start_mask = garbled ? UINT32_MAX : 0x7F;
        stage_run("hint/range-built-on-host", gpu);
        assert_int_equal(stage_row("same policy")->status != STATUS_PASS, garbled);
        for (size_t i = 0; i < list.count; i++) {
            const char *id = list.cells[i].id;

            if (!starts_with(id, "persistence/") || starts_with(id, "persistence/cost/"))
                continue;
            stage_run(id, gpu);

            bool ran = same_string(stage_row("result")->detail, "went to the GPU");

            assert_int_equal(ran, !garbled || !strstr(id, "range") || strstr(id, "ptx"));
            kept_back += !ran;
        }
    }
    assert_int_equal(kept_back, 5);
    free(list.cells);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_garbled_ranges_are_kept_from_the_gpu)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
