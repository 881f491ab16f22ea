/* Tells a machine that has no GPU from one whose GPU cannot be reached. */
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/support/files.h"
#include "base/support/text.h"
#include "harness/machine/gpu.h"

#define DEVICE_FILES "/dev/nvidia[0-9]*"

int gpu_count_device_files(void)
{
    glob_t files;
    int count = 0;

    if (glob(DEVICE_FILES, 0, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            count += access(files.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&files);
    return count;
}

static bool exists(const char *root, const char *pattern, char *evidence, size_t capacity)
{
    char whole[PATH_MAX];
    glob_t paths;

    FORMAT_STRING(whole, "%s%s", root, pattern);

    bool found = glob(whole, 0, NULL, &paths) == 0;

    if (found)
        snprintf(evidence, capacity, "%s exists", paths.gl_pathv[0] + strlen(root));
    globfree(&paths);
    return found;
}

static bool field_starts_with(const char *device, const char *file, const char *prefix)
{
    char path[PATH_MAX], value[32];

    FORMAT_STRING(path, "%s/%s", device, file);
    return file_field(path, "", value, sizeof value) && starts_with(value, prefix);
}

/* A container sees its host's PCI devices, so this also finds a GPU that the container was not given. */
static bool has_card(const char *root, char *evidence, size_t capacity)
{
    char path[PATH_MAX];
    glob_t devices;
    bool found = false;

    FORMAT_STRING(path, "%s/sys/bus/pci/devices/*", root);
    if (glob(path, 0, NULL, &devices) == 0) {
        for (size_t i = 0; !found && i < devices.gl_pathc; i++) {
            const char *device = devices.gl_pathv[i];

            FORMAT_STRING(path, "%s/driver", device);
            found = field_starts_with(device, "vendor", "0x10de") && field_starts_with(device, "class", "0x03");
            if (found)
                snprintf(evidence, capacity, "there is an NVIDIA card at %s%s", strrchr(device, '/') + 1,
                         access(path, F_OK) == 0 ? "" : " with no kernel driver");
        }
    }
    globfree(&devices);
    return found;
}

void gpu_mark_missing(struct gpu *gpu, const char *root, const char *symptom)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool hidden = visible && (!*visible || *visible == '-');
    char evidence[128] = "";

    if (gpu->driver[0])
        FORMAT_STRING(evidence, "driver %s is installed", gpu->driver);

    bool expected = has_card(root, evidence, sizeof evidence) ||
                    exists(root, DEVICE_FILES, evidence, sizeof evidence) ||
                    exists(root, "/sys/module/nvidia", evidence, sizeof evidence) || *evidence;

    /* Schedulers and unset shell variables hide GPUs too, so hiding alone is no sign that none is wanted. */
    if (!expected || (hidden && same_string(getenv("MEMLENS_REQUIRE_GPU"), "0"))) {
        gpu->state = GPU_ABSENT;
        FORMAT_STRING(gpu->reason, "no GPU: %s", symptom);
        return;
    }
    gpu->state = GPU_UNUSABLE;
    FORMAT_STRING(gpu->reason,
                  "the GPU is unusable: %s, although %s%s. To run without it, set CUDA_VISIBLE_DEVICES='' and "
                  "MEMLENS_REQUIRE_GPU=0",
                  symptom, evidence, hidden ? "; CUDA_VISIBLE_DEVICES hides every GPU" : "");
}
