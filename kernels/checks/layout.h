/* The types whose layout host C, host C++ and device code must agree on. */
#ifndef KERNELS_CHECKS_LAYOUT_H
#define KERNELS_CHECKS_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#if MEMLENS_HAVE_CUDA
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "memlens.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define LANGUAGE_TYPES(X) X(void *) X(size_t) X(intptr_t) X(uintptr_t) X(long) X(wchar_t)

#if MEMLENS_HAVE_CUDA
#define LAYOUT_TYPES(X)                                                                                                \
    LANGUAGE_TYPES(X)                                                                                                  \
    X(CUdeviceptr)                                                                                                     \
    X(CUdevice)                                                                                                        \
    X(cudaStream_t)                                                                                                    \
    X(CUstream)                                                                                                        \
    X(cudaEvent_t)                                                                                                     \
    X(struct cudaPointerAttributes)                                                                                    \
    X(struct cudaAccessPolicyWindow)                                                                                   \
    X(CUaccessPolicyWindow) X(cudaLaunchAttribute) X(struct memlens_pointer) X(struct memlens_pointer_details)
#else
#define LAYOUT_TYPES LANGUAGE_TYPES
#endif

#define LAYOUT_COUNT_ONE(type) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { LAYOUT_TYPE_COUNT = 0 LAYOUT_TYPES(LAYOUT_COUNT_ONE) };

struct layout {
    struct {
        uint32_t size, alignment;
    } types[LAYOUT_TYPE_COUNT];
    uint32_t char_is_signed;
};

/* An initialiser for the layout as the compiler at hand sees it. */
#define LAYOUT_OF_TYPE(type) {sizeof(type), __alignof__(type)},
#define LAYOUT_HERE                                                                                                    \
    {                                                                                                                  \
        {LAYOUT_TYPES(LAYOUT_OF_TYPE)}, (char)-1 < (char)1                                                             \
    }

#if MEMLENS_HAVE_CUDA
struct layout layout_in_host_cpp(void);

/* `scratch` is device memory with room for the result. */
cudaError_t layout_in_kernel(void *scratch, struct layout *layout);

/* The handles that only device code may use, which CUDA's headers hide from C. */
struct device_stream_handles {
    uint64_t tail_launch, fire_and_forget, graph_tail_launch, graph_fire_and_forget, graph_sibling;
};

struct device_stream_handles layout_device_stream_handles(void);
#endif

#ifdef __cplusplus
}
#endif

#endif
