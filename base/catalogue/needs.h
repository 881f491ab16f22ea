/* What a case or a kind of memory asks of the machine. */
#ifndef CATALOGUE_NEEDS_H
#define CATALOGUE_NEEDS_H

/* Each of those from NEEDS_CACHE_HINTS on implies NEEDS_GPU. */
enum needs {
    /* A process of its own in which nothing has touched CUDA. With NEEDS_GPU, the case initialises CUDA itself. */
    NEEDS_FRESH_PROCESS = 1 << 0,
    NEEDS_GPU = 1 << 1,
    NEEDS_CACHE_HINTS = 1 << 2,
    NEEDS_WINDOW = 1 << 3,
    NEEDS_SET_ASIDE = 1 << 4,
    NEEDS_CLUSTERS = 1 << 5,
    NEEDS_MANAGED = 1 << 6,
    NEEDS_CONCURRENT_MANAGED = 1 << 7,
    NEEDS_PAGEABLE_ACCESS = 1 << 8,
    NEEDS_HOST_REGISTER = 1 << 9,
    NEEDS_POOLS = 1 << 10,
    NEEDS_VMM = 1 << 11,
    NEEDS_HOST_VMM = 1 << 12,
    NEEDS_HOST_POOLS = 1 << 13,
    NEEDS_MANAGED_POOLS = 1 << 14,
    NEEDS_SECOND_GPU = 1 << 15,
    NEEDS_PEER = 1 << 16,
    NEEDS_COMPRESSION = 1 << 17,
    NEEDS_HUGE_PAGES = 1 << 18,
    NEEDS_IPC = 1 << 19, /* a second process on the GPU, and handles for it */
    NEEDS_POOL_IPC = 1 << 20,
    NEEDS_VMM_IPC = 1 << 21,
    NEEDS_BATCHES = 1 << 22,
    NEEDS_BULK = 1 << 23, /* bulk copies, which NVIDIA calls TMA */
    NEEDS_WHOLE_HOPPER = 1 << 24,
};

#endif
