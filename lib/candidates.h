/* The tuner's search, apart from the GPU: what to try, what to keep, and what to advise. */
#ifndef LIB_CANDIDATES_H
#define LIB_CANDIDATES_H

#include <stdbool.h>

#include "memlens.h"

enum {
    SET_ASIDES_MOST = 17,
    WINDOWS_MOST = 8,
    CANDIDATES_MOST = 1 + MEMLENS_VARIANTS_MOST * (1 + SET_ASIDES_MOST * WINDOWS_MOST),
    FINAL_SAMPLES = 7, /* of the winner and its ties */
};

struct search_space {
    struct memlens_setting baseline;
    const void *hot;
    size_t hot_bytes;
    size_t set_aside_step, set_aside_max; /* both 0 where there is no control */
    size_t window_max;
    int variants;
};

struct candidate {
    struct memlens_setting setting;
    double samples[FINAL_SAMPLES], seconds; /* the median */
    size_t sample_count;
};

/* The baseline first. Returns how many. */
size_t candidates_list(const struct search_space *space, struct candidate candidates[CANDIDATES_MOST]);

/* The seconds of one step with a setting that has been timed `repetition` times; negative to end the search. */
typedef double candidate_timer(void *context, const struct memlens_setting *setting, size_t repetition);

/* Times all once and the faster ones again and again, and sorts them, fastest first. NULL if the timer ended it. */
const struct candidate *candidates_race(struct candidate *candidates, size_t count, candidate_timer *timer,
                                        void *context);

/* Whether a confirmed speed-up is large and sure enough to act on. */
bool worth_applying(double speedup, double low);

/* Why to change nothing. The shares are the hot buffer's in L2 without and with a window, or NAN. */
enum memlens_advice explain_no_change(const struct search_space *space, double untouched, double with_window);

const char *advice_in_words(enum memlens_advice advice);

#endif
