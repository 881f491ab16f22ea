#ifndef KERNELS_CHECKS_MULTICAST_H
#define KERNELS_CHECKS_MULTICAST_H

#include "kernels/contents.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As contents_write, to a multicast address. Code for a compute capability below 9.0 stores nothing. */
cudaError_t multicast_write(struct contents contents, uint32_t *words, uint32_t count, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
