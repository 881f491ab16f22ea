/* The GPU's plain bandwidths, by kind of memory, kernel and hint. */
#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

enum { KINDS_MOST = 32 };

static void write_figure(struct text *out, const struct row *row, const struct row *control)
{
    if (!row) {
        text_append(out, "<td></td>");
        return;
    }
    html_element(out, control && bandwidth_effect(row, control) ? "td class=\"number differs\"" : "td class=number",
                 "%s%s", number_words(row->value).text, row_is_sound(row) ? "" : "*");
}

/* Each kind is shown at the size for which it has the most kernels and hints. */
static void write_kind(struct text *out, struct report *report, struct rows rows, struct groups hints)
{
    rows = groups_largest(rows_group(report, rows, "size set-aside node cache l1"));

    struct groups kernels = rows_group(report, rows, "kernel");

    groups_order_as_catalogue(report, kernels, "kernel");
    for (size_t i = 0; i < kernels.count; i++) {
        const struct row *first = kernels.items[i].items[0];

        text_append(out, "<tr>");
        html_element(out, "th scope=row", "%s",
                     i ? "" : report_join(report, kind_words(report, first), size_words(first->bytes).text));
        html_element(out, "td", "%s", first->kernel);
        for (size_t j = 0; j < hints.count; j++)
            write_figure(out, rows_find_hinted(rows, first->kernel, hints.items[j].items[0]->hint),
                         rows_find_hinted(rows, first->kernel, "none"));
        text_append(out, "</tr>\n");
    }
}

static void write_table(struct text *out, struct report *report, struct rows rows, const char *route)
{
    struct groups kinds = rows_group(report, rows, "memory"), hints = rows_group(report, rows, "hint");

    groups_order_as_catalogue(report, kinds, "memory");
    groups_order_as_catalogue(report, hints, "hint");
    hints.count = hints.count < all_hints.count ? hints.count : all_hints.count;
    html_element(
        out, "p class=remark",
        "GB/s, with the same hint on every array%s%s. An array larger than L2 cannot stay in it, so there this "
        "shows what a hint costs where it has nothing to keep. A figure is marked where it differs from no hint by "
        "more than noise.",
        *route ? ", through " : "", route);
    text_append(out, "<div class=scroll><table><thead><tr><th>Memory</th><th>Kernel</th>");
    for (size_t i = 0; i < hints.count; i++)
        html_element(out, "th class=number", "%s", hints.items[i].items[0]->hint);
    text_append(out, "</tr></thead><tbody>\n");
    for (size_t i = 0; i < kinds.count && i < KINDS_MOST; i++) {
        write_kind(out, report, rows_where(report, kinds.items[i], "data=,random"), hints);
        write_kind(out, report, rows_where(report, kinds.items[i], "data=uniform"), hints);
    }
    html_close_table(out);
    if (rows_find(rows, "data=uniform"))
        html_element(out, "p class=remark", "Uniform data compresses, and so may exceed the peak of the memory.");
}

static void write_meanings(struct text *out)
{
    html_open_details(out, false, "What each kind of memory is");
    html_open_table(out, "Memory|From");
    for (size_t i = 0; i < all_kinds.count; i++) {
        text_append(out, "<tr>");
        html_element(out, "th scope=row", "%s", term_at(&all_kinds, i)->name);
        html_element(out, "td", "%s", term_at(&all_kinds, i)->help);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
    text_append(out, "</details>\n");
}

static bool has_route(const struct row *row)
{
    return *row->route != '\0';
}

void write_bandwidths(struct text *out, struct report *report)
{
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows =
            rows_measured(report, subject->run, "bandwidth", "group=bandwidth agent=gpu on= data=,random,uniform");
        struct rows routed = rows_if(report, rows, has_route);
        struct rows route = groups_largest(rows_group(report, rows_prefer(report, routed, "route=associate"), "route"));

        rows = rows_where(report, rows, report_format(report, "route=,%s", route.count ? route.items[0]->route : ""));
        rows = rows_prefer(report, rows, "kernel=read,write,copy cache=warm l1=use");
        if (!rows.count)
            continue;
        open_run_details(out, report, subject, report->count == 1, "Bandwidth by kind of memory and hint");
        write_table(out, report, rows, route.count ? route_words(route.items[0]) : "");
        text_append(out, "</details>\n");
    }
    if (out->length)
        write_meanings(out);
}
