/* Finds out which buffers are worth keeping: how much time a step saves for each byte of them that persists. */
#include <math.h>

#include "libmemlens/src/tuner.h"

enum { GROUPS_MOST = 16, SAMPLES_LEAST = 3, SAMPLES_WANTED = 5 };

/* Buffers of like size, from place `from` in the order up to `to`, whose worth is measured together. */
struct group {
    size_t from, to;
    struct choice marks;
    double saved[SAMPLES_WANTED]; /* the seconds that keeping the group saves in a step */
};

/*
 * Biases and the like each save too little to be timed, and together take little room, so they make one group. The
 * others are shared out evenly.
 */
static size_t form_groups(const struct tuner *tuner, struct group *groups)
{
    const struct hot_set *hot = &tuner->applier->hot;
    size_t most = (size_t)fmin(GROUPS_MOST, fmax(2, tuner_timings_left(tuner, ORDERING_ENDS) / 2 / SAMPLES_LEAST));
    size_t small = 0, count = 0;

    for (size_t bytes = 0; small < hot->count; small++)
        if ((bytes += hot->buffers[hot->order[small]].bytes) > tuner->space.set_aside_step / 4)
            break;
    if (small)
        groups[count++] = (struct group){0, .to = small};

    size_t others = hot->count - small, parts = others < most - count ? others : most - count;

    for (size_t i = 0; i < parts; i++)
        groups[count++] = (struct group){small + others * i / parts, .to = small + others * (i + 1) / parts};
    return count;
}

/* Each group is marked alone, in half of the largest set-aside, against the same set-aside without marks. */
static bool measure_groups(struct tuner *tuner, struct group *groups, size_t count, size_t *samples)
{
    const struct search_space *space = &tuner->space;
    size_t set_aside = (space->set_aside_max / space->set_aside_step + 1) / 2 * space->set_aside_step;
    struct choice plain =
        tuner_renumber(tuner, (struct choice){{.set_aside = set_aside}, .method = MEMLENS_METHOD_SET_ASIDE});

    for (struct group *group = groups; group < groups + count; group++) {
        size_t room = set_aside / 8 * 7, bytes = hot_set_bytes(&tuner->applier->hot, group->from, group->to);

        group->marks = tuner_renumber(
            tuner, (struct choice){plain.setting, MEMLENS_METHOD_MARKS, bytes < room ? bytes : room, group->from});
    }
    *samples = 0;
    do {
        for (struct group *group = groups; group < groups + count; group++) {
            struct timing without, with;

            if (!tuner_time_afresh(tuner, &plain, *samples, &without) ||
                !tuner_time_afresh(tuner, &group->marks, *samples, &with))
                return false;
            group->saved[*samples] = without.mean - with.mean;
        }
    } while (++*samples < SAMPLES_WANTED && tuner_timings_left(tuner, ORDERING_ENDS) >= 2 * (double)count);
    return true;
}

bool order_by_worth(struct tuner *tuner, size_t *best)
{
    struct hot_set *hot = &tuner->applier->hot;
    struct group groups[GROUPS_MOST];
    double most_saved = -INFINITY;
    size_t samples, best_buffer = 0;

    hot_set_sort(hot); /* by size, since none has a worth yet */

    size_t count = form_groups(tuner, groups);

    if (!measure_groups(tuner, groups, count, &samples))
        return false;
    for (struct group *group = groups; group < groups + count; group++) {
        double saved = median_in_place(group->saved, samples);
        size_t largest = hot->order[group->to - 1];
        double share = (double)hot->buffers[largest].bytes / (double)hot_set_bytes(hot, group->from, group->to);

        for (size_t place = group->from; place < group->to; place++)
            hot->worth[hot->order[place]] = saved / (double)group->marks.kept_bytes;
        if (saved * share > most_saved) {
            most_saved = saved * share;
            best_buffer = largest;
        }
    }
    hot_set_sort(hot);
    for (*best = 0; hot->order[*best] != best_buffer;)
        ++*best;
    return true;
}
