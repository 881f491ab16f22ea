/* The heat maps of allocation and of migration. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"
#include "analysis/report/words.h"

/* A microsecond or less has no colour. */
static double shade_of_time(const struct row *row, const struct row *control)
{
    (void)control;
    return row_is_sound(row) ? fmin(1, 1e3 / row->value) : 1;
}

void fill_allocation(struct figure_data *data)
{
    static const char *const calls[][2] = {{"Allocate", "allocate"}, {"Free", "free"}};
    struct report *report = data->report;
    struct rows rows = rows_measured(report, data->subject->run, "latency", "group=allocation call=allocate,free");
    struct grid grid = {.data = data};

    rows_sort(rows);

    struct groups kinds = rows_group(report, rows, "memory"), sizes = rows_group(report, rows, "size");

    groups_order_as_catalogue(report, kinds, "memory");
    FOR_EACH (const struct rows, kind, kinds.items, kinds.count)
        grid_add_line(&grid, kind->items[0]->memory, *kind);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        FOR_EACH (const struct rows, size, sizes.items, sizes.count) {
            const struct row *row = size->items[0];

            if (row->bytes >= 1)
                grid_add_column(&grid,
                                (struct grid_column){
                                    calls[i][0], report_format(report, "%s", size_words(row->bytes).text),
                                    report_format(report, "call=%s size=%s", calls[i][1], row_axis(row, "size").text)});
        }
    }
    grid_finish(&grid, shade_of_time);
}

void fill_migration(struct figure_data *data)
{
    static const struct grid_column columns[] = {
        {"To the GPU", "first reads", "move=gpu-faults"},
        {"To the GPU", "prefetch", "move=prefetch-to-gpu"},
        {"To the CPU", "first reads", "move=cpu-faults"},
        {"To the CPU", "prefetch", "move=prefetch-to-cpu"},
    };
    struct report *report = data->report;
    struct rows rows = rows_measured(report, data->subject->run, "bandwidth", "group=migration");
    struct grid grid = {.data = data};

    rows = groups_largest(rows_group(report, rows, "memory size"));
    if (!rows.count)
        return;

    struct groups advice = rows_group(report, rows, "advice");

    groups_order_as_catalogue(report, advice, "advice");
    FOR_EACH (const struct rows, line, advice.items, advice.count)
        grid_add_line(&grid, axis_words(report, line->items[0], "advice"), *line);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        grid_add_column(&grid, columns[i]);
    grid_finish(&grid, bandwidth_shade);
    data_vital_note(data, report_format(report, "%s of %s memory. Advice can let the GPU read pages where they are.",
                                        size_words(rows.items[0]->bytes).text, rows.items[0]->memory));
    data_note(data, "Coloured where a figure differs from the first row’s by more than noise.");
}
