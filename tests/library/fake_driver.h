/* A libcuda.so.1 for libmemlens without a GPU. It has a set-aside, one stream's window, graphs, a clock and a small L2.
 */
#ifndef TESTS_LIBRARY_FAKE_DRIVER_H
#define TESTS_LIBRARY_FAKE_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

enum { FAKE_STEP = 256 << 10, FAKE_SET_ASIDE_MAX = 2 << 20, FAKE_L2 = 4 << 20, FAKE_WINDOW_MAX = 8 << 20 };

/* Device memory is allocations of this size, side by side. */
enum { FAKE_ALLOCATIONS = 8, FAKE_ALLOCATION_BYTES = 32 << 20 };
#define FAKE_ALLOCATION(index) ((const char *)0x40000000 + (size_t)(index)*FAKE_ALLOCATION_BYTES)

#define FAKE_MARK_SECONDS 1e-5

/* libmemlens/python/tests/conftest.py knows the members up to `contents`. */
extern struct fake_gpu {
    size_t set_aside, persisting_bytes;
    CUaccessPolicyWindow window;
    CUcontext context;
    CUstream last_stream;     /* whose window was set */
    long calls, failing_call; /* the call with that number fails, from 1 */
    long interrupted_call;    /* and that one raises SIGINT */
    long held;                /* memory, mappings, events, streams and modules that are not yet given back */
    double seconds;           /* work adds to it */
    double host_seconds;      /* catches up with it when the host waits */
    double elsewhere;         /* work in other streams, which only a wait for the whole context adds to `seconds` */
    double marked_at;         /* the `seconds` of the last marking */
    uint64_t contents[FAKE_ALLOCATIONS]; /* a step that writes to an allocation changes its number */
    int resets;                          /* of persisting lines */
    bool under_mps, capturing;
    bool is_slice; /* of MIG: it announces a set-aside, and refuses every call about it */
    const char *name;
    const void *freed, *uncached; /* allocations: one that is gone, and one that L2 never keeps */
    const void *read_only;        /* one page */
    /* Within a page, the side changes with each bit of the mask, and once more where all bits of the product are set.
     */
    uint32_t side_mask, side_product;
    const void *small_pages;                          /* an allocation whose pages are of 64 KiB */
    unsigned far_cycles;                              /* what the way to the other side adds to an atomic */
    unsigned disturbed_timings, busy_multiprocessors; /* so many of a word's timings may be slow; these take no block */
    uint64_t lowest_atomic, highest_atomic;           /* in the allocations */
} fake_gpu;

/* Their %smid is from 1 up, and they arrive from the highest down. */
enum { FAKE_MULTIPROCESSORS = 6 };

unsigned fake_side_of_multiprocessor(unsigned smid);
unsigned fake_side_at(uint64_t address);

/* A context with a set-aside of one step, no window and an empty L2. */
void fake_gpu_start(void);

/* Kernels. They return the share of the bytes that missed. A window does not reach a bulk read. */
double fake_read(const void *base, size_t bytes);
double fake_bulk_read(const void *base, size_t bytes);

/* Other data passes through L2. */
void fake_traffic(size_t bytes);

/* Stands for both a graph and an executable. Each node reads a buffer, and has that as its second argument. */
struct fake_graph {
    struct fake_node {
        const void *base;
        size_t bytes;
        CUaccessPolicyWindow window;
    } nodes[2];
};

/* Returns the mean share that missed. */
double fake_launch(const struct fake_graph *executable);

#endif
