#include "analysis/report/page.h"

#include <string.h>

#include "analysis/report/gnuplot.h"
#include "analysis/report/sections.h"
#include "base/document/print.h"

static void write_findings(struct document *doc, struct report *report)
{
    write_answer(doc, report);
    if (report->question == QUESTION_RUN)
        write_run_findings(doc, report->subjects);
    write_matrix_finding(doc, report);
    doc_fold_after_findings(doc, 1 + FINDINGS_OPEN_MOST, "More findings");
}

static void write_findings_of_runs(struct document *doc, struct report *report)
{
    FOR_EACH (const struct subject, subject, report->subjects, report->question == QUESTION_RUN ? 0 : report->count) {
        const char *remark = run_remark(subject);

        if (report->count == 1)
            doc_line_as(doc, LOOK_QUIET, "From here on, the page is about run %zu alone: %s.", subject->number,
                        subject->machine);
        doc_fold(doc, false, *remark ? "%s (%s)" : "%s", subject->label, remark);
        write_run_findings(doc, subject);
        doc_close(doc);
    }
}

/* Each has its figures, then what it says of all the runs, and then of each. */
static const struct section {
    const char *id, *title;
    enum chapter chapter;
    void (*write_all)(struct document *doc, struct report *report);
    void (*write_each)(struct document *doc, const struct subject *subject);
} sections[] = {
    {"findings", "Findings", CHAPTER_NONE, write_findings, NULL},
    {"changes", "Changes", CHAPTER_CHANGES, write_changes, NULL},
    {"runs", "Within a run", CHAPTER_NONE, write_findings_of_runs, NULL},
    {"hints", "L2 hints", CHAPTER_HINTS, NULL, NULL},
    {"gpu", "Bandwidth and latency", CHAPTER_GPU, NULL, write_bandwidths},
    {"transfers", "Transfers", CHAPTER_TRANSFERS, NULL, write_transfer_table},
    {"allocation", "Allocation and migration", CHAPTER_ALLOCATION, NULL, write_allocation_tables},
    {"cpu", "CPU", CHAPTER_CPU, NULL, NULL},
    {"other", "Other measurements", CHAPTER_NONE, NULL, write_other_measurements},
    {"conformance", "Conformance", CHAPTER_NONE, NULL, write_conformance},
    {"pointers", "Pointers", CHAPTER_POINTERS, write_pointers, NULL},
    {"machine", "Machine", CHAPTER_NONE, write_machines, NULL},
};

/* Of a figure that each run has for itself, the last run's is open. */
static void write_figure(struct document *doc, struct report *report, const struct drawing *wide,
                         const struct drawing *narrow, bool first, bool last)
{
    if (first)
        doc_figure(doc, report_format(report, "figure-%s", wide->kind->name), wide->kind->caption);
    if (wide->label)
        doc_fold(doc, last || wide->kind->scope != FOR_EACH_RUN, "%s (%s)", wide->label, wide->kind->name);
    if (wide->picture.length)
        doc_picture(doc, wide->name, wide->picture.data, (narrow->picture.length ? narrow : wide)->picture.data);
    else
        doc_line_as(doc, LOOK_MARKED, "The figure %s is missing: %s.", wide->name, wide->failure.message);
    if (wide->label)
        doc_close(doc);
    if (last)
        doc_close(doc);
}

static void write_rank(struct document *doc, struct report *report, const struct figures *wide,
                       const struct figures *narrow, enum chapter chapter, enum figure_rank rank)
{
    for (size_t i = 0; narrow->count == wide->count && i < wide->count; i++) {
        const struct drawing *figure = &wide->items[i];

        if (figure->kind->chapter == chapter && figure->kind->rank == rank)
            write_figure(doc, report, figure, &narrow->items[i], i == 0 || figure[-1].kind != figure->kind,
                         i + 1 == wide->count || figure[1].kind != figure->kind);
    }
}

/* A page of several runs is about what changed, so the figures of the runs themselves are folded away. */
static void write_figures(struct document *doc, struct report *report, const struct figures *wide,
                          const struct figures *narrow, enum chapter chapter)
{
    bool folded = report->question != QUESTION_RUN && chapter != CHAPTER_CHANGES, any_leads = false, has_lead = false;

    FOR_EACH (const struct drawing, figure, wide->items, wide->count) {
        any_leads |= figure->kind->rank == LEADS;
        has_lead |= figure->kind->rank == LEADS && figure->kind->chapter == chapter;
    }
    if (folded)
        doc_fold(doc, false, "Figures");
    write_rank(doc, report, wide, narrow, chapter, LEADS);
    if (!folded)
        doc_fold(doc, !any_leads, has_lead ? "More figures" : "Figures");
    write_rank(doc, report, wide, narrow, chapter, FOLLOWS);
    doc_close(doc);
}

/* Of several runs each is folded. */
static void write_each(struct document *doc, const struct report *report, const struct section *section)
{
    for (size_t i = 0; section->write_each && i < report->count; i++) {
        if (report->count > 1)
            doc_fold(doc, false, "%s", report->subjects[i].label);
        section->write_each(doc, &report->subjects[i]);
        if (report->count > 1)
            doc_close(doc);
    }
}

static const char *extent_words(struct report *report)
{
    const struct report_input *input = report->input;
    const char *first = input->runs->date, *last = input->runs[input->run_count - 1].date;

    if (report->question == QUESTION_RUN)
        return report_join(report, input->runs->run->origin.host, fact_text(report->subjects->run, "started"));
    if (report->question != QUESTION_SERIES && !report->count && !report->decision.of_trial)
        return report_format(report, "%zu card%s", report->decision.card_count, plural(report->decision.card_count));
    if (report->question == QUESTION_SERIES && *first && strcmp(first, last) < 0)
        return report_format(report, "%zu runs from %s to %s", input->run_count, first, last);
    return report_format(report, "%zu runs", input->run_count);
}

void write_page(struct text *out, struct report *report, const struct figures *wide, const struct figures *narrow,
                bool has_gnuplot)
{
    const char *about = report_join(report, report->in_common, extent_words(report));
    struct document doc = {0};

    doc_title(&doc, "%s", report_title(report));
    doc_line(&doc, "%s", about);
    if (report->options->filter)
        doc_line_as(&doc, LOOK_MARKED, "Only the cases that --filter chose are shown.");
    if (!has_gnuplot)
        doc_line_as(&doc, LOOK_MARKED, NO_GNUPLOT_ADVICE);
    FOR_EACH (const struct section, section, sections, COUNT_OF(sections)) {
        doc_section(&doc, section->id, section->title);
        if (has_gnuplot)
            write_figures(&doc, report, wide, narrow, section->chapter);
        if (section->write_all)
            section->write_all(&doc, report);
        write_each(&doc, report, section);
        doc_close(&doc);
    }
    doc_line_as(
        &doc, LOOK_QUIET,
        "Measurements are medians, or means over placements of a hot set, with their 95%% intervals in brackets "
        "or as bars. GB/s is 10⁹ bytes a second: read plus written for a kernel’s bandwidth, and each byte once "
        "for a transfer or a migration.");
    doc_to_html(&doc, report_format(report, "memlens: %s", about), out);
    doc_free(&doc);
}
