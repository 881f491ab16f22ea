/* Findings in fewer words: the same change on many cards, and means by group. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/steps.h"
#include "base/support/text.h"

/* Zero for findings that are one change. */
static int by_change(const struct pair_finding *a, const struct pair_finding *b)
{
    int order = ORDER(a->cell, b->cell);

    order = order ? order : ORDER(a->verdict, b->verdict);
    order = order ? order : ORDER(a->fails, b->fails);
    order = order ? order : ORDER(!a->accepted, !b->accepted);
    order = order ? order : a->fails ? 0 : strcmp(a->note, b->note);
    order = order ? order : strcmp(entry_words(a->old), entry_words(b->old));
    return order ? order : strcmp(entry_words(a->new), entry_words(b->new));
}

static double severity(const struct pair_finding *finding)
{
    if (!finding->measured)
        return finding->new ? finding->new->status : 0;
    return finding->verdict == VERDICT_INCONCLUSIVE ? loss_of(finding->cell, finding->change) : fabs(finding->change);
}

static int by_change_then_severity(const void *left, const void *right)
{
    const struct pair_finding *a = *(const struct pair_finding *const *)left,
                              *b = *(const struct pair_finding *const *)right;
    int order = by_change(a, b);

    order = order ? order : ORDER(severity(b), severity(a));
    return order ? order : ORDER(a, b);
}

static int worst_first(const void *left, const void *right)
{
    const struct pair_finding *a = ((const struct change *)left)->findings[0];
    const struct pair_finding *b = ((const struct change *)right)->findings[0];
    int order = ORDER(b->fails, a->fails);

    order = order ? order : ORDER(a->verdict, b->verdict);
    order = order ? order : ORDER(b->gating, a->gating);
    order = order ? order : ORDER(severity(b), severity(a));
    return order ? order : by_change(a, b);
}

int rank_changes(struct comparison *comparison, struct error *error)
{
    const struct pair_finding **ranked = calloc(comparison->finding_count + 1, sizeof(const struct pair_finding *));
    size_t count = 0;

    comparison->ranked = ranked;
    if (!ranked)
        return error_no_memory(error);
    for (size_t i = 0; i < comparison->finding_count; i++)
        if (comparison->findings[i].verdict != VERDICT_SAME)
            ranked[count++] = &comparison->findings[i];
    qsort(ranked, count, sizeof(const struct pair_finding *), by_change_then_severity);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_change(ranked[i - 1], ranked[i]) != 0) {
            if (!MAKE_ROOM(comparison->changes, comparison->change_count))
                return error_no_memory(error);
            comparison->changes[comparison->change_count++].findings = &ranked[i];
        }
        comparison->changes[comparison->change_count - 1].count++;
    }
    for (size_t i = 0; i < comparison->change_count; i++)
        comparison->changes[i].median = comparison->changes[i].findings[comparison->changes[i].count / 2];
    if (count)
        qsort(comparison->changes, comparison->change_count, sizeof *comparison->changes, worst_first);
    return 0;
}

static struct group_mean *mean_for(struct comparison *comparison, struct names *groups, const struct digest_cell *cell)
{
    const char *cursor = cell->case_id;
    char group[64];

    list_next(&cursor, '/', group, sizeof group);

    size_t number = names_add_pair(groups, group, cell->metric);

    if (number == comparison->mean_count && MAKE_ROOM(comparison->means, number)) {
        comparison->means[number] = (struct group_mean){.group = names_keep(&comparison->digest.strings, group),
                                                        .metric = cell->metric,
                                                        .in_points = is_share(cell->noise)};
        comparison->mean_count += comparison->means[number].group != NULL;
    }
    return number < comparison->mean_count ? &comparison->means[number] : NULL;
}

int average_groups(struct comparison *comparison, struct error *error)
{
    struct names groups = {0};
    int failed = 0;

    for (size_t i = 0; i < comparison->finding_count && !failed; i++) {
        const struct pair_finding *finding = &comparison->findings[i];
        struct group_mean *mean = finding->measured ? mean_for(comparison, &groups, finding->cell) : NULL;

        if (mean) {
            mean->change += mean->in_points ? finding->change : log(finding->new_value / finding->old_value);
            mean->cells++;
            mean->verdicts[finding->verdict]++;
        } else if (finding->measured) {
            failed = error_no_memory(error);
        }
    }
    for (size_t i = 0; comparison->means && i < comparison->mean_count; i++) {
        struct group_mean *mean = &comparison->means[i];

        mean->change /= (double)mean->cells;
        mean->change = mean->in_points ? mean->change : expm1(mean->change);
    }
    names_free(&groups);
    return failed;
}
