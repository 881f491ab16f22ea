/* Chosen cases of one run: its cells as tables whose columns are the axes that vary, and its other rows. */
#include <math.h>

#include "analysis/report/sections.h"

struct results chosen_measurements(const struct subject *subject, const bool *chosen)
{
    struct results kept = results_with_room(subject->report, subject->all.count);

    for (size_t i = 0; kept.items && i < subject->all.count; i++) {
        const struct row *row = subject->all.items[i]->row;

        if (chosen[row - subject->run->rows] && row->row_class == CLASS_MEASUREMENT)
            kept.items[kept.count++] = subject->all.items[i];
    }
    return kept;
}

/* A part of an id without a key, as `read` in bandwidth/read, is mostly the value of an axis as well. */
static bool only_repeats_an_axis(struct results results, enum label_axis part)
{
    for (size_t i = 0; i < results.count; i++) {
        const char *value = value_on(results.items[i], part);
        bool repeats = !*value;

        for (enum label_axis axis = 0; axis < AXIS_GROUP && !repeats; axis++)
            repeats = same_string(value, value_on(results.items[i], axis));
        if (!repeats)
            return false;
    }
    return true;
}

/* Lists the axes that vary, and returns the others' values in words. */
static const char *sort_axes(struct results results, enum label_axis varying[AXIS_COUNT])
{
    const char *constants = "";

    for (enum label_axis turn = 0; turn < AXIS_GROUP + 2; turn++) {
        enum label_axis axis = turn < 2 ? AXIS_TOPIC + turn : turn - 2;
        const struct result *first = results.items[0];
        bool is_part = axis > AXIS_GROUP;

        if (is_part ? only_repeats_an_axis(results, axis) : !axis_is_chosen(axis))
            continue;
        if (WHERE(results, first->labels[axis]).count < results.count)
            *varying++ = axis;
        else if (*value_on(first, axis))
            constants = report_join(results.report, constants,
                                    report_format(results.report, "%s%s%s", is_part ? "" : axis_key(axis),
                                                  is_part ? "" : "=", value_on(first, axis)));
    }
    *varying = AXIS_COUNT;
    return constants;
}

static void write_figure(struct document *doc, struct results cell, const struct metric *metric)
{
    doc_cell(doc, "%s", "");
    for (size_t i = 0; i < cell.count; i++)
        if (!IS(cell.items[i], NO(TRUST)) && same_string(cell.items[i]->row->metric, metric->term.name))
            doc_words(doc, "%s%s", value_words(cell.items[i]).text, words_on(cell.items[i], AXIS_TRUST));
}

/* Why the worst of its rows has no figure. */
static void write_note(struct document *doc, struct results cell)
{
    const struct row *worst = NULL;

    for (size_t i = 0; i < cell.count; i++)
        if (IS(cell.items[i], NO(TRUST)) && (!worst || cell.items[i]->row->status > worst->status))
            worst = cell.items[i]->row;
    if (worst && worst->status != STATUS_PASS)
        doc_cell_as(doc, tone_of_status(worst->status), "%s: %s", status_names[worst->status], worst->detail);
    else
        doc_cell(doc, "%s%s", worst ? worst->metric : "", worst ? " is left out" : "");
}

static void write_table(struct document *doc, struct results results)
{
    struct report *report = results.report;
    enum label_axis varying[AXIS_COUNT];
    const char *constants = sort_axes(results, varying), *titles = "";
    struct groups cells = results_group(results, varying);

    for (const enum label_axis *axis = varying; *axis != AXIS_COUNT; axis++)
        titles = report_format(report, "%s%s|", titles, axis_key(*axis));
    FOR_EACH (const struct metric, metric, metrics, METRIC_COUNT)
        titles = report_format(report, "%s>%s|", titles, metric->term.name);
    doc_heading(doc, "%s", report_join(report, value_on(results.items[0], AXIS_GROUP), constants));
    doc_table(doc, report_format(report, "%s~note", titles));
    FOR_EACH (const struct results, cell, cells.items, cells.count) {
        for (const enum label_axis *axis = varying; *axis != AXIS_COUNT; axis++)
            doc_cell(doc, "%s", value_on(cell->items[0], *axis));
        FOR_EACH (const struct metric, metric, metrics, METRIC_COUNT)
            write_figure(doc, *cell, metric);
        write_note(doc, *cell);
    }
    if (FIND(results, DOUBTFUL))
        doc_line_as(doc, LOOK_QUIET, DOUBT_LEGEND);
}

static void write_other_rows(struct document *doc, const struct run *run, const bool *chosen)
{
    doc_section(doc, "rows", "Checks, observations and facts");
    doc_table(doc, "status|case|metric|~answer");
    for (size_t i = 0; i < run->row_count; i++) {
        const struct row *row = &run->rows[i];

        if (!chosen[i] || row->row_class == CLASS_MEASUREMENT)
            continue;
        doc_cell_as(doc, tone_of_status(row->status), "%s", status_names[row->status]);
        doc_cell_as(doc, LOOK_CODE, "%s", row->case_id);
        doc_cell(doc, "%s", row->metric);
        if (*row->detail || *row->text || isnan(row->value))
            doc_cell(doc, "%s", *row->detail ? row->detail : row->text);
        else
            doc_cell(doc, "%.15g%s%s", row->value, *row->unit ? " " : "", row->unit);
    }
    doc_close(doc);
}

void write_cells(struct document *doc, const struct subject *subject, const bool *chosen)
{
    struct groups groups = GROUP_BY(chosen_measurements(subject, chosen), AXIS_GROUP);

    write_run_heading(doc, subject);
    write_cautions(doc, subject);
    FOR_EACH (const struct results, group, groups.items, groups.count) {
        /* A topic of its own is another benchmark, with other axes. */
        struct groups topics = GROUP_BY(*group, only_repeats_an_axis(*group, AXIS_TOPIC) ? AXIS_GROUP : AXIS_TOPIC);

        FOR_EACH (const struct results, topic, topics.items, topics.count)
            write_table(doc, *topic);
    }
    write_other_rows(doc, subject->run, chosen);
}
