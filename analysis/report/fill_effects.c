/* What a hint does to a reused hot set: in each kind of memory, and by each way to give it. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/words.h"

enum { ROWS_MOST = 32 };
/* Less of a gain in residency is not coloured. It is what `compare` allows for another layout, and a little more. */
#define RESIDENT_MARGIN 0.1

/* A column: one hint, with the set-aside that suits it. */
static const struct hint_column {
    const char *title, *query, *usual;
} columns[] = {
    {"no hint", "hint=none", "set-aside=default"},
    {"streaming", "hint=streaming on=traffic share=", "set-aside=default"},
    {"persisting", "hint=persisting on=hot share= property=", "set-aside=0.5max"},
};

/* The columns of one metric, from one workload. */
struct block {
    const char *title;
    struct rows rows, chosen[COUNT_OF(columns)];
};

/* The first workload in `topics` that has figures for several values of the axis, or else for one. */
static struct block block_of(struct report *report, struct rows rows, const char *title, const char *axis,
                             const char *topics)
{
    struct block block = {.title = title};
    size_t most = 0;
    char topic[32];

    while (most < 2 && list_next(&topics, ' ', topic, sizeof topic)) {
        struct rows own = rows_where(report, rows, report_format(report, "topic=%s", topic));
        size_t values = rows_group(report, rows_where(report, own, columns[COUNT_OF(columns) - 1].query), axis).count;

        if (values > most) {
            most = values;
            block.rows = own;
        }
    }
    return block;
}

/*
 * One set-aside for a whole column: that with the most values of the axis, and of equals the largest. The usual one
 * needs only half as many, since at another a hint may seem to do nothing.
 */
static void choose_columns(struct report *report, struct block *block, const char *axis)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct rows rows = rows_where(report, block->rows, columns[i].query);
        size_t most = 0;

        rows_sort(rows);

        struct groups set_asides = rows_group(report, rows, "set-aside");

        for (size_t j = 0; j < set_asides.count; j++) {
            size_t values = rows_group(report, set_asides.items[j], axis).count;
            size_t weight = row_matches(set_asides.items[j].items[0], columns[i].usual) ? 4 * values + 1 : 2 * values;

            /* A lone figure compares nothing. */
            if (values > 1 && weight >= most) {
                most = weight;
                block->chosen[i] = set_asides.items[j];
            }
        }
    }
}

static const struct row *row_with(struct rows rows, const char *axis, const char *value)
{
    for (size_t i = 0; i < rows.count; i++)
        if (same_string(row_axis(rows.items[i], axis).text, value))
            return rows.items[i];
    return NULL;
}

static double shade_of(const struct row *row, double margin)
{
    if (same_string(row->metric, "speedup"))
        return speedup_effect(row, margin) ? row->value : 1;
    return row_is_sound(row) && row->low > RESIDENT_MARGIN ? 1 + row->value : 1;
}

/* Returns the number of the last column so far. */
static size_t add_block(struct figure_data *data, const struct block *block, struct groups lines, const char *axis,
                        size_t column)
{
    struct report *report = data->report;
    double margin = speedup_margin(report, data->subject->run);
    size_t first = column + 1;
    const char *set_asides = "";

    for (size_t i = same_string(axis, "route"); i < COUNT_OF(columns); i++) {
        if (!block->chosen[i].count)
            continue;

        const char *title =
            !i && !row_matches(block->chosen[i].items[0], columns[i].usual) ? "aside alone" : columns[i].title;

        data_add(data, (struct record){"column", .x = (double)++column, .text = title});
        if (!isnan(block->chosen[i].items[0]->set_aside))
            set_asides = report_join(
                report, set_asides,
                report_format(report, "%s %s", title, size_words(block->chosen[i].items[0]->set_aside).text));
        for (size_t line = 0; line < lines.count; line++) {
            const struct row *row = row_with(block->chosen[i], axis, row_axis(lines.items[line].items[0], axis).text);

            if (row)
                data_add_cell(data, column, line + 1, shade_of(row, margin), row);
        }
    }
    if (column >= first) {
        data_add(data, (struct record){"span", .low = (double)first, .high = (double)column, .text = block->title});
        data_note(data, "Set-asides for “%s”: %s.", block->title, set_asides);
        if (!row_matches(block->rows.items[0], "metric=speedup topic=mixed,alternate"))
            data_note(data, "Workload for “%s”: %s.", block->title, workload_words(block->rows.items[0]));
    }
    return column;
}

static struct rows joined(struct report *report, const struct block *blocks, size_t count)
{
    struct rows all = {NULL, 0};
    size_t room = 0;

    for (size_t i = 0; i < count; i++)
        room += blocks[i].rows.count;
    all.items = report_allocate(report, room, sizeof(const struct row *));
    for (size_t i = 0; all.items && i < count * COUNT_OF(columns); i++) {
        struct rows chosen = blocks[i / COUNT_OF(columns)].chosen[i % COUNT_OF(columns)];

        for (size_t j = 0; j < chosen.count; j++)
            all.items[all.count++] = chosen.items[j];
    }
    return all;
}

/* Names what the catalogue has and the figure lacks, and says why shares are missing. */
static void note_gaps(struct figure_data *data, struct groups lines, const char *axis, const char *query)
{
    struct report *report = data->report;
    bool of_routes = same_string(axis, "route");
    const struct vocabulary *terms = of_routes ? &all_routes : &all_kinds;
    struct rows rows = rows_where(report, rows_of(report, data->subject->run), "metric=resident status=skip");
    const struct row *unread = of_routes ? NULL : rows_find(rows, query);
    const char *absent = "";

    for (size_t i = 0; i < terms->count; i++) {
        const struct term *term = term_at(terms, i);
        bool shown = !of_routes && memory_kinds[i].place == PLACE_CHIP;

        FOR_EACH (const struct rows, line, lines.items, lines.count)
            shown |= same_string(row_axis(line->items[0], axis).text, term->name);
        if (!shown)
            absent = report_join(report, absent, of_routes ? term->help : term->name);
    }
    if (unread)
        data_note(data, "A missing share, as for %s: %s.", unread->memory, unread->detail);
    if (*absent)
        data_note(data, "No figure here: %s.", absent);
}

/* `usual` fixes the axes that are not shown. */
static void fill_effects(struct figure_data *data, const char *axis, const char *query, const char *usual)
{
    struct report *report = data->report;
    const struct run *run = data->subject->run;
    struct rows speedups = rows_prefer(report, rows_measured(report, run, "speedup", query), usual);
    struct rows hinted = rows_where(report, speedups, columns[COUNT_OF(columns) - 1].query);
    struct rows sized = groups_largest(rows_group(report, rows_prefer(report, hinted, "size=0.3L2"), "size"));

    if (!sized.count)
        return;

    const char *size = report_format(report, "size=%s", row_axis(sized.items[0], "size").text);
    struct rows shares = rows_prefer(report, rows_measured(report, run, "resident", query), usual);
    struct block blocks[] = {
        block_of(report, rows_where(report, speedups, size), "Speed-up, one kernel", axis, "mixed gather"),
        block_of(report, rows_where(report, speedups, size), "Speed-up, two kernels", axis, "alternate"),
        block_of(report, rows_where(report, shares, size), "Share still in L2", axis, "alternate mixed gather"),
    };
    size_t column = 0;

    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        choose_columns(report, &blocks[i], axis);
    /* Two kernels in turn gain little from a hint, so they are shown only for what one kernel leaves out. */
    if (rows_group(report, joined(report, blocks, 2), axis).count ==
        rows_group(report, joined(report, blocks, 1), axis).count)
        blocks[1] = (struct block){0};

    struct groups lines = rows_group(report, joined(report, blocks, COUNT_OF(blocks)), axis);

    if (lines.count < 2)
        return;
    groups_order_as_catalogue(report, lines, axis);
    lines.count = lines.count < ROWS_MOST ? lines.count : ROWS_MOST;
    for (size_t i = 0; i < lines.count; i++) {
        const struct row *row = lines.items[i].items[0];

        data_add(data, (struct record){"row", .y = (double)i + 1,
                                       .text = same_string(axis, "route") ? route_words(row) : row->memory});
    }
    data_note(data, "Hot set: %s. Streaming is on the traffic, and persisting on the hot set.",
              size_words(sized.items[0]->bytes).text);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        column = add_block(data, &blocks[i], lines, axis, column);
    note_gaps(data, lines, axis, report_format(report, "%s %s", query, size));
}

void fill_memory_hints(struct figure_data *data)
{
    fill_effects(data, "memory", "group=persistence", "route=,associate node=,near");
}

void fill_spellings(struct figure_data *data)
{
    fill_effects(data, "route", "group=persistence hint=streaming,persisting", "memory=device");
}
