/* What the page opens with: how far each run can be trusted, and what failed in it. */
#include <limits.h>
#include <string.h>

#include "analysis/report/sections.h"

enum { EXAMPLES_MOST = 5 };

/* Rows that were cut off, or never written, may have held a failure. */
static bool is_whole(const struct run *run)
{
    return fact_number(run, "complete") == (double)run->row_count;
}

static size_t count_flagged(struct rows rows, const char *flag)
{
    size_t count = 0;

    for (size_t i = 0; i < rows.count; i++)
        count += row_has_flag(rows.items[i], flag);
    return count;
}

static const struct {
    const char *flag, *consequence;
} cautions[] = {
    {"emulated", "Timings under emulation mean nothing, and are left out of this page."},
    {"throttled", "The GPU was slowed down meanwhile. Figures mark them with *, and no finding rests on them."},
    {"shared-gpu", "Another process used the GPU meanwhile. Figures mark them with *, and no finding rests on them."},
};

static void write_cautions(struct text *out, const struct run *run, struct rows rows)
{
    if (!is_whole(run)) {
        open_finding(out, STATUS_WARN, "unfinished");
        if (fact_number(run, "complete") > 0)
            html_text(out, "The run wrote %.0f rows and %zu are here, so the file was cut or edited.",
                      fact_number(run, "complete"), run->row_count);
        else
            html_text(out, "The run did not finish.");
        html_text(out, " What follows covers only the rows that are here.");
        close_finding(out);
    }
    for (size_t i = 0; i < COUNT_OF(cautions); i++) {
        size_t count = count_flagged(rows, cautions[i].flag);

        if (!count)
            continue;
        open_finding(out, STATUS_WARN, cautions[i].flag);
        html_text(out, "Rows with this flag: %zu of %zu. %s", count, rows.count, cautions[i].consequence);
        close_finding(out);
    }
    if (!*run->origin.gpu) {
        open_finding(out, STATUS_SKIP, "no GPU");
        html_text(out, "This run had no GPU, and says nothing about one.");
        close_finding(out);
    }
}

/* Rows that say the same are one line, and the source of the claim is left to the table. */
static void write_trouble(struct text *out, struct report *report, struct rows all, enum status status, const char *one,
                          const char *many)
{
    struct rows rows = rows_where(report, all, report_format(report, "status=%s", status_names[status]));
    struct groups alike = rows_group(report, rows, "metric detail");
    size_t unlisted = rows.count;

    if (!rows.count)
        return;
    open_finding(out, status, status_names[status]);
    html_element(out, "strong", "%zu %s", rows.count, rows.count == 1 ? one : many);
    text_append(out, "<ul>");
    for (size_t i = 0; i < alike.count && i < EXAMPLES_MOST; i++) {
        const struct row *row = alike.items[i].items[0];
        const char *source = strstr(row->detail, "; source: ");

        text_append(out, "<li>");
        html_case(out, row->case_id, row->metric);
        html_text(out, ": %.*s", source ? (int)(source - row->detail) : INT_MAX, row->detail);
        if (alike.items[i].count > 1)
            html_text(out, " (and %zu more like it)", alike.items[i].count - 1);
        text_append(out, "</li>");
        unlisted -= alike.items[i].count;
    }
    if (unlisted)
        html_element(out, "li", "and %zu more, under Conformance", unlisted);
    text_append(out, "</ul>");
    close_finding(out);
}

/* A known row's detail names the defect, and after "): " says what this case saw. */
static int defect_length(const struct row *row)
{
    const char *end = strstr(row->detail, "): ");

    return (int)(end ? (size_t)(end - row->detail) + 1 : strlen(row->detail));
}

static void write_defects(struct text *out, struct report *report, struct rows rows)
{
    size_t *counts = report_allocate(report, rows.count, sizeof *counts);
    struct names defects = {0};

    for (size_t i = 0; counts && i < rows.count; i++) {
        const struct row *row = rows.items[i];
        size_t number = names_add(&defects, report_format(report, "%.*s", defect_length(row), row->detail));

        if (number == NO_NAME)
            report->failed = true;
        else
            counts[number]++;
    }
    for (size_t i = 0; counts && i < defects.count && i <= EXAMPLES_MOST; i++) {
        open_finding(out, STATUS_KNOWN, "known");
        if (i < EXAMPLES_MOST)
            html_text(out, "%s. It shows in %zu result%s.", defects.strings[i], counts[i], plural(counts[i]));
        else
            html_text(out, "%zu more, under Conformance.", defects.count - i);
        close_finding(out);
    }
    names_free(&defects);
}

static bool is_judged(const struct row *row)
{
    return row->row_class == CLASS_CHECK || row->row_class == CLASS_EXPECTATION;
}

static void write_tally(struct text *out, struct report *report, const struct run *run, struct rows rows)
{
    struct rows judged = rows_if(report, rows, is_judged);
    size_t passed = rows_where(report, judged, "status=pass").count;
    size_t skipped = rows_where(report, judged, "status=skip").count, ran = judged.count - skipped;
    bool clean = ran && passed == ran && is_whole(run) && !rows_where(report, rows, "status=fail,error").count;

    open_finding(out, clean ? STATUS_PASS : STATUS_SKIP, "checks");
    if (ran)
        html_text(out, "Of %zu result%s of checks and expectations, %zu passed.", ran, plural(ran), passed);
    else
        html_text(out, "No check or expectation ran.");
    if (skipped)
        html_text(out, " Skipped: %zu%s.", skipped, ran ? " more" : "");
    close_finding(out);
}

/* What a reader must see even while the run is folded. */
static const char *run_remark(struct report *report, const struct run *run, struct rows rows)
{
    const char *remark = is_whole(run) ? "" : "unfinished";

    for (enum status status = STATUS_ERROR; status > STATUS_SKIP; status--) {
        size_t count = rows_where(report, rows, report_format(report, "status=%s", status_names[status])).count;

        if (count)
            remark = report_join(report, remark, report_format(report, "%zu %s", count, status_names[status]));
    }
    for (size_t i = 0; i < COUNT_OF(cautions); i++)
        if (count_flagged(rows, cautions[i].flag))
            remark = report_join(report, remark, cautions[i].flag);
    return remark;
}

static void write_run_findings(struct text *out, struct report *report, const struct subject *subject, struct rows rows)
{
    const struct run *run = subject->run;

    write_cautions(out, run, rows);
    write_trouble(out, report, rows, STATUS_FAIL, "result failed.", "results failed.");
    write_trouble(out, report, rows, STATUS_ERROR, "case ended in an error.", "cases ended in an error.");
    write_trouble(out, report, rows, STATUS_WARN, "expectation was not met.", "expectations were not met.");
    write_defects(out, report, rows_where(report, rows, "status=known"));
    write_tally(out, report, run, rows);
    write_measured_findings(out, report, run);
    write_transfer_findings(out, report, subject);
    if (report->question == QUESTION_RUN)
        write_matrix_finding(out, report);
    write_allocation_findings(out, report, run);
}

/* A decision on folders has these among its cards. */
static void write_unreadable(struct text *out, const struct report *report)
{
    const struct digest *digest = &report->input->digest;
    size_t count = digest->run_count - report->input->run_count, listed = 0;

    if (!count || report->question == QUESTION_FLEET || (report_decision(report) && report->input->path_count == 2))
        return;
    open_finding(out, STATUS_WARN, "unreadable");
    html_element(out, "strong", "%zu run%s left out.", count, count == 1 ? " is" : "s are");
    text_append(out, "<ul>");
    for (size_t i = 0; i < digest->run_count; i++)
        if (digest->runs[i].damage && listed++ < EXAMPLES_MOST)
            html_element(out, "li", "%s", digest->runs[i].damage);
    text_append(out, "</ul>");
    close_finding(out);
}

void write_findings(struct text *out, struct report *report)
{
    text_append(out, "<ul class=findings>\n");
    write_unreadable(out, report);
    if (report_decision(report))
        write_decision_findings(out, report);
    if (report->question == QUESTION_UPGRADE)
        write_differences_finding(out, report);
    if (report->question == QUESTION_SERIES)
        write_history_findings(out, report);
    if (report->question == QUESTION_RUN) {
        write_health_finding(out, report);
        write_run_findings(out, report, report->subjects, rows_of(report, report->subjects->run));
    } else {
        write_matrix_finding(out, report);
    }
    text_append(out, "</ul>\n");
}

void write_findings_of_runs(struct text *out, struct report *report)
{
    for (const struct subject *subject = report->subjects; report->question != QUESTION_RUN && subject < report->end;
         subject++) {
        struct rows rows = rows_of(report, subject->run);

        if (report->count == 1)
            html_element(out, "p class=remark", "From here on, the page is about run %zu alone: %s.", subject->number,
                         subject->machine);
        open_run_part(out, report, subject, run_remark(report, subject->run, rows));
        text_append(out, "<ul class=findings>\n");
        write_run_findings(out, report, subject, rows);
        text_append(out, "</ul>\n");
        close_run_part(out, report);
    }
}
