/* What the harness makes of NVML's answers. No test here has a context, so `other-processes` counts its own too. */
#include "harness/machine/nvml.h"

#include <math.h>
#include <string.h>

#include "harness/machine/gpu.h"
#include "simulated/description.h"
#include "unit.h"

static struct gpu gpu;
static struct nvml *nvml;

static void on_node(const char *description)
{
    struct error error;

    nvml_close(nvml);
    assert_int_equal(describe_node(description, NULL, &error), 0);
    gpu_identify((struct gpu_choice){0}, &gpu);
    nvml = nvml_open(&gpu);
    assert_non_null(nvml);
    nvml_describe(nvml, &gpu);
    nvml_describe_throttling(nvml, &gpu);
    nvml_describe_nvlinks(nvml, &gpu);
    nvml_describe_users(nvml, &gpu);
}

static void flags_only_real_disturbances(void **state)
{
    static const struct {
        const char *node;
        bool throttled, shared;
        const char *reasons;
    } table[] = {
        {"throttle=0x01 other-processes=1", false, false, "not throttled"}, /* idle */
        {"throttle=0x04 other-processes=1", false, false, "power-cap"},
        {"throttle=0x24 other-processes=1", true, false, "power-cap software-thermal"},
        {"throttle=0x88", true, false, "hardware-slowdown power-brake"}, /* in a container, which hides us */
        {"other-processes=2", false, true, "not throttled"},
        {"other-processes=500", false, true, "not throttled"},
        {"other-processes=7 mig=1", false, false, "not throttled"},
        {"display-mib=4", false, false, "not throttled"},
        {"display-mib=300", false, true, "not throttled"},
        {"mps=1 other-processes=2 mps-clients=1", false, false, "not throttled"}, /* the server is one */
        {"mps=1 other-processes=3 mps-clients=1", false, true, "not throttled"},
        {"mps=1 other-processes=1 mps-clients=2", false, true, "not throttled"},
        {"throttle=0x40 other-processes=2 nvml=4", false, false, ""}, /* no permission */
    };

    (void)state;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        on_node(table[i].node);
        assert_int_equal(nvml_disturbance(nvml, false).throttled, table[i].throttled);
        assert_int_equal(nvml_disturbance(nvml, false).shared_gpu, table[i].shared);
        assert_string_equal(gpu.throttle_reasons, table[i].reasons);
    }
}

static void tells_the_link_and_the_faults_or_that_they_are_unknown(void **state)
{
    (void)state;
    on_node("generation=1 remapped-rows=3 remap-pending=1 recovery-action=4");
    assert_true(nvml_describe_link(nvml, &gpu));
    assert_string_equal(gpu.pci_link, "gen1 x16");
    assert_string_equal(gpu.pci_link_max, "gen5 x16");
    assert_true(nvml_read(nvml).counts[COUNTER_REMAPPED_ROWS] == 3);
    assert_string_equal(gpu.row_remap, "pending");
    assert_string_equal(gpu.recovery_action, "drain and reset");

    on_node("remap-pending=1 remap-failed=1 retired-pages=5 retirement-pending=1 recovery-action=9");
    assert_false(nvml_describe_link(nvml, &gpu));
    assert_string_equal(gpu.row_remap, "failed");
    assert_string_equal(gpu.page_retirement, "pending");
    assert_true(nvml_read(nvml).counts[COUNTER_RETIRED_PAGES] == 5);
    assert_string_equal(gpu.recovery_action, "action 9");

    on_node("generation=1 retired-pages=5 nvml=3");
    assert_false(nvml_describe_link(nvml, &gpu));
    assert_string_equal(gpu.pci_link, "");
    assert_string_equal(gpu.row_remap, "");
    assert_string_equal(gpu.vbios, "");
    assert_string_equal(gpu.other_processes, "");
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        assert_true(isnan(nvml_read(nvml).counts[counter]));
}

static void the_rate_to_the_next_gpu_counts_the_links_that_both_have(void **state)
{
    static const struct {
        const char *node;
        int up, down, to_next;
    } table[] = {
        {"gpus=1", 0, 0, 0},
        {"gpus=2 0:nvlinks-down=2", 16, 2, 16},
        {"gpus=2 1:nvlinks-down=5", 18, 0, 13},
        {"gpus=2 nvswitch=0 nvlinks=12", 12, 0, 12},
        {"gpus=3 nvswitch=0 1:absent=1", 18, 0, 0}, /* its bridge leads elsewhere */
        {"gpus=2 mig=1 nvlinks-down=18", 0, 0, 0},
    };

    (void)state;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        on_node(table[i].node);
        assert_int_equal(gpu.nvlinks.up, table[i].up);
        assert_int_equal(gpu.nvlinks.down, table[i].down);
        assert_true(fabs(gpu.nvlinks.next_rate - table[i].to_next * NVLINK_RATE) < 1e-6);
    }
}

static void a_lost_gpu_is_listed_and_does_not_answer(void **state)
{
    (void)state;
    on_node("gpus=8 2:lost=1 5:absent=1");
    nvml_count_gpus(nvml, &gpu.census);
    assert_int_equal(gpu.census.listed, 7);
    assert_int_equal(gpu.census.answering, 6);
}

static void a_partner_is_no_other_user(void **state)
{
    (void)state;
    on_node("other-processes=2 taken-gib=2");
    assert_false(nvml_disturbance(nvml, true).shared_gpu);
    assert_string_equal(gpu.other_processes, "process 4001 (1024 MiB), process 4002 (1024 MiB)");
    on_node("other-processes=3");
    assert_true(nvml_disturbance(nvml, true).shared_gpu);
}

static void nothing_is_measured_under_confidential_computing(void **state)
{
    (void)state;
    on_node("");
    assert_false(nvml_is_confidential(nvml));
    on_node("confidential=1 nvml=3");
    assert_false(nvml_is_confidential(nvml));
    on_node("confidential=2");
    assert_true(nvml_is_confidential(nvml));
    on_node("confidential=1");
    gpu_describe(&gpu);
    assert_int_equal(gpu.state, GPU_UNUSABLE);
    assert_non_null(strstr(gpu.reason, "confidential computing is on"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_only_real_disturbances),
        cmocka_unit_test(tells_the_link_and_the_faults_or_that_they_are_unknown),
        cmocka_unit_test(the_rate_to_the_next_gpu_counts_the_links_that_both_have),
        cmocka_unit_test(a_lost_gpu_is_listed_and_does_not_answer),
        cmocka_unit_test(a_partner_is_no_other_user),
        cmocka_unit_test(nothing_is_measured_under_confidential_computing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
