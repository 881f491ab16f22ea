#include "analysis/report/page.h"

#include <string.h>

#include "analysis/report/gnuplot.h"
#include "analysis/report/scripts.h"
#include "analysis/report/sections.h"

static const struct section {
    const char *id, *title;
    void (*write)(struct text *out, struct report *report);
    enum chapter chapter; /* its figures */
    const char *preface;
} sections[] = {
    {"findings", "Findings", write_findings, CHAPTER_NONE, NULL},
    {"changes", "Changes", write_changes, CHAPTER_CHANGES, NULL},
    {"runs", "Within a run", write_findings_of_runs, CHAPTER_NONE, NULL},
    {"hints", "L2 hints", NULL, CHAPTER_HINTS, NULL},
    {"gpu", "Bandwidth and latency", write_bandwidths, CHAPTER_GPU, NULL},
    {"transfers", "Transfers", write_transfers, CHAPTER_TRANSFERS, NULL},
    {"allocation", "Allocation and migration", write_allocations, CHAPTER_ALLOCATION, NULL},
    {"cpu", "CPU", NULL, CHAPTER_CPU, NULL},
    {"other", "Other measurements", write_other_measurements, CHAPTER_NONE, NULL},
    {"conformance", "Conformance", write_conformance, CHAPTER_NONE,
     "A check fails if documented behaviour does not hold. An expectation warns if something that programs rely on, "
     "without a promise, does not. Known is a listed defect of the toolkit or driver. An observation judges nothing, "
     "and is counted under pass."},
    {"pointers", "Pointers", write_pointers, CHAPTER_POINTERS,
     "What each query says a pointer is. A badge is for any field of that answer; Conformance names it."},
    {"machine", "Machine", write_machines, CHAPTER_NONE, NULL},
};

static void write_picture(struct text *out, const struct figure *figure, const char *class_name)
{
    text_printf(out, "<div class=%s>", class_name);
    if (figure->picture.length)
        html_svg(out, text_string(&figure->picture), figure->name);
    else
        html_element(out, "p class=notice", "The figure %s is missing: %s.", figure->name, figure->failure.message);
    text_append(out, "</div>\n");
}

/* Of a figure that each run has for itself, the last run's is open. The style sheet shows one of the two pictures. */
static void write_figure(struct text *out, const struct figure *wide, const struct figure *narrow, bool first,
                         bool last)
{
    if (first)
        text_printf(out, "<figure id=\"figure-%s\">\n", wide->kind->name);
    if (wide->label)
        html_open_details(out, last || wide->kind->scope != FOR_EACH_RUN, "%s (%s)", wide->label, wide->kind->name);
    write_picture(out, wide, "wide");
    write_picture(out, narrow, "narrow");
    if (wide->label)
        text_append(out, "</details>\n");
    if (last) {
        html_element(out, "figcaption", "%s", wide->kind->caption);
        text_append(out, "</figure>\n");
    }
}

/* In an upgrade, the lines of the two runs mostly coincide, so they are folded away. */
static void write_figures(struct text *out, const struct report *report, const struct figures *wide,
                          const struct figures *narrow, enum chapter chapter)
{
    bool folded = report->question == QUESTION_UPGRADE && chapter != CHAPTER_CHANGES, any = false;

    for (size_t i = 0; i < narrow->count; i++) {
        const struct figure *figure = &wide->items[i];

        if (figure->kind->chapter != chapter)
            continue;
        if (folded && !any)
            html_open_details(out, false, "The figures of both runs");
        any = true;
        write_figure(out, figure, &narrow->items[i], i == 0 || figure[-1].kind != figure->kind,
                     i + 1 == wide->count || figure[1].kind != figure->kind);
    }
    if (folded && any)
        text_append(out, "</details>\n");
}

static const char *extent_words(struct report *report)
{
    const struct input *input = report->input;
    const char *first = input->runs->date, *last = input->runs[input->run_count - 1].date;

    if (report->question == QUESTION_RUN)
        return report_join(report, input->runs->run->origin.host, fact_text(report->subjects->run, "started"));
    if (report_decision(report) && !report->count)
        return report_format(report, "%zu card%s", report_decision(report)->card_count,
                             plural(report_decision(report)->card_count));
    if (report->question == QUESTION_SERIES && *first && strcmp(first, last) < 0)
        return report_format(report, "%zu runs from %s to %s", input->run_count, first, last);
    return report_format(report, "%zu runs", input->run_count);
}

static void write_head(struct text *out, struct report *report)
{
    const char *about = report_join(report, report->in_common, extent_words(report));

    text_append(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n" PAGE_SIGNATURE "\n"
                     "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=Content-Security-Policy "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n");
    html_element(out, "title", "memlens: %s", about);
    text_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n<header>\n<h1>memlens report</h1>\n",
                (const char *)embedded_style_sheet);
    html_element(out, "p", "%s", about);
    if (report->options->filter)
        html_element(out, "p class=notice", "Only the cases that --filter chose are shown.");
}

void write_page(struct text *out, struct report *report, const struct figures *wide, const struct figures *narrow,
                bool has_gnuplot)
{
    struct text bodies[COUNT_OF(sections)] = {{0}};

    write_head(out, report);
    if (!has_gnuplot)
        html_element(out, "p class=notice", "%s", NO_GNUPLOT_ADVICE);
    text_append(out, "<nav>");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (has_gnuplot)
            write_figures(&bodies[i], report, wide, narrow, sections[i].chapter);
        if (sections[i].write)
            sections[i].write(&bodies[i], report);
        if (bodies[i].length)
            text_printf(out, "<a href=\"#%s\">%s</a> ", sections[i].id, sections[i].title);
    }
    text_append(out, "</nav>\n</header>\n<main>\n");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (bodies[i].length) {
            text_printf(out, "<section id=%s>\n<h2>%s</h2>\n", sections[i].id, sections[i].title);
            if (sections[i].preface)
                html_element(out, "p class=remark", "%s", sections[i].preface);
            text_printf(out, "%s</section>\n", bodies[i].data);
        }
        out->failed |= bodies[i].failed;
        text_free(&bodies[i]);
    }
    text_append(out, "</main>\n<footer>Measurements are medians, or means over placements of a hot set, with their 95% "
                     "intervals in brackets or as bars. "
                     "GB/s is 10<sup>9</sup> bytes a second: read plus written for a kernel’s bandwidth, and each byte "
                     "once for a transfer or a migration.</footer>\n</body>\n</html>\n");
}
