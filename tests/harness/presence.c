/* A machine on which CUDA finds no GPU has none only if it shows no NVIDIA card or driver. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/files.h"
#include "harness/machine/gpu.h"
#include "unit.h"

#define DEVICE "/sys/bus/pci/devices/0000:3b:00.0"

static char root[64];

static int make_root(void **state)
{
    (void)state;
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("MEMLENS_REQUIRE_GPU");
    SET_STRING(root, "root-XXXXXX");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *contents)
{
    char path[PATH_MAX];

    FORMAT_STRING(path, "%s%s", root, name);
    make_folders_for(path);

    FILE *file = fopen(path, "w");

    assert_non_null(file);
    fputs(contents, file);
    fclose(file);
}

static void expect(enum gpu_state state, const char *reason)
{
    struct gpu gpu = {0};

    gpu_mark_missing(&gpu, root, "SYMPTOM");
    assert_int_equal(gpu.state, state);
    if (!strstr(gpu.reason, reason))
        fail_msg("'%s' lacks '%s'", gpu.reason, reason);
}

static void only_an_nvidia_display_device_is_a_card(void **state)
{
    (void)state;
    put(DEVICE "/vendor", "0x1002\n");
    put(DEVICE "/class", "0x030200\n");
    expect(GPU_ABSENT, "no GPU: SYMPTOM");
    put(DEVICE "/vendor", "0x10de\n");
    expect(GPU_UNUSABLE, "SYMPTOM, although there is an NVIDIA card at 0000:3b:00.0 with no kernel driver.");
    put(DEVICE "/driver", "");
    expect(GPU_UNUSABLE, "at 0000:3b:00.0.");
    put(DEVICE "/class", "0x060400\n");
    expect(GPU_ABSENT, "no GPU: SYMPTOM");
}

static void a_driver_is_excused_only_by_both_settings(void **state)
{
    (void)state;
    put("/sys/module/nvidia/version", "580\n");
    expect(GPU_UNUSABLE, "/sys/module/nvidia exists");
    put("/dev/nvidia3", "");
    setenv("MEMLENS_REQUIRE_GPU", "0", 1);
    expect(GPU_UNUSABLE, "although /dev/nvidia3 exists");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    expect(GPU_ABSENT, "no GPU: SYMPTOM");
    unsetenv("MEMLENS_REQUIRE_GPU");
    expect(GPU_UNUSABLE, "CUDA_VISIBLE_DEVICES hides every GPU");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_an_nvidia_display_device_is_a_card, make_root, remove_root),
        cmocka_unit_test_setup_teardown(a_driver_is_excused_only_by_both_settings, make_root, remove_root),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
