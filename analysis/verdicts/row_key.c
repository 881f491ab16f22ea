#include "analysis/verdicts/row_key.h"

#include <string.h>

static bool param_is(const struct row *row, const char *key, const char *usual)
{
    struct param param = row_param(row, key);

    return !*param.text || same_string(param.text, usual);
}

static struct param far_memory(const struct row *row)
{
    struct param from = row_param(row, "from"), to = row_param(row, "to");
    const struct memory_kind *source = memory_kind_named(from.text), *target = memory_kind_named(to.text);

    if (*row->memory)
        SET_STRING(to.text, row->memory);
    return source && target && source->place > target->place ? from : to;
}

/* A pitched copy's rows end inside cache lines. Sound hosts differ up to twofold in how fast they take such writes. */
static bool writes_parts_of_lines(const struct row *row)
{
    const struct memory_kind *target = memory_kind_named(row_param(row, "to").text);

    return target && target->place == PLACE_HOST && list_contains("2d 3d", ' ', row_param(row, "method").text);
}

static bool describe_measurement(struct row_key *key, const struct row *row, struct names *strings)
{
    struct traits traits = row_traits(row);
    const struct metric *metric = metric_named(row->metric);
    size_t kernel = term_index(&all_kernels, row->kernel);

    key->scale = (struct scale){metric == &metrics[METRIC_RESIDENT], row->better == BETTER_LOWER};
    key->bound = traits.bound;
    key->family = names_keep(strings, traits.family);
    key->memory = names_keep(strings, far_memory(row).text);
    key->load = (struct load){.kernel = kernel_named(row->kernel), .bytes = row->bytes};
    if (metric == &metrics[METRIC_BANDWIDTH] && same_string(row->unit, metric->unit))
        key->load.limit = traits.limit;
    /* A faster control lowers a speed-up, so its case is judged by its bandwidth. */
    key->gates = row->better != BETTER_NEITHER && metric != &metrics[METRIC_SPEEDUP] &&
                 !term_has_tag(&all_kernels, kernel, "unsteady");
    /* How far memory is from a multiprocessor depends on which ones the maker has switched off. */
    key->uneven = !param_is(row, "flows", "1") || writes_parts_of_lines(row) ||
                  (metric == &metrics[METRIC_LATENCY] && !depends_on_host(traits.bound)) ||
                  term_has_tag(&all_kernels, kernel, "uneven");
    key->both_ways =
        traits.limit.base == LIMIT_LINK && (traits.limit.factor > 1 || same_string(row_param(row, "way").text, "both"));
    key->plain = (!*row->hint || same_string(row->hint, "none")) && !*row->route && param_is(row, "cache", "warm") &&
                 param_is(row, "l1", "use") && param_is(row, "node", "near") && param_is(row, "from-node", "near") &&
                 param_is(row, "to-node", "near");
    return key->family && key->memory;
}

/* A row that did not pass may lack its unit and size, so the first that did has the last word. */
bool key_learn_from(struct row_key *key, const struct row *row, struct names *strings)
{
    char group[64];

    /* What fits in one model's L2 need not in another's, and then the looser of the two bounds holds. */
    if (key->has_passed && key->row_class == CLASS_MEASUREMENT && key->bound != BOUND_L2 &&
        row->status == STATUS_PASS && same_string(row_param(row, "bound").text, bound_rows[BOUND_L2].term.name) &&
        !depends_on_host(key->bound))
        key->bound = BOUND_L2;
    if (key->has_passed)
        return true;
    FORMAT_STRING(group, "%.*s", (int)strcspn(row->case_id, "/"), row->case_id);
    key->group = names_keep(strings, group);
    key->row_class = row->row_class;
    key->fact = row->row_class == CLASS_FACT && starts_with(key->case_id, FACT_PREFIX)
                    ? key->case_id + strlen(FACT_PREFIX)
                    : NULL;
    key->has_passed = row->status == STATUS_PASS;
    key->unit = names_keep(strings, key->has_passed ? row->unit : "");
    return key->group && key->unit && (row->row_class != CLASS_MEASUREMENT || describe_measurement(key, row, strings));
}

void keys_complete_case(struct row_key *keys, size_t start, size_t end)
{
    size_t speedup = NO_NAME;

    for (size_t i = start; i < end; i++)
        if (same_string(keys[i].metric, metrics[METRIC_SPEEDUP].term.name) && depends_on_host(keys[i].bound))
            speedup = i;
    for (struct row_key *key = keys + start; key < keys + end; key++) {
        key->case_start = start;
        key->case_end = end;
        key->speedup = key->scale.in_points ? NO_NAME : speedup;
    }
}

bool key_is_whole_case(const struct row_key *key)
{
    return same_string(key->metric, "result");
}
