/* memlens_tune on a described workload, with the in-kernel hints as its variants. */
#ifndef SUITE_PERSISTENCE_TUNING_H
#define SUITE_PERSISTENCE_TUNING_H

#include "harness/matrix/quantity.h"
#include "harness/trial/trial.h"
#include "libmemlens/src/candidates.h"

/*
 * A setting's `variant`. The first two are bits. The third loads the hot set with the streaming operator, which a
 * window overrides, so that the window's part persists and the rest streams.
 */
enum { VARIANT_STREAMING_TRAFFIC = 1, VARIANT_PERSISTING_HOT_SET = 2, VARIANT_STREAMING_REST = 4, VARIANT_COUNT };

struct tuning_answer {
    size_t hot_bytes, traffic_bytes;
    size_t placements; /* of the hot set, each on other pages */
    struct memlens_tuning tuning;
    struct memlens_candidate ranking[CANDIDATES_MOST];
};

/* The input of a cell that runs in this process. */
struct tuning_request {
    struct input input;
    struct quantity hot, traffic;
    bool gather;
    struct tuning_answer *answer; /* filled in if the case passes */
};

void run_tuning(struct trial *t);

#endif
