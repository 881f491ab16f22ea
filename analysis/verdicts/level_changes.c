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

/* How far the level went in one night and then stayed, in the direction of `size`. A bad night makes no jump. */
static double jump_at(const struct sequence *sequence, size_t at, double size)
{
    double least = INFINITY;

    for (size_t night = at; night < at_most(at + LASTING_NIGHTS, sequence->count); night++)
        least = fmin(least, copysign(1, size) * (sequence->levels[night] - sequence->levels[at - 1]));
    return least;
}

/*
 * The shift that night `at` begins or shows, in the sequence's own numbers. The usual level has held from `since`. Its
 * size is 0 if the night does not stand out from those around it, which are part of the way there.
 */
static struct shift shift_at(const struct sequence *sequence, size_t at, size_t since, double usual, double limit)
{
    const double *levels = sequence->levels;
    size_t first = at, length = nights_away(sequence, at, LASTING_NIGHTS, usual, limit);
    enum span span = length == LASTING_NIGHTS         ? SPAN_LASTING
                     : at + length == sequence->count ? SPAN_RECENT
                                                      : SPAN_BRIEF;

    if (span == SPAN_LASTING)
        length = nights_at_one_level(sequence, at, usual, limit);

    double level = median_of(sequence, at, length), size = level - usual;

    if (fabs(size) <= limit) { /* this night alone went that far */
        size = fabs(levels[at] - level) > limit ? levels[at] - usual : 0;
        span = SPAN_BRIEF;
        length = 1;
    }
    /* A step close to the limit may first exceed it some nights late. */
    while (span == SPAN_LASTING && first > since + 1 &&
           fabs(levels[first - 1] - level) < fabs(levels[first - 1] - usual))
        first--;

    size_t before = at_most(first - since, USUAL_NIGHTS), just_before = at_most(before, LASTING_NIGHTS);
    double lately = median_of(sequence, first - just_before, just_before);
    bool gradual = span == SPAN_LASTING && ((median_of(sequence, first, LASTING_NIGHTS) - lately) / size < 0.5 ||
                                            jump_at(sequence, first, size) < fmin(limit, fabs(size) / 2));

    if (span != SPAN_LASTING && fabs(usual + size - lately) <= limit)
        size = 0;
    return (struct shift){span, gradual ? at : first, first, at + length - 1, first - before, first - 1, size, gradual};
}

/*
 * A drift crosses the limit again and again: with no night that goes that far alone, or so fast that the level is
 * still on the move when the next crossing comes.
 */
static bool goes_on(const struct sequence *sequence, const struct shift *earlier, const struct shift *shift,
                    double limit)
{
    if (earlier->span != SPAN_LASTING || shift->span == SPAN_BRIEF || earlier->size * shift->size < 0)
        return false;
    if (shift->first <= earlier->last + 1 &&
        copysign(1, shift->size) * (sequence->levels[earlier->last] - sequence->levels[earlier->last - 2]) > limit / 2)
        return true;
    return (earlier->gradual || jump_at(sequence, earlier->first, shift->size) <= limit) &&
           (shift->gradual || jump_at(sequence, shift->first, shift->size) <= limit);
}

/* The shifts in the sequence's own numbers, as far as the limit's crossings tell. */
static size_t find_crossings(const struct sequence *sequence, double limit, struct shift *shifts)
{
    double usual = sequence->count ? sequence->levels[0] : NAN;
    size_t count = 0, lasting = 0; /* how many shifts there are, and how many up to the last that lasted */

    for (size_t at = 1, since = 0; at < sequence->count; at++) {
        if (fabs(sequence->levels[at] - usual) <= limit) {
            if (!since && at < LASTING_NIGHTS)
                usual = median_of(sequence, 0, at + 1);
            continue;
        }

        struct shift shift = shift_at(sequence, at, since, usual, limit);

        if (shift.size == 0)
            continue;
        while (count > lasting && shifts[count - 1].first >= shift.first) /* those were its first nights */
            count--;
        if (lasting && goes_on(sequence, &shifts[lasting - 1], &shift, limit)) {
            struct shift *drift = &shifts[lasting - 1];

            drift->settled = shift.settled;
            drift->last = shift.last;
            drift->size += shift.size;
            drift->gradual = true;
        } else {
            shifts[count++] = shift;
            lasting = shift.span == SPAN_LASTING ? count : lasting;
        }
        at = shift.last;
        if (shift.span == SPAN_LASTING) {
            usual += shift.size;
            since = shift.settled;
        }
    }
    return count;
}

/* A drift began before its first crossing and went on after its last, so it is measured from one end to the other. */
static void measure_drift(const struct sequence *sequence, struct shift *drift, size_t start, size_t end)
{
    size_t before = at_most(drift->first - start, LASTING_NIGHTS);
    double from = median_of(sequence, start, before), to = median_of(sequence, end - LASTING_NIGHTS, LASTING_NIGHTS);

    drift->usual_first = start;
    drift->usual_last = start + before - 1;
    if ((to - from) / drift->size > 1) {
        drift->settled = end - LASTING_NIGHTS;
        drift->last = end - 1;
        drift->size = to - from;
    }
}

static void measure_drifts(const struct sequence *sequence, struct shift *shifts, size_t count)
{
    for (size_t i = 0, next = 0, start = 0; i < count; i = next) {
        for (next = i + 1; next < count && shifts[next].span == SPAN_BRIEF;)
            next++;

        size_t end = next == count ? sequence->count : shifts[next].gradual ? 0 : shifts[next].first;

        if (shifts[i].gradual)
            measure_drift(sequence, &shifts[i], at_most(start, shifts[i].first - 1),
                          end > shifts[i].last ? end : shifts[i].last + 1);
        start = shifts[i].span == SPAN_LASTING ? shifts[i].settled : start;
    }
}

size_t find_shifts(const double *levels, size_t nights, double limit, struct shift *shifts, double *scratch)
{
    double *kept = scratch + nights, *numbers = scratch + 2 * nights;
    struct sequence sequence = {kept, 0, scratch};

    for (size_t night = 0; night < nights; night++) {
        kept[sequence.count] = levels[night];
        numbers[sequence.count] = (double)night;
        sequence.count += isnan(levels[night]) ? 0 : 1;
    }

    size_t count = find_crossings(&sequence, fmax(limit, SCATTER_FACTOR * scatter_of(&sequence)), shifts);

    measure_drifts(&sequence, shifts, count);
    for (struct shift *shift = shifts; shift < shifts + count; shift++) {
        shift->first = (size_t)numbers[shift->first];
        shift->settled = (size_t)numbers[shift->settled];
        shift->last = (size_t)numbers[shift->last];
        shift->usual_first = (size_t)numbers[shift->usual_first];
        shift->usual_last = (size_t)numbers[shift->usual_last];
    }
    return count;
}
