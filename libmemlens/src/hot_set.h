/* The buffers that a step reads again and again, and how the room in L2 is shared out among them. */
#ifndef LIB_HOT_SET_H
#define LIB_HOT_SET_H

#include "libmemlens/src/candidates.h"
#include "libmemlens/src/shape.h"

struct hot_set {
    struct shape *buffers;
    size_t *order; /* their indices, the one most worth keeping first */
    double *worth; /* of each; see hot_set_sort */
    double *kept;  /* the share of each that persists; see hot_set_share_out */
    size_t count;
};

/* For `count` buffers, in the order that they are given. False if out of memory; free it either way. */
bool hot_set_allocate(struct hot_set *hot, size_t count);
void hot_set_free(struct hot_set *hot);

/* Orders the buffers by falling worth, then by rising size and address. The caller's order plays no part. */
void hot_set_sort(struct hot_set *hot);

/* The total size of the buffers from place `from` in the order up to, and without, place `to`. */
size_t hot_set_bytes(const struct hot_set *hot, size_t from, size_t to);

/* What a window over one buffer, or over all of them and what lies between, would cover. */
struct extent hot_set_extent(const struct hot_set *hot, size_t buffer);
struct extent hot_set_hull(const struct hot_set *hot);

/* Fills in `kept`. */
void hot_set_share_out(struct hot_set *hot, const struct choice *choice);

/*
 * The reverse: completes a choice that has its method and its setting, but no address, so that it keeps these shares.
 * False if it cannot, as when the buffers under one window no longer lie as they did.
 */
bool hot_set_take_shares(struct hot_set *hot, const double *kept, struct choice *choice);

#endif
