/*
 * Families are searched before cells, and the widest first. What one explains is
 * taken out of its cells' levels, so that the narrower ones show only what is left.
 */
#include "analysis/verdicts/series_figures.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/scatter.h"
#include "analysis/verdicts/yardstick.h"
#include "libmemlens/src/statistics.h"

/* A cell moved with its family if it moved by this share of the family's shift, or up to that many times as far. */
#define SHARE_LEAST 0.5
#define SHARE_MOST 2.0

struct search {
    struct series *series;
    const struct families *families;
    struct yardstick yardstick; /* only its spread */
    double threshold;
    double *levels; /* by cell, then night; each cell's start at 0 */
    double *limits; /* by key, as one of a family */
    double *medians, *course, *steps, *scratch;
    struct shift *shifts;
};

/* A cell that was timed against a control goes by its speed-up, as in compare, since a busy host slows both. */
static const struct entry *followed(const struct series *series, size_t night, size_t key)
{
    size_t speedup = series->set->keys[key].speedup;
    const struct entry *entry = run_entry(series->nights[night].run, key);

    if (entry_has_figure(entry) && speedup != NO_NAME)
        entry = run_entry(series->nights[night].run, speedup);
    /* Throttling is the card's own trouble, and stays in. */
    return entry_has_figure(entry) && !(entry->marks & MARK_SHARED) ? entry : NULL;
}

void series_levels(const struct series *series, size_t key, double *levels, double *scratch)
{
    const struct entry *previous = NULL;
    double offset = 0;

    for (size_t night = 0; night < series->night_count; night++) {
        const struct entry *entry = followed(series, night, key);

        levels[night] = entry ? entry->figure.level : NAN;
    }
    for (size_t night = 0, last = 0; night < series->night_count; night++) {
        const struct entry *entry = followed(series, night, key);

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

static double *levels_of(const struct search *search, size_t key)
{
    return search->levels + key * search->series->night_count;
}

/* So that a family's median does not jump on a night on which some of its cells have no figure. */
static void load_levels(const struct search *search, size_t key)
{
    double *levels = levels_of(search, key);
    size_t nights = search->series->night_count, first = 0;

    series_levels(search->series, key, levels, search->scratch);
    while (first + 1 < nights && isnan(levels[first]))
        first++;

    double start = level_over(levels, first, first + 6 < nights ? first + 6 : nights - 1, search->scratch);

    for (size_t night = 0; night < nights; night++)
        levels[night] -= start;
}

/* A drift is taken out along the family's own course, so that what else befell the cell meanwhile still shows. */
static void take_out(const struct search *search, size_t key, const struct shift *shift, double step)
{
    double *levels = levels_of(search, key);

    for (size_t night = shift->gradual ? shift->usual_last + 1 : shift->first; night < search->series->night_count;
         night++) {
        if (shift->gradual && night <= shift->last)
            levels[night] -= step * search->course[night];
        else if (shift->span == SPAN_LASTING)
            levels[night] -= step;
        else if (night <= shift->last)
            levels[night] = NAN;
    }
}

/* How much of the drift the family has come on each night. A median of five passes over its bad nights. */
static void trace_course(const struct search *search, const struct shift *drift)
{
    double start = level_over(search->medians, drift->usual_first, drift->usual_last, search->scratch);

    for (size_t night = drift->usual_last + 1; night <= drift->last; night++) {
        size_t reach = night < 2 || night == drift->last ? 0 : night + 1 == drift->last ? 1 : 2;

        search->course[night] =
            (level_over(search->medians, night - reach, night + reach, search->scratch) - start) / drift->size;
    }
}

/* A gain that does not last is of no concern. */
static bool note_step(struct search *search, const struct shift *shift, const char *title, size_t index, double step)
{
    const struct row_key *key = &search->series->set->keys[index];
    struct move like = {shift->span, shift->first,   shift->last,   shift->usual_last + 1,
                        step < 0,    shift->gradual, .title = title};

    if (!like.worse && shift->span == SPAN_BRIEF)
        return true;

    struct move *move = series_add_move(search->series, like, index);

    if (!move)
        return false;
    move->gain += (step - move->gain) / (double)move->key_count;
    if (fabs(step) > fabs(move->most)) {
        move->key = key;
        move->most = step;
    }
    return true;
}

/* The median of a family also moves when cells join or leave it, so each cell's own step has to bear it out. */
static bool explain(struct search *search, const struct family *family, const struct shift *shift)
{
    size_t known = 0, agreeing = 0;
    bool fine = true;

    if (shift->gradual)
        trace_course(search, shift);
    for (size_t i = 0; i < family->key_count; i++) {
        const double *levels = levels_of(search, family->keys[i]);

        search->steps[i] = level_over(levels, shift->settled, shift->last, search->scratch) -
                           level_over(levels, shift->usual_first, shift->usual_last, search->scratch);
        known += isnan(search->steps[i]) ? 0 : 1;
        agreeing += search->steps[i] / shift->size >= SHARE_LEAST;
    }
    for (size_t i = 0; fine && 2 * agreeing > known && i < family->key_count; i++) {
        double share = search->steps[i] / shift->size;

        if (share >= SHARE_LEAST && share <= SHARE_MOST) {
            fine = note_step(search, shift, family->title, family->keys[i], search->steps[i]);
            take_out(search, family->keys[i], shift, search->steps[i]);
        }
    }
    return fine;
}

/*
 * What compare would allow the key on nine nights in ten: its family's limit, times `factor`, and the uncertainty of
 * two figures. Never less than a loss of --threshold.
 */
static double limit_for(const struct search *search, size_t number, double factor)
{
    const struct row_key *key = &search->series->set->keys[number];
    double kept = 1 + (key->scale.lower_is_better ? search->threshold : -search->threshold);
    size_t count = 0;

    for (size_t night = 0; night < search->series->night_count; night++) {
        const struct entry *entry = followed(search->series, night, number);

        if (!entry)
            continue;

        struct figure figure = entry->figure;
        double limit = family_limit(key, search->yardstick.spread, figure.rounds) +
                       scatter_allowance(key, figure.rounds, figure.scatter);

        search->scratch[count++] = factor * limit + figure.best - figure.least;
    }
    return fmax(count ? nth_best(search->scratch, count, count / 10) : 0,
                level_of(key->scale, 1) - level_of(key->scale, kept));
}

static bool search_family(struct search *search, const struct family *family)
{
    size_t nights = search->series->night_count;

    for (size_t i = 0; i < family->key_count; i++)
        search->steps[i] = search->limits[family->keys[i]];

    double limit = median_in_place(search->steps, family->key_count);

    for (size_t night = 0; night < nights; night++) {
        size_t count = 0;

        for (size_t i = 0; i < family->key_count; i++) {
            search->steps[count] = levels_of(search, family->keys[i])[night];
            count += isnan(search->steps[count]) ? 0 : 1;
        }
        search->medians[night] =
            count > 1 && 2 * count >= family->key_count ? median_in_place(search->steps, count) : NAN;
    }

    size_t count = find_shifts(search->medians, nights, limit, search->shifts, search->scratch);
    bool fine = true;

    for (size_t i = 0; fine && i < count; i++)
        fine = explain(search, family, &search->shifts[i]);
    return fine;
}

static bool search_cell(struct search *search, size_t index)
{
    double limit = limit_for(search, index, LONE_CELL_FACTOR);
    size_t count =
        find_shifts(levels_of(search, index), search->series->night_count, limit, search->shifts, search->scratch);
    char title[256];
    bool fine = true;

    FORMAT_STRING(title, "%s, single cells", search->families->titles[index]);
    for (size_t i = 0; fine && i < count; i++)
        fine = note_step(search, &search->shifts[i], title, index, search->shifts[i].size);
    return fine;
}

/* A runner that gets whichever card is free has the scatter between cards. One replaced card is a change to show. */
static bool changes_cards(const struct series *series)
{
    size_t changes = 0;

    for (size_t i = 1; i < series->night_count; i++)
        changes += card_order(&series->nights[i - 1].run->origin, &series->nights[i].run->origin) != 0;
    return 4 * changes > series->night_count;
}

static bool search_all(struct search *search)
{
    const struct run_set *set = search->series->set;
    bool fine = true;

    if (changes_cards(search->series))
        yardstick_allow_other_card(&search->yardstick, false);
    for (size_t i = 0; i < set->key_count; i++) {
        if (set->keys[i].gates) {
            load_levels(search, i);
            search->limits[i] = limit_for(search, i, 1);
        }
    }
    for (size_t i = 0; fine && i < search->families->count; i++)
        fine = search_family(search, &search->families->items[i]);
    for (size_t i = 0; fine && i < set->key_count; i++)
        if (set->keys[i].gates)
            fine = search_cell(search, i);
    return fine;
}

bool series_find_figures(struct series *series, double threshold)
{
    size_t nights = series->night_count, keys = series->set->key_count;
    struct search search = {series,
                            &series->set->families,
                            .threshold = threshold,
                            .levels = calloc(keys * nights, sizeof(double)),
                            .limits = calloc(keys, sizeof(double)),
                            .medians = calloc(nights, sizeof(double)),
                            .course = calloc(nights, sizeof(double)),
                            .steps = calloc(keys, sizeof(double)),
                            .scratch = calloc(3 * nights, sizeof(double)),
                            .shifts = calloc(nights, sizeof(struct shift))};
    bool fine = search.levels && search.limits && search.medians && search.course && search.steps && search.scratch &&
                search.shifts && search_all(&search);

    free(search.levels);
    free(search.limits);
    free(search.medians);
    free(search.course);
    free(search.steps);
    free(search.scratch);
    free(search.shifts);
    return fine;
}
