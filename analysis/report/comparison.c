/* A comparison in full, and the section that holds the answer to each question. */
#include "analysis/report/sections.h"

enum { LISTED_MOST = 200, OPEN_MOST = 25, DIFFERENCES_MOST = 8 };

static const char *or_none(const char *answer)
{
    return *answer ? answer : "(none)";
}

void write_differences_finding(struct text *out, struct report *report)
{
    const struct comparison *comparison = &report->comparison;

    open_finding(out, STATUS_SKIP, "what differs");
    if (!comparison->difference_count)
        html_text(out, "No difference in driver, toolkit or hardware.");
    for (size_t i = 0; i < comparison->difference_count && i < DIFFERENCES_MOST; i++) {
        const struct difference *difference = &comparison->differences[i];

        html_text(out, "%s%s: ", i ? "; " : "", difference->name);
        html_element(out, difference->fails ? "strong" : "span", "%s → %s", or_none(difference->old),
                     or_none(difference->new));
        if (comparison->pair_count > 1)
            html_text(out, " on %zu card%s", difference->pair_count, plural(difference->pair_count));
    }
    if (comparison->difference_count > DIFFERENCES_MOST)
        html_text(out, "; and %zu more", comparison->difference_count - DIFFERENCES_MOST);
    close_finding(out);
}

static void write_differences(struct text *out, const struct comparison *comparison)
{
    if (!comparison->difference_count)
        return;
    html_open_table(out, "The machines differ in|Old|New");
    for (size_t i = 0; i < comparison->difference_count && i < LISTED_MOST; i++) {
        const struct difference *difference = &comparison->differences[i];

        text_append(out, "<tr>");
        html_element(out, "td", *difference->unit ? "%s (%s)" : "%s%s", difference->name, difference->unit);
        html_element(out, "td", "%s", or_none(difference->old));
        html_element(out, "td", "%s", or_none(difference->new));
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

/* Of a change that several cards share, the median card. */
static void write_change(struct text *out, const struct change *change, bool many_cards)
{
    const struct pair_finding *finding = change->median;
    const struct digest_cell *cell = finding->cell;
    const char *detail = finding->new ? finding->new->detail : "";
    bool better = finding->verdict == VERDICT_FIXED || finding->verdict == VERDICT_IMPROVEMENT;

    text_append(out, "<tr><td>");
    html_badge(out, finding->fails ? STATUS_FAIL : better ? STATUS_PASS : STATUS_SKIP, finding_label(finding));
    text_append(out, "</td><td class=case>");
    html_case(out, cell->case_id, cell->metric);
    if (change->count > 1)
        html_element(out, "div class=remark", "the median of %zu cards", change->count);
    else if (many_cards)
        html_element(out, "div class=remark", "%s, %.12s", finding->pair->card->origin->host,
                     finding->pair->card->origin->gpu_uuid);
    if (finding->accepted)
        html_element(out, "div class=remark", "accepted: %s", finding->accepted);
    else if (*finding->note || *detail)
        html_element(out, "div class=remark", "%s%s%s", finding->note, *finding->note && *detail ? "; " : "", detail);
    text_append(out, "</td>");
    if (finding->measured) {
        html_element(out, "td class=number", "%.5g", finding->old_value);
        html_element(out, "td class=\"number new\"", "%.5g %s", finding->new_value, cell->unit);
        html_element(out, "td class=number", "%+.1f%s (%+.1f to %+.1f)", 100 * finding->change, change_unit(cell),
                     100 * finding->low, 100 * finding->high);
    } else {
        html_element(out, "td class=answer", "%s", entry_words(finding->old));
        html_element(out, "td class=\"answer new\"", "%s", entry_words(finding->new));
        text_append(out, "<td></td>");
    }
    text_append(out, "</tr>\n");
}

enum list { LIST_FAILING, LIST_ANSWERS, LIST_TIMINGS, LIST_DOUBTFUL, LIST_NOISY, LIST_UNCOMPARED, LIST_COUNT };

static enum list list_of(const struct pair_finding *finding)
{
    if (finding->fails)
        return LIST_FAILING;
    if (finding->verdict == VERDICT_INCONCLUSIVE)
        return finding_is_in_doubt(finding) ? LIST_DOUBTFUL : LIST_NOISY;
    if (finding_is_uncompared(finding))
        return LIST_UNCOMPARED;
    return finding->measured ? LIST_TIMINGS : LIST_ANSWERS;
}

static void write_list(struct text *out, const struct comparison *comparison, enum list list)
{
    static const char *const titles[LIST_COUNT] = {
        "Failing the gate", "Other changes of status or answer",      "Other changes in measurements",
        "Inconclusive",     "Within the host's noise, or not gating", "Not comparable, or in one run only",
    };
    size_t count = 0;

    for (size_t i = 0; i < comparison->change_count; i++)
        count += list_of(comparison->changes[i].findings[0]) == list;
    if (!count)
        return;
    html_open_details(out, list <= LIST_TIMINGS && count <= OPEN_MOST, "%s: %zu", titles[list], count);
    html_open_table(out, "Verdict|Case|>Old|>New|>Change (interval)");
    for (size_t i = 0, listed = 0; i < comparison->change_count && listed < LISTED_MOST; i++) {
        if (list_of(comparison->changes[i].findings[0]) == list) {
            write_change(out, &comparison->changes[i], comparison->pair_count > 1);
            listed++;
        }
    }
    html_close_table(out);
    if (count > LISTED_MOST)
        html_element(out, "p class=remark", "And %zu more; memlens compare --all lists them.", count - LISTED_MOST);
    text_append(out, "</details>\n");
}

static void write_means(struct text *out, const struct comparison *comparison)
{
    static const enum verdict counted[] = {VERDICT_REGRESSION, VERDICT_IMPROVEMENT, VERDICT_SAME, VERDICT_INCONCLUSIVE};

    if (!comparison->mean_count)
        return;
    html_open_table(out, "Group|Metric|>Geometric mean|>Worse|>Better|>Same|>Within noise");
    for (size_t i = 0; i < comparison->mean_count; i++) {
        const struct group_mean *mean = &comparison->means[i];

        text_append(out, "<tr>");
        html_element(out, "td", "%s", mean->group);
        html_element(out, "td", "%s", mean->metric);
        html_element(out, "td class=number", "%+.2f%s", 100 * mean->change, mean->in_points ? " points" : "%");
        for (size_t j = 0; j < COUNT_OF(counted); j++)
            html_element(out, "td class=number", "%zu", mean->verdicts[counted[j]]);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

void write_comparison(struct text *out, const struct comparison *comparison)
{
    if (comparison->gating)
        html_element(out, "p", "Gating measurements: %zu at a threshold of %g%%, of which inconclusive: %zu.",
                     comparison->gating, 100 * comparison->options.threshold, comparison->inconclusive);
    write_differences(out, comparison);
    for (enum list list = 0; list < LIST_COUNT; list++)
        write_list(out, comparison, list);
    write_means(out, comparison);
}

void write_changes(struct text *out, struct report *report)
{
    const struct accept_list *accept = report->options->accept;

    if (report->question == QUESTION_RUN)
        return;
    if (report->question == QUESTION_SERIES)
        write_nights(out, report);
    else
        write_cards(out, report);
    if (report->question == QUESTION_FLEET)
        write_outliers(out, report);
    if (report->question == QUESTION_UPGRADE)
        write_comparison(out, &report->comparison);
    for (const struct accept_entry *entry = NULL; accept && (entry = accept_next_unused(accept, entry, false));)
        html_element(out, "p class=remark", "Line %zu of %s was not used: %s.", entry->line, accept->path,
                     entry->case_pattern);
}
