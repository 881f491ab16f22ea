/* The versions that compiled the device code. */
#ifndef KERNELS_TOOLKIT_H
#define KERNELS_TOOLKIT_H

#ifdef __cplusplus
extern "C" {
#endif

struct version {
    int major, minor, patch;
};

struct version toolkit_nvcc_version(void);
struct version toolkit_cccl_version(void);

#ifdef __cplusplus
}
#endif

#endif
