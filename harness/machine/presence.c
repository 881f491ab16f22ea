#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/support/files.h"
#include "base/support/text.h"
#include "harness/machine/gpu.h"

#define DEVICE_FILES "/dev/nvidia[0-9]*"

static bool has_device_node(char *evidence, size_t capacity)
{
    glob_t nodes;
    bool found = glob(DEVICE_FILES, 0, NULL, &nodes) == 0;

    if (found)
        snprintf(evidence, capacity, "%s exists", nodes.gl_pathv[0]);
    globfree(&nodes);
    return found;
}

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

static bool field_starts_with(const char *device, const char *file, const char *prefix)
{
    char path[256], value[32];

    FORMAT_STRING(path, "%s/%s", device, file);
    return file_field(path, "", value, sizeof value) && starts_with(value, prefix);
}

/* A container sees its host's PCI devices, so a GPU that has a kernel driver proves nothing. One without does. */
static bool has_card_without_driver(char *evidence, size_t capacity)
{
    glob_t devices;
    bool found = false;

    if (glob("/sys/bus/pci/devices/*", 0, NULL, &devices) == 0) {
        for (size_t i = 0; !found && i < devices.gl_pathc; i++) {
            const char *device = devices.gl_pathv[i];
            char driver[256];

            FORMAT_STRING(driver, "%s/driver", device);
            found = field_starts_with(device, "vendor", "0x10de") && field_starts_with(device, "class", "0x03") &&
                    access(driver, F_OK) != 0;
            if (found)
                snprintf(evidence, capacity, "%s has no kernel driver", device);
        }
    }
    globfree(&devices);
    return found;
}

bool gpu_seems_present(char *evidence, size_t capacity)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");

    if (visible && (!*visible || *visible == '-')) /* hidden on purpose */
        return false;
    return has_device_node(evidence, capacity) || has_card_without_driver(evidence, capacity);
}
