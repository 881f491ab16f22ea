#include "base/catalogue/catalogue.h"

#include <string.h>

static const struct term groups[] = {
#define GROUP(name, label, preset, help) {name, help, label, 0},
#include "base/catalogue/groups.def"
};

enum { WRITES_SUMMED, WRITES_STORED };

static const struct kernel_row kernels[KERNEL_COUNT] = {
#define KERNEL(id, name, inputs, output, word, tags, help) {{name, help, tags, 0}, inputs, WRITES_##output},
#include "base/catalogue/kernels.def"
};

static const struct term hints[HINT_COUNT] = {
#define HINT(id, name, tags, help) {name, help, tags, 0},
#include "base/catalogue/hints.def"
};

const struct route_row routes[ROUTE_COUNT] = {
#define ROUTE(id, name, hints, needs, tags, help) {{name, help, tags, 0}, hints, needs},
#include "base/catalogue/routes.def"
};

#define TAG_CHIP "chip"
#define TAG_DEVICE "device"
#define TAG_PEER "peer"
#define TAG_HOST "host"

const struct memory_kind memory_kinds[] = {
#define CUDA_KIND(name, type, place, operations, help, ...)                                                            \
    {{name, help, TAG_##place, TYPE_##type}, TYPE_##type, PLACE_##place, __VA_ARGS__},
#define HOST_KIND CUDA_KIND
#define CHIP_KIND CUDA_KIND
#include "base/catalogue/kinds.def"
};

const struct metric metrics[METRIC_COUNT] = {
#define METRIC(id, name, unit, better, least, most, help) {{name, help, "", 0}, unit, better, least, most},
#include "base/catalogue/metrics.def"
};

const struct term counters[COUNTER_COUNT] = {
#define COUNTER(id, name, help) {name, help, "", 0},
#include "base/catalogue/counters.def"
};

const struct bound_row bound_rows[BOUND_COUNT] = {
#define BOUND(id, name, noise, drift, between, tags, help) {{name, help, tags, 0}, noise, drift, between},
#include "base/catalogue/bounds.def"
};

#define ROWS(table) table, COUNT_OF(table), sizeof((table)[0])

const struct vocabulary all_groups = {"Groups", ROWS(groups)};
const struct vocabulary all_kernels = {"Kernels", ROWS(kernels)};
const struct vocabulary all_hints = {"Hints", ROWS(hints)};
const struct vocabulary all_routes = {"Routes", ROWS(routes)};
const struct vocabulary all_kinds = {"Memory kinds", ROWS(memory_kinds)};
const struct vocabulary all_metrics = {"Metrics", ROWS(metrics)};
const struct vocabulary all_bounds = {"Bounds", ROWS(bound_rows)};

const struct term *term_at(const struct vocabulary *vocabulary, size_t index)
{
    return (const struct term *)((const char *)vocabulary->rows + index * vocabulary->row_bytes);
}

size_t term_index(const struct vocabulary *vocabulary, const char *name)
{
    for (size_t index = 0; index < vocabulary->count; index++) {
        const char *known = term_at(vocabulary, index)->name;

        if (*known == *name && strcmp(known, name) == 0) /* the reader asks several times a row */
            return index;
    }
    return vocabulary->count;
}

bool term_has_tag(const struct vocabulary *vocabulary, size_t index, const char *tag)
{
    return index < vocabulary->count && list_contains(term_at(vocabulary, index)->tags, ' ', tag);
}

size_t terms_append(const struct vocabulary *vocabulary, const char *tag, struct text *list)
{
    size_t appended = 0, visited = 0;

    for (int rank = 0; visited < vocabulary->count; rank++) {
        for (size_t i = 0; i < vocabulary->count; i++) {
            if (tag && term_at(vocabulary, i)->rank != rank)
                continue;
            visited++;
            if (tag && !term_has_tag(vocabulary, i, tag))
                continue;
            text_printf(list, "%s%s", list->length ? "," : "", term_at(vocabulary, i)->name);
            appended++;
        }
    }
    return appended;
}

const struct kernel_row *kernel_named(const char *name)
{
    size_t index = term_index(&all_kernels, name);

    return index < KERNEL_COUNT ? &kernels[index] : NULL;
}

bool is_in_a_group(const char *case_id)
{
    char group[32];

    return list_next(&case_id, '/', group, sizeof group) && term_index(&all_groups, group) < all_groups.count;
}

const struct memory_kind *memory_kind_named(const char *name)
{
    size_t index = term_index(&all_kinds, name);

    return index < all_kinds.count ? &memory_kinds[index] : NULL;
}

bool memory_kind_has_cpu_access(const struct memory_kind *kind)
{
    return kind->type != TYPE_DEVICE && kind->type != TYPE_SHARED;
}

void memory_kinds_by_place(struct text *list)
{
    static const char *const tags[PLACE_COUNT] = {TAG_CHIP, TAG_DEVICE, TAG_PEER, TAG_HOST};

    for (enum memory_place place = 0; place < PLACE_COUNT; place++)
        terms_append(&all_kinds, tags[place], list);
}

const struct metric *metric_named(const char *name)
{
    size_t index = term_index(&all_metrics, name);

    return index < METRIC_COUNT ? &metrics[index] : NULL;
}

bool is_measured_in_rounds(enum bound bound)
{
    return term_has_tag(&all_bounds, bound, "rounds");
}

bool depends_on_host(enum bound bound)
{
    return term_has_tag(&all_bounds, bound, "host");
}

bool is_the_hosts_speed(enum bound bound)
{
    return term_has_tag(&all_bounds, bound, "node");
}
