/* The calls that allocate, share and free memory, and what they have in common. */
#ifndef TESTS_SIMULATED_ALLOCATORS_H
#define TESTS_SIMULATED_ALLOCATORS_H

#include "blocks.h"

/* What cuMemCreate makes. */
struct handle {
    struct storage storage;
    CUmemAllocationProp properties;
    int holders;
    struct team *team; /* of a multicast object */
};

/* So many times as long as a small allocation, and longer if pages must be pinned or released. */
void spend_allocations(double allocations, size_t bytes, int place);

/* Adds the block, and stores where it starts. `address` is a pointer's or a CUdeviceptr's. */
CUresult hand_out(void *address, struct block wanted);

/* The same with new storage. */
CUresult block_allocate(void *address, struct block wanted);
/* Waits for the GPU first. */
void block_destroy(struct block *block);
/* NULL unless an allocation starts there. */
struct block *allocation_at(const void *address);

/* A wait ends the frees whose time has come, and has each pool give back what is beyond its threshold. */
void pools_notice_wait(void);

/* What the stream-ordered calls do under capture, and to a graph's allocation. */
CUresult graph_allocate(CUdeviceptr *address, size_t bytes, CUstream stream);
CUresult graph_free(struct block *block, CUstream stream);

CUresult grant_access(bool open_to[PLACES], int holder, const CUmemAccessDesc *access, size_t count);

/* What is shared through a file descriptor travels in a file of its own. */
CUresult export_bytes(void *descriptor, const void *bytes, size_t count);
bool import_bytes(void *descriptor, void *bytes, size_t count);

#endif
