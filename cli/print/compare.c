/* A comparison for people: the decision, the machines, and what changed. */
#include "analysis/verdicts/compare.h"

#include <math.h>

#include "cli/print/verdicts.h"

struct view {
    struct page page;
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
    struct page *page = &view->page;
    size_t limit = row_limit(view->judging, 12), runs[2] = {0}, cards[2] = {0};

    for (size_t i = 0; i < comparison->card_count; i++) {
        runs[comparison->cards[i].side] += comparison->cards[i].run_count;
        cards[comparison->cards[i].side]++;
    }
    page_heading(page, "Machines");
    if (cards[SIDE_OLD] == 1)
        page_line(page, "OLD is %s on %s%s%s", *first->gpu ? first->gpu : "the CPU", first->host,
                  *first->driver ? ", driver " : "", first->driver);
    if (comparison->digest.run_count > 2)
        page_line(page, "Runs: %zu old, %zu new. Cards: %zu old, %zu new.", runs[SIDE_OLD], runs[SIDE_NEW],
                  cards[SIDE_OLD], cards[SIDE_NEW]);
    if (!comparison->difference_count)
        page_line(page, "No difference in driver, toolkit or hardware.");
    page_table(page, "what|old|new|unit|where|gate");
    for (size_t i = 0; i < comparison->difference_count && i < limit; i++) {
        const struct difference *difference = &comparison->differences[i];

        page_cell(page, "%s", difference->name);
        page_cell(page, "%s", or_none(difference->old));
        page_cell(page, "%s", or_none(difference->new));
        page_cell(page, "%s", difference->unit);
        if (difference->pair_count > 1)
            page_cell(page, "%zu cards", difference->pair_count);
        else
            page_cell(page, "%s", comparison->pair_count > 1 ? difference->first_pair->new->origin->host : "");
        page_cell(page, "%s%s",
                  difference->fails      ? "FAIL"
                  : difference->accepted ? "accepted: "
                                         : "",
                  difference->accepted ? difference->accepted : "");
    }
    page_end_table(page);
    print_left_out(page, comparison->difference_count, limit);
}

static void print_hosts(struct view *view, const struct change *change)
{
    size_t limit = view->comparison->pair_count > 1 ? row_limit(view->judging, 5) : 0;
    struct text hosts = {0};

    for (size_t i = 0; i < change->count && i < limit; i++)
        text_printf(&hosts, "%s%s", i ? " " : "", change->findings[i]->pair->new->origin->host);
    if (limit && change->count > limit)
        text_printf(&hosts, " and %zu more", change->count - limit);
    page_cell(&view->page, "%s", text_string(&hosts));
    text_free(&hosts);
}

/* On one card, with its interval. On several, their median and range. */
static void print_size(struct page *page, const struct change *change)
{
    const struct pair_finding *middle = change->median;
    double one_end = change->findings[0]->change, other_end = change->findings[change->count - 1]->change;

    if (change->count == 1)
        page_cell(page, "%+.1f%s (%+.1f to %+.1f)", 100 * middle->change, change_unit(middle->cell), 100 * middle->low,
                  100 * middle->high);
    else
        page_cell(page, "%+.1f%s (%zu cards: %+.1f to %+.1f)",
                  50 * (middle->change + change->findings[(change->count - 1) / 2]->change), change_unit(middle->cell),
                  change->count, 100 * fmin(one_end, other_end), 100 * fmax(one_end, other_end));
}

static void print_change(struct view *view, const struct change *change)
{
    const struct pair_finding *finding = change->median;
    const struct digest_cell *cell = finding->cell;
    const char *detail = finding->new ? finding->new->detail : "";
    bool metric_is_plain = starts_with(cell->case_id, cell->metric) || same_string(cell->metric, "result");
    struct page *page = &view->page;

    page_cell(page, "%s%s", finding->fails ? "FAIL " : "", finding_label(finding));
    if (finding->measured) {
        print_size(page, change);
        page_cell(page, "%.5g", finding->old_value);
        page_cell(page, "%.5g %s", finding->new_value, cell->unit);
    } else {
        page_cell(page, "%s", "");
        page_cell(page, "%s", entry_words(finding->old));
        page_cell(page, "%s", entry_words(finding->new));
    }
    page_cell(page, "%s%s%s", cell->case_id, metric_is_plain ? "" : " ", metric_is_plain ? "" : cell->metric);
    print_hosts(view, change);
    if (finding->accepted)
        page_cell(page, "accepted: %s", finding->accepted);
    else
        page_cell(page, "%s%s%s", finding->note, *finding->note && *detail ? "; " : "", detail);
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

    page_table(&view->page, "verdict|change (interval)|old|new|case|hosts|note");
    for (size_t i = 0; i < comparison->change_count; i++)
        if (section_of(comparison->changes[i].findings[0], view->judging->all) == section && count++ < limit)
            print_change(view, &comparison->changes[i]);
    if (count)
        page_heading(&view->page, "%s", title);
    page_end_table(&view->page);
    print_left_out(&view->page, count, limit);
}

static void print_means(struct view *view)
{
    const struct comparison *comparison = view->comparison;
    static const enum verdict counted[] = {VERDICT_REGRESSION, VERDICT_IMPROVEMENT, VERDICT_SAME, VERDICT_INCONCLUSIVE};
    struct page *page = &view->page;

    if (comparison->mean_count)
        page_heading(page, "Groups");
    page_table(page, "group|metric|geometric mean|worse|better|same|within noise");
    FOR_EACH (const struct group_mean, mean, comparison->means, comparison->mean_count) {
        page_cell(page, "%s", mean->group);
        page_cell(page, "%s", mean->metric);
        page_cell(page, "%+.2f%s", 100 * mean->change, mean->in_points ? " points" : "%");
        for (size_t i = 0; i < COUNT_OF(counted); i++)
            page_cell(page, "%zu", mean->verdicts[counted[i]]);
    }
    page_end_table(page);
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
            page_line(&view->page, "Rows %s: %zu (%s).", reasons[i].label, reasons[i].count, reasons[i].note);
        else
            page_line(&view->page, "Rows only in NEW: %zu.", reasons[i].count);
    }
}

static void print_verdict(struct view *view)
{
    const struct decision *decision = &view->comparison->decision;
    size_t failures = decision_failures(decision);

    if (failures)
        page_heading(&view->page, "FAIL: %zu finding%s", failures, plural(failures));
    else
        page_heading(&view->page,
                     decision->conclusion == CONCLUSION_FINE ? "PASS: nothing fails the gate" : "NO VERDICT");
    print_decision(&view->page, decision, view->judging);
}

static void print_coverage(struct view *view)
{
    const struct comparison *comparison = view->comparison;
    struct page *page = &view->page;
    size_t compared = 0;

    for (size_t i = 0; i < comparison->pair_count; i++)
        compared += comparison->pairs[i].compared;
    page_heading(page, "Coverage");
    page_line(page, "Rows compared: %zu. Gating measurements: %zu at a threshold of %g%%, of which inconclusive: %zu.",
              compared, comparison->gating, 100 * comparison->options.threshold, comparison->inconclusive);
    if (comparison->between_models)
        page_line(page, "Timings between GPU models or MIG profiles are shown and do not gate.");
    print_uncompared(view);
}

bool print_comparison(const void *comparison, const struct judging *judging)
{
    struct view view = {{.markdown = judging->format == FORMAT_MARKDOWN}, comparison, judging};

    print_verdict(&view);
    print_machines(&view);
    print_section(&view, SECTION_STATUS, "Checks and statuses", 8);
    print_section(&view, SECTION_OBSERVATIONS, "Observations", 12);
    print_section(&view, SECTION_MEASUREMENTS, "Measurements", 10);
    print_means(&view);
    print_coverage(&view);
    print_unused_entries(&view.page, judging);
    return page_print(&view.page);
}
