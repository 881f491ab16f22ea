#include "analysis/verdicts/level_changes.h"

#include <math.h>

#include "libmemlens/src/statistics.h"

/* The usual level is that of the first nights after a step and not of the latest, so that a drift adds up and shows. */
enum { USUAL_NIGHTS = 15, SCATTER_NIGHTS_LEAST = 10 };
/* In deviations. A year of default runs makes half a million tests, and timings have heavy tails. */
#define SCATTER_FACTOR 6.0

/* The nights that have a figure. */
struct sequence {
    const double *levels;
    size_t count;
    double *scratch;
};

double level_over(const double *levels, size_t first, size_t last, double *scratch)
{
    size_t count = 0;

    for (size_t i = first; i <= last; i++)
        if (!isnan(levels[i]))
            scratch[count++] = levels[i];
    return count ? median_in_place(scratch, count) : NAN;
}

static double median_of(const struct sequence *sequence, size_t first, size_t count)
{
    return level_over(sequence->levels, first, first + count - 1, sequence->scratch);
}

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

/* From one night to the next, so that steps do not add to it. */
static double scatter_of(const struct sequence *sequence)
{
    if (sequence->count < SCATTER_NIGHTS_LEAST)
        return 0;
    for (size_t i = 1; i < sequence->count; i++)
        sequence->scratch[i - 1] = fabs(sequence->levels[i] - sequence->levels[i - 1]);
    return 1.4826 * median_in_place(sequence->scratch, sequence->count - 1) / M_SQRT2;
}

/* How many nights from `at` on, up to `most`, stay away from the usual level on the side that `at` is. */
static size_t nights_away(const struct sequence *sequence, size_t at, size_t most, double usual, double limit)
{
    double side = copysign(1, sequence->levels[at] - usual);
    size_t count = 0;

    while (count < most && at + count < sequence->count && side * (sequence->levels[at + count] - usual) > limit / 2)
        count++;
    return count;
}

/* For a change that holds from `at` on. Returns how many nights from there keep to its level. */
static size_t nights_at_one_level(const struct sequence *sequence, size_t at, double usual, double limit)
{
    size_t away = nights_away(sequence, at, USUAL_NIGHTS, usual, limit), count = LASTING_NIGHTS;
    double level = median_of(sequence, at, LASTING_NIGHTS);

    while (count < away && fabs(sequence->levels[at + count] - level) <= limit)
        count++;
    return count;
}

/* The shift that night `at` begins or shows, in the sequence's own numbers. The usual level has held from `since`. */
static struct shift shift_at(const struct sequence *sequence, size_t at, size_t since, double usual, double limit)
{
    const double *levels = sequence->levels;
    size_t first = at, length = nights_away(sequence, at, LASTING_NIGHTS, usual, limit);
    enum span span = length == LASTING_NIGHTS         ? SPAN_LASTING
                     : at + length == sequence->count ? SPAN_RECENT
                                                      : SPAN_BRIEF;

    if (span == SPAN_LASTING)
        length = nights_at_one_level(sequence, at, usual, limit);

    double level = median_of(sequence, at, length);

    if (fabs(level - usual) <= limit) { /* this night alone went that far */
        span = SPAN_BRIEF;
        length = 1;
        level = levels[at];
    }
    /* A step close to the limit may first exceed it some nights late. */
    while (span == SPAN_LASTING && first > since + 1 &&
           fabs(levels[first - 1] - level) < fabs(levels[first - 1] - usual))
        first--;

    size_t before = at_most(first - since, USUAL_NIGHTS), just_before = at_most(before, LASTING_NIGHTS);

    if (span == SPAN_LASTING &&
        (median_of(sequence, first, LASTING_NIGHTS) - median_of(sequence, first - just_before, just_before)) /
                (level - usual) <
            0.5)
        return (struct shift){span, at, at, at + length - 1, since, since + before - 1, level - usual, true};
    return (struct shift){span, first, first, at + length - 1, first - before, first - 1, level - usual, false};
}

/* A drift crosses the limit again and again: slowly, or so fast that one crossing follows right on the last. */
static bool goes_on(const struct shift *earlier, const struct shift *shift)
{
    return earlier->span == SPAN_LASTING && earlier->size * shift->size > 0 &&
           (shift->gradual ? earlier->gradual
                           : shift->first <= earlier->last + 1 && shift->span != SPAN_BRIEF &&
                                 (earlier->gradual || earlier->last - earlier->first < USUAL_NIGHTS / 2));
}

static void join(struct shift *drift, const struct shift *more)
{
    drift->settled = more->settled;
    drift->last = more->last;
    drift->size += more->size;
    drift->gradual = true;
}

static bool has_break(const bool *breaks, size_t first, size_t last)
{
    while (first < last && !breaks[first])
        first++;
    return breaks[first];
}

size_t find_shifts(const double *levels, const bool *breaks, size_t nights, double limit, struct shift *shifts,
                   double *scratch)
{
    double *kept = scratch + nights, *numbers = scratch + 2 * nights;
    struct sequence sequence = {kept, 0, scratch};
    size_t count = 0;

    for (size_t night = 0; night < nights; night++) {
        kept[sequence.count] = levels[night];
        numbers[sequence.count] = (double)night;
        sequence.count += isnan(levels[night]) ? 0 : 1;
    }
    limit = fmax(limit, SCATTER_FACTOR * scatter_of(&sequence));

    double usual = sequence.count ? kept[0] : NAN;

    for (size_t at = 1, since = 0; at < sequence.count; at++) {
        if (has_break(breaks, (size_t)numbers[at - 1] + 1, (size_t)numbers[at]) &&
            at + LASTING_NIGHTS <= sequence.count && fabs(median_of(&sequence, at, LASTING_NIGHTS) - usual) <= limit) {
            usual = median_of(&sequence, at, LASTING_NIGHTS);
            since = at;
        }
        if (fabs(kept[at] - usual) <= limit) {
            if (at - since < USUAL_NIGHTS && (!since || at - since >= LASTING_NIGHTS))
                usual = median_of(&sequence, since, at + 1 - since);
            continue;
        }

        if (at == since) /* the odd one out of the nights that set the usual level */
            since--;

        struct shift shift = shift_at(&sequence, at, since, usual, limit);

        if (shift.span != SPAN_LASTING &&
            fabs(usual + shift.size - median_of(&sequence, shift.usual_first, at - shift.usual_first)) <= limit)
            continue; /* it does not stand out from the nights before it, which were part of the way there */
        while (count && shifts[count - 1].first >= shift.first) /* those were its first nights */
            count--;
        if (count && goes_on(&shifts[count - 1], &shift))
            join(&shifts[count - 1], &shift);
        else
            shifts[count++] = shift;
        at = shift.last;
        if (shift.span == SPAN_LASTING) {
            usual += shift.size;
            since = shift.first;
        }
    }
    for (struct shift *shift = shifts; shift < shifts + count; shift++) {
        shift->first = (size_t)numbers[shift->first];
        shift->settled = (size_t)numbers[shift->settled];
        shift->last = (size_t)numbers[shift->last];
        shift->usual_first = (size_t)numbers[shift->usual_first];
        shift->usual_last = (size_t)numbers[shift->usual_last];
    }
    return count;
}
