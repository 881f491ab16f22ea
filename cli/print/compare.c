/* A comparison for people: the decision, the machines, and what changed. */
#include "analysis/verdicts/compare.h"

#include <math.h>

#include "cli/print/verdicts.h"

struct view {
    struct document doc;
    const struct comparison *comparison;
    const struct judging *judging;
};

static const char *or_none(const char *string)
{
    return *string ? string : "(none)";
}

static void print_machines(struct view *view)
{
    const struct comparison *comparison = view->comparison;
    const struct origin *first = comparison->cards->origin;
    struct document *doc = &view->doc;
    size_t limit = row_limit(view->judging, 12), runs[2] = {0}, cards[2] = {0};

    for (size_t i = 0; i < comparison->card_count; i++) {
        runs[comparison->cards[i].side] += comparison->cards[i].run_count;
        cards[comparison->cards[i].side]++;
    }
    doc_heading(doc, "Machines");
    if (cards[SIDE_OLD] == 1)
        doc_line(doc, "OLD is %s on %s%s%s", *first->gpu ? first->gpu : "the CPU", first->host,
                 *first->driver ? ", driver " : "", first->driver);
    if (comparison->digest.run_count > 2)
        doc_line(doc, "Runs: %zu old, %zu new. Cards: %zu old, %zu new.", runs[SIDE_OLD], runs[SIDE_NEW],
                 cards[SIDE_OLD], cards[SIDE_NEW]);
    if (!comparison->difference_count)
        doc_line(doc, "No difference in driver, toolkit or hardware.");
    doc_table(doc, "what|old|new|unit|where|gate");
    for (size_t i = 0; i < comparison->difference_count && i < limit; i++) {
        const struct difference *difference = &comparison->differences[i];

        doc_cell(doc, "%s", difference->name);
        doc_cell(doc, "%s", or_none(difference->old));
        doc_cell(doc, "%s", or_none(difference->new));
        doc_cell(doc, "%s", difference->unit);
        if (difference->pair_count > 1)
            doc_cell(doc, "%zu cards", difference->pair_count);
        else
            doc_cell(doc, "%s", comparison->pair_count > 1 ? difference->first_pair->new->origin->host : "");
        doc_cell(doc, "%s%s",
                 difference->fails      ? "FAIL"
                 : difference->accepted ? "accepted: "
                                        : "",
                 difference->accepted ? difference->accepted : "");
    }
    print_left_out(doc, comparison->difference_count, limit);
}

static void print_hosts(struct view *view, const struct change *change)
{
    size_t limit = view->comparison->pair_count > 1 ? row_limit(view->judging, 5) : 0;
    struct text hosts = {0};

    for (size_t i = 0; i < change->count && i < limit; i++)
        text_printf(&hosts, "%s%s", i ? " " : "", change->findings[i]->pair->new->origin->host);
    if (limit && change->count > limit)
        text_printf(&hosts, " and %zu more", change->count - limit);
    doc_cell(&view->doc, "%s", text_string(&hosts));
    text_free(&hosts);
}

/* On one card, with its interval. On several, their median and range. */
static void print_size(struct document *doc, const struct change *change)
{
    const struct pair_finding *middle = change->median;
    double one_end = change->findings[0]->change, other_end = change->findings[change->count - 1]->change;

    if (change->count == 1)
        doc_cell(doc, "%+.1f%s (%+.1f to %+.1f)", 100 * middle->change, change_unit(middle->cell), 100 * middle->low,
                 100 * middle->high);
    else
        doc_cell(doc, "%+.1f%s (%zu cards: %+.1f to %+.1f)",
                 50 * (middle->change + change->findings[(change->count - 1) / 2]->change), change_unit(middle->cell),
                 change->count, 100 * fmin(one_end, other_end), 100 * fmax(one_end, other_end));
}

static void print_change(struct view *view, const struct change *change)
{
    const struct pair_finding *finding = change->median;
    const struct digest_cell *cell = finding->cell;
    const char *detail = finding->new ? finding->new->detail : "";
    bool metric_is_plain = starts_with(cell->case_id, cell->metric) || same_string(cell->metric, "result");
    struct document *doc = &view->doc;

    doc_cell(doc, "%s%s", finding->fails ? "FAIL " : "", finding_label(finding));
    if (finding->measured) {
        print_size(doc, change);
        doc_cell(doc, "%.5g", finding->old_value);
        doc_cell(doc, "%.5g %s", finding->new_value, cell->unit);
    } else {
        doc_cell(doc, "%s", "");
        doc_cell(doc, "%s", entry_words(finding->old));
        doc_cell(doc, "%s", entry_words(finding->new));
    }
    doc_cell(doc, "%s%s%s", cell->case_id, metric_is_plain ? "" : " ", metric_is_plain ? "" : cell->metric);
    print_hosts(view, change);
    if (finding->accepted)
        doc_cell(doc, "accepted: %s", finding->accepted);
    else
        doc_cell(doc, "%s%s%s", finding->note, *finding->note && *detail ? "; " : "", detail);
}

enum section { SECTION_NONE, SECTION_STATUS, SECTION_OBSERVATIONS, SECTION_MEASUREMENTS };

/* What says nothing either way is only counted, unless everything was asked for. */
static enum section section_of(const struct pair_finding *finding, bool all)
{
    if (!all &&
        (finding_is_uncompared(finding) || (finding->verdict == VERDICT_INCONCLUSIVE && !finding_is_in_doubt(finding))))
        return SECTION_NONE;
    if (finding->measured)
        return SECTION_MEASUREMENTS;
    if (finding->cell->row_class == CLASS_OBSERVATION && finding->verdict == VERDICT_CHANGED)
        return SECTION_OBSERVATIONS;
    return SECTION_STATUS;
}

static void print_section(struct view *view, enum section section, const char *title, size_t screenful)
{
    const struct comparison *comparison = view->comparison;
    size_t limit = row_limit(view->judging, screenful), count = 0;

    for (size_t i = 0; i < comparison->change_count; i++) {
        if (section_of(comparison->changes[i].findings[0], view->judging->all) != section)
            continue;
        if (!count) {
            doc_heading(&view->doc, "%s", title);
            doc_table(&view->doc, "verdict|change (interval)|old|new|case|hosts|note");
        }
        if (count++ < limit)
            print_change(view, &comparison->changes[i]);
    }
    print_left_out(&view->doc, count, limit);
}

static void print_means(struct view *view)
{
    const struct comparison *comparison = view->comparison;
    static const enum verdict counted[] = {VERDICT_REGRESSION, VERDICT_IMPROVEMENT, VERDICT_SAME, VERDICT_INCONCLUSIVE};
    struct document *doc = &view->doc;

    if (comparison->mean_count)
        doc_heading(doc, "Groups");
    doc_table(doc, "group|metric|geometric mean|worse|better|same|within noise");
    FOR_EACH (const struct group_mean, mean, comparison->means, comparison->mean_count) {
        doc_cell(doc, "%s", mean->group);
        doc_cell(doc, "%s", mean->metric);
        doc_cell(doc, "%+.2f%s", 100 * mean->change, mean->in_points ? " points" : "%");
        for (size_t i = 0; i < COUNT_OF(counted); i++)
            doc_cell(doc, "%zu", mean->verdicts[counted[i]]);
    }
}

/* Counts the rows that were not compared, by the reason. */
static void print_uncompared(struct view *view)
{
    struct {
        const char *label, *note;
        size_t count;
    } reasons[16] = {0};

    for (size_t i = 0; i < view->comparison->change_count; i++) {
        const struct change *change = &view->comparison->changes[i];
        const struct pair_finding *finding = change->findings[0];
        size_t at = 0;

        if (!finding_is_uncompared(finding))
            continue;
        while (at + 1 < COUNT_OF(reasons) && reasons[at].count && !same_string(reasons[at].note, finding->note))
            at++;
        reasons[at].label = finding->verdict == VERDICT_MISSING ? "only in OLD" : "not comparable";
        reasons[at].note = finding->note;
        reasons[at].count += change->count;
    }
    for (size_t i = 0; i < COUNT_OF(reasons) && reasons[i].count; i++) {
        if (*reasons[i].note)
            doc_line(&view->doc, "Rows %s: %zu (%s).", reasons[i].label, reasons[i].count, reasons[i].note);
        else
            doc_line(&view->doc, "Rows only in NEW: %zu.", reasons[i].count);
    }
}

static void print_verdict(struct view *view)
{
    const struct decision *decision = &view->comparison->decision;
    size_t failures = decision_failures(decision);

    if (failures)
        doc_heading(&view->doc, "FAIL: %zu finding%s", failures, plural(failures));
    else
        doc_heading(&view->doc,
                    decision->conclusion == CONCLUSION_FINE ? "PASS: nothing fails the gate" : "NO VERDICT");
    print_decision(&view->doc, decision, view->judging);
}

static void print_coverage(struct view *view)
{
    const struct comparison *comparison = view->comparison;
    struct document *doc = &view->doc;
    size_t compared = 0;

    for (size_t i = 0; i < comparison->pair_count; i++)
        compared += comparison->pairs[i].compared;
    doc_heading(doc, "Coverage");
    doc_line(doc, "Rows compared: %zu. Gating measurements: %zu at a threshold of %g%%, of which inconclusive: %zu.",
             compared, comparison->gating, 100 * comparison->options.threshold, comparison->inconclusive);
    if (comparison->between_models)
        doc_line(doc, "Timings between GPU models or MIG profiles are shown and do not gate.");
    print_uncompared(view);
}

bool print_comparison(const void *comparison, const struct judging *judging)
{
    struct view view = {{0}, comparison, judging};

    print_verdict(&view);
    print_machines(&view);
    print_section(&view, SECTION_STATUS, "Checks and statuses", 8);
    print_section(&view, SECTION_OBSERVATIONS, "Observations", 12);
    print_section(&view, SECTION_MEASUREMENTS, "Measurements", 10);
    print_means(&view);
    print_coverage(&view);
    print_unused_entries(&view.doc, judging);
    return doc_print(&view.doc, judging->format == FORMAT_MARKDOWN);
}
