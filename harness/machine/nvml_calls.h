/* How the nvml*.c files call NVML. Not every toolkit ships nvml.h, so each declares the little that it uses. */
#ifndef HARNESS_MACHINE_NVML_CALLS_H
#define HARNESS_MACHINE_NVML_CALLS_H

#include <dlfcn.h>
#include <stdbool.h>

enum { NVML_OK = 0, NVML_NO_PERMISSION = 4, NVML_BUFFER_TOO_SMALL = 7, NVML_GPU_IS_LOST = 15 };

struct nvml {
    void *library;
    void *device;  /* NULL if NVML does not know the GPU */
    bool is_slice; /* the processes of other MIG slices do not disturb it */
    bool under_mps;
};

/* NULL if this driver lacks the function. */
#define NVML_FUNCTION(nvml, name, ...) ((int (*)(__VA_ARGS__))dlsym((nvml)->library, name))

/* The same for a function that takes the device first; NULL without a device, too. */
#define NVML_DEVICE_FUNCTION(nvml, name, ...)                                                                          \
    ((nvml) && (nvml)->device ? NVML_FUNCTION(nvml, name, void *, __VA_ARGS__) : NULL)

/* The answer of a function that takes the device alone; 0 if refused. */
unsigned nvml_number(const struct nvml *nvml, const char *function);

/* The answer of one that also takes a choice, such as a link or a sensor; NAN if refused. */
double nvml_number_for(const struct nvml *nvml, const char *function, unsigned choice);

/* One of nvmlDeviceGetFieldValues's fields; `scope` is the link, where it has one. NAN if refused. */
double nvml_field(const struct nvml *nvml, unsigned field, unsigned scope);

/* The same library, for the GPU at that PCI address. It needs no closing. */
struct nvml nvml_for_address(const struct nvml *nvml, const char *pci_address);

bool nvml_is_in_mig_mode(const struct nvml *nvml);

#endif
