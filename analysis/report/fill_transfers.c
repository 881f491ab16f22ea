/* Copies between host and GPU: against size, by kind of memory, and by method. */
#include "analysis/report/curves.h"
#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"

static const struct direction {
    const char *title;
    label host_end;
    query usual;
} directions[] = {
    {"Host to GPU", FROM_HOST, {TO_DEVICE, FROM_PINNED, FROM_PAGEABLE}},
    {"GPU to host", TO_HOST, {FROM_DEVICE, TO_PINNED, TO_PAGEABLE}},
};

static struct results usual_rates(const struct subject *subject, const struct direction *direction)
{
    return results_prefer(WHERE(subject->host_transfers, BANDWIDTH_METRIC, direction->host_end), direction->usual);
}

static const char *method_words(struct report *report, const struct result *result)
{
    return report_join(report, words_on(result, AXIS_METHOD), words_on(result, AXIS_WAY));
}

static const char *kind_at(const struct result *result, bool host_end)
{
    return value_on(result, IS(result, FROM_HOST) == host_end ? AXIS_FROM : AXIS_TO);
}

/* "pinned", or "pinned and pool" if the GPU's end is not the usual one. */
static const char *ends_words(struct report *report, const struct result *result)
{
    return report_format(report, IS(result, FROM_DEVICE) || IS(result, TO_DEVICE) ? "%s" : "%s and %s",
                         kind_at(result, true), kind_at(result, false));
}

static void add_sweeps(struct curves *curves, const struct subject *subject, const struct direction *direction)
{
    struct report *report = subject->report;
    struct groups sweeps = results_sweeps(PREFER(usual_rates(subject, direction), ONE_WAY, MEMCPY_METHOD), AXIS_SIZE);

    FOR_EACH (const struct results, sweep, sweeps.items, sweeps.count) {
        const struct result *head = sweep->items[0];
        const char *name = report_join(report, ends_words(report, head),
                                       IS(head, MEMCPY_METHOD, ONE_WAY) ? "" : method_words(report, head));

        /* Two far-apart sizes say nothing of what lies between them. */
        if (sweep->count > 2)
            curves_add(curves, subject, (struct curve){direction->title, name, 0, *sweep});
    }
}

void fill_transfer(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_size};

    FOR_EACH (const struct direction, direction, directions, COUNT_OF(directions))
        FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count)
            add_sweeps(&curves, subject, direction);
    curves_finish(&curves);
    data_add_link_rules(data, "y-rule");
}

/* In both directions, at the size for which the two kinds have the most figures. */
static void add_pair(struct grid *grid, struct results rates, const char *host, const char *device)
{
    struct report *report = grid->data->report;
    struct results pair = results_with_room(report, rates.count);

    for (size_t i = 0; pair.items && i < rates.count; i++)
        if (same_string(kind_at(rates.items[i], true), host) && same_string(kind_at(rates.items[i], false), device))
            pair.items[pair.count++] = rates.items[i];
    pair = MOST_OF(pair, AXIS_SIZE);
    if (pair.count)
        grid_add_line(grid, report_join(report, ends_words(report, pair.items[0]), size_of(pair.items[0]).text), pair);
}

static bool is_in_a_column(const struct result *result)
{
    return IS(result, MEMCPY_METHOD, ONE_WAY, BOTH_WAYS) || IS(result, KERNEL_METHOD, ONE_WAY);
}

void fill_transfer_memory(struct figure_data *data)
{
    struct results rates = results_if(WHERE(data->subject->host_transfers, BANDWIDTH_METRIC), is_in_a_column);
    struct grid grid = {.data = data};

    for (int pinned = 1; pinned >= 0; pinned--)
        FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count)
            if (kind->place == PLACE_HOST && (kind->type == TYPE_PINNED) == pinned)
                add_pair(&grid, rates, kind->term.name, "device");
    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count)
        if (kind->place == PLACE_DEVICE && !same_string(kind->term.name, "device"))
            add_pair(&grid, rates, "pinned", kind->term.name);
    if (grid.line_count < 2)
        return;
    FOR_EACH (const struct direction, way, directions, COUNT_OF(directions)) {
        grid_add_column(&grid,
                        (struct grid_column){way->title, "memcpy", .wanted = {way->host_end, MEMCPY_METHOD, ONE_WAY}});
        grid_add_column(&grid, (struct grid_column){way->title, "both ways", .wanted = {way->host_end, BOTH_WAYS}});
        grid_add_column(&grid, (struct grid_column){way->title, "kernel", .wanted = {way->host_end, KERNEL_METHOD}});
    }
    grid_finish(&grid, bandwidth_shade);
    data_vital_note(data,
                    report_format(data->report, "Coloured where a figure differs from that of %s by more than noise.",
                                  ends_words(data->report, grid.lines[0].items[0])));
}

/* Of the two kinds of memory and the size that have the most methods. */
static void add_methods(struct figure_data *data, struct names *names, const struct subject *subject,
                        const struct direction *direction)
{
    struct report *report = data->report;
    struct groups methods =
        GROUP_BY(MOST_OF(usual_rates(subject, direction), AXIS_FROM, AXIS_TO, AXIS_SIZE), AXIS_WAY, AXIS_METHOD);

    for (size_t i = 0; methods.count > 1 && i < methods.count; i++) {
        const struct result *result = methods.items[i].items[0];
        const char *name = report_format(report, "%s: %s", direction->title, method_words(report, result));

        if (!IS(result, FROM_PINNED, FROM_DEVICE, TO_PINNED, TO_DEVICE, USUAL_HOST_SIZE))
            name = report_join(report, name, report_join(report, ends_words(report, result), size_of(result).text));
        data_add_bar(data, names, subject, name, result);
    }
}

void fill_transfer_methods(struct figure_data *data)
{
    struct names names = {0};

    FOR_EACH (const struct direction, direction, directions, COUNT_OF(directions))
        FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count)
            add_methods(data, &names, subject, direction);
    names_free(&names);
    data_add_run_keys(data);
    data_add_link_rules(data, "x-rule");
    data_vital_note(data, "64 MiB of pinned memory, unless a row says otherwise.");
}
