#include "report/page.h"

#include "report/gnuplot.h"
#include "report/scripts.h"
#include "report/sections.h"

static const struct section {
    const char *id, *title;
    void (*write)(struct text *out, struct report *report);
    enum chapter chapter; /* its figures */
    const char *preface;
} sections[] = {
    {"findings", "Findings", write_findings, CHAPTER_NONE, NULL},
    {"changes", "Changes", write_verdicts, CHAPTER_CHANGES, NULL},
    {"hints", "L2 hints", NULL, CHAPTER_HINTS, NULL},
    {"gpu", "Bandwidth and latency", NULL, CHAPTER_GPU, NULL},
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

/* Of a figure that each run has for itself, the last run's is open. */
static void write_figure(struct text *out, const struct report *report, const struct figure *figure, bool first,
                         bool last)
{
    bool folded = figure->subject && report->count > 1;

    if (first)
        text_printf(out, "<figure id=\"figure-%s\">\n", figure->kind->name);
    if (folded)
        html_open_details(out, last, "%s (%s)", figure->subject->label, figure->kind->name);
    if (figure->svg.length)
        html_svg(out, text_string(&figure->svg), figure->name);
    else
        html_element(out, "p class=notice", "The figure %s is missing: %s.", figure->name, figure->failure.message);
    if (folded)
        text_append(out, "</details>\n");
    if (last) {
        html_element(out, "figcaption", "%s", figure->kind->caption);
        text_append(out, "</figure>\n");
    }
}

static void write_figures(struct text *out, const struct report *report, const struct figures *figures,
                          enum chapter chapter)
{
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure *figure = &figures->items[i];

        if (figure->kind->chapter == chapter)
            write_figure(out, report, figure, i == 0 || figure[-1].kind != figure->kind,
                         i + 1 == figures->count || figure[1].kind != figure->kind);
    }
}

static void write_head(struct text *out, struct report *report)
{
    const char *about = report_join(report, report->in_common,
                                    report->count > 1 ? report_format(report, "%zu runs", report->count)
                                                      : fact_text(report->subjects->run, "started"));

    text_append(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n" PAGE_SIGNATURE "\n"
                     "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=Content-Security-Policy "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n");
    html_element(out, "title", "memlens: %s", about);
    text_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n<header>\n<h1>memlens report</h1>\n",
                (const char *)embedded_style_sheet);
    html_element(out, "p", "%s", about);
    if (report->shown > report->subjects)
        html_element(out, "p class=notice", "The trend has all %zu runs. The rest of the page shows the last %d.",
                     report->count, RUNS_SHOWN_MOST);
    if (report->options->filter)
        html_element(out, "p class=notice", "Only the cases that --filter chose are shown.");
}

void write_page(struct text *out, struct report *report, const struct figures *figures, bool has_gnuplot)
{
    struct text bodies[COUNT_OF(sections)] = {{0}};

    write_head(out, report);
    if (!has_gnuplot)
        html_element(out, "p class=notice", "%s", NO_GNUPLOT_ADVICE);
    text_append(out, "<nav>");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (sections[i].write)
            sections[i].write(&bodies[i], report);
        if (has_gnuplot)
            write_figures(&bodies[i], report, figures, sections[i].chapter);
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
    text_append(out, "</main>\n<footer>Measurements are medians, with their 95% intervals in brackets or as bars. "
                     "GB/s is 10<sup>9</sup> bytes a second, read plus written.</footer>\n</body>\n</html>\n");
}
