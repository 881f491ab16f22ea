#include "harness/machine/nvml.h"
#include "fake_nvml.h"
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
        assert_int_equal(nvml_disturbance(nvml).throttled, table[i].throttled);
        assert_int_equal(nvml_disturbance(nvml).shared_gpu, table[i].shared);
        nvml_describe(nvml, &gpu);
        assert_string_equal(gpu.throttle_reasons, table[i].reasons);
        assert_string_equal(gpu.pci_link, ""); /* the fake lacks those functions */
        nvml_close(nvml);
    }
    assert_null(nvml_open(&(struct gpu){.pci_address = "0000:99:00.0"}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(flags_only_real_disturbances)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
