/* The GPU's plain bandwidths, by kind of memory, kernel and hint. */
#include "report/effect.h"
#include "report/sections.h"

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
                     i ? "" : report_join(report, first->memory, size_words(first->bytes).text));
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
    for (size_t i = 0; i < kinds.count && i < KINDS_MOST; i++)
        write_kind(out, report, kinds.items[i], hints);
    html_close_table(out);
}

void write_bandwidths(struct text *out, struct report *report)
{
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_measured(report, subject->run, "bandwidth", "group=bandwidth agent=gpu");
        struct rows routed = rows_where(report, rows, "route=associate,annotated,ptx");
        struct rows route = groups_largest(rows_group(report, rows_prefer(report, routed, "route=associate"), "route"));

        rows = rows_where(report, rows, report_format(report, "route=,%s", route.count ? route.items[0]->route : ""));
        rows = rows_prefer(report, rows, "kernel=read,write,copy cache=warm l1=use");
        if (!rows.count)
            continue;
        html_open_details(out, report->count == 1, "%s%sBandwidth by kind of memory and hint",
                          report->count > 1 ? subject->label : "", report->count > 1 ? ". " : "");
        write_table(out, report, rows, route.count ? route_words(route.items[0]) : "");
        text_append(out, "</details>\n");
    }
}
