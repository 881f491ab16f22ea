/* Checks, expectations and observations by group, and whatever else did not pass. */
#include <math.h>
#include <string.h>

#include "analysis/report/sections.h"

static bool row_is_conformance(const struct row *row)
{
    return row->row_class != CLASS_MEASUREMENT && row->row_class != CLASS_FACT;
}

/* A measurement belongs here only if something went wrong in it. */
static bool is_listed(const struct row *row)
{
    return row_is_conformance(row) || row->status > STATUS_SKIP;
}

static bool was_not_measured(const struct row *row)
{
    return !row_is_conformance(row) && row->status == STATUS_SKIP;
}

static size_t count_status(struct rows rows, enum status status)
{
    size_t count = 0;

    for (size_t i = 0; i < rows.count; i++)
        count += rows.items[i]->status == status;
    return count;
}

/* Worst first, but a skip after a pass. */
static const enum status order[] = {STATUS_FAIL, STATUS_ERROR, STATUS_WARN, STATUS_KNOWN, STATUS_PASS, STATUS_SKIP};
enum { TROUBLES = 4 };

static size_t worst_of(struct rows rows)
{
    size_t rank = 0;

    while (rank + 1 < COUNT_OF(order) && !count_status(rows, order[rank]))
        rank++;
    return rank;
}

static void write_row(struct text *out, const struct row *row)
{
    bool observed = row->row_class == CLASS_OBSERVATION && row->status == STATUS_PASS;

    text_append(out, "<tr><td>");
    html_badge(out, observed ? STATUS_SKIP : row->status, observed ? "observed" : status_names[row->status]);
    text_append(out, "</td><td class=case>");
    html_case(out, row->case_id, row->metric);
    text_append(out, "</td><td class=words>");
    if (!*row->text && isfinite(row->value) && row_is_conformance(row) && !row_has_flag(row, "emulated"))
        html_text(out, "%.15g %s%s", row->value, row->unit, *row->detail ? "; " : "");
    if (!strstr(row->detail, row->text))
        html_text(out, "%s%s", row->text, *row->detail ? "; " : "");
    html_text(out, "%s", row->detail);
    text_append(out, "</td></tr>\n");
}

/* The rows with the first `ranks` statuses of the order. */
static void write_rows(struct text *out, struct rows rows, size_t ranks)
{
    html_open_table(out, "Status|Case|What was seen");
    for (size_t rank = 0; rank < ranks; rank++)
        for (size_t i = 0; i < rows.count; i++)
            if (rows.items[i]->status == order[rank])
                write_row(out, rows.items[i]);
    html_close_table(out);
}

static void write_counts(struct text *out, struct rows group)
{
    text_append(out, "<tr>");
    html_element(out, "td", "%s", row_axis(group.items[0], "group").text);
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        size_t count = count_status(group, order[rank]);
        char number[24];

        FORMAT_STRING(number, "%zu", count);
        text_append(out, "<td class=number>");
        if (count && rank < TROUBLES)
            html_badge(out, order[rank], number);
        else
            html_text(out, "%s", number);
        text_append(out, "</td>");
    }
    text_append(out, "</tr>\n");
}

static void write_groups(struct text *out, struct report *report, struct rows rows)
{
    struct groups groups = rows_group(report, rows, "group");

    html_open_table(out, "Group|>fail|>error|>warn|>known|>pass|>skip");
    for (size_t rank = 0; rank < COUNT_OF(order); rank++)
        for (size_t i = 0; i < groups.count; i++)
            if (worst_of(groups.items[i]) == rank)
                write_counts(out, groups.items[i]);
    html_close_table(out);
    if (worst_of(rows) < TROUBLES)
        write_rows(out, rows, TROUBLES);
    for (size_t i = 0; i < groups.count; i++) {
        struct rows group = groups.items[i];
        struct word name = row_axis(group.items[0], "group");
        size_t known = term_index(&all_groups, name.text);

        html_open_details(out, false, "%s (%zu result%s)%s%s", name.text, group.count, plural(group.count),
                          known < all_groups.count ? ": " : "",
                          known < all_groups.count ? term_at(&all_groups, known)->help : "");
        write_rows(out, group, COUNT_OF(order));
        text_append(out, "</details>\n");
    }
}

static void write_unmeasured(struct text *out, struct report *report, struct rows rows)
{
    struct groups reasons = rows_group(report, rows, "detail");

    html_open_details(out, false, "Measurements that were skipped: %zu", rows.count);
    html_open_table(out, ">Count|Reason|For example");
    for (size_t i = 0; i < reasons.count; i++) {
        const struct row *row = reasons.items[i].items[0];

        text_append(out, "<tr>");
        html_element(out, "td class=number", "%zu", reasons.items[i].count);
        html_element(out, "td class=words", "%s", row->detail);
        text_append(out, "<td class=case>");
        html_case(out, row->case_id, row->metric);
        text_append(out, "</td></tr>\n");
    }
    html_close_table(out);
    text_append(out, "</details>\n");
}

void write_conformance(struct text *out, struct report *report)
{
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows all = rows_of(report, subject->run);
        struct rows listed = rows_if(report, all, is_listed), skipped = rows_if(report, all, was_not_measured);

        if (!listed.count && !skipped.count)
            continue;
        open_run_part(out, report, subject, "");
        if (listed.count)
            write_groups(out, report, listed);
        if (skipped.count)
            write_unmeasured(out, report, skipped);
        close_run_part(out, report);
    }
}
