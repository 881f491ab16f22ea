/* Every transfer, migration and timed call in words: a line for each thing that was done, with its sizes. */
#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

enum { LINES_MOST = 1000 };

typedef const char *namer(struct report *report, const struct row *row);

/* `end` is "from" or "to". */
static const char *end_words(struct report *report, const struct row *row, const char *end)
{
    struct word kind = row_axis(row, end), node = row_axis(row, report_format(report, "%s-node", end));

    if (!row_matches(row, "from-gpu=") && !row_matches(row, "to-gpu="))
        return report_format(report, "%s on GPU %s", kind.text,
                             row_axis(row, report_format(report, "%s-gpu", end)).text);
    if (same_string(node.text, "far"))
        return report_format(report, "%s on a far node", kind.text);
    return report_format(report, *node.text && !same_string(node.text, "near") ? "%s on node %s" : "%s", kind.text,
                         node.text);
}

static const char *transfer_words(struct report *report, const struct row *row)
{
    const char *words = report_format(report, "%s to %s, by %s%s", end_words(report, row, "from"),
                                      end_words(report, row, "to"), axis_words(report, row, "method"),
                                      row_matches(row, "from-device=,0") ? "" : ", read by the destination");

    return report_join(report, words,
                       row_matches(row, "way=all flows=1") ? "all GPUs at once (there is one)"
                                                           : axis_words(report, row, "way"));
}

static const char *call_words(struct report *report, const struct row *row)
{
    const char *words = report_join(report, row->memory, axis_words(report, row, "call"));

    return row_matches(row, "round=,1") ? words
                                        : report_format(report, "%s, round %s", words, row_axis(row, "round").text);
}

static const char *migration_words(struct report *report, const struct row *row)
{
    return report_format(report, "%s, %s, %s", row->memory, axis_words(report, row, "move"),
                         axis_words(report, row, "advice"));
}

static void write_line(struct text *out, const char *name, struct rows sizes)
{
    text_append(out, "<tr>");
    html_element(out, "td class=case", "%s", name);
    text_append(out, "<td class=words>");
    rows_sort(sizes);
    for (size_t i = 0; i < sizes.count; i++) {
        const struct row *row = sizes.items[i];

        text_append(out, "<span class=sized>");
        if (row->bytes >= 1)
            html_element(out, "span class=remark", "%s: ", size_words(row->bytes).text);
        html_text(out, "%s%s", value_words(row).text, row_is_sound(row) ? "" : "*");
        text_append(out, "</span> ");
    }
    text_append(out, "</td></tr>\n");
}

static const struct listing {
    const char *query, *title, *columns;
    const char *order; /* axes, the weakest first */
    namer *name;
} transfers = {"group=transfer", "Every transfer", "Copy|Its rate, or for a small one its time", "method way to from",
               transfer_words},
  calls = {"group=allocation", "Every timed call", "Memory and call|Time", "call memory", call_words},
  migrations = {"group=migration", "Every migration", "Memory, move and advice|Rate", "advice move memory",
                migration_words};

static void write_listing(struct text *out, struct report *report, const struct listing *listing)
{
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_measured(report, subject->run, NULL, listing->query);
        struct groups lines = rows_along(report, rows_where(report, rows, "metric=bandwidth,latency"), "size");
        char axis[16];

        if (!lines.count)
            continue;
        for (const char *axes = listing->order; list_next(&axes, ' ', axis, sizeof axis);)
            groups_order_as_catalogue(report, lines, axis);
        open_run_details(out, report, subject, false, listing->title);
        html_open_table(out, listing->columns);
        for (size_t i = 0; i < lines.count && i < LINES_MOST; i++)
            write_line(out, listing->name(report, lines.items[i].items[0]), lines.items[i]);
        html_close_table(out);
        if (rows_if(report, rows, row_is_sound).count < rows.count)
            html_element(out, "p class=remark",
                         "* In doubt: the GPU was throttled or shared, or there were few repetitions.");
        if (lines.count > LINES_MOST)
            html_element(out, "p class=remark", "These are the first %d of %zu.", LINES_MOST, lines.count);
        text_append(out, "</details>\n");
    }
}

void write_transfers(struct text *out, struct report *report)
{
    write_listing(out, report, &transfers);
}

void write_allocations(struct text *out, struct report *report)
{
    write_listing(out, report, &calls);
    write_listing(out, report, &migrations);
}
