#include "harness/machine/nvml.h"
#include <math.h>
#include <string.h>

#include "fake_nvml.h"
#include "harness/machine/gpu.h"
#include "unit.h"

static void flags_only_real_disturbances(void **state)
{
    static const struct {
        struct fake_nvml answers;
        bool mig, throttled, shared;
        const char *reasons;
    } table[] = {
        {{0x01, 1, 0}, false, false, false, "not throttled"}, /* idle */
        {{0x04, 1, 0}, false, false, false, "power-cap"},
        {{0x24, 1, 0}, false, true, false, "power-cap software-thermal"},
        {{0x88, 0, 0}, false, true, false, "hardware-slowdown power-brake"}, /* in a container, which hides us */
        {{0x00, 2, 0}, false, false, true, "not throttled"},
        {{0x00, 7, 0}, true, false, false, "not throttled"},
        {{0x40, 2, 4}, false, false, false, ""}, /* no permission */
    };

    (void)state;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        struct gpu gpu = {.pci_address = "0000:17:00.0", .mig = table[i].mig};
        struct nvml *nvml = nvml_open(&gpu);

        fake_nvml = table[i].answers;
        assert_non_null(nvml);
        assert_int_equal(nvml_disturbance(nvml, false).throttled, table[i].throttled);
        assert_int_equal(nvml_disturbance(nvml, false).shared_gpu, table[i].shared);
        nvml_describe(nvml, &gpu);
        nvml_describe_throttling(nvml, &gpu);
        assert_string_equal(gpu.throttle_reasons, table[i].reasons);
        assert_string_equal(gpu.vbios, ""); /* the fake lacks that function */
        nvml_close(nvml);
    }
}

static void tells_the_link_and_the_faults_or_that_they_are_unknown(void **state)
{
    struct gpu gpu = {.pci_address = "0000:17:00.0"}, refused = gpu;
    struct nvml *nvml = nvml_open(&gpu);

    (void)state;
    fake_nvml = (struct fake_nvml){.generation = 1, .lanes = 16, .corrected = 9, .replays = 4, .remap_pending = 1};
    assert_true(nvml_describe_link(nvml, &gpu));
    assert_string_equal(gpu.pci_link, "gen1 x16");
    assert_string_equal(gpu.pci_link_max, "gen5 x16");
    fake_nvml.generation = 5;
    assert_false(nvml_describe_link(nvml, &gpu));
    nvml_describe(nvml, &gpu);
    assert_true(nvml_read(nvml).counts[COUNTER_REMAPPED_ROWS] == 3);
    assert_string_equal(gpu.row_remap, "pending");
    fake_nvml.remap_failed = 1;
    nvml_describe(nvml, &gpu);
    assert_string_equal(gpu.row_remap, "failed");

    fake_nvml.refusal = 3;
    nvml_describe(nvml, &refused);
    assert_false(nvml_describe_link(nvml, &refused));
    assert_string_equal(refused.pci_link, "");
    assert_string_equal(refused.row_remap, "");
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        assert_true(isnan(nvml_read(nvml).counts[counter]));
    nvml_close(nvml);
}

static void a_partner_is_no_other_user(void **state)
{
    struct nvml *nvml = nvml_open(&(struct gpu){.pci_address = "0000:17:00.0"});

    (void)state;
    fake_nvml = (struct fake_nvml){.processes = 2};
    assert_false(nvml_disturbance(nvml, true).shared_gpu);
    fake_nvml.processes = 3;
    assert_true(nvml_disturbance(nvml, true).shared_gpu);
    nvml_close(nvml);
}

static void the_mps_server_is_no_other_user(void **state)
{
    struct nvml *nvml = nvml_open(&(struct gpu){.pci_address = "0000:17:00.0", .mps = true});

    (void)state;
    fake_nvml = (struct fake_nvml){.processes = 2, .mps_clients = 1};
    assert_false(nvml_disturbance(nvml, false).shared_gpu);
    fake_nvml = (struct fake_nvml){.processes = 3, .mps_clients = 1};
    assert_true(nvml_disturbance(nvml, false).shared_gpu);
    fake_nvml = (struct fake_nvml){.processes = 1, .mps_clients = 2};
    assert_true(nvml_disturbance(nvml, false).shared_gpu);
    nvml_close(nvml);
}

static void nothing_is_measured_under_confidential_computing(void **state)
{
    struct gpu gpu = {GPU_READY, .pci_address = "0000:17:00.0"};
    struct nvml *nvml = nvml_open(&gpu);

    (void)state;
    fake_nvml = (struct fake_nvml){0};
    assert_false(nvml_is_confidential(nvml));
    fake_nvml = (struct fake_nvml){.confidential = 1, .refusal = 3};
    assert_false(nvml_is_confidential(nvml));
    fake_nvml.refusal = 0;
    gpu_describe(&gpu);
    assert_int_equal(gpu.state, GPU_UNUSABLE);
    assert_non_null(strstr(gpu.reason, "confidential computing is on"));
    nvml_close(nvml);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_only_real_disturbances),
        cmocka_unit_test(tells_the_link_and_the_faults_or_that_they_are_unknown),
        cmocka_unit_test(a_partner_is_no_other_user),
        cmocka_unit_test(the_mps_server_is_no_other_user),
        cmocka_unit_test(nothing_is_measured_under_confidential_computing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
