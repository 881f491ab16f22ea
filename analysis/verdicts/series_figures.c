/*
 * The figures that moved in a series. Cohorts are searched before cells, and the widest first. What one explains is
 * taken out of its cells' levels, so that the narrower ones show only what is left.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/series.h"
#include "libmemlens/src/statistics.h"

/* A cell moved with its cohort if it moved by this share of the cohort's shift, or up to that many times as far. */
#define SHARE_LEAST 0.5
#define SHARE_MOST 2.0

struct search {
    struct series *series;
    enum likeness likeness;
    double threshold;
    double *levels; /* by cell, then night; each cell's start at 0 */
    double *medians, *steps, *scratch;
    struct shift *shifts;
};

void series_levels(const struct series *series, size_t cell, double *levels, double *scratch)
{
    const struct entry *previous = NULL;
    double offset = 0;

    for (size_t night = 0; night < series->night_count; night++) {
        const struct entry *entry = digest_entry(series->nights[night].run, cell);

        /* Throttling is the card's own trouble, and stays in. */
        levels[night] = entry && !(entry->marks & ~MARK_THROTTLED) ? entry->level : NAN;
    }
    for (size_t night = 0, last = 0; night < series->night_count; night++) {
        const struct entry *entry = isnan(levels[night]) ? NULL : digest_entry(series->nights[night].run, cell);

        if (!entry)
            continue;
        if (previous && entry->revision != previous->revision) {
            size_t end = night + LASTING_NIGHTS < series->night_count ? night + LASTING_NIGHTS : series->night_count;

            offset = level_over(levels, last < LASTING_NIGHTS ? 0 : last + 1 - LASTING_NIGHTS, last, scratch) -
                     level_over(levels, night, end - 1, scratch);
        }
        levels[night] += offset;
        previous = entry;
        last = night;
    }
}

static double *levels_of(const struct search *search, size_t cell)
{
    return search->levels + cell * search->series->night_count;
}

/* So that a cohort's median does not jump on a night on which some of its cells have no figure. */
static void load_levels(const struct search *search, size_t cell)
{
    double *levels = levels_of(search, cell);
    size_t nights = search->series->night_count, first = 0;

    series_levels(search->series, cell, levels, search->scratch);
    while (first + 1 < nights && isnan(levels[first]))
        first++;

    double start = level_over(levels, first, first + 6 < nights ? first + 6 : nights - 1, search->scratch);

    for (size_t night = 0; night < nights; night++)
        levels[night] -= start;
}

static void take_out(const struct search *search, size_t cell, const struct shift *shift, double step)
{
    double *levels = levels_of(search, cell);
    size_t from = shift->gradual ? shift->usual_last + 1 : shift->first;

    for (size_t night = from; night < search->series->night_count; night++) {
        if (night < shift->first || (shift->span != SPAN_LASTING && night <= shift->last))
            levels[night] = NAN;
        else if (shift->span == SPAN_LASTING)
            levels[night] -= step;
    }
}

/* A gain that does not last is of no concern. */
static bool note_step(struct search *search, const struct shift *shift, const char *title, size_t index, double step)
{
    const struct digest_cell *cell = &search->series->digest->cells[index];
    struct move like = {shift->span,    shift->first,  shift->last, shift->usual_last + 1, loss_of(cell, step) > 0,
                        shift->gradual, .title = title};

    if (!like.worse && shift->span == SPAN_BRIEF)
        return true;

    struct move *move = series_add_move(search->series, like, index);

    if (!move)
        return false;
    move->difference += (step - move->difference) / (double)move->cell_count;
    if (fabs(step) > fabs(move->most)) {
        move->cell = cell;
        move->most = step;
    }
    return true;
}

/* The median of a cohort also moves when cells join or leave it, so each cell's own step has to bear it out. */
static bool explain(struct search *search, const struct cohort *cohort, const struct shift *shift)
{
    size_t known = 0, agreeing = 0;
    bool fine = true;

    for (size_t i = 0; i < cohort->cell_count; i++) {
        const double *levels = levels_of(search, cohort->cells[i]);

        search->steps[i] = level_over(levels, shift->first, shift->last, search->scratch) -
                           level_over(levels, shift->usual_first, shift->usual_last, search->scratch);
        known += isnan(search->steps[i]) ? 0 : 1;
        agreeing += search->steps[i] / shift->size >= SHARE_LEAST;
    }
    for (size_t i = 0; fine && 2 * agreeing >= known && i < cohort->cell_count; i++) {
        double share = search->steps[i] / shift->size;

        if (share >= SHARE_LEAST && share <= SHARE_MOST) {
            fine = note_step(search, shift, cohort->title, cohort->cells[i], search->steps[i]);
            take_out(search, cohort->cells[i], shift, search->steps[i]);
        }
    }
    return fine;
}

static double limit_for(const struct search *search, enum noise_class noise, double limit)
{
    return fmax(limit, is_share(noise) ? search->threshold : log1p(search->threshold));
}

static bool search_cohort(struct search *search, const struct cohort *cohort)
{
    size_t nights = search->series->night_count;

    for (size_t night = 0; night < nights; night++) {
        size_t count = 0;

        for (size_t i = 0; i < cohort->cell_count; i++) {
            search->steps[count] = levels_of(search, cohort->cells[i])[night];
            count += isnan(search->steps[count]) ? 0 : 1;
        }
        search->medians[night] =
            count > 1 && 2 * count >= cohort->cell_count ? median_in_place(search->steps, count) : NAN;
    }

    double limit = limit_for(search, cohort->noise, cohort_limit(cohort, cohort->cell_count, search->likeness, 1));
    size_t count = find_shifts(search->medians, search->series->breaks, nights, limit, search->shifts, search->scratch);
    bool fine = true;

    for (size_t i = 0; fine && i < count; i++)
        fine = explain(search, cohort, &search->shifts[i]);
    return fine;
}

/* What the cell's samples add to its limit. Nine nights in ten have less error, since few samples often miss some. */
static double sampling_margin(const struct search *search, size_t cell)
{
    size_t count = 0;

    for (size_t night = 0; night < search->series->night_count; night++) {
        const struct entry *entry = digest_entry(search->series->nights[night].run, cell);

        if (entry && !isnan(entry->level))
            search->scratch[count++] = entry->error;
    }
    sort_numbers(search->scratch, count);
    return count ? USUAL_CRITICAL * M_SQRT2 * search->scratch[9 * count / 10] : 0;
}

static bool search_cell(struct search *search, size_t index)
{
    const struct digest_cell *cell = &search->series->digest->cells[index];
    double limit = limit_for(search, cell->noise,
                             hypot(limits_of(cell->noise, search->likeness).cell, sampling_margin(search, index)));
    size_t count = find_shifts(levels_of(search, index), search->series->breaks, search->series->night_count, limit,
                               search->shifts, search->scratch);
    char title[128];
    bool fine = true;

    FORMAT_STRING(title, "%s, single cells", noise_floors[cell->noise].title);
    for (size_t i = 0; fine && i < count; i++)
        fine = note_step(search, &search->shifts[i], title, index, search->shifts[i].size);
    return fine;
}

/* A runner that gets whichever card is free has the scatter between cards. One replaced card is a change to show. */
static enum likeness likeness_of(const struct series *series)
{
    size_t changes = 0;

    for (size_t i = 1; i < series->night_count; i++)
        changes += card_order(&series->nights[i - 1].run->origin, &series->nights[i].run->origin) != 0;
    return 4 * changes > series->night_count ? OTHER_HOST : SAME_CARD;
}

bool series_find_figures(struct series *series, double threshold)
{
    const struct digest *digest = series->digest;
    size_t nights = series->night_count;
    struct search search = {series,
                            likeness_of(series),
                            threshold,
                            .levels = calloc(digest->cell_count * nights, sizeof(double)),
                            .medians = calloc(nights, sizeof(double)),
                            .steps = calloc(digest->cell_count, sizeof(double)),
                            .scratch = calloc(3 * nights, sizeof(double)),
                            .shifts = calloc(nights, sizeof(struct shift))};
    struct cohorts cohorts;
    struct error error;
    bool fine = cohorts_open(&cohorts, digest, true, &error) == 0 && search.levels && search.medians && search.steps &&
                search.scratch && search.shifts;

    for (size_t i = 0; fine && i < digest->cell_count; i++)
        if (cell_is_judged(&digest->cells[i]))
            load_levels(&search, i);
    for (size_t i = 0; fine && i < cohorts.count; i++)
        fine = search_cohort(&search, &cohorts.items[i]);
    for (size_t i = 0; fine && i < digest->cell_count; i++)
        if (cell_is_judged(&digest->cells[i]))
            fine = search_cell(&search, i);
    cohorts_free(&cohorts);
    free(search.levels);
    free(search.medians);
    free(search.steps);
    free(search.scratch);
    free(search.shifts);
    return fine;
}
