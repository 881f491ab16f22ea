/* The kinds of memory, behind one interface. A new kind is one file of operations and one row in kinds.c. */
#ifndef HARNESS_MEMORY_KIND_H
#define HARNESS_MEMORY_KIND_H

#include "harness/machine/machine.h"
#include "support/error.h"

/* Where the pages are while the GPU works on them. */
enum memory_place { PLACE_DEVICE, PLACE_HOST, PLACE_PEER, PLACE_CHIP };

/* What the allocator made, which is the truth that pointer queries are checked against. */
enum memory_type { TYPE_DEVICE, TYPE_PINNED, TYPE_MANAGED, TYPE_PAGEABLE, TYPE_SHARED };

struct buffer {
    const struct memory_kind *kind; /* NULL while nothing is allocated */
    size_t bytes;
    int node;    /* the NUMA node that host pages are asked from */
    int ordinal; /* the device that holds it, or that was current when host or managed memory was made */

    void *host, *device; /* each side's address, NULL where that side has no access */
    size_t mapped_bytes; /* `bytes` rounded up, for kinds that map whole granules */
    void *pool;          /* a cudaMemPool_t, for pool kinds */
};

/* What the functions below return when the memory does not fit: a skip, where -1 is an error. */
enum { MEMORY_NO_ROOM = -2 };

struct memory_operations {
    /* Gets the first four members filled in. On failure, release is called for what was set so far. */
    int (*allocate)(struct buffer *buffer, const struct gpu *gpu, struct error *error);
    void (*release)(struct buffer *buffer);
    /* Optional: migrates the pages to where that side is meant to find them. */
    int (*settle)(const struct buffer *buffer, const struct gpu *gpu, bool for_cpu, struct error *error);
};

struct memory_kind {
    const char *name;
    enum memory_type type;
    enum memory_place place;
    unsigned needs;                             /* to allocate it */
    unsigned gpu_needs;                         /* for a kernel to reach it, besides */
    bool write_combined;                        /* the CPU reads it uncached, and very slowly */
    const struct memory_operations *operations; /* NULL for shared memory, which only a kernel can have */
};

extern const struct memory_kind memory_kinds[];
extern const size_t memory_kind_count;

/* NULL if there is no such kind. */
const struct memory_kind *memory_kind_named(const char *name);

bool memory_kind_has_cpu_access(const struct memory_kind *kind);

/* The side that has access; the device's where both have. */
void *buffer_address(const struct buffer *buffer);

#endif
