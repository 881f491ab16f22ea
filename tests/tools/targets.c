/*
 * Tries the gate on runs of one unchanged card, and exits with 1 if it misses a target.
 *
 * usage: targets [--verbose | --no-losses] FILE|DIR...
 *
 * Every ordered pair of runs is compared as it is, and again with each of the losses below planted in the second.
 * --verbose names each planted loss that did not fail, and --no-losses plants none.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/compare.h"

#define CAUGHT_SHARE_LEAST 0.95
#define NO_VERDICT_SHARE_MOST 0.1

/* Each of these names the set of cells that lose together, or gives NULL for a cell that is in none. */
static const char *by_cell(const struct row_key *key)
{
    return key->case_id;
}

static const char *by_family(const struct row_key *key)
{
    return key->family;
}

static const char *by_kind(const struct row_key *key)
{
    return key->memory;
}

static const char *by_direction(const struct row_key *key)
{
    const struct kernel_row *kernel = key->load.kernel;

    if (kernel)
        return !kernel->writes ? "/to-gpu" : !kernel->reads ? "/to-host" : NULL;
    return same_string(key->group, "transfer") ? strrchr(key->family, '/') : NULL;
}

static struct target {
    const char *name;
    enum bound bound;
    size_t metric;
    double factor; /* on the value */
    const char *(*set_of)(const struct row_key *key);
    size_t outcomes[CONCLUSION_FINDING + 1];
} targets[] = {
    {"device memory, a family, 3%", BOUND_DRAM, METRIC_BANDWIDTH, 0.97, by_family, {0}},
    {"device memory, one cell, 3%", BOUND_DRAM, METRIC_BANDWIDTH, 0.97, by_cell, {0}},
    {"a copy within the card, 5%", BOUND_COPY, METRIC_BANDWIDTH, 0.95, by_family, {0}},
    {"kernels over the link, a direction, 10%", BOUND_LINK, METRIC_BANDWIDTH, 0.9, by_direction, {0}},
    {"kernels over the link, a kind, 10%", BOUND_LINK, METRIC_BANDWIDTH, 0.9, by_kind, {0}},
    {"copies over the link, a direction, 15%", BOUND_ENGINE, METRIC_BANDWIDTH, 0.85, by_direction, {0}},
    {"copies over the link, a kind, 15%", BOUND_ENGINE, METRIC_BANDWIDTH, 0.85, by_kind, {0}},
    {"copies over the link, one cell, 25%", BOUND_ENGINE, METRIC_BANDWIDTH, 0.75, by_cell, {0}},
    {"migrations or staged copies, a family, 25%", BOUND_DRIVER, METRIC_BANDWIDTH, 0.75, by_family, {0}},
    {"calls, a family, 1.3 times", BOUND_DRIVER, METRIC_LATENCY, 1.3, by_family, {0}},
    {"calls, one cell, 1.5 times", BOUND_DRIVER, METRIC_LATENCY, 1.5, by_cell, {0}},
    {"a CPU kernel, 35%", BOUND_CPU, METRIC_BANDWIDTH, 0.65, by_family, {0}},
};

static bool verbose, no_losses;

static _Noreturn void give_up(const char *why)
{
    fprintf(stderr, "targets: %s\n", why);
    exit(2);
}

static void *allocate(size_t count, size_t item_bytes)
{
    void *items = calloc(count, item_bytes);

    if (!items)
        give_up("out of memory");
    return items;
}

static void judge(struct decision *decision, const struct run_set *set, const struct packed_run *old,
                  const struct packed_run *new)
{
    struct error error;

    if (compare_judge_pair(decision, set, old, new, &(struct verdict_options){.threshold = DEFAULT_THRESHOLD}, &error))
        give_up(error.message);
}

static const char *set_of(const struct target *target, const struct row_key *key)
{
    return key->gates && key->bound == target->bound && same_string(key->metric, metrics[target->metric].term.name)
               ? target->set_of(key)
               : NULL;
}

static enum conclusion plant(const struct run_set *set, const struct packed_run *old, struct packed_run new,
                             const struct target *target, const char *name)
{
    struct decision decision;

    new.entries =
        memcpy(allocate(new.entry_count, sizeof *new.entries), new.entries, new.entry_count * sizeof *new.entries);
    FOR_EACH (struct entry, entry, new.entries, new.entry_count) {
        const struct row_key *key = &set->keys[entry->key];
        float gain = (float)level_of(key->scale, target->factor);

        if (same_string(set_of(target, key), name)) {
            entry->figure.least += gain;
            entry->figure.level += gain;
            entry->figure.best += gain;
        }
    }
    judge(&decision, set, old, &new);

    enum conclusion conclusion = decision.conclusion;

    decision_free(&decision);
    free(new.entries);
    return conclusion;
}

static void try_target(const struct run_set *set, const struct packed_run *old, const struct packed_run *new,
                       struct target *target)
{
    struct names planted = {0};

    FOR_EACH (const struct entry, entry, new->entries, new->entry_count) {
        const char *name = entry_has_figure(entry) ? set_of(target, &set->keys[entry->key]) : NULL;
        size_t known = planted.count;

        if (!name || names_add(&planted, name) != known)
            continue;

        enum conclusion conclusion = plant(set, old, *new, target, name);

        target->outcomes[conclusion]++;
        if (verbose && conclusion != CONCLUSION_FINDING)
            fprintf(stderr, "missed: %s: %s\n", target->name, name);
    }
    names_free(&planted);
}

/* The floor, as a share of the real one, under which this card would have failed in that bound. */
static double floor_needed(const struct card_verdict *card, enum bound bound)
{
    const struct run_set *set = card->decision->set;
    float *excess = allocate(set->key_count, sizeof *excess);
    const char **topics = allocate(set->key_count, sizeof *topics);
    double fails = 0, passes = 4;

    while (passes - fails > 0.005) {
        double share = (fails + passes) / 2;
        bool any = false;

        for (size_t key = 0; key < set->key_count; key++)
            excess[key] = NAN;
        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if (difference_has_figures(row) && row->key->bound == bound)
                excess[row->key - set->keys] = (float)(row->excess / share);
        families_find_losses(&set->families, set->key_count, excess, topics);
        for (size_t key = 0; key < set->key_count; key++)
            any |= topics[key] != NULL;
        *(any ? &fails : &passes) = share;
    }
    free(excess);
    free(topics);
    return fails;
}

static bool print_results(const size_t *pairs, const double *needed)
{
    size_t count = pairs[CONCLUSION_FINE] + pairs[CONCLUSION_NO_VERDICT] + pairs[CONCLUSION_FINDING];
    bool met =
        !pairs[CONCLUSION_FINDING] && (double)pairs[CONCLUSION_NO_VERDICT] <= NO_VERDICT_SHARE_MOST * (double)count;

    printf("%zu ordered pairs: %zu pass, %zu have no verdict, %zu fail%s\n\nbound    floor  needed\n", count,
           pairs[CONCLUSION_FINE], pairs[CONCLUSION_NO_VERDICT], pairs[CONCLUSION_FINDING], met ? "" : "  MISSED");
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        printf("%-7s  %.3f  %.3f\n", bound_rows[bound].term.name, bound_rows[bound].drift,
               needed[bound] * bound_rows[bound].drift);
    printf("\n%-44s %6s %10s %6s\n", "planted loss", "fail", "no verdict", "pass");
    FOR_EACH (const struct target, target, targets, COUNT_OF(targets)) {
        const size_t *got = target->outcomes;
        double share = (double)got[CONCLUSION_FINDING] /
                       (double)(got[CONCLUSION_FINDING] + got[CONCLUSION_NO_VERDICT] + got[CONCLUSION_FINE]);

        if (isnan(share))
            continue;
        printf("%-44s %6zu %10zu %6zu %6.1f%%%s\n", target->name, got[CONCLUSION_FINDING], got[CONCLUSION_NO_VERDICT],
               got[CONCLUSION_FINE], 100 * share, share < CAUGHT_SHARE_LEAST ? "  MISSED" : "");
        met &= share >= CAUGHT_SHARE_LEAST;
    }
    return met;
}

static void try_pair(const struct run_set *set, const struct packed_run *old, const struct packed_run *new,
                     size_t *pairs, double *needed)
{
    struct decision decision;

    judge(&decision, set, old, new);
    pairs[decision.conclusion]++;
    if (decision.conclusion != CONCLUSION_FINE)
        printf("%s against %s: %s\n", new->path, old->path, decision.cards->causes->topic);
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        needed[bound] = fmax(needed[bound], floor_needed(decision.cards, bound));
    /* A pair that fails as it is would be counted as catching every loss. */
    for (size_t i = 0; !no_losses && decision.conclusion != CONCLUSION_FINDING && i < COUNT_OF(targets); i++)
        try_target(set, old, new, &targets[i]);
    decision_free(&decision);
}

int main(int argc, char **argv)
{
    size_t pairs[CONCLUSION_FINDING + 1] = {0};
    double needed[BOUND_COUNT] = {0};
    struct run_set set = {0};
    struct error error;

    verbose = same_string(argv[1], "--verbose");
    no_losses = same_string(argv[1], "--no-losses");

    int first = verbose || no_losses ? 2 : 1;

    if (argc <= first)
        give_up("usage: targets [--verbose | --no-losses] FILE|DIR...");
    if (run_set_read(&set, (const char *const *)argv + first, (size_t)(argc - first), 0, &error) != 0 ||
        run_set_seal(&set, &error) != 0)
        give_up(error.message);
    if (set.run_count < 2)
        give_up("it takes two runs at least");
    FOR_EACH (const struct packed_run, old, set.runs, set.run_count)
        FOR_EACH (const struct packed_run, new, set.runs, set.run_count)
            if (old != new)
                try_pair(&set, old, new, pairs, needed);
    run_set_free(&set);
    return print_results(pairs, needed) ? 0 : 1;
}
