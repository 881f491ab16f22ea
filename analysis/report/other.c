/* The measurements that no figure draws, as a table, so that a new metric or group is never left out. */
#include <math.h>

#include "analysis/report/rows.h"
#include "analysis/report/sections.h"

enum { LINES_MOST = 2000 };

static bool has_no_figure(const struct row *row)
{
    static const char *const drawn[] = {
        "group=bandwidth metric=bandwidth",
        "group=latency topic=chase,classify metric=latency",
        "group=persistence metric=bandwidth,speedup,resident",
        "group=transfer,allocation,migration metric=bandwidth,latency",
    };

    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS || !isfinite(row->value))
        return false;
    for (size_t i = 0; i < COUNT_OF(drawn); i++)
        if (row_matches(row, drawn[i]))
            return false;
    return !row_has_flag(row, "emulated");
}

static void write_line(struct text *out, const struct row *row)
{
    text_append(out, "<tr><td>");
    html_case(out, row->case_id, "result");
    text_append(out, "</td>");
    html_element(out, "td", "%s", row->metric);
    html_element(out, "td class=number", "%.4g %s", row->value, row->unit);
    if (row->low <= row->high)
        html_element(out, "td class=number", "%.4g to %.4g", row->low, row->high);
    else
        text_append(out, "<td></td>");
    html_element(out, "td", "%s", row->flags);
    text_append(out, "</tr>\n");
}

void write_other_measurements(struct text *out, struct report *report)
{
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_if(report, rows_of(report, subject->run), has_no_figure);

        if (!rows.count)
            continue;
        open_run_part(out, report, subject, "");
        html_open_table(out, "Case|Metric|>Value|>Interval|Flags");
        for (size_t i = 0; i < rows.count && i < LINES_MOST; i++)
            write_line(out, rows.items[i]);
        html_close_table(out);
        if (rows.count > LINES_MOST)
            html_element(out, "p class=remark", "These are the first %d of %zu.", LINES_MOST, rows.count);
        close_run_part(out, report);
    }
}
