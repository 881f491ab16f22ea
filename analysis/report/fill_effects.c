/* What a hint does to a reused hot set: in each kind of memory, and by each way to give it. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"

/* Less of a gain in residency is not coloured, since another layout of the pages may give as much. */
#define RESIDENT_MARGIN 0.1

/* A column: one hint, with the set-aside that suits it. */
static const struct hint_column {
    const char *title;
    query wanted;
    label usual;
} columns[] = {
    {"no hint", {UNHINTED}, DEFAULT_ASIDE},
    {"streaming", {STREAMING_HINT, ON_TRAFFIC, NO(SHARE)}, DEFAULT_ASIDE},
    {"persisting", {PERSISTING_HINT, ON_HOT, NO(SHARE), NO(PROPERTY)}, HALF_ASIDE},
};

static const label *const persisting = columns[COUNT_OF(columns) - 1].wanted;

/* The columns of one metric, from one workload. */
struct block {
    const char *title;
    struct results all, chosen[COUNT_OF(columns)];
};

/*
 * One set-aside for a whole column: that with the most values of the axis, and of equals the largest. The usual one
 * needs only half as many, since at another a hint may seem to do nothing.
 */
static struct results column_of(struct results all, const struct hint_column *column, enum label_axis axis)
{
    struct groups set_asides = GROUP_BY(results_where(all, column->wanted), AXIS_SET_ASIDE);
    struct results chosen = {0};
    size_t most = 0;

    FOR_EACH (const struct results, set_aside, set_asides.items, set_asides.count) {
        size_t values = GROUP_BY(*set_aside, axis).count;
        size_t weight = IS(set_aside->items[0], column->usual) ? 4 * values + 1 : 2 * values;

        /* A lone figure compares nothing. */
        if (values > 1 && weight >= most) {
            most = weight;
            chosen = *set_aside;
        }
    }
    return chosen;
}

/* Of the first workload in `topics` that has figures for several values of the axis, or else for one. */
static struct block block_of(struct results results, const char *title, enum label_axis axis, const label *topics)
{
    struct block block = {.title = title};

    for (size_t most = 0; most < 2 && *topics; topics++) {
        struct results own = WHERE(results, *topics);
        size_t values = GROUP_BY(results_where(own, persisting), axis).count;

        if (values > most) {
            most = values;
            block.all = own;
        }
    }
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        block.chosen[i] = column_of(block.all, &columns[i], axis);
    return block;
}

static double shade_of(const struct result *result, double margin)
{
    if (IS(result, SPEEDUP_METRIC))
        return speedup_effect(result, margin) ? result->row->value : 1;
    return IS(result, SOUND) && result->row->low > RESIDENT_MARGIN ? 1 + result->row->value : 1;
}

/* Returns the number of the last column so far. */
static size_t add_block(struct figure_data *data, const struct block *block, struct groups lines, enum label_axis axis,
                        size_t column)
{
    struct report *report = data->report;
    size_t first = column + 1;
    const char *set_asides = "";

    for (size_t i = axis == AXIS_ROUTE; i < COUNT_OF(columns); i++) {
        if (!block->chosen[i].count)
            continue;

        const struct result *head = block->chosen[i].items[0];
        const char *title = !i && !IS(head, columns[i].usual) ? "aside alone" : columns[i].title;

        data_add(data, (struct record){"column", .x = (double)++column, .text = title});
        if (!isnan(head->row->set_aside))
            set_asides = report_join(report, set_asides,
                                     report_format(report, "%s %s", title, size_words(head->row->set_aside).text));
        for (size_t line = 0; line < lines.count; line++) {
            const struct result *result = FIND(block->chosen[i], lines.items[line].items[0]->labels[axis]);

            if (result)
                data_add_cell(data, column, line + 1, shade_of(result, data->subject->margin), result);
        }
    }
    if (column >= first) {
        data_add(data, (struct record){"span", .low = (double)first, .high = (double)column, .text = block->title});
        data_note(data, "Set-asides for “%s”: %s.", block->title, set_asides);
        if (!IS(block->all.items[0], SPEEDUP_METRIC, MIXED_TOPIC, ALTERNATE_TOPIC))
            data_note(data, "Workload for “%s”: %s.", block->title, words_on(block->all.items[0], AXIS_TOPIC));
    }
    return column;
}

/* The values of the axis that the first `count` blocks have. */
static struct groups lines_of(struct report *report, const struct block *blocks, size_t count, enum label_axis axis)
{
    size_t room = 0;

    for (size_t i = 0; i < count; i++)
        room += blocks[i].all.count;

    struct results all = results_with_room(report, room);

    for (size_t i = 0; all.items && i < count * COUNT_OF(columns); i++) {
        struct results chosen = blocks[i / COUNT_OF(columns)].chosen[i % COUNT_OF(columns)];

        for (size_t j = 0; j < chosen.count; j++)
            all.items[all.count++] = chosen.items[j];
    }
    return GROUP_BY(all, axis);
}

/* Names what the catalogue has and the figure lacks, and says why shares are missing. */
static void note_gaps(struct figure_data *data, struct groups lines, enum label_axis axis, label size)
{
    bool of_routes = axis == AXIS_ROUTE;
    const struct vocabulary *terms = of_routes ? &all_routes : &all_kinds;
    const struct result *unread = FIND(results_with(data->subject->all, STATUS_SKIP), RESIDENT_METRIC, size);
    const char *absent = "";

    for (size_t i = 0; i < terms->count; i++) {
        const struct term *term = term_at(terms, i);
        bool shown = !of_routes && memory_kinds[i].place == PLACE_CHIP;

        FOR_EACH (const struct results, line, lines.items, lines.count)
            shown |= same_string(value_on(line->items[0], axis), term->name);
        if (!shown)
            absent = report_join(data->report, absent, of_routes ? term->help : term->name);
    }
    if (unread && !of_routes)
        data_note(data, "A missing share, as for %s: %s.", unread->row->memory, unread->row->detail);
    if (*absent)
        data_note(data, "No figure here: %s.", absent);
}

/* `usual` fixes the axes that are not shown. */
static void fill_effects(struct figure_data *data, enum label_axis axis, struct results figures, const label *usual)
{
    struct results speedups = results_prefer(WHERE(figures, PERSISTENCE_GROUP, SPEEDUP_METRIC), usual);
    struct results shares = results_prefer(WHERE(figures, PERSISTENCE_GROUP, RESIDENT_METRIC), usual);
    struct results sized = MOST_OF(PREFER(results_where(speedups, persisting), USUAL_HOT_SIZE), AXIS_SIZE);

    if (!sized.count)
        return;

    label size = sized.items[0]->labels[AXIS_SIZE];
    struct block blocks[] = {
        block_of(WHERE(speedups, size), "Speed-up, one kernel", axis, QUERY(MIXED_TOPIC, GATHER_TOPIC)),
        block_of(WHERE(speedups, size), "Speed-up, two kernels", axis, QUERY(ALTERNATE_TOPIC)),
        block_of(WHERE(shares, size), "Share still in L2", axis, QUERY(ALTERNATE_TOPIC, MIXED_TOPIC, GATHER_TOPIC)),
    };

    /* Two kernels in turn gain little from a hint, so they are shown only for what one kernel leaves out. */
    if (lines_of(data->report, blocks, 2, axis).count == lines_of(data->report, blocks, 1, axis).count)
        blocks[1] = (struct block){0};

    struct groups lines = lines_of(data->report, blocks, COUNT_OF(blocks), axis);

    if (lines.count < 2)
        return;
    lines.count = lines.count < GRID_LINES_MOST ? lines.count : GRID_LINES_MOST;
    for (size_t i = 0; i < lines.count; i++) {
        const struct result *head = lines.items[i].items[0];

        data_add(data, (struct record){"row", .y = (double)i + 1,
                                       .text = axis == AXIS_ROUTE ? route_words(head) : head->row->memory});
    }
    data_note(data, "Hot set: %s. Streaming is on the traffic, and persisting on the hot set.",
              size_of(sized.items[0]).text);
    for (size_t i = 0, column = 0; i < COUNT_OF(blocks); i++)
        column = add_block(data, &blocks[i], lines, axis, column);
    note_gaps(data, lines, axis, size);
}

void fill_memory_hints(struct figure_data *data)
{
    fill_effects(data, AXIS_MEMORY, data->subject->figures, QUERY(NO(ROUTE), ASSOCIATE_ROUTE, NO(NODE), NEAR_NODE));
}

void fill_spellings(struct figure_data *data)
{
    fill_effects(data, AXIS_ROUTE, WHERE(data->subject->figures, STREAMING_HINT, PERSISTING_HINT),
                 QUERY(DEVICE_MEMORY));
}
