/* The kinds of memory, behind one interface. base/catalogue/kinds.def names the operations of each. */
#ifndef HARNESS_MEMORY_BUFFER_H
#define HARNESS_MEMORY_BUFFER_H

#include "base/catalogue/catalogue.h"
#include "base/support/error.h"
#include "harness/machine/machine.h"

struct buffer {
    const struct memory_kind *kind; /* NULL while nothing is allocated */
    size_t bytes;
    int node;    /* the NUMA node that host pages are asked from */
    int ordinal; /* the device that holds it, or that was current when host or managed memory was made */

    int device_step;     /* as it was asked for */
    void *host, *device; /* each side's address, NULL where that side has no access */
    size_t mapped_bytes; /* `bytes` rounded up, for kinds that map whole granules */
    void *pool;          /* a cudaMemPool_t, for pool kinds */
    void *original;      /* its address in the process that owns it, if that is another */
    bool misplaced;      /* it is not where its kind says, and serves no further case */
};

/* What the functions below return when the memory does not fit, or may not be placed: a skip, where -1 is an error. */
/* MEMORY_TOO_LARGE is memory that would not fit on the idle machine either. Only the buffer cache tells that. */
enum { MEMORY_NO_ROOM = -2, MEMORY_FORBIDDEN = -3, MEMORY_TOO_LARGE = -4 };
/* And when the driver turns down a call that it documents, which fails a check. */
enum { MEMORY_REFUSED = -5 };

struct memory_operations {
    /* Gets the first five members filled in. On failure, release is called for what was set so far. */
    int (*allocate)(struct buffer *buffer, const struct gpu *gpu, struct error *error);
    void (*release)(struct buffer *buffer);
    /* Optional: migrates the pages to where that side is meant to find them. */
    int (*settle)(const struct buffer *buffer, const struct gpu *gpu, bool for_cpu, struct error *error);
    /* Optional: whether these are ordinary pages that the driver may move to this GPU as its kernels use them. */
    bool (*may_leave_host)(const struct gpu *gpu);
    /* Optional: that a new buffer is what its kind says, where the allocator promises no more than to try. */
    int (*confirm)(const struct buffer *buffer, struct error *error);
    /* Optional: lets that GPU, which is the current one and a peer or the owner, reach memory that is not open to all.
     */
    int (*open_to)(const struct buffer *buffer, int ordinal, struct error *error);
};

/* The `settle` of such a kind: asks the driver to leave them where they are. */
int hold_on_host(const struct buffer *buffer, const struct gpu *gpu, bool for_cpu, struct error *error);
bool buffer_may_leave_host(const struct buffer *buffer, const struct gpu *gpu);

/* NULL for shared memory, and for a kind that needs CUDA in a build without it. */
const struct memory_operations *operations_of(const struct memory_kind *kind);
/* Makes this thread's allocations go to that GPU. Returns as they do. */
int memory_use_device(int ordinal, struct error *error);
/* The side that has access; the device's where both have. */
void *buffer_address(const struct buffer *buffer);

#endif
