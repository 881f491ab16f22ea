/* What the simulated node is like. docs/extending.md has the format, and description.def the keys. */
#ifndef TESTS_SIMULATED_DESCRIPTION_H
#define TESTS_SIMULATED_DESCRIPTION_H

#include <stdbool.h>
#include <stdint.h>

#include "base/support/error.h"

enum { GPUS_MOST = 16, WORD_BYTES = 128 };
#define NVLINK_RATE 26.562

struct description {
#define NUMBER(member, ...) double member;
#define WORD(member, ...) char member[WORD_BYTES];
#include "description.def"
    int slot; /* its number in the description, and on the bus */
};

/*
 * One for each GPU: first those that CUDA lists, by ordinal, and then the others. The node's own keys are the same in
 * all.
 */
extern struct description described[GPUS_MOST];
extern int listed_gpus;
extern bool has_faults; /* in any GPU */
#define NODE (described[0])

/*
 * Replaces the description, as a unit test may between cases. The program starts with MEMLENS_SIMULATE, and with
 * CUDA_VISIBLE_DEVICES as `visible`: a comma list of numbers, or NULL for all.
 */
int describe_node(const char *words, const char *visible, struct error *error);

/* Every bit of both numbers affects every bit of the result. */
static inline uint64_t mix(uint64_t one, uint64_t other)
{
    uint64_t bits = one * 0x9E3779B97F4A7C15u + other + 0x632BE59BD9B4E019u;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* A number that stands for the card. */
uint64_t card_number(int gpu);

#endif
