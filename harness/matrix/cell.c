#include "harness/matrix/cell.h"

#include <string.h>

#include "support/text.h"

bool cell_is(const struct cell *cell, enum axis axis, const char *value)
{
    return same_string(cell->axes[axis], value);
}

bool cell_is_one_of(const struct cell *cell, enum axis axis, const char *list)
{
    return list_contains(list, ',', cell->axes[axis]);
}

unsigned cell_choice(const struct cell *cell, enum axis axis, const char *const *names, unsigned count)
{
    for (unsigned choice = 0; choice < count; choice++)
        if (cell_is(cell, axis, names[choice]))
            return choice;
    return 0;
}

void cell_set(struct cell *cell, enum axis axis, const char *value)
{
    SET_STRING(cell->axes[axis], value);
}

const struct memory_kind *cell_memory(const struct cell *cell)
{
    return memory_kind_named(cell->axes[AXIS_MEMORY]);
}

static void name_cell(struct cell *cell, const char *prefix, bool implies_default_set_aside)
{
    SET_STRING(cell->id, prefix);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *value = cell->axes[axis];
        size_t length = strlen(cell->id), room = sizeof cell->id - length;

        if (!*value || same_string(value, axis_implied_value(axis)) ||
            (implies_default_set_aside && same_string(value, "default")))
            continue;
        if (axis == AXIS_KERNEL)
            snprintf(cell->id + length, room, "/%s", value);
        else
            snprintf(cell->id + length, room, "/%s=%s", axis_name(axis), value);
    }
}

size_t check_cell_count(const struct check *check)
{
    return check->each_memory_kind ? memory_kind_count : check->inputs ? check->input_count : 1;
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
        cell_set(cell, AXIS_MEMORY, memory_kinds[index].name);
        cell->needs |= memory_kinds[index].needs;
    }
    name_cell(cell, check->id, false);
    if (check->inputs) {
        cell->input = (const struct input *)((const char *)check->inputs + index * check->input_bytes);
        cell->needs |= cell->input->needs;
        FORMAT_STRING(cell->id, "%s/%s", check->id, cell->input->name);
    }
    return true;
}

bool cell_from_axes(const struct benchmark *benchmark, struct cell *cell)
{
    cell->claim = benchmark->claim;
    cell->source = "";
    cell->row_class = CLASS_MEASUREMENT;
    cell->revision = benchmark->revision ? benchmark->revision : 1;
    cell->needs = 0;
    cell->run = benchmark->run;
    if (!benchmark->shape(cell))
        return false;

    const struct memory_kind *memory = cell_memory(cell);

    if (memory) {
        cell->needs |= memory->needs | (cell_is(cell, AXIS_AGENT, "gpu") ? NEEDS_GPU | memory->gpu_needs : 0);
        if (memory->place != PLACE_HOST && !cell_is(cell, AXIS_AGENT, "cpu"))
            cell_set(cell, AXIS_NODE, "");
    }
    name_cell(cell, benchmark->id, benchmark->implies_default_set_aside);
    return true;
}

static bool set_from_part(const struct benchmark *benchmark, char *part, struct cell *cell)
{
    char *equals = strchr(part, '=');
    enum axis axis = AXIS_KERNEL;
    struct error ignored;

    if (equals) {
        *equals = '\0';
        while (axis < AXIS_COUNT && !same_string(part, axis_name(axis)))
            axis++;
    }
    return axis < AXIS_COUNT && benchmark->defaults[axis] &&
           axis_parse(axis, equals ? equals + 1 : part, cell->axes[axis], &ignored) == 0;
}

static bool benchmark_cell_from_id(const struct benchmark *benchmark, const char *id, struct cell *cell)
{
    size_t length = strlen(benchmark->id);
    char part[64];

    if (!starts_with(id, benchmark->id) || id[length] != '/')
        return false;
    *cell = (struct cell){0};
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *defaults = benchmark->defaults[axis];

        list_next(&defaults, ',', cell->axes[axis], AXIS_VALUE_BYTES);
    }
    for (const char *cursor = id + length + 1; list_next(&cursor, '/', part, sizeof part);)
        if (!set_from_part(benchmark, part, cell))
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
