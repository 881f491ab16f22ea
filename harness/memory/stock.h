/* A worker's buffers. They stay allocated from one case to the next, because allocating takes longer than measuring. */
#ifndef HARNESS_MEMORY_STOCK_H
#define HARNESS_MEMORY_STOCK_H

#include "harness/machine/topology.h"
#include "harness/memory/kind.h"

enum { STOCK_BUFFERS = 16 };

/* Starts as {machine, topology}. */
struct stock {
    const struct machine *machine;
    const struct topology *topology;
    struct buffer buffers[STOCK_BUFFERS];
    bool in_use[STOCK_BUFFERS];
    double last_allocation; /* on clock_seconds */
};

struct buffer_request {
    const struct memory_kind *kind;
    size_t bytes;
    int node;
    bool exact; /* a new allocation of just this size; otherwise an earlier, larger one may serve */
};

/* 0, MEMORY_NO_ROOM or -1. The buffer is the caller's until stock_end_case. */
int stock_take(struct stock *stock, struct buffer_request request, const struct buffer **buffer, struct error *error);

void stock_end_case(struct stock *stock);
void stock_release(struct stock *stock);

/* Why the request must not even be tried, given what the stock holds and the host has free; NULL if it may be. */
const char *stock_refusal(const struct stock *stock, struct buffer_request request, size_t host_available);

#endif
