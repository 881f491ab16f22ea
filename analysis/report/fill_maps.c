/* The heat maps, each of one run. */
#include <math.h>
#include <string.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"

/* More would not be legible. */
enum { SIZES_MOST = 12 };

/* Distinct numbers in rising order. */
struct ticks {
    double values[GRID_LINES_MOST];
    size_t count;
};

static void ticks_add(struct ticks *ticks, double value, size_t most)
{
    size_t at = 0;

    while (at < ticks->count && ticks->values[at] < value)
        at++;
    if (isnan(value) || ticks->count == most || (at < ticks->count && ticks->values[at] == value))
        return;
    memmove(&ticks->values[at + 1], &ticks->values[at], (ticks->count++ - at) * sizeof value);
    ticks->values[at] = value;
}

/* From 1; 0 if it is absent. */
static size_t ticks_find(const struct ticks *ticks, double value)
{
    for (size_t i = 0; i < ticks->count; i++)
        if (ticks->values[i] == value)
            return i + 1;
    return 0;
}

static void label_grid(struct figure_data *data, const struct ticks *sizes, const struct ticks *set_asides)
{
    struct report *report = data->report;
    const struct run *run = data->subject->run;
    double l2 = fact_number(run, "l2_bytes");

    for (size_t i = 0; i < sizes->count; i++) {
        double bytes = sizes->values[i];

        data_add(data, (struct record){"column", .x = (double)i + 1,
                                       .text = report_format(report, "%.*g%s", size_digits(bytes / (double)MIB),
                                                             bytes / (double)MIB, bytes == l2 ? " (L2)" : "")});
    }
    for (size_t i = 0; i < set_asides->count; i++) {
        double bytes = set_asides->values[i];
        const char *remark = bytes == fact_number(run, "set_aside_default") ? "(default) "
                             : bytes == fact_number(run, "set_aside_max")   ? "(maximum) "
                                                                            : "";

        data_add(data, (struct record){"row", .y = (double)(set_asides->count - i),
                                       .text = report_format(report, "%s%.*g", remark, size_digits(bytes / (double)MIB),
                                                             bytes / (double)MIB)});
    }
}

void fill_speedup_grid(struct figure_data *data)
{
    struct results cells =
        WHERE(data->subject->figures, PERSISTENCE_GROUP, SPEEDUP_METRIC, PERSISTING_HINT, ON_HOT, NO(SHARE));
    struct ticks sizes = {0}, set_asides = {0};
    bool filled[SIZES_MOST + 1][GRID_LINES_MOST + 1] = {{false}};
    double margin = data->subject->margin;
    size_t left_out = 0;

    cells = MOST_OF(PREFER(cells, MIXED_TOPIC, DEVICE_MEMORY, ASSOCIATE_ROUTE), AXIS_TOPIC, AXIS_MEMORY, AXIS_ROUTE,
                    AXIS_NODE);
    for (size_t i = 0; i < cells.count; i++) {
        ticks_add(&sizes, cells.items[i]->row->bytes, SIZES_MOST);
        ticks_add(&set_asides, cells.items[i]->row->set_aside, GRID_LINES_MOST);
    }
    if (!cells.count || sizes.count * set_asides.count < 2)
        return;
    label_grid(data, &sizes, &set_asides);
    for (size_t i = 0; i < cells.count; i++) {
        const struct result *cell = cells.items[i];
        size_t column = ticks_find(&sizes, cell->row->bytes), line = ticks_find(&set_asides, cell->row->set_aside);

        /* Two requests can round to one set-aside. */
        if (column && line && !filled[column][line])
            data_add_cell(data, column, set_asides.count + 1 - line,
                          speedup_effect(cell, margin) ? cell->row->value : 1, cell);
        filled[column][line] = true;
        left_out += !column || !line;
    }
    data_note(data, "Workload: %s. Hot set in %s memory, hinted with %s.", words_on(cells.items[0], AXIS_TOPIC),
              cells.items[0]->row->memory, route_words(cells.items[0]));
    data_note(data, "A cell is coloured only if its whole interval is more than %.2g per cent away from 1.",
              100 * margin);
    data_note_left_out(data, left_out);
}

/* Each kind is shown at the size for which it has the most kernels and hints. */
void fill_cpu_memory(struct figure_data *data)
{
    struct results rates = WHERE(data->subject->figures, BANDWIDTH_GROUP, BANDWIDTH_METRIC, CPU_AGENT);

    rates = MOST_OF(PREFER(rates, READ_KERNEL, WRITE_KERNEL, COPY_KERNEL, ONE_THREAD), AXIS_THREADS);

    struct groups kinds = GROUP_BY(rates, AXIS_MEMORY), columns = GROUP_BY(rates, AXIS_KERNEL, AXIS_HINT);
    struct grid grid = {.data = data};

    if (kinds.count < 2)
        return;
    FOR_EACH (const struct results, kind, kinds.items, kinds.count) {
        struct results line = MOST_OF(*kind, AXIS_SIZE, AXIS_NODE, AXIS_CACHE);

        if (line.count)
            grid_add_line(&grid, report_join(data->report, line.items[0]->row->memory, size_of(line.items[0]).text),
                          line);
    }
    FOR_EACH (const struct results, column, columns.items, columns.count) {
        const struct result *head = column->items[0];
        label kernel = head->labels[AXIS_KERNEL];

        grid_add_column(&grid,
                        (struct grid_column){
                            head->row->kernel, head->row->hint, {kernel, head->labels[AXIS_HINT]}, {kernel, UNHINTED}});
    }
    grid_finish(&grid, bandwidth_shade);
    data_note(data, "Threads: %s.", value_on(rates.items[0], AXIS_THREADS));
}

static const char *map_digits(const struct row *row)
{
    const char *digits = starts_with(row->text, "map:") ? row->text + strlen("map:") : "";
    size_t count = strspn(digits, "0123456789");

    return digits[count] || count > 1024 || isnan(row->set_aside) ? "" : digits;
}

static bool has_map(const struct result *result)
{
    return IS(result, RESIDENT_METRIC) && *map_digits(result->row);
}

static void add_strip(struct figure_data *data, const struct result *result)
{
    struct report *report = data->report;
    const char *digits = map_digits(result->row);
    double line = (double)data->figures + 1, parts = (double)strlen(digits);

    if (data->figures == GRID_LINES_MOST)
        return;
    data_add(data, (struct record){"row", .y = line,
                                   .text = report_format(report, "%s, %s, %s aside", size_of(result).text,
                                                         hint_words(report, result),
                                                         size_words(result->row->set_aside).text)});
    data_add_result(data, (struct record){"total", .y = line}, result);
    for (size_t start = 0, end = 0; digits[start]; start = end) {
        while (digits[end] == digits[start])
            end++;
        data_add(data, (struct record){"part", .y = line, .value = (digits[start] - '0') / 9.0,
                                       .low = (double)start / parts, .high = (double)end / parts});
    }
}

/* The ways to hint the most studied hot set, and then larger hot sets under one of them. */
void fill_residency_map(struct figure_data *data)
{
    static const query ways[] = {
        {UNHINTED, DEFAULT_ASIDE},
        {STREAMING_HINT, ON_TRAFFIC},
        {PERSISTING_HINT, ON_HOT, NO(SHARE)},
        {PERSISTING_HINT, ON_HOT, HALF_SHARE, STREAM_ROUTE},
        {PERSISTING_HINT, ON_HOT, HALF_SHARE, PTX_ROUTE},
        {PERSISTING_HINT, ON_HOT, HALF_SHARE, ANNOTATED_ROUTE},
    };
    struct results maps = FIRST_OF(results_if(data->subject->figures, has_map), ALTERNATE_TOPIC, MIXED_TOPIC);

    maps = MOST_OF(PREFER(maps, DEVICE_MEMORY), AXIS_TOPIC, AXIS_MEMORY, AXIS_NODE);

    struct results usual = MOST_OF(PREFER(maps, USUAL_HOT_SIZE), AXIS_SIZE);
    struct results others = PREFER(results_where(maps, ways[2]), ASSOCIATE_ROUTE, HALF_ASIDE);

    if (!usual.count)
        return;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct results way = PREFER(results_where(usual, ways[i]), ASSOCIATE_ROUTE, NOTHING_ASIDE, DEFAULT_ASIDE,
                                    HALF_ASIDE, MOST_ASIDE);

        for (size_t j = 0; j < way.count; j++)
            add_strip(data, way.items[j]);
    }
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i]->row->bytes > usual.items[0]->row->bytes)
            add_strip(data, others.items[i]);
    data_note(data, "Workload: %s. Hot set in %s memory.", words_on(usual.items[0], AXIS_TOPIC),
              usual.items[0]->row->memory);
}
