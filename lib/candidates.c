#include "lib/candidates.h"

#include <stdlib.h>

#include "lib/statistics.h"

#define TIE 1.005
#define LEAST_SPEEDUP 1.01

enum { FINALISTS = 8 };

struct listing {
    const struct search_space *space;
    struct candidate *candidates;
    size_t count;
};

static void add(struct listing *listing, struct memlens_setting setting)
{
    setting.index = (int)listing->count;
    listing->candidates[listing->count++] = (struct candidate){.setting = setting};
}

/* A window that asks for more than the set-aside evicts its own lines, so it is cut down by ratio or by size. */
static void add_windows(struct listing *listing, size_t set_aside, int variant)
{
    const struct search_space *space = listing->space;
    size_t whole = space->hot_bytes < space->window_max ? space->hot_bytes : space->window_max;
    size_t room = set_aside ? set_aside : space->set_aside_step; /* one step persists even at 0 */
    float fit = (float)room / (float)whole;

    if (set_aside != space->baseline.set_aside || space->baseline.window_bytes)
        add(listing, (struct memlens_setting){set_aside, .variant = variant});
    if (!whole)
        return;
    add(listing, (struct memlens_setting){set_aside, space->hot, whole, 1, 0, .variant = variant});
    /* Pages do not spread over L2 quite evenly, so a window that just fills the set-aside can overflow in places. */
    for (size_t sixteenths = 14; sixteenths <= 16 && room / 16 * sixteenths < whole; sixteenths++)
        add(listing, (struct memlens_setting){set_aside, space->hot, room / 16 * sixteenths, 1, 0, .variant = variant});
    if (whole <= room)
        return;
    add(listing, (struct memlens_setting){set_aside, space->hot, whole, fit, 0, .variant = variant});
    add(listing, (struct memlens_setting){set_aside, space->hot, whole, fit, 1, .variant = variant});
    add(listing, (struct memlens_setting){set_aside, space->hot, whole, fit * 0.75f, 0, .variant = variant});
}

size_t candidates_list(const struct search_space *space, struct candidate candidates[CANDIDATES_MOST])
{
    struct listing listing = {space, candidates, 0};
    size_t steps = space->set_aside_step ? space->set_aside_max / space->set_aside_step : 0;
    size_t tried = steps < SET_ASIDES_MOST ? steps : SET_ASIDES_MOST - 1;

    for (int variant = 0; variant < space->variants; variant++) {
        struct memlens_setting untouched = space->baseline;

        untouched.variant = variant;
        add(&listing, untouched);
        for (size_t i = 0; tried && i <= tried; i++)
            add_windows(&listing, i * steps / tried * space->set_aside_step, variant);
    }
    return listing.count;
}

struct race {
    struct candidate *candidates;
    size_t count;
    candidate_timer *timer;
    void *context;
};

static int by_time(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return a->seconds != b->seconds ? (a->seconds > b->seconds) - (a->seconds < b->seconds)
                                    : a->setting.index - b->setting.index;
}

static bool time_again(const struct race *race, struct candidate *candidate)
{
    double seconds = race->timer(race->context, &candidate->setting, candidate->sample_count);

    candidate->samples[candidate->sample_count++] = seconds;
    candidate->seconds = median_in_place(candidate->samples, candidate->sample_count);
    return seconds >= 0;
}

static bool is_simpler(const struct memlens_setting *a, const struct memlens_setting *b)
{
    if (a->set_aside != b->set_aside)
        return a->set_aside < b->set_aside;
    if (!a->window_bytes != !b->window_bytes)
        return !a->window_bytes;
    return a->variant < b->variant;
}

/*
 * A round is interleaved, so that drift touches all alike. Whatever ties with the fastest stays in, or a crowd of
 * equal candidates would push out the simplest; so does the baseline, which the ranking is measured against.
 */
static bool run_round(const struct race *race, size_t racers, size_t samples)
{
    double tie = race->candidates[0].seconds * TIE;

    for (size_t sample = 0; sample < samples; sample++) {
        for (size_t i = 0; i < race->count; i++) {
            struct candidate *candidate = &race->candidates[i];
            bool races = i < racers || candidate->seconds <= tie || candidate->setting.index == 0;

            if (races && candidate->sample_count <= sample && !time_again(race, candidate))
                return false;
        }
    }
    qsort(race->candidates, race->count, sizeof *race->candidates, by_time);
    return true;
}

/* When the finalists turn out slower than they seemed, one that was timed less often comes to the front. */
static bool has_unproven_leader(const struct race *race)
{
    for (size_t i = 0; i < race->count && race->candidates[i].seconds <= race->candidates[0].seconds * TIE; i++)
        if (race->candidates[i].sample_count < FINAL_SAMPLES)
            return true;
    return false;
}

const struct candidate *candidates_race(struct candidate *candidates, size_t count, candidate_timer *timer,
                                        void *context)
{
    const struct race race = {candidates, count, timer, context};

    if (!run_round(&race, count, 1) || !run_round(&race, count / 4 + FINALISTS, 3))
        return NULL;
    while (has_unproven_leader(&race))
        if (!run_round(&race, FINALISTS, FINAL_SAMPLES))
            return NULL;

    const struct candidate *winner = candidates;

    for (size_t i = 1; i < count && candidates[i].seconds <= candidates[0].seconds * TIE; i++)
        if (is_simpler(&candidates[i].setting, &winner->setting))
            winner = &candidates[i];
    return winner;
}

bool worth_applying(double speedup, double low)
{
    return speedup >= LEAST_SPEEDUP && low > 1;
}

enum memlens_advice explain_no_change(const struct search_space *space, double untouched, double with_window)
{
    if (!space->set_aside_step)
        return MEMLENS_ADVICE_UNAVAILABLE;
    if (untouched >= 0.9)
        return MEMLENS_ADVICE_ALREADY_RESIDENT;
    if (space->hot_bytes > space->set_aside_max)
        return MEMLENS_ADVICE_TOO_LARGE;
    return with_window < untouched + 0.05 ? MEMLENS_ADVICE_NO_EFFECT : MEMLENS_ADVICE_NO_GAIN;
}

const char *advice_in_words(enum memlens_advice advice)
{
    switch (advice) {
    case MEMLENS_ADVICE_APPLY:
        return "the setting is faster";
    case MEMLENS_ADVICE_ALREADY_RESIDENT:
        return "the hot buffer already stays in L2";
    case MEMLENS_ADVICE_TOO_LARGE:
        return "the hot buffer is larger than what can be set aside, and keeping a part of it gains nothing";
    case MEMLENS_ADVICE_NO_EFFECT:
        return "a window had no effect: the work may run in another stream, replay an old graph, or be a memcpy";
    case MEMLENS_ADVICE_NO_GAIN:
        return "no setting made the step at least 1% faster";
    default:
        return "the set-aside cannot be controlled here (MIG, MPS, or a GPU before sm_80)";
    }
}
