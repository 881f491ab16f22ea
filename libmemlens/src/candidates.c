#include "libmemlens/src/candidates.h"

#include <math.h>
#include <stdlib.h>

#include "libmemlens/src/statistics.h"

enum { FINALISTS = 8, RUNNERS_UP = 3 };

struct listing {
    const struct search_space *space;
    struct candidate *candidates;
    size_t count;
    struct memlens_setting plain; /* the set-aside and the variant that are being listed */
};

static void add(struct listing *listing, struct choice choice)
{
    choice.setting.index = (int)listing->count;
    listing->candidates[listing->count++] = (struct candidate){.choice = choice, .seconds = INFINITY};
}

static void add_window(struct listing *listing, const void *base, size_t bytes, float hit_ratio, int misses_stream)
{
    const struct memlens_setting *plain = &listing->plain;

    add(listing, (struct choice){{plain->set_aside, base, bytes, hit_ratio, misses_stream, .variant = plain->variant},
                                 .method = MEMLENS_METHOD_WINDOW});
}

/* A window that asks for more than there is room for evicts its own lines, so it is cut down by ratio or by size. */
static void add_windows(struct listing *listing, const struct extent *extent, size_t room)
{
    size_t whole = extent->span < listing->space->window_max ? extent->span : listing->space->window_max;

    if (!whole)
        return;
    room = (size_t)((double)room * ((double)extent->span / (double)extent->hot_bytes)); /* gaps take no room in L2 */
    add_window(listing, extent->base, whole, 1, 0);
    /* Pages do not spread over L2 quite evenly, so a window that just fills the set-aside can overflow in places. */
    for (size_t sixteenths = 14; sixteenths <= 16 && room / 16 * sixteenths < whole; sixteenths++)
        add_window(listing, extent->base, room / 16 * sixteenths, 1, 0);
    if (whole <= room)
        return;

    float fit = (float)room / (float)whole;

    add_window(listing, extent->base, whole, fit, 0);
    add_window(listing, extent->base, whole, fit, 1);
    add_window(listing, extent->base, whole, fit * 0.75f, 0);
}

/*
 * The next step brings back a window's evicted lines but not a marked one, so marks leave more of the set-aside free.
 */
static void add_kept_parts(struct listing *listing, size_t room)
{
    static const size_t sixteenths[] = {12, 14, 15};
    const struct search_space *space = listing->space;

    for (size_t i = 0, bytes = 0; i < sizeof sixteenths / sizeof *sixteenths && bytes < space->hot_bytes; i++) {
        bytes = room / 16 * sixteenths[i];
        if (space->node_windows)
            add(listing, (struct choice){listing->plain, MEMLENS_METHOD_NODE_WINDOWS, .kept_bytes = bytes});
        if (space->marks)
            add(listing, (struct choice){listing->plain, MEMLENS_METHOD_MARKS, .kept_bytes = bytes});
    }
}

static void add_choices(struct listing *listing, size_t set_aside, int variant)
{
    const struct search_space *space = listing->space;
    size_t room = set_aside ? set_aside : space->set_aside_step; /* even with no set-aside, one step of it persists */

    listing->plain = (struct memlens_setting){set_aside, .variant = variant};
    if (set_aside != space->baseline.set_aside || space->baseline.window_bytes)
        add(listing, (struct choice){listing->plain, .method = MEMLENS_METHOD_SET_ASIDE});
    for (size_t i = 0; i < EXTENTS_MOST; i++)
        add_windows(listing, &space->extents[i], room);
    add_kept_parts(listing, room);
}

size_t candidates_list(const struct search_space *space, struct candidate candidates[CANDIDATES_MOST])
{
    struct listing listing = {space, candidates, .count = 0};
    size_t steps = space->set_aside_step ? space->set_aside_max / space->set_aside_step : 0;
    size_t tried = steps < space->set_asides ? steps : space->set_asides - 1;

    for (int variant = 0; variant < space->variants; variant++) {
        struct choice untouched = {space->baseline, .method = variant ? MEMLENS_METHOD_SET_ASIDE : MEMLENS_METHOD_NONE};

        untouched.setting.variant = variant;
        add(&listing, untouched);
        for (size_t i = 0; tried && i <= tried; i++)
            add_choices(&listing, i * steps / tried * space->set_aside_step, variant);
    }
    return listing.count;
}

struct race {
    struct candidate *candidates;
    size_t count;
    candidate_timer *timer;
    void *context;
    bool is_over;
};

static int by_time(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return a->seconds != b->seconds ? (a->seconds > b->seconds) - (a->seconds < b->seconds)
                                    : a->choice.setting.index - b->choice.setting.index;
}

static bool time_again(struct race *race, struct candidate *candidate)
{
    double seconds =
        race->is_over ? TIME_IS_UP : race->timer(race->context, &candidate->choice, candidate->sample_count);

    race->is_over = seconds == TIME_IS_UP;
    if (race->is_over)
        return true;
    candidate->samples[candidate->sample_count++] = seconds;
    candidate->seconds = median_in_place(candidate->samples, candidate->sample_count);
    return seconds >= 0;
}

bool setting_is_simpler(const struct memlens_setting *a, const struct memlens_setting *b)
{
    if (!a->variant != !b->variant)
        return !a->variant;
    if (a->set_aside != b->set_aside)
        return a->set_aside < b->set_aside;
    if (!a->window_bytes != !b->window_bytes)
        return !a->window_bytes;
    return a->variant < b->variant;
}

/* The methods are numbered from the simplest. Marks come last, because only they can fade. */
static bool is_simpler(const struct choice *a, const struct choice *b)
{
    if (a->setting.variant == b->setting.variant && a->setting.set_aside == b->setting.set_aside)
        return a->method < b->method;
    return setting_is_simpler(&a->setting, &b->setting);
}

/*
 * A round is interleaved, so that drift touches all alike. Whatever ties with the fastest stays in, or a crowd of
 * equal candidates would push out the simplest. So does the baseline, which the ranking is measured against, and so do
 * the fastest few with a kernel edit and without one, between which the user chooses.
 */
static bool run_round(struct race *race, size_t racers, size_t samples)
{
    double tie = race->candidates[0].seconds * TIE;

    for (size_t sample = 0; sample < samples; sample++) {
        size_t ahead[2] = {0, 0};

        for (size_t i = 0; i < race->count; i++) {
            struct candidate *candidate = &race->candidates[i];
            const struct memlens_setting *setting = &candidate->choice.setting;
            bool races = ahead[setting->variant != 0]++ < RUNNERS_UP || i < racers || candidate->seconds <= tie ||
                         setting->index == 0;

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
    struct race race = {candidates, count, timer, context, .is_over = false};

    if (!run_round(&race, count, 1) || !run_round(&race, count / 4 + FINALISTS, 3))
        return NULL;
    while (!race.is_over && has_unproven_leader(&race))
        if (!run_round(&race, FINALISTS, FINAL_SAMPLES))
            return NULL;

    const struct candidate *winner = candidates;

    for (size_t i = 1; i < count && candidates[i].seconds <= candidates[0].seconds * TIE; i++)
        if (candidates[i].sample_count && is_simpler(&candidates[i].choice, &winner->choice))
            winner = &candidates[i];
    return winner;
}
