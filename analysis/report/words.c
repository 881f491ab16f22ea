#include "analysis/report/words.h"

#include <math.h>
#include <string.h>

int size_digits(double amount)
{
    return fmod(amount, 0.125) == 0 ? 5 : 4;
}

struct word size_words(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    struct word word;
    size_t unit = 0;

    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    FORMAT_STRING(word.text, "%.*g %s", size_digits(bytes), bytes, bytes == 0 ? "MiB" : units[unit]);
    return word;
}

struct word number_words(double number)
{
    struct word word;
    int decimals = number > 0 ? (int)fmin(8, fmax(0, 2 - floor(log10(number)))) : 0;

    FORMAT_STRING(word.text, "%.*f", decimals, number);
    return word;
}

struct unit unit_for(const struct row *row)
{
    if (!same_string(row->unit, "ns") || row->value < 1e3)
        return (struct unit){row->unit, 1};
    return row->value < 1e6 ? (struct unit){"µs", 1e3} : (struct unit){"ms", 1e6};
}

struct word value_words(const struct row *row)
{
    struct unit unit = unit_for(row);
    struct word word;

    FORMAT_STRING(word.text, "%.64s %.16s", number_words(row->value / unit.scale).text, unit.name);
    return word;
}

/* In the order in which they are shown. */
static const struct {
    const char *axis, *value, *words;
} phrases[] = {
    {"method", "memcpy", "cudaMemcpyAsync"},
    {"method", "2d", "cudaMemcpy2DAsync"},
    {"method", "3d", "cudaMemcpy3DAsync"},
    {"method", "batch", "cudaMemcpyBatchAsync"},
    {"method", "kernel", "a kernel"},
    {"way", "one", ""},
    {"way", "both", "both ways at once"},
    {"way", "all", "all GPUs at once"},
    {"move", "gpu-faults", "first reads on the GPU"},
    {"move", "prefetch-to-gpu", "prefetch to the GPU"},
    {"move", "cpu-faults", "first reads on the CPU"},
    {"move", "prefetch-to-cpu", "prefetch to the CPU"},
    {"advice", "none", "no advice"},
    {"advice", "read-mostly", "read mostly"},
    {"advice", "prefer-device", "prefers the GPU"},
    {"advice", "prefer-host", "prefers the host"},
    {"advice", "accessed-by", "accessed by GPU"},
    {"call", "allocate", "allocate"},
    {"call", "free", "free"},
    {"call", "register", "cudaHostRegister"},
    {"call", "unregister", "cudaHostUnregister"},
    {"call", "map", "cuMemMap"},
    {"call", "set-access", "grant the GPU access"},
    {"call", "reuse", "allocate what the pool has kept"},
    {"call", "growth", "allocate by growing the pool"},
    {"call", "context", "create the context"},
    {"call", "stream", "create a stream"},
    {"call", "launch", "launch a kernel and wait for it"},
    {"call", "set-aside", "change the set-aside"},
};

const char *axis_words(struct report *report, const struct row *row, const char *axis)
{
    struct word value = row_axis(row, axis);

    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (same_string(phrases[i].axis, axis) && same_string(phrases[i].value, value.text))
            return phrases[i].words;
    return report_format(report, "%s", value.text);
}

const char *kind_words(struct report *report, const struct row *row)
{
    return row_matches(row, "data=uniform") ? report_join(report, row->memory, "uniform data") : row->memory;
}

const char *workload_words(const struct row *row)
{
    static const char *const names[][2] = {
        {"topic=mixed", "one kernel, hot set read in order"}, {"topic=gather", "one kernel, gather from a hot table"},
        {"topic=alternate", "two kernels in turn"},           {"topic=histogram", "one kernel, atomics on a hot table"},
        {"topic=compete", "two competing streams"},
    };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (row_matches(row, names[i][0]))
            return names[i][1];
    return "another workload";
}

const char *route_words(const struct row *row)
{
    size_t index = term_index(&all_routes, row->route);

    return index < all_routes.count ? term_at(&all_routes, index)->help : row->route;
}

const char *hinted_array_words(const struct row *row)
{
    if (row_matches(row, "on=inputs,output"))
        return row_matches(row, "on=inputs") ? "inputs" : "output";
    return row_matches(row, "on=traffic") ? "traffic" : "hot set";
}

const char *hint_words(struct report *report, const struct row *row)
{
    struct word share = row_axis(row, "share"), property = row_axis(row, "property");
    const char *what = report_format(report, "%s %s", row->hint, hinted_array_words(row));

    const char *route = route_words(row) + (starts_with(route_words(row), "cuda::") ? strlen("cuda::") : 0);

    if (row_matches(row, "hint=none"))
        return "no hint";
    if (row_matches(row, "on=both"))
        what = report_format(report, "%s + streaming", row->hint);
    if (*property.text)
        return report_format(report, "%s %s, %s", property.text, share.text, route);
    if (*share.text)
        return report_format(report, "%s window, hitRatio %s",
                             row_matches(row, "hint=persisting on=hot") ? row->route : what, share.text);
    return row_matches(row, "route=associate") ? what : report_format(report, "%s with %s", what, route);
}

/* One pass for each listed word keeps the order of equals, and the time linear in the groups. */
void groups_order(struct groups groups, const char *axis, const char *list)
{
    char item[32];
    size_t placed = 0;

    while (list_next(&list, ',', item, sizeof item)) {
        for (size_t i = placed; i < groups.count; i++) {
            struct rows group = groups.items[i];

            if (!same_string(row_axis(group.items[0], axis).text, item))
                continue;
            for (size_t at = i; at > placed; at--)
                groups.items[at] = groups.items[at - 1];
            groups.items[placed++] = group;
        }
    }
}

void groups_order_as_catalogue(struct report *report, struct groups groups, const char *axis)
{
    struct text list = {0};

    if (list_contains("memory from to", ' ', axis))
        memory_kinds_by_place(&list);
    if (same_string(axis, "hint"))
        terms_append(&all_hints, NULL, &list);
    if (same_string(axis, "route"))
        terms_append(&all_routes, NULL, &list);
    if (same_string(axis, "kernel"))
        terms_append(&all_kernels, NULL, &list);
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (same_string(phrases[i].axis, axis))
            text_printf(&list, "%s%s", list.length ? "," : "", phrases[i].value);
    groups_order(groups, axis, text_string(&list));
    report->failed |= list.failed;
    text_free(&list);
}
