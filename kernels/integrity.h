/* Fills and checks device memory with a pattern in which every word depends on its place. */
#ifndef KERNELS_INTEGRITY_H
#define KERNELS_INTEGRITY_H

#include "kernels/bandwidth.h"
#include "kernels/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One allocation, as a part of all that is tested. */
struct integrity_part {
    uint32_t *words;
    uint64_t count, first_index;
    uint32_t seed, flip; /* the pattern, and the bits in which to differ from it */
};

cudaError_t integrity_fill(const struct integrity_part *part, cudaStream_t stream);
/* Adds to `audit`, which is in device memory. */
cudaError_t integrity_audit(const struct integrity_part *part, struct audit *audit, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
