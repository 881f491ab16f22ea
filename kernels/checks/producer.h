/* A kernel that writes late, and kernels to run behind it or beside it. */
#ifndef KERNELS_CHECKS_PRODUCER_H
#define KERNELS_CHECKS_PRODUCER_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct held_write {
    uint32_t *on_device, *on_host; /* both get the mark, in this order */
    const uint32_t *release;       /* in pinned memory */
    uint32_t mark;
    uint64_t nanoseconds;
};

/* Queues a kernel of one thread that idles until `release` holds the mark or its time is up, and then writes. */
cudaError_t producer_launch(struct held_write write, cudaStream_t stream);

/* Queues one of so many empty kernels that nothing else launches. */
enum { UNUSED_KERNELS = 8 };
cudaError_t producer_launch_unused(unsigned which, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
