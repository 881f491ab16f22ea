/* L2's two sides: near and far kernels beside ordinary ones, and the map. */
#include <stdlib.h>
#include <string.h>

#include "analysis/report/curves.h"
#include "analysis/report/figures.h"

/* Larger and smaller arrays would only crowd the sizes at which the sides differ. Lists are in order of size. */
static struct results within_sizes(struct results line, struct results model)
{
    while (model.count > 1 && line.count && line.items[0]->row->bytes < model.items[0]->row->bytes)
        line.items++, line.count--;
    while (model.count > 1 && line.count && results_last(line)->row->bytes >= 2 * results_last(model)->row->bytes)
        line.count--;
    return line;
}

/* A panel for each kernel that was swept by side. */
static void add_sweeps_by_side(struct curves *curves, const struct subject *subject, const label *wanted,
                               enum label_axis axis)
{
    struct groups kernels = GROUP_BY(results_where(subject->by_side, wanted), AXIS_KERNEL);

    FOR_EACH (const struct results, kernel, kernels.items, kernels.count) {
        struct results longest = groups_largest(results_sweeps(*kernel, axis));

        if (!longest.count)
            continue;

        const struct result *head = longest.items[0];
        const struct results lines[] = {results_like(subject->figures, head, axis),
                                        results_like(WHERE(*kernel, NEAR_SIDE), head, axis),
                                        results_like(WHERE(*kernel, FAR_SIDE), head, axis)};
        static const char *const names[] = {"ordinary", "near side only", "far side only"};
        static const size_t styles[] = {7, 1, 2};
        const char *title = report_join(subject->report, head->row->kernel,
                                        axis == AXIS_SIZE ? words_on(head, AXIS_L1) : size_of(head).text);

        for (size_t i = 0; i < COUNT_OF(lines); i++)
            curves_add(curves, subject, (struct curve){title, names[i], styles[i], within_sizes(lines[i], lines[2])});
    }
}

static void fill_by_side(struct curves curves, const label *wanted, enum label_axis axis)
{
    struct report *report = curves.data->report;

    FOR_EACH (const struct subject, subject, report->subjects, report->count)
        add_sweeps_by_side(&curves, subject, wanted, axis);
    curves_finish(&curves);
}

void fill_sides_bandwidth(struct figure_data *data)
{
    fill_by_side((struct curves){data, .x_of = x_of_size}, QUERY(BANDWIDTH_GROUP, BANDWIDTH_METRIC, UNHINTED),
                 AXIS_SIZE);
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
    data_add_fact_rules(data, "y-rule", "peak_bandwidth", "peak of device memory");
}

void fill_sides_cost(struct figure_data *data)
{
    fill_by_side((struct curves){data, .x_of = x_of_set_aside}, QUERY(COST_TOPIC, BANDWIDTH_METRIC), AXIS_SET_ASIDE);
    data_add_fact_rules(data, "x-rule", "set_aside_default", "default set-aside");
}

enum { CHUNK_KIB = 4, STRIP_CHUNKS = 128, STRIPS = 4, DIGITS_MOST = 1024 };

static void add_strip(struct figure_data *data, const char *name, const char *digits)
{
    size_t count = strspn(digits, "01");
    double line = (double)++data->figures;

    data_add(data, (struct record){"row", .y = line, .text = name});
    for (size_t i = 0; i < count && count <= DIGITS_MOST; i++)
        data_add(data, (struct record){"part", .y = line, .value = digits[i] - '0', .low = (double)i / (double)count,
                                       .high = (double)(i + 1) / (double)count});
}

static const char *part_of_map(const struct result *result, const char *key)
{
    const char *value = keyed_value(result->row->text, ' ', key);

    return value ? value : "";
}

/* The check has found that the rule holds for every chunk, so the first page is drawn by the rule. */
void fill_sides_map(struct figure_data *data)
{
    struct report *report = data->report;
    struct results checks = results_with(WHERE(data->subject->all, SIDES_GROUP), STATUS_PASS);

    for (size_t i = 0; i < checks.count && !data->figures; i++) {
        const char *multiprocessors = part_of_map(checks.items[i], "multiprocessors");
        const char *pages = part_of_map(checks.items[i], "pages");
        unsigned long mask = strtoul(part_of_map(checks.items[i], "mask"), NULL, 16);

        if (!mask || !strspn(multiprocessors, "01") || !strspn(pages, "01"))
            continue;
        add_strip(data, report_format(report, "%zu multiprocessors", strspn(multiprocessors, "01")), multiprocessors);
        add_strip(data, report_format(report, "%zu pages, first chunk", strspn(pages, "01")), pages);
        for (unsigned long strip = 0; strip < STRIPS; strip++) {
            char digits[STRIP_CHUNKS + 1] = "";

            for (unsigned long chunk = 0; chunk < STRIP_CHUNKS; chunk++)
                digits[chunk] =
                    (char)(*pages ^ __builtin_parityl((strip * STRIP_CHUNKS + chunk) * CHUNK_KIB * KIB & mask));
            add_strip(data, report_format(report, "first page, from %lu KiB", strip * STRIP_CHUNKS * CHUNK_KIB),
                      digits);
        }
        data_note(data, "Within a page, the side changes with each of the address bits in 0x%lX.", mask);
    }
}
