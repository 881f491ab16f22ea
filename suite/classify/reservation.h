/* Reserved addresses, for checks that map and grant access step by step. */
#ifndef SUITE_CLASSIFY_RESERVATION_H
#define SUITE_CLASSIFY_RESERVATION_H

#include "harness/trial/gpu.h"

enum { RESERVED_GRANULES = 4 };

struct reservation {
    CUmemAllocationProp properties;
    CUdeviceptr address;
    size_t granule, bytes;
    size_t mapped; /* the granules that have memory, from the first on */
    CUmemGenericAllocationHandle handles[RESERVED_GRANULES];
};

/*
 * Maps memory of its own, on the device or the near host node, into each of the first `mapped` granules, and grants no
 * access. The trial releases it all. NULL after ending the case.
 */
const struct reservation *trial_reservation(struct trial *t, bool on_host, size_t mapped);

/* Lets the location that holds the memory read and write it. */
bool reservation_grant(struct trial *t, const struct reservation *reservation);

#endif
