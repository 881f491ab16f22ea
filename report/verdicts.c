/* What `compare` says of each run against the first. */
#include "report/sections.h"

enum { LISTED_MOST = 200, OPEN_MOST = 25, CAUSES_MOST = 6 };

static const struct {
    const char *word;
    enum status tone;
} conclusions[] = {
    [CONCLUSION_FINE] = {"PASS", STATUS_PASS},
    [CONCLUSION_FINDING] = {"FAIL", STATUS_FAIL},
    [CONCLUSION_NO_VERDICT] = {"NO VERDICT", STATUS_WARN},
};

static void write_conclusion(struct text *out, const struct comparison *comparison)
{
    const struct decision *decision = &comparison->decision;
    size_t failures = decision_failures(decision);
    struct text words = {0};

    if (failures)
        html_text(out, "%zu finding%s the gate.", failures, failures == 1 ? " fails" : "s fail");
    else
        html_text(out, decision->conclusion == CONCLUSION_FINE ? "nothing fails the gate." : "no verdict.");
    for (size_t i = 0; i < decision->cards->cause_count && i < CAUSES_MOST; i++) {
        const struct cause *cause = &decision->cards->causes[i];

        text_clear(&words);
        describe_cause(cause, &words);
        if (cause->weight != CONCLUSION_FINE)
            html_text(out, " %s: %s.", cause->weight == CONCLUSION_FINDING ? "Cause" : "Doubt", text_string(&words));
    }
    out->failed |= words.failed;
    text_free(&words);
    if (comparison->between_models)
        html_text(out, " Timings between GPU models or MIG profiles are shown and do not gate.");
}

void write_verdict_finding(struct text *out, struct report *report)
{
    const struct subject *last = report->end - 1;
    size_t failing = 0, doubtful = 0;

    open_finding(out, conclusions[last->comparison.decision.conclusion].tone,
                 conclusions[last->comparison.decision.conclusion].word);
    html_element(out, "strong", "Run %zu against run 1: ", last->number);
    write_conclusion(out, &last->comparison);
    for (const struct subject *subject = report->subjects + 1; subject < last; subject++) {
        failing += subject->comparison.decision.conclusion == CONCLUSION_FINDING;
        doubtful += subject->comparison.decision.conclusion == CONCLUSION_NO_VERDICT;
    }
    if (report->count > 2)
        html_text(out, " Of the runs between them, passing: %zu; failing: %zu; without a verdict: %zu.",
                  report->count - 2 - failing - doubtful, failing, doubtful);
    text_append(out, " <a href=\"#changes\">See what changed.</a>");
    close_finding(out);
}

static void write_differences(struct text *out, const struct comparison *comparison)
{
    if (!comparison->difference_count) {
        html_element(out, "p", "No difference in driver, toolkit or hardware.");
        return;
    }
    html_open_table(out, "The machines differ in|Old|New");
    for (size_t i = 0; i < comparison->difference_count; i++) {
        const struct difference *difference = &comparison->differences[i];

        text_append(out, "<tr>");
        html_element(out, "td", *difference->unit ? "%s (%s)" : "%s%s", difference->name, difference->unit);
        html_element(out, "td", "%s", *difference->old ? difference->old : "(none)");
        html_element(out, "td", "%s", *difference->new ? difference->new : "(none)");
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

static void write_change(struct text *out, const struct pair_finding *finding)
{
    const struct digest_cell *cell = finding->cell;
    const char *detail = finding->new ? finding->new->detail : "";
    bool better = finding->verdict == VERDICT_FIXED || finding->verdict == VERDICT_IMPROVEMENT;

    text_append(out, "<tr><td>");
    html_badge(out, finding->fails ? STATUS_FAIL : better ? STATUS_PASS : STATUS_SKIP, finding_label(finding));
    text_append(out, "</td><td class=case>");
    html_case(out, cell->case_id, cell->metric);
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
    html_open_details(out, list == LIST_FAILING || (list <= LIST_TIMINGS && count <= OPEN_MOST), "%s: %zu",
                      titles[list], count);
    html_open_table(out, "Verdict|Case|>Old|>New|>Change (interval)");
    for (size_t i = 0, listed = 0; i < comparison->change_count && listed < LISTED_MOST; i++) {
        if (list_of(comparison->changes[i].findings[0]) == list) {
            write_change(out, comparison->changes[i].findings[0]);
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

static void write_comparison(struct text *out, const struct subject *subject)
{
    const struct comparison *comparison = &subject->comparison;

    text_append(out, "<p>");
    html_badge(out, conclusions[comparison->decision.conclusion].tone,
               conclusions[comparison->decision.conclusion].word);
    html_text(out, " Run %zu (new) against run 1 (old): ", subject->number);
    write_conclusion(out, comparison);
    if (comparison->gating)
        html_text(out, " Gating measurements: %zu at a threshold of %g%%, of which inconclusive: %zu.",
                  comparison->gating, 100 * comparison->options.threshold, comparison->inconclusive);
    text_append(out, "</p>\n");
    write_differences(out, comparison);
    for (enum list list = 0; list < LIST_COUNT; list++)
        write_list(out, comparison, list);
    write_means(out, comparison);
}

static void write_trend(struct text *out, const struct report *report)
{
    html_open_table(out, "Against run 1|Verdict|>Findings|>Gating measurements|>Inconclusive");
    for (const struct subject *subject = report->subjects + 1; subject < report->end; subject++) {
        const struct comparison *comparison = &subject->comparison;

        text_append(out, "<tr>");
        html_element(out, "td", "%s", subject->label);
        text_append(out, "<td>");
        html_badge(out, conclusions[comparison->decision.conclusion].tone,
                   conclusions[comparison->decision.conclusion].word);
        text_append(out, "</td>");
        html_element(out, "td class=number", "%zu", decision_failures(&comparison->decision));
        html_element(out, "td class=number", "%zu", comparison->gating);
        html_element(out, "td class=number", "%zu", comparison->inconclusive);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

void write_verdicts(struct text *out, struct report *report)
{
    const struct accept_list *accept = report->options->accept;

    if (report->count == 2)
        write_comparison(out, &report->subjects[1]);
    if (report->count > 2)
        write_trend(out, report);
    for (const struct subject *subject = report->shown; report->count > 2 && subject < report->end; subject++) {
        if (subject->number == 1)
            continue;
        html_open_details(out, false, "%s (%s)", subject->label,
                          conclusions[subject->comparison.decision.conclusion].word);
        write_comparison(out, subject);
        text_append(out, "</details>\n");
    }
    for (const struct accept_entry *entry = NULL;
         report->count > 1 && accept && (entry = accept_next_unused(accept, entry, false));)
        html_element(out, "p class=remark", "Line %zu of %s was not used: %s.", entry->line, accept->path,
                     entry->case_pattern);
}
