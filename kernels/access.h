/* How a kernel reaches an array: with which hint, and by which route. */
#ifndef KERNELS_ACCESS_H
#define KERNELS_ACCESS_H

#include <stdbool.h>

#include "base/catalogue/ids.h"

/* Which part of the array is persisting. */
enum property {
    PROPERTY_WHOLE,
    PROPERTY_INTERLEAVED,      /* a share of its lines; the property is built in the kernel */
    PROPERTY_RANGE,            /* its leading share; for the CCCL routes the property is built on the host */
    PROPERTY_HOST_INTERLEAVED, /* a share of its lines; the property is built on the host at run time */
    PROPERTY_RANGE_STREAMING,  /* its leading share, and the rest is streaming; only by the PTX route */
    PROPERTY_COUNT
};

/* Which of a kernel's accesses have the hint. */
enum accesses { ALL_ACCESSES, ONLY_LOADS, ONLY_STORES };

/* {0} is a plain access. */
struct access {
    enum hint hint;
    enum route route;
    enum property property;
    float share;
    bool bypass_l1; /* for unhinted loads */
    enum accesses on;
};

static inline bool access_is_staged(struct access access)
{
    return access.route == ROUTE_BULK || access.route == ROUTE_BULK_TENSOR || access.route == ROUTE_ASYNC;
}

/* As it applies to the loads or to the stores. */
static inline struct access access_for(struct access access, enum accesses which)
{
    if (access.on != ALL_ACCESSES && access.on != which)
        access.hint = HINT_NONE;
    return access;
}

#endif
