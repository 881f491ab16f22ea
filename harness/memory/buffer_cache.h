/* A worker's buffers. They stay allocated from one case to the next, because allocating takes longer than measuring. */
#ifndef HARNESS_MEMORY_BUFFER_CACHE_H
#define HARNESS_MEMORY_BUFFER_CACHE_H

#include "harness/machine/topology.h"
#include "harness/memory/buffer.h"

enum { CACHED_BUFFERS_MOST = 32 };

/* Starts as {machine, topology}. */
struct buffer_cache {
    const struct machine *machine;
    const struct topology *topology;
    struct buffer buffers[CACHED_BUFFERS_MOST];
    bool in_use[CACHED_BUFFERS_MOST];
    double cleared_at; /* when the driver will have cleared the device memory that it freed, on clock_seconds */
};

struct buffer_request {
    const struct memory_kind *kind;
    size_t bytes;
    int node;
    bool exact;      /* a new allocation of just this size; otherwise an earlier, larger one may serve */
    int device_step; /* how many GPUs on from the run's own */
};

/* 0, one of the MEMORY_ codes, or -1. The buffer is the caller's until buffer_cache_end_case. */
int buffer_cache_take(struct buffer_cache *cache, struct buffer_request request, const struct buffer **buffer,
                      struct error *error);

/* 0 if the case's buffers that may leave the host are all still there. */
int buffer_cache_check_placement(struct buffer_cache *cache, struct error *error);

/* Any buffer, cached or not. It does nothing to one that is empty, and leaves it so. */
void buffer_release(struct buffer *buffer);

void buffer_cache_end_case(struct buffer_cache *cache);
void buffer_cache_release_idle(struct buffer_cache *cache);
void buffer_cache_release(struct buffer_cache *cache);

/* Why the request must not even be tried, given what the cache holds and the host has free; NULL if it may be. */
const char *buffer_cache_refusal(const struct buffer_cache *cache, struct buffer_request request,
                                 size_t host_available);

/* Whether the request, beside what the cache holds, would find no room even if nothing else ran on the machine. */
bool buffer_cache_outgrows_machine(const struct buffer_cache *cache, struct buffer_request request);

#endif
