/* Copies between host and GPU: against size, by kind of memory, and by method. */
#include "analysis/report/curves.h"
#include "analysis/report/effect.h"
#include "analysis/report/figures.h"
#include "analysis/report/grid.h"
#include "analysis/report/transfers.h"
#include "analysis/report/words.h"

static const struct direction {
    const char *title, *query;
    const char *host_end, *usual;
} directions[] = {
    {"Host to GPU", TO_GPU, "from", "to=device from=pinned,pageable"},
    {"GPU to host", TO_HOST, "to", "from=device to=pinned,pageable"},
};

static void add_link_rules(struct figure_data *data, const char *kind)
{
    struct rule rules[RUNS_SHOWN_MOST] = {{0}};

    for (size_t i = 0; i < data->report->count; i++)
        rules[i] = link_rule(data->report, &data->report->subjects[i]);
    data_add_rules(data, kind, rules);
}

static const char *method_words(struct report *report, const struct row *row)
{
    return report_join(report, axis_words(report, row, "method"), axis_words(report, row, "way"));
}

/* "pinned", or "pinned and pool" if the GPU's end is not the usual one. */
static const char *ends_words(struct report *report, const struct row *row)
{
    bool to_gpu = row_matches(row, TO_GPU);
    struct word host = row_axis(row, to_gpu ? "from" : "to"), device = row_axis(row, to_gpu ? "to" : "from");

    return report_format(report, same_string(device.text, "device") ? "%s" : "%s and %s", host.text, device.text);
}

static void add_sweeps(struct curves *curves, const struct subject *subject, const struct direction *direction)
{
    struct report *report = curves->data->report;
    struct rows rows = rows_where(report, host_transfers(report, subject->run, "bandwidth"), direction->query);
    struct groups sweeps = rows_sweeps(
        report, rows_prefer(report, rows_prefer(report, rows, direction->usual), "way=one method=memcpy"), "size");

    groups_order_as_catalogue(report, sweeps, direction->host_end);
    FOR_EACH (const struct rows, sweep, sweeps.items, sweeps.count) {
        const struct row *row = sweep->items[0];
        const char *name = report_join(report, ends_words(report, row),
                                       row_matches(row, "method=memcpy way=one") ? "" : method_words(report, row));

        /* Two far-apart sizes say nothing of what lies between them. */
        if (sweep->count > 2)
            curves_add(curves, subject, (struct curve){direction->title, name, 0, *sweep});
    }
}

void fill_transfer(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_size};

    for (size_t i = 0; i < COUNT_OF(directions); i++)
        for (const struct subject *subject = data->report->subjects; subject < data->report->end; subject++)
            add_sweeps(&curves, subject, &directions[i]);
    curves_finish(&curves);
    add_link_rules(data, "y-rule");
}

/* At the size for which the pair has the most figures. */
static void add_pair(struct grid *grid, struct rows rows, const char *host, const char *device)
{
    struct report *report = grid->data->report;

    rows = groups_largest(rows_group(report, transfers_between(report, rows, host, device), "size"));
    if (rows.count)
        grid_add_line(
            grid, report_join(report, ends_words(report, rows.items[0]), size_words(rows.items[0]->bytes).text), rows);
}

static bool is_in_a_column(const struct row *row)
{
    return row_matches(row, "method=memcpy way=one,both") || row_matches(row, "method=kernel way=one");
}

void fill_transfer_memory(struct figure_data *data)
{
    static const char *const columns[][2] = {
        {"memcpy", "method=memcpy way=one"}, {"both ways", "way=both"}, {"kernel", "method=kernel"}};
    struct report *report = data->report;
    struct rows rows = rows_if(report, host_transfers(report, data->subject->run, "bandwidth"), is_in_a_column);
    struct grid grid = {.data = data};

    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count)
        if (kind->place == PLACE_HOST && kind->type == TYPE_PINNED)
            add_pair(&grid, rows, kind->term.name, "device");
    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count)
        if (kind->place == PLACE_HOST && kind->type != TYPE_PINNED)
            add_pair(&grid, rows, kind->term.name, "device");
    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count)
        if (kind->place == PLACE_DEVICE && !same_string(kind->term.name, "device"))
            add_pair(&grid, rows, "pinned", kind->term.name);
    if (grid.line_count < 2)
        return;
    FOR_EACH (const struct direction, direction, directions, COUNT_OF(directions))
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            grid_add_column(&grid,
                            (struct grid_column){direction->title, columns[i][0],
                                                 report_format(report, "%s %s", direction->query, columns[i][1])});
    grid_finish(&grid, bandwidth_shade);
    data_vital_note(data, report_format(report, "Coloured where a figure differs from that of %s by more than noise.",
                                        ends_words(report, grid.lines[0].items[0])));
}

/* Of the two kinds of memory and the size that have the most methods. */
static void add_methods(struct figure_data *data, struct names *names, const struct subject *subject,
                        const struct direction *direction)
{
    struct report *report = data->report;
    struct rows rows = rows_where(report, host_transfers(report, subject->run, "bandwidth"), direction->query);

    rows = groups_largest(rows_group(report, rows_prefer(report, rows, direction->usual), "from to size"));

    struct groups methods = rows_group(report, rows, "method way");

    groups_order_as_catalogue(report, methods, "method");
    groups_order_as_catalogue(report, methods, "way");
    for (size_t i = 0; methods.count > 1 && i < methods.count; i++) {
        const struct row *row = methods.items[i].items[0];
        const char *name = report_format(report, "%s: %s", direction->title, method_words(report, row));

        if (!row_matches(row, "from=pinned,device to=pinned,device size=64MiB"))
            name = report_join(report, name, report_join(report, ends_words(report, row), size_words(row->bytes).text));
        data_add_bar(data, names, subject, name, row);
    }
}

void fill_transfer_methods(struct figure_data *data)
{
    struct names names = {0};

    for (size_t i = 0; i < COUNT_OF(directions); i++)
        for (const struct subject *subject = data->report->subjects; subject < data->report->end; subject++)
            add_methods(data, &names, subject, &directions[i]);
    names_free(&names);
    data_add_run_keys(data);
    add_link_rules(data, "x-rule");
    data_vital_note(data, "64 MiB of pinned memory, unless a row says otherwise.");
}
