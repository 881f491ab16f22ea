/* The calls that allocate, share and free memory, and what mappings.c has in common with them. */
#ifndef TESTS_SIMULATED_ALLOCATORS_H
#define TESTS_SIMULATED_ALLOCATORS_H

#include "blocks.h"

/* So many times as long as a small allocation, and longer if pages must be pinned or released. */
void spend_allocations(double allocations, size_t bytes, int place);

/* Adds the block, and stores where it starts. `address` is a pointer's or a CUdeviceptr's. */
CUresult hand_out(void *address, struct block wanted);

CUresult grant_access(bool open_to[PLACES], int holder, const CUmemAccessDesc *access, size_t count);

/* What is shared through a file descriptor travels in a file of its own. */
CUresult export_bytes(void *descriptor, const void *bytes, size_t count);
bool import_bytes(void *descriptor, void *bytes, size_t count);

#endif
