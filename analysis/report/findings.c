/* The findings of one run: how far it can be trusted, what failed in it, and then what it measured. */
#include <limits.h>
#include <string.h>

#include "analysis/report/sections.h"

enum { EXAMPLES_MOST = 5 };

static void write_caution(struct document *doc, const struct subject *subject, struct disturbance caution)
{
    size_t count = 0;

    for (size_t i = 0; i < subject->all.count; i++)
        count += caution.mark ? (subject->all.items[i]->entry->marks & caution.mark) != 0
                              : result_is_unfit(subject->all.items[i]);
    if (count)
        write_finding(
            doc, TONE_DOUBT, caution.name,
            report_format(subject->report, "In %zu of %zu rows, %s. %s", count, subject->all.count, caution.words,
                          caution.mark & MARKS_OF_DISTURBANCE ? "They are marked with *, and no finding rests on them."
                                                              : "They are left out."));
}

void write_cautions(struct document *doc, const struct subject *subject)
{
    static const struct disturbance no_figures[] = {
        {MARK_EMULATED, "emulated", "the timing is from an emulator and means nothing"},
        {MARK_IMPOSSIBLE, "impossible", "the figure cannot be true"},
        {0, "unusable", "the unit or size is wrong, or another figure of the case cannot be true"},
    };
    struct error why;

    if (run_is_partial(subject->packed, &why))
        write_finding(
            doc, TONE_DOUBT, "unfinished",
            report_format(subject->report, "What follows covers only the rows that are here: %s.", why.message));
    for (size_t i = 0; i < COUNT_OF(no_figures); i++)
        write_caution(doc, subject, no_figures[i]);
    for (size_t i = 0; i < DISTURBANCE_COUNT; i++)
        write_caution(doc, subject, disturbances[i]);
    if (!*subject->run->origin.gpu)
        write_finding(doc, TONE_NEUTRAL, "no GPU", "No GPU was measured in this run.");
}

/* Rows that say the same are one line, and the source of the claim is left to the table. */
static void write_trouble(struct document *doc, struct results all, enum status status, const char *one,
                          const char *many)
{
    struct results troubled = results_with(all, status);
    struct groups alike = GROUP_BY(troubled, AXIS_METRIC, AXIS_DETAIL);
    size_t unlisted = troubled.count;

    if (!troubled.count)
        return;
    doc_finding(doc, tone_of_status(status), status_names[status]);
    doc_line_as(doc, LOOK_STRONG, "%zu %s", troubled.count, troubled.count == 1 ? one : many);
    for (size_t i = 0; i < alike.count && i < EXAMPLES_MOST; i++) {
        const struct row *row = alike.items[i].items[0]->row;
        const char *source = strstr(row->detail, "; source: ");

        doc_item(doc, "%s", "");
        write_case(doc, alike.items[i].items[0]->key);
        doc_words(doc, ": %.*s", source ? (int)(source - row->detail) : INT_MAX, row->detail);
        if (alike.items[i].count > 1)
            doc_words(doc, " (and %zu more like it)", alike.items[i].count - 1);
        unlisted -= alike.items[i].count;
    }
    if (unlisted)
        doc_item(doc, "and %zu more", unlisted);
    doc_close(doc);
}

/* A known row's detail names the defect, and after "): " says what this case saw. */
static void write_defects(struct document *doc, struct report *report, struct results known)
{
    size_t *counts = report_allocate(report, known.count, sizeof *counts);
    struct names defects = {0};

    for (size_t i = 0; counts && i < known.count; i++) {
        const char *detail = known.items[i]->row->detail, *end = strstr(detail, "): ");
        size_t number =
            names_add(&defects, report_format(report, "%.*s", end ? (int)(end - detail) + 1 : INT_MAX, detail));

        if (number == NO_NAME)
            report->failed = true;
        else
            counts[number]++;
    }
    for (size_t i = 0; counts && i < defects.count && i <= EXAMPLES_MOST; i++)
        write_finding(doc, TONE_KNOWN, "known",
                      i < EXAMPLES_MOST ? report_format(report, "%s. It shows in %zu result%s.", defects.strings[i],
                                                        counts[i], plural(counts[i]))
                                        : report_format(report, "%zu more.", defects.count - i));
    names_free(&defects);
}

static bool is_judged(const struct result *result)
{
    return result->row->row_class == CLASS_CHECK || result->row->row_class == CLASS_EXPECTATION;
}

static void write_tally(struct document *doc, const struct subject *subject)
{
    struct results judged = results_if(subject->all, is_judged);
    size_t passed = results_with(judged, STATUS_PASS).count;
    size_t skipped = results_with(judged, STATUS_SKIP).count, ran = judged.count - skipped;
    bool clean = ran && passed == ran && subject->whole && !results_with(subject->all, STATUS_FAIL).count &&
                 !results_with(subject->all, STATUS_ERROR).count;

    doc_finding(doc, clean ? TONE_PASS : TONE_NEUTRAL, "checks");
    if (ran)
        doc_line(doc, "Of %zu result%s of checks and expectations, %zu passed.", ran, plural(ran), passed);
    else
        doc_line(doc, "No check or expectation ran.");
    if (skipped)
        doc_words(doc, " Skipped: %zu%s.", skipped, ran ? " more" : "");
    doc_close(doc);
}

const char *run_remark(const struct subject *subject)
{
    struct report *report = subject->report;
    const char *remark = subject->whole ? "" : "unfinished";

    for (enum status status = STATUS_ERROR; status > STATUS_SKIP; status--) {
        size_t count = results_with(subject->all, status).count;

        if (count)
            remark = report_join(report, remark, report_format(report, "%zu %s", count, status_names[status]));
    }
    for (size_t i = 0; i < DISTURBANCE_COUNT; i++)
        if (subject->packed->marks & disturbances[i].mark)
            remark = report_join(report, remark, disturbances[i].name);
    return report_join(report, remark, subject->packed->marks & MARKS_OF_NO_FIGURE ? "figures left out" : "");
}

void write_checks(struct document *doc, const struct subject *subject)
{
    write_trouble(doc, subject->all, STATUS_FAIL, "result failed.", "results failed.");
    write_trouble(doc, subject->all, STATUS_ERROR, "case ended in an error.", "cases ended in an error.");
    write_trouble(doc, subject->all, STATUS_WARN, "expectation was not met.", "expectations were not met.");
    write_defects(doc, subject->report, results_with(subject->all, STATUS_KNOWN));
    write_tally(doc, subject);
}

static bool is_trouble(const struct result *result)
{
    return result->row->status > STATUS_KNOWN;
}

void write_run_findings(struct document *doc, const struct subject *subject)
{
    bool has_trouble = !subject->whole || results_if(subject->all, is_trouble).count;

    write_cautions(doc, subject);
    write_checks(doc, subject);
    /* What went wrong has the first screen to itself. */
    if (has_trouble)
        doc_fold(doc, false, "What the run measured");
    write_chief_hint_findings(doc, subject);
    write_chief_speed_findings(doc, subject);
    write_further_hint_findings(doc, subject);
    write_further_speed_findings(doc, subject);
    write_allocation_findings(doc, subject);
    if (has_trouble)
        doc_close(doc);
}
