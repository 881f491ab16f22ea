/*
 * Shows whether a call waits for earlier work. A kernel, the producer, holds back its write of a mark, and a consumer
 * makes the call and then looks for the mark. Functions that return false have ended the case.
 */
#ifndef SUITE_COMMON_RACE_H
#define SUITE_COMMON_RACE_H

#include "kernels/checks/producer.h"
#include "suite/common/check_support.h"

/* In pinned memory. */
struct marks {
    uint32_t release;
    uint32_t written; /* by the producer */
    uint32_t relayed; /* by a consumer's host function */
    uint32_t seen;    /* by a consumer's kernel or copy */
};

struct race {
    struct trial *t;
    cudaStream_t stream, other; /* the producer's, and one that is independent of it */
    cudaEvent_t event;
    struct marks *host;
    uint32_t *on_device; /* the producer writes this too */
    uint32_t mark;       /* new in each attempt */
    unsigned attempt;
    void *context;
};

enum { ATTEMPTS_MOST = UNUSED_KERNELS };

/* Runs while the producer is held. Returns whether it found the mark. */
typedef bool consumer(struct race *race);

/* The trial releases what this makes. The event has these flags. */
bool race_open(struct race *race, struct trial *t, unsigned event_flags);

/* Queues a producer with a new mark. */
bool race_hold(struct race *race, double seconds);

/* Makes one stream wait for what the other has so far, through the event. */
bool race_follow(struct race *race, cudaStream_t later, cudaStream_t earlier);

/* Whether the CPU finds the producer's mark now. */
bool host_finds_mark(const struct race *race);
/* Queues a kernel that copies the producer's mark to `seen`. */
bool queue_look(struct race *race, cudaStream_t stream);
/* Waits for the stream, and tells whether `seen` has the mark. */
bool was_seen(struct race *race, cudaStream_t stream);
/* Both of those, in the other stream. */
bool other_looks(struct race *race);

/*
 * Finds out whether the consumer waits. It costs least if `likely` is right. A host that is too restless to tell ends
 * the case without a verdict.
 */
bool race_decide(struct race *race, consumer *consume, bool likely, bool *waits);

/* States that it does. */
void expect_waits(struct race *race, const char *what, consumer *consume);

#endif
