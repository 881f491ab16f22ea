/*
 * Measures false alarms and sensitivity on repeats of one card, and exits with 1 if a target is missed.
 *
 * usage: targets FILE|DIR...
 *
 * Every ordered pair of runs is compared as it is, and again with a loss planted in each large device-memory cell of
 * the second, or in its cells with a full set-aside, or in its resident shares, and again with each of the faults on
 * the host side. In the first pair, 10% is then taken from each large cell alone. Last, each family of transfers and
 * calls is made twice as slow. Runs of different cards are held only to what must hold between hosts.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/compare.h"
#include "base/support/text.h"

enum { CASE_PART_BYTES = 256 };

static bool is_large_device_cell(const struct row *row)
{
    return row->row_class == CLASS_MEASUREMENT && row->status == STATUS_PASS && same_string(row->memory, "device") &&
           !term_has_tag(&all_kernels, term_index(&all_kernels, row->kernel), "unsteady") &&
           row->bytes >= (double)(512 * MIB) &&
           (same_string(row->metric, "bandwidth") || same_string(row->metric, "latency"));
}

static bool fills_set_aside(const struct row *row)
{
    return noise_class_of(row) == NOISE_PLACED && same_string(row->hint, "persisting") &&
           row->bytes >= 0.75 * row->set_aside;
}

static bool has_share_to_lose(const struct row *row)
{
    return noise_class_of(row) == NOISE_PLACED_RESIDENT && row->value >= 0.1;
}

/* A share loses so many points. */
static bool plant(struct row *row, double loss, struct arena *arena)
{
    double factor = row->better == BETTER_LOWER ? 1 + loss : 1 - loss, shift = 0;
    double *samples = arena_copy(arena, row->samples, row->sample_count * sizeof *samples);

    if (is_share(noise_class_of(row))) {
        factor = 1;
        shift = loss;
    }
    for (size_t i = 0; samples && i < row->sample_count; i++)
        samples[i] = samples[i] * factor - shift;
    row->samples = samples;
    row->value = row->value * factor - shift;
    row->low = row->low * factor - shift;
    row->high = row->high * factor - shift;
    return samples != NULL;
}

struct trial {
    enum conclusion conclusion;
    size_t planted, caught;
    double inconclusive;
};

static void read_verdicts(struct trial *trial, const struct comparison *comparison, const struct run *new,
                          const struct run *changed)
{
    size_t alarms = 0;

    trial->conclusion = comparison->decision.conclusion;
    trial->inconclusive = (double)comparison->inconclusive / fmax(1, (double)comparison->gating);
    for (size_t i = 0; i < comparison->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[i];
        const struct row *row = finding->fails ? run_find(new, finding->cell->case_id, finding->cell->metric) : NULL;

        if (row && row->samples != changed->rows[row - new->rows].samples)
            trial->caught++;
        else if (finding->fails && !trial->planted && alarms++ < 3)
            printf("false alarm: %s %s %s %+.1f%%\n", finding_label(finding), finding->cell->case_id,
                   finding->cell->metric, 100 * finding->change);
    }
}

typedef bool row_test(const struct row *row);

/* Plants `loss` in the chosen rows from `first` to before `end`. */
static struct trial try_pair(const struct run *old, const struct run *new, row_test *chosen, double loss, size_t first,
                             size_t end)
{
    struct arena arena = {0};
    struct run changed = *new;
    struct comparison comparison = {0};
    struct trial trial = {.conclusion = CONCLUSION_NO_VERDICT};
    struct error error;

    changed.rows = arena_copy(&arena, new->rows, new->row_count * sizeof *new->rows);
    for (size_t i = first; changed.rows && i < end; i++)
        trial.planted += chosen(&changed.rows[i]) && plant(&changed.rows[i], loss, &arena);
    if (changed.rows && compare_runs(&comparison, old, &changed,
                                     &(struct verdict_options){.threshold = DEFAULT_THRESHOLD}, &error) == 0)
        read_verdicts(&trial, &comparison, new, &changed);
    comparison_free(&comparison);
    arena_free(&arena);
    return trial;
}

static bool try_all_pairs(const struct runs *runs)
{
    size_t pairs = 0, counts[CONCLUSION_FINDING + 1] = {0};
    double most_inconclusive = 0;

    FOR_EACH (const struct run, old, runs->items, runs->count) {
        FOR_EACH (const struct run, new, runs->items, runs->count) {
            if (old == new)
                continue;

            struct trial plain = try_pair(old, new, NULL, 0, 0, 0);

            pairs++;
            counts[plain.conclusion]++;
            if (card_order(&old->origin, &new->origin) == 0)
                most_inconclusive = fmax(most_inconclusive, plain.inconclusive);
        }
    }
    printf("%zu of %zu ordered pairs pass, %zu have no verdict and %zu fail; at most %.1f%% of the gating cells "
           "inconclusive\n",
           counts[CONCLUSION_FINE], pairs, counts[CONCLUSION_NO_VERDICT], counts[CONCLUSION_FINDING],
           100 * most_inconclusive);
    return counts[CONCLUSION_FINE] == pairs && most_inconclusive <= 0.10;
}

static bool try_loss(const struct runs *runs, const char *what, row_test *chosen, double loss)
{
    size_t planted = 0, caught = 0;
    double least_caught = 1;

    FOR_EACH (const struct run, old, runs->items, runs->count) {
        FOR_EACH (const struct run, new, runs->items, runs->count) {
            if (old == new || card_order(&old->origin, &new->origin) != 0)
                continue;

            struct trial slowed = try_pair(old, new, chosen, loss, 0, new->row_count);

            planted += slowed.planted;
            caught += slowed.caught;
            least_caught = fmin(least_caught, (double)slowed.caught / (double)slowed.planted); /* fmin drops a NAN */
        }
    }
    if (planted)
        printf("%s: %zu of %zu caught, and at least %.1f%% in each pair\n", what, caught, planted, 100 * least_caught);
    else
        printf("%s: not tried, for want of such cells in two runs of one card\n", what);
    return least_caught >= 0.95;
}

static bool try_each_cell(const struct run *old, const struct run *new)
{
    size_t planted = 0, caught = 0;

    for (size_t i = 0; i < new->row_count; i++) {
        if (!is_large_device_cell(&new->rows[i]))
            continue;
        planted++;
        if (try_pair(old, new, is_large_device_cell, 0.10, i, i + 1).caught)
            caught++;
        else
            printf("missed: %s\n", new->rows[i].case_id);
    }
    printf("10%% in one cell: %zu of %zu caught\n", caught, planted);
    return caught == planted;
}

/* Planted in the rows with this agent and metric whose id holds `part`; on the GPU, only off its own memory. */
static const struct host_fault {
    const char *agent, *metric, *parts;
    double factor, between_hosts; /* 0 where there is no target */
} host_faults[] = {
    {"gpu", "bandwidth",
     "memory=pinned/,memory=write-combined/,memory=registered/,memory=host-vmm/,memory=host-pool/,memory=managed-host/"
     ",memory=peer/,/read/,/write/,/copy/",
     0.7, 0.5},
    {"gpu", "latency", "memory=pinned/,memory=registered/,memory=host-pool/,/chase/", 2, 2},
    {"cpu", "latency", "memory=device/,memory=pageable/,memory=pinned/,/runtime/,/singular/,/plural/,/classify/", 2, 0},
    {"cpu", "bandwidth", "memory=pageable/,memory=pinned/,/read/,/write/,/copy/,bandwidth/", 0.25, 0},
};

static enum conclusion conclusion_of(const struct run *old, const struct run *new)
{
    struct comparison comparison = {0};
    struct error error;
    bool compared =
        compare_runs(&comparison, old, new, &(struct verdict_options){.threshold = DEFAULT_THRESHOLD}, &error) == 0;
    enum conclusion conclusion = compared ? comparison.decision.conclusion : CONCLUSION_NO_VERDICT;

    comparison_free(&comparison);
    return conclusion;
}

/* The conclusion, or -1 if the runs have no such rows. */
static int conclusion_with(const struct run *old, const struct run *new, const struct host_fault *fault,
                           const char *part, double factor)
{
    struct arena arena = {0};
    struct run changed = *new;
    size_t planted = 0;

    changed.rows = arena_copy(&arena, new->rows, new->row_count * sizeof *new->rows);
    for (struct row *row = changed.rows; row && row < changed.rows + changed.row_count; row++)
        if (row->status == STATUS_PASS && same_string(row->agent, fault->agent) &&
            same_string(row->metric, fault->metric) && strstr(row->case_id, part) &&
            class_depends_on_host(noise_class_of(row)))
            planted += plant(row, fabs(factor - 1), &arena);

    int conclusion = planted ? (int)conclusion_of(old, &changed) : -1;

    arena_free(&arena);
    return conclusion;
}

static bool try_host_fault(const struct runs *runs, const struct host_fault *fault)
{
    size_t planted = 0, caught = 0, passed = 0;
    char part[32];

    for (size_t pair = 0; pair < runs->count * runs->count; pair++) {
        const struct run *old = &runs->items[pair / runs->count], *new = &runs->items[pair % runs->count];
        double factor = card_order(&old->origin, &new->origin) == 0 ? fault->factor : fault->between_hosts;

        for (const char *parts = fault->parts; old != new &&factor > 0 && list_next(&parts, ',', part, sizeof part);) {
            int answer = conclusion_with(old, new, fault, part, factor);

            planted += answer >= 0;
            caught += answer == CONCLUSION_FINDING;
            if (answer == CONCLUSION_FINE && passed++ < 3)
                printf("missed: %s times %g in %s against %s\n", part, factor, new->path, old->path);
        }
    }
    printf("%s on the %s, off the GPU's memory: %zu of %zu faults caught, %zu passed\n", fault->metric, fault->agent,
           caught, planted, passed);
    return caught == planted;
}

/* A family is a call or a method, alone or with its kinds of memory: allocation/free, or that and memory=pinned. */
static bool family_of(const struct row *row, bool with_kinds, char family[CASE_PART_BYTES])
{
    const char *id = row->case_id;
    char part[64];
    size_t length = 0;

    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS ||
        !(starts_with(id, "transfer/") || starts_with(id, "migration/") || starts_with(id, "allocation/")))
        return false;
    while (list_next(&id, '/', part, sizeof part) && length < CASE_PART_BYTES)
        if (!strchr(part, '=') ||
            (with_kinds && (starts_with(part, "memory=") || starts_with(part, "from=") || starts_with(part, "to="))))
            length += (size_t)snprintf(family + length, CASE_PART_BYTES - length, "%s/", part);
    return true;
}

static enum conclusion halve_speed(const struct run *old, const struct run *new, const char *family, bool with_kinds)
{
    struct arena arena = {0};
    struct run changed = *new;
    char own[CASE_PART_BYTES];

    changed.rows = arena_copy(&arena, new->rows, new->row_count * sizeof *new->rows);
    for (struct row *row = changed.rows; row && row < changed.rows + changed.row_count; row++)
        if (family_of(row, with_kinds, own) && same_string(own, family))
            plant(row, row->better == BETTER_LOWER ? 1 : 0.5, &arena);

    enum conclusion conclusion = changed.rows ? conclusion_of(old, &changed) : CONCLUSION_NO_VERDICT;

    arena_free(&arena);
    return conclusion;
}

static bool try_families(const struct runs *runs, bool with_kinds)
{
    struct names families = {0};
    size_t counts[CONCLUSION_FINDING + 1] = {0};
    char family[CASE_PART_BYTES];

    FOR_EACH (const struct row, row, runs->items->rows, runs->items->row_count)
        if (family_of(row, with_kinds, family))
            names_add(&families, family);
    for (size_t pair = 0; pair < runs->count * runs->count; pair++) {
        const struct run *old = &runs->items[pair / runs->count], *new = &runs->items[pair % runs->count];

        for (size_t i = 0; old != new &&card_order(&old->origin, &new->origin) == 0 && i < families.count; i++) {
            enum conclusion conclusion = halve_speed(old, new, families.strings[i], with_kinds);

            if (counts[conclusion]++ < 5 && conclusion == CONCLUSION_FINE)
                printf("missed: %s twice as slow in %s against %s\n", families.strings[i], new->path, old->path);
        }
    }
    printf("%zu families of transfers and calls%s, each twice as slow: %zu caught, %zu without a verdict, %zu passed\n",
           families.count, with_kinds ? " by kind" : "", counts[CONCLUSION_FINDING], counts[CONCLUSION_NO_VERDICT],
           counts[CONCLUSION_FINE]);
    names_free(&families);
    return !counts[CONCLUSION_NO_VERDICT] && !counts[CONCLUSION_FINE];
}

int main(int argc, char **argv)
{
    struct runs runs;
    struct error error;

    if (runs_load(&runs, (const char *const *)argv + 1, (size_t)argc - 1, &error) != 0 || runs.count < 2) {
        fprintf(stderr, "targets: %s\n", runs.count ? "it takes two runs or more" : error.message);
        runs_free(&runs);
        return 2;
    }

    bool met = try_all_pairs(&runs);

    met &= try_loss(&runs, "3% in the large device cells", is_large_device_cell, 0.03);
    met &= try_loss(&runs, "8% with a full set-aside", fills_set_aside, 0.08);
    met &= try_loss(&runs, "6 points of a resident share", has_share_to_lose, 0.06);
    met &= try_each_cell(&runs.items[0], &runs.items[1]);
    for (size_t i = 0; i < COUNT_OF(host_faults); i++)
        met &= try_host_fault(&runs, &host_faults[i]);
    met &= try_families(&runs, false);
    met &= try_families(&runs, true);
    runs_free(&runs);
    return met ? 0 : 1;
}
