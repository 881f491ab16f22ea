/* The node's memory: which addresses CUDA knows, where their bytes are, and who may reach them. */
#ifndef TESTS_SIMULATED_BLOCKS_H
#define TESTS_SIMULATED_BLOCKS_H

#include "base/support/common.h"
#include "devices.h"
#include "kernels/contents.h"

#define GRANULE_BYTES (2 * MIB)

/* A part of the shared file. Only the pages that are touched take up the host's memory. */
struct storage {
    uint64_t offset, bytes;
    int place;
    bool borrowed; /* from another process */
};

struct CUmemPoolHandle_st {
    struct cudaMemPoolProps properties;
    bool open_to[PLACES];
    uint64_t threshold, reserved, used, most_reserved, most_used;
    CUmemoryPool next; /* in the list of all */
};

enum block_type { BLOCK_DEVICE, BLOCK_PINNED, BLOCK_MANAGED, BLOCK_RESERVED };

struct block {
    char *address; /* the program's. The CPU faults there unless it would have access on a real node */
    char *view;    /* where the simulation finds the same bytes */
    size_t bytes;
    enum block_type type;
    struct storage storage; /* none for registered memory */
    int gpu;                /* the one that holds it, or that was current */
    unsigned long long id;
    bool sync_memops;
    bool of_graph;
    bool freed;  /* it keeps its addresses: a pool's until a wait, a graph's for the next launch */
    bool opened; /* by cudaIpcOpenMemHandle */
    CUmemoryPool pool;
    struct handle *handle; /* of a mapping */
    bool open_to[PLACES];  /* of a mapping */
    struct managed *managed;
    void *span; /* the addresses that it took for itself, a granule more than it needs */
    /*
     * The middle of a large array of contents is not stored. Copies into it are dropped, checks pass over it, and
     * copies out of it make the contents again.
     */
    struct hollow {
        const char *array, *start, *end;
        struct contents contents;
    } hollow;
};

/* Of a GPU or the host. On the host only pinned memory counts as taken. */
size_t bytes_in(int place);
size_t bytes_free(int place);

/* False if there is no room. */
bool storage_take(struct storage *storage, size_t bytes, int place);
void storage_give_back(const struct storage *storage);

/* Gives the block an id and, unless it has them, addresses and a view. NULL if the process can map no more. */
struct block *block_add(struct block block);
/* Leaves its storage to the caller. */
void block_remove(struct block *block);
/* Each is NULL if there is none. A mapping is a block, and lies in a reservation. */
struct block *block_at(const void *address);
struct block *reservation_at(const void *address);
bool block_holds(const struct block *block, const void *address, size_t bytes);

/* The host's, or that of the GPU which has it. Managed memory moves, so managed.h knows better. */
int block_place(const struct block *block);
bool block_is_open_to(const struct block *block, int gpu);

#endif
