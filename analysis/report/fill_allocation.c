/* The heat maps of allocation and of migration. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"

/* A microsecond or less has no colour. */
static double shade_of_time(const struct result *result, const struct result *control)
{
    (void)control;
    return IS(result, SOUND) ? fmin(1, 1e3 / result->row->value) : 1;
}

void fill_allocation(struct figure_data *data)
{
    struct results times = WHERE(data->subject->figures, ALLOCATION_GROUP, LATENCY_METRIC, ALLOCATE_CALL, FREE_CALL);
    struct groups kinds = GROUP_BY(times, AXIS_MEMORY), columns = GROUP_BY(times, AXIS_CALL, AXIS_SIZE);
    struct grid grid = {.data = data};

    FOR_EACH (const struct results, kind, kinds.items, kinds.count)
        grid_add_line(&grid, kind->items[0]->row->memory, *kind);
    FOR_EACH (const struct results, column, columns.items, columns.count) {
        const struct result *head = column->items[0];

        if (head->row->bytes >= 1)
            grid_add_column(&grid, (struct grid_column){IS(head, FREE_CALL) ? "Free" : "Allocate",
                                                        report_format(data->report, "%s", size_of(head).text),
                                                        .wanted = {head->labels[AXIS_CALL], head->labels[AXIS_SIZE]}});
    }
    grid_finish(&grid, shade_of_time);
}

void fill_migration(struct figure_data *data)
{
    static const struct grid_column columns[] = {
        {"To the GPU", "first reads", .wanted = {GPU_FAULTS}},
        {"To the GPU", "prefetch", .wanted = {GPU_PREFETCH}},
        {"To the CPU", "first reads", .wanted = {CPU_FAULTS}},
        {"To the CPU", "prefetch", .wanted = {CPU_PREFETCH}},
    };
    struct results rates =
        MOST_OF(WHERE(data->subject->figures, MIGRATION_GROUP, BANDWIDTH_METRIC), AXIS_MEMORY, AXIS_SIZE);
    struct groups advice = GROUP_BY(rates, AXIS_ADVICE);
    struct grid grid = {.data = data};

    if (!rates.count)
        return;
    FOR_EACH (const struct results, line, advice.items, advice.count)
        grid_add_line(&grid, words_on(line->items[0], AXIS_ADVICE), *line);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        grid_add_column(&grid, columns[i]);
    grid_finish(&grid, bandwidth_shade);
    data_vital_note(data,
                    report_format(data->report, "%s of %s memory. Advice can let the GPU read pages where they are.",
                                  size_of(rates.items[0]).text, rates.items[0]->row->memory));
    data_note(data, "Coloured where a figure differs from the first row’s by more than noise.");
}
