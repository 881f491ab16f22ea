/* The heat maps, each of one run. */
#include <math.h>
#include <string.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/words.h"

/* More would not be legible. */
enum { GRID_COLUMNS_MOST = 12, MEMORY_COLUMNS_MOST = 18, ROWS_MOST = 32 };

/* Distinct numbers in rising order. */
struct ticks {
    double values[ROWS_MOST];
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
    struct report *report = data->report;
    const struct run *run = data->subject->run;
    struct rows rows = rows_measured(report, run, "speedup", "group=persistence hint=persisting on=hot share=");
    struct ticks sizes = {0}, set_asides = {0};
    bool filled[GRID_COLUMNS_MOST + 1][ROWS_MOST + 1] = {{false}};
    double margin = speedup_margin(report, run);
    size_t left_out = 0;

    rows = rows_prefer(report, rows, "topic=mixed memory=device route=associate");
    rows = groups_largest(rows_group(report, rows, "topic memory route node"));
    for (size_t i = 0; i < rows.count; i++) {
        ticks_add(&sizes, rows.items[i]->bytes, GRID_COLUMNS_MOST);
        ticks_add(&set_asides, rows.items[i]->set_aside, ROWS_MOST);
    }
    if (!rows.count || sizes.count * set_asides.count < 2)
        return;
    label_grid(data, &sizes, &set_asides);
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = rows.items[i];
        size_t column = ticks_find(&sizes, row->bytes), line = ticks_find(&set_asides, row->set_aside);

        /* Two requests can round to one set-aside. */
        if (column && line && !filled[column][line])
            data_add_cell(data, column, set_asides.count + 1 - line, speedup_effect(row, margin) ? row->value : 1, row);
        filled[column][line] = true;
        left_out += !column || !line;
    }
    data_note(data, "Workload: %s. Hot set in %s memory, hinted with %s.", workload_words(rows.items[0]),
              rows.items[0]->memory, route_words(rows.items[0]));
    data_note(data,
              "A cell is coloured only if its whole interval is "
              "more than %.2g per cent away from 1.",
              100 * margin);
    data_note_left_out(data, left_out);
}

static void label_memory_columns(struct figure_data *data, struct groups columns)
{
    for (size_t i = 0, first = 0; i < columns.count; i++) {
        const struct row *row = columns.items[i].items[0];

        data_add(data, (struct record){"column", .x = (double)i + 1, .text = row->hint});
        if (i + 1 < columns.count && same_string(row->kernel, columns.items[i + 1].items[0]->kernel))
            continue;
        data_add(data, (struct record){"span", .low = (double)first + 1, .high = (double)i + 1, .text = row->kernel});
        first = i + 1;
    }
}

/* Each kind is shown at the size for which it has the most kernels and hints. */
static void fill_memory_map(struct figure_data *data, struct rows rows)
{
    struct report *report = data->report;
    struct groups kinds = rows_group(report, rows, "memory"), columns = rows_group(report, rows, "kernel hint");
    size_t left_out = 0;

    if (kinds.count < 2)
        return;
    groups_order_as_catalogue(report, kinds, "memory");
    groups_order_as_catalogue(report, columns, "hint");
    groups_order_as_catalogue(report, columns, "kernel");
    for (; columns.count > MEMORY_COLUMNS_MOST; columns.count--)
        left_out += columns.items[columns.count - 1].count;
    data_note_left_out(data, left_out);
    label_memory_columns(data, columns);
    for (size_t line = 0; line < kinds.count && line < ROWS_MOST; line++) {
        struct rows kind =
            groups_largest(rows_group(report, kinds.items[line], "size set-aside node threads cache l1"));

        if (!kind.count)
            continue;
        data_add(data, (struct record){
                           "row", .y = (double)line + 1,
                           .text = report_join(report, kind.items[0]->memory, size_words(kind.items[0]->bytes).text)});
        for (size_t column = 0; column < columns.count; column++) {
            const struct row *head = columns.items[column].items[0],
                             *row = rows_find_hinted(kind, head->kernel, head->hint);
            const struct row *control = rows_find_hinted(kind, head->kernel, "none");

            if (row)
                data_add_cell(data, column + 1, line + 1, bandwidth_shade(row, control), row);
        }
    }
}

void fill_cpu_memory(struct figure_data *data)
{
    struct report *report = data->report;
    struct rows rows = rows_measured(report, data->subject->run, "bandwidth", "group=bandwidth agent=cpu");

    rows = rows_prefer(report, rows, "kernel=read,write,copy threads=1");
    rows = groups_largest(rows_group(report, rows, "threads"));
    fill_memory_map(data, rows);
    if (rows.count)
        data_note(data, "Threads: %s.", row_axis(rows.items[0], "threads").text);
}

static const char *map_digits(const struct row *row)
{
    const char *digits = starts_with(row->text, "map:") ? row->text + strlen("map:") : "";
    size_t count = strspn(digits, "0123456789");

    return digits[count] || count > 1024 || isnan(row->set_aside) ? "" : digits;
}

static bool has_map(const struct row *row)
{
    return *map_digits(row) != '\0';
}

static void add_strip(struct figure_data *data, const struct row *row)
{
    struct report *report = data->report;
    const char *digits = map_digits(row);
    double line = (double)data->figures + 1, parts = (double)strlen(digits);

    if (data->figures == ROWS_MOST)
        return;
    data_add(data, (struct record){"row", .y = line,
                                   .text = report_format(report, "%s, %s, %s aside", size_words(row->bytes).text,
                                                         hint_words(report, row), size_words(row->set_aside).text)});
    data_add_row(data, (struct record){"total", .y = line}, row);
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
    static const char *const ways[] = {
        "hint=none set-aside=default",
        "hint=streaming on=traffic",
        "hint=persisting on=hot share=",
        "hint=persisting on=hot share=0.5 route=stream",
        "hint=persisting on=hot share=0.5 route=ptx",
        "hint=persisting on=hot share=0.5 route=annotated",
    };
    struct report *report = data->report;
    struct rows rows = rows_if(report, rows_measured(report, data->subject->run, "resident", ""), has_map);

    rows = rows_prefer(report, rows, "topic=alternate topic=mixed memory=device");
    rows = groups_largest(rows_group(report, rows, "topic memory node"));

    struct rows usual = groups_largest(rows_group(report, rows_prefer(report, rows, "size=0.3L2"), "size"));

    if (!usual.count)
        return;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct rows way =
            rows_prefer(report, rows_where(report, usual, ways[i]), "route=associate set-aside=0,default,0.5max,max");

        rows_sort(way);
        for (size_t j = 0; j < way.count; j++)
            add_strip(data, way.items[j]);
    }

    struct rows others = rows_prefer(report, rows_where(report, rows, ways[2]), "route=associate set-aside=0.5max");

    rows_sort(others);
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i]->bytes > usual.items[0]->bytes)
            add_strip(data, others.items[i]);
    data_note(data, "Workload: %s. Hot set in %s memory.", workload_words(usual.items[0]), usual.items[0]->memory);
}
