/* Finds out which side of L2 each multiprocessor and each chunk belongs to. docs/sides.md gives the method. */
#ifndef LIB_SIDE_RULE_H
#define LIB_SIDE_RULE_H

#include "libmemlens/src/atomics.h"
#include "memlens.h"

/* What holds for all of a GPU's memory. */
struct side_rule {
    uint32_t mask, multiprocessor_count;        /* as in a memlens_side_map */
    unsigned char sides[PROBE_MULTIPROCESSORS]; /* by %smid; the lowest is on side 0 */
    double thresholds[PROBE_MULTIPROCESSORS];   /* in cycles, between near and far */
};

/* Both return a memlens_status, with the cause in the tools' `failure`. The tools need their kernels and a stream. */
int side_rule_learn(struct gpu_tools *tools, struct side_rule *rule);

/* Fills in the side of the first chunk of each page that the buffer reaches into. */
int side_rule_map(struct gpu_tools *tools, const struct side_rule *rule, uint64_t buffer, size_t bytes,
                  unsigned char *pages);

/* 1 or 2, or 0 if that cannot be told. */
int count_sides(struct gpu_tools *tools);

size_t pages_under(uint64_t buffer, size_t bytes);

/* The side of the word that was timed, by that timing alone. MEMLENS_NO_SIDE if it was not timed. */
unsigned side_rule_judge(const struct side_rule *rule, struct timed_atomic time);

#endif
