#include "harness/matrix/cell.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/text.h"

const char *cell_value(const struct cell *cell, const struct axis *axis)
{
    for (size_t i = 0; i < cell->coordinate_count; i++)
        if (cell->coordinates[i].axis == axis)
            return cell->coordinates[i].value;
    return "";
}

void cell_set(struct cell *cell, const struct axis *axis, const char *value)
{
    size_t at = 0;

    axis_check(axis, value);
    while (at < cell->coordinate_count && cell->coordinates[at].axis != axis)
        at++;
    if (at == AXES_MOST)
        bug("a cell has at most %d axes", AXES_MOST);
    cell->coordinate_count += at == cell->coordinate_count;
    cell->coordinates[at].axis = axis;
    SET_STRING(cell->coordinates[at].value, value);
}

bool cell_is(const struct cell *cell, const struct axis *axis, const char *value)
{
    axis_check(axis, value);
    return same_string(cell_value(cell, axis), value);
}

bool cell_has_tag(const struct cell *cell, const struct axis *axis, const char *tag)
{
    const struct vocabulary *vocabulary = axis->vocabulary;

    for (size_t i = 0; vocabulary && i < vocabulary->count; i++)
        if (term_has_tag(vocabulary, i, tag))
            return term_has_tag(vocabulary, term_index(vocabulary, cell_value(cell, axis)), tag);
    bug("no %s has the tag '%s'", axis->name, tag);
}

unsigned cell_choice(const struct cell *cell, const struct axis *axis)
{
    const char *value = cell_value(cell, axis), *words = axis->words;
    char word[AXIS_VALUE_BYTES];

    if (axis->vocabulary && term_index(axis->vocabulary, value) < axis->vocabulary->count)
        return (unsigned)term_index(axis->vocabulary, value);
    for (unsigned choice = 0; list_next(&words, ',', word, sizeof word); choice++)
        if (same_string(word, value))
            return choice;
    bug("%s has no %s", cell->id, axis->name);
}

const struct memory_kind *cell_memory(const struct cell *cell)
{
    return memory_kind_named(cell_value(cell, &axis_memory));
}

struct end cell_end(const struct cell *cell, enum which_end which)
{
    static const struct {
        const struct axis *kind, *device, *node;
    } axes[END_COUNT] = {
        [END_FROM] = {&axis_from, &axis_from_device, &axis_from_node},
        [END_TO] = {&axis_to, &axis_to_device, &axis_to_node},
    };

    if (cell_memory(cell))
        return (struct end){cell_memory(cell), 0, &axis_node};
    return (struct end){memory_kind_named(cell_value(cell, axes[which].kind)),
                        (int)strtol(cell_value(cell, axes[which].device), NULL, 10), axes[which].node};
}

enum which_end far_end_of(const struct end ends[END_COUNT])
{
    struct end from = ends[END_FROM], to = ends[END_TO];

    if (!from.kind || !to.kind)
        return END_TO;
    if (from.kind->place != to.kind->place)
        return from.kind->place > to.kind->place ? END_FROM : END_TO;
    return from.device_step > to.device_step ? END_FROM : END_TO;
}

bool cell_is_hinted_on_host(const struct cell *cell)
{
    return cell->traits.bound == BOUND_LINK && *cell_value(cell, &axis_hint) && !cell_is(cell, &axis_hint, "none");
}

static void start_id(struct cell *cell, const char *prefix)
{
    if (!is_in_a_group(prefix))
        bug("the case %s is in no group of the catalogue", prefix);
    SET_STRING(cell->id, prefix);
}

static void extend_id(struct cell *cell, struct dimension dimension)
{
    const struct axis *axis = dimension.axis;
    const char *value = cell_value(cell, axis);
    size_t length = strlen(cell->id), room = sizeof cell->id - length;

    if (!*value || same_string(value, dimension.implied ? dimension.implied : axis->implied))
        return;
    if (axis->bare)
        snprintf(cell->id + length, room, "/%s", value);
    else
        snprintf(cell->id + length, room, "/%s=%s", axis->name, value);
}

size_t check_cell_count(const struct check *check)
{
    return check->each_memory_kind ? all_kinds.count : check->inputs ? check->input_count : 1;
}

bool cell_from_check(const struct check *check, size_t index, struct cell *cell)
{
    *cell = (struct cell){
        .claim = check->claim,
        .source = check->source ? check->source : "",
        .row_class = check->strength,
        .revision = check->revision ? check->revision : 1,
        .needs = check->needs,
        .run = check->run,
    };
    if (check->each_memory_kind) {
        if (memory_kinds[index].place == PLACE_CHIP)
            return false;
        cell_set(cell, &axis_memory, memory_kinds[index].term.name);
        cell->needs |= memory_kinds[index].needs;
    }
    start_id(cell, check->id);
    extend_id(cell, (struct dimension){.axis = &axis_memory});
    if (check->inputs) {
        cell->input = (const struct input *)((const char *)check->inputs + index * check->input_bytes);
        cell->needs |= cell->input->needs;
        FORMAT_STRING(cell->id, "%s/%s", check->id, cell->input->name);
    }
    if (cell->needs & (NEEDS_SECOND_GPU | NEEDS_PEER))
        cell->exclusive = EXCLUSIVE_PEER_LINK;
    return true;
}

static void follow_end(struct cell *cell, struct end end)
{
    bool by_cpu = cell_is(cell, &axis_agent, "cpu");
    bool on_host = end.kind->place == PLACE_HOST, on_peer = end.kind->place == PLACE_PEER || end.device_step;

    cell->needs |= end.kind->needs | (end.device_step ? NEEDS_SECOND_GPU : 0);
    if (cell_is(cell, &axis_agent, "gpu"))
        cell->needs |= NEEDS_GPU | end.kind->gpu_needs;
    if (!on_host && !by_cpu)
        cell_set(cell, end.node, "");
    if (on_peer)
        cell->exclusive |= EXCLUSIVE_PEER_LINK;
    if (on_host && !by_cpu)
        cell->exclusive |= EXCLUSIVE_HOST_LINK;
    if ((on_peer || on_host) && !depends_on_host(cell->traits.bound))
        cell->traits.bound = on_host ? BOUND_LINK : BOUND_PEER;
}

/* A family is named by the part of the id that comes before the first "axis=value". */
static void name_cell(const struct benchmark *benchmark, struct cell *cell)
{
    const struct traits shaped = cell->traits;
    size_t at = 0;

    for (; at < benchmark->dimension_count && benchmark->dimensions[at].axis->bare; at++)
        extend_id(cell, benchmark->dimensions[at]);
    if (snprintf(cell->traits.family, FAMILY_BYTES, "%s%s", cell->id, shaped.family) >= FAMILY_BYTES)
        bug("the family of %s has too long a name", cell->id);
    for (; at < benchmark->dimension_count; at++)
        extend_id(cell, benchmark->dimensions[at]);
}

bool cell_from_axes(const struct benchmark *benchmark, struct cell *cell)
{
    cell->claim = benchmark->claim;
    cell->source = "";
    cell->row_class = CLASS_MEASUREMENT;
    cell->revision = benchmark->revision ? benchmark->revision : 1;
    cell->needs = 0;
    cell->exclusive = benchmark->exclusive;
    cell->traits = (struct traits){.bound = benchmark->bound};
    cell->in_slice_order = benchmark->in_slice_order;
    cell->run = benchmark->run;
    start_id(cell, benchmark->id);
    if (!benchmark->shape(cell))
        return false;
    for (enum which_end which = 0; which < END_COUNT; which++)
        if (cell_end(cell, which).kind)
            follow_end(cell, cell_end(cell, which));
    name_cell(benchmark, cell);
    return true;
}

static bool set_from_part(char *part, struct cell *cell)
{
    char *equals = strchr(part, '=');
    struct error ignored;

    if (equals)
        *equals = '\0';
    for (struct coordinate *at = cell->coordinates; at < cell->coordinates + cell->coordinate_count; at++)
        if ((equals ? same_string(part, at->axis->name) : at->axis->bare) &&
            axis_parse(at->axis, equals ? equals + 1 : part, at->value, &ignored) == 0)
            return true;
    return false;
}

static bool benchmark_cell_from_id(const struct benchmark *benchmark, const char *id, struct cell *cell)
{
    size_t length = strlen(benchmark->id);
    char part[64];

    if (!starts_with(id, benchmark->id) || id[length] != '/')
        return false;
    *cell = (struct cell){0};
    for (size_t i = 0; i < benchmark->dimension_count; i++) {
        const char *defaults = benchmark->dimensions[i].defaults;

        list_next(&defaults, ',', part, sizeof part);
        cell_set(cell, benchmark->dimensions[i].axis, part);
    }
    for (const char *cursor = id + length + 1; list_next(&cursor, '/', part, sizeof part);)
        if (!set_from_part(part, cell))
            return false;
    return cell_from_axes(benchmark, cell) && same_string(cell->id, id);
}

bool cell_from_id(const struct suite *suite, const char *id, struct cell *cell)
{
    for (const struct check *const *check = suite->checks; *check; check++)
        for (size_t i = 0; starts_with(id, (*check)->id) && i < check_cell_count(*check); i++)
            if (cell_from_check(*check, i, cell) && same_string(cell->id, id))
                return true;
    for (const struct benchmark *const *benchmark = suite->benchmarks; *benchmark; benchmark++)
        if (benchmark_cell_from_id(*benchmark, id, cell))
            return true;
    return false;
}
