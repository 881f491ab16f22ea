/* Lists the settings that the tuner tries, and picks the winner. Nothing here touches the GPU. */
#ifndef LIB_CANDIDATES_H
#define LIB_CANDIDATES_H

#include <stdbool.h>

#include "memlens.h"

enum {
    SET_ASIDES_MOST = 17,
    EXTENTS_MOST = 2,
    CHOICES_MOST = 1 + 7 * EXTENTS_MOST + 6, /* at one set-aside: nothing more, windows, and marks or node windows */
    VARIANT_CANDIDATES_MOST = 1 + SET_ASIDES_MOST * CHOICES_MOST,
    CANDIDATES_MOST = MEMLENS_VARIANTS_MOST * VARIANT_CANDIDATES_MOST,
    FINAL_SAMPLES = 7, /* of the winner and its ties */
};

/* Candidates whose times are within this factor count as equally fast. */
#define TIE 1.005
/* No smaller gain is advised. */
#define LEAST_SPEEDUP 1.01

/* One way to run the step. With MEMLENS_METHOD_NONE it is the baseline: everything stays as it was found. */
struct choice {
    struct memlens_setting setting;
    enum memlens_method method;
    size_t kept_bytes; /* by marks or node windows: whole buffers in their order, and the leading part of one more */
    size_t first_kept; /* the place in that order to begin at */
};

/* A range for a window, and how many bytes of it are hot. */
struct extent {
    const void *base;
    size_t span, hot_bytes;
};

struct search_space {
    struct memlens_setting baseline;
    size_t hot_bytes;                     /* of all buffers */
    size_t set_aside_step, set_aside_max; /* both 0 where there is no control */
    size_t window_max;
    int variants;
    struct extent extents[EXTENTS_MOST]; /* an empty one gets no windows */
    bool marks, node_windows;
    size_t set_asides; /* how many to try at most: 2 to SET_ASIDES_MOST */
};

struct candidate {
    struct choice choice;
    double samples[FINAL_SAMPLES], seconds; /* the median */
    size_t sample_count;
};

/* The driver accepts a window of the largest size that it announces, but on an H100 or H200 it keeps nothing. */
static inline size_t widest_window(size_t announced)
{
    return announced - announced / 128;
}

/* Lists the candidates, the baseline first, and returns how many there are. */
size_t candidates_list(const struct search_space *space, struct candidate candidates[CANDIDATES_MOST]);

/*
 * The seconds of one step with a choice that has been timed `repetition` times. Negative after a failure, and
 * TIME_IS_UP to end the race as it stands.
 */
#define TIME_IS_UP 0.0
typedef double candidate_timer(void *context, const struct choice *choice, size_t repetition);

/*
 * Times every candidate once and the faster ones repeatedly, and sorts them, fastest first and untimed last. Returns
 * the winner, or NULL if the timer failed.
 */
const struct candidate *candidates_race(struct candidate *candidates, size_t count, candidate_timer *timer,
                                        void *context);

/* The rule for ties: no kernel edit, then the smaller set-aside, then no window. */
bool setting_is_simpler(const struct memlens_setting *a, const struct memlens_setting *b);

#endif
