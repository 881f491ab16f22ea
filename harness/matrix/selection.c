#include "harness/matrix/selection.h"

#include <stdlib.h>
#include <string.h>

#include "harness/machine/facts.h"
#include "support/store.h"

enum { LIST_VALUES_MOST = 256 };

static const char *const preset_names[PRESET_COUNT] = {"quick", "default", "full"};

int selection_set_preset(struct selection *selection, const char *name, struct error *error)
{
    for (enum preset preset = 0; preset < PRESET_COUNT; preset++) {
        if (same_string(name, preset_names[preset])) {
            selection->preset = preset;
            return 0;
        }
    }
    return error_set(error, "'%.60s' is not a valid preset; the choices are: quick, default, full", name);
}

static size_t list_length(const struct text *list)
{
    size_t count = list->length > 0;

    for (size_t i = 0; i < list->length; i++)
        count += list->data[i] == ',';
    return count;
}

static void add_once(struct text *list, const char *item)
{
    if (!list->length || !list_contains(list->data, ',', item))
        text_printf(list, "%s%s", list->length ? "," : "", item);
}

int selection_add_values(struct selection *selection, enum axis axis, const char *list, struct error *error)
{
    char item[128], value[AXIS_VALUE_BYTES];

    while (list_next(&list, ',', item, sizeof item)) {
        if (axis_parse(axis, item + strspn(item, " "), value, error) != 0)
            return -1;
        add_once(&selection->lists[axis], value);
        if (list_length(&selection->lists[axis]) > LIST_VALUES_MOST)
            return error_set(error, "--%s takes at most %d values", axis_name(axis), LIST_VALUES_MOST);
    }
    return 0;
}

void selection_add_case(struct selection *selection, const char *id)
{
    add_once(&selection->cases, *id ? id : "(empty)");
}

void selection_free(struct selection *selection)
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        text_free(&selection->lists[axis]);
    text_free(&selection->cases);
    filter_free(&selection->filter);
}

void selection_describe(const struct selection *selection, struct text *out)
{
    if (selection->cases.length)
        text_printf(out, "case=%s", selection->cases.data);
    else
        text_printf(out, "preset=%s", preset_names[selection->preset]);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (selection->lists[axis].length)
            text_printf(out, " %s=%s", axis_name(axis), selection->lists[axis].data);
    if (selection->filter.pattern)
        text_printf(out, " filter=%s", selection->filter.pattern);
}

static bool has_fact(const struct selection *selection, const char *id)
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (selection->lists[axis].length)
            return false;
    return filter_passes(&selection->filter, id) &&
           (!selection->cases.length || list_contains(selection->cases.data, ',', id));
}

/* Walks the product of one comma list for each axis. An axis without a list stays empty. */
struct product {
    const char *lists[AXIS_COUNT], *cursors[AXIS_COUNT];
    struct cell current;
    bool started;
};

static bool product_next(struct product *product)
{
    int axis = -1;

    if (product->started) {
        for (axis = AXIS_COUNT - 1; axis >= 0 && !product->cursors[axis];)
            axis--;
        if (axis < 0)
            return false;
        list_next(&product->cursors[axis], ',', product->current.axes[axis], AXIS_VALUE_BYTES);
    }
    while (++axis < AXIS_COUNT) {
        product->cursors[axis] = product->lists[axis];
        list_next(&product->cursors[axis], ',', product->current.axes[axis], AXIS_VALUE_BYTES);
    }
    product->started = true;
    return true;
}

/* `--hint none,streaming --route ptx` wants the unhinted cell too, though it has no route. */
static bool is_wanted(const struct cell *cell, const char *const wanted[AXIS_COUNT])
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        enum axis decider = axis_decided_by(axis);
        bool excused = !cell->axes[axis][0] && decider != AXIS_COUNT && wanted[decider];

        if (wanted[axis] && !excused && !cell_is_one_of(cell, axis, wanted[axis]))
            return false;
    }
    return true;
}

/* Looks for the id from `first` on, where the cells of the same benchmark start. */
static void add_cell(struct cell_list *list, size_t first, const struct cell *cell)
{
    for (size_t i = first; i < list->count; i++)
        if (strcmp(list->cells[i].id, cell->id) == 0)
            return;
    if (MAKE_ROOM(list->cells, list->count))
        list->cells[list->count++] = *cell;
    else
        list->failed = true;
}

static void add_slice(const struct benchmark *benchmark, const struct slice *slice, const char *const wanted[],
                      struct cell_list *list, size_t first)
{
    char first_defaults[AXIS_COUNT][AXIS_VALUE_BYTES];
    struct product product = {0};

    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *defaults = benchmark->defaults[axis];

        product.lists[axis] = slice->values[axis];
        if (!slice->values[axis] && list_next(&defaults, ',', first_defaults[axis], AXIS_VALUE_BYTES))
            product.lists[axis] = first_defaults[axis];
    }
    while (product_next(&product)) {
        struct cell cell = product.current;

        if (cell_from_axes(benchmark, &cell) && is_wanted(&cell, wanted))
            add_cell(list, first, &cell);
    }
}

/* Adds the first cell that has the combination's values, unless the slices, which end at `end`, gave one. */
static void add_combination(const struct benchmark *benchmark, const struct cell *combination, struct cell_list *list,
                            size_t first, size_t end)
{
    const char *wanted[AXIS_COUNT];
    struct product candidates = {0};

    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        wanted[axis] = combination->axes[axis][0] ? combination->axes[axis] : NULL;
        candidates.lists[axis] = wanted[axis] && benchmark->defaults[axis] ? wanted[axis] : benchmark->defaults[axis];
    }
    for (size_t i = first; i < end; i++)
        if (is_wanted(&list->cells[i], wanted))
            return;
    while (product_next(&candidates)) {
        struct cell cell = candidates.current;

        if (cell_from_axes(benchmark, &cell) && is_wanted(&cell, wanted)) {
            add_cell(list, first, &cell);
            return;
        }
    }
}

/* Cells of one kind of memory run together, in their order, and so share buffers. */
static void group_by_memory(struct cell *cells, size_t count)
{
    for (size_t placed = 1; placed < count; placed++) {
        size_t next = placed;

        while (next < count && !cell_is(&cells[next], AXIS_MEMORY, cells[placed - 1].axes[AXIS_MEMORY]))
            next++;
        if (next < count && next > placed) {
            struct cell moved = cells[next];

            memmove(&cells[placed + 1], &cells[placed], (next - placed) * sizeof *cells);
            cells[placed] = moved;
        }
    }
}

static void add_benchmark(const struct benchmark *benchmark, enum preset preset, const char *const wanted[],
                          struct cell_list *list)
{
    struct product combinations = {0};
    size_t first = list->count;
    bool asked = false;

    for (size_t i = 0; i < benchmark->slice_count; i++)
        if (benchmark->slices[i].from <= preset)
            add_slice(benchmark, &benchmark->slices[i], wanted, list, first);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        combinations.lists[axis] = wanted[axis];
        asked |= wanted[axis] != NULL;
    }
    for (size_t end = list->count; asked && product_next(&combinations);)
        add_combination(benchmark, &combinations.current, list, first, end);
    if (list->count > first)
        group_by_memory(list->cells + first, list->count - first);
}

static void add_preset(const struct suite *suite, enum preset preset, const char *const wanted[],
                       struct cell_list *list)
{
    struct cell cell;

    for (const struct check *const *check = suite->checks; *check; check++)
        for (size_t i = 0; i < check_cell_count(*check); i++)
            if (cell_from_check(*check, i, &cell) && is_wanted(&cell, wanted))
                add_cell(list, list->count, &cell);
    for (const struct benchmark *const *benchmark = suite->benchmarks; *benchmark; benchmark++)
        add_benchmark(*benchmark, preset, wanted, list);
}

static int add_named_cases(const struct suite *suite, const char *ids, const char *facts, const char *const wanted[],
                           struct cell_list *list, struct error *error)
{
    char id[2 * CASE_ID_BYTES];
    struct cell cell;

    while (list_next(&ids, ',', id, sizeof id)) {
        if (list_contains(facts, ',', id))
            continue;
        if (!cell_from_id(suite, id, &cell))
            return error_set(error, "there is no case '%s'; `memlens list` prints valid ids", id);
        if (is_wanted(&cell, wanted))
            add_cell(list, 0, &cell);
    }
    return 0;
}

static void add_facts(const struct selection *selection, const char *facts, struct cell_list *list)
{
    char id[CASE_ID_BYTES];

    while (list_next(&facts, ',', id, sizeof id))
        if (has_fact(selection, id))
            text_printf(&list->facts, "%s\n", id);
}

int selection_cells(const struct selection *selection, const struct suite *suite, struct cell_list *list,
                    struct error *error)
{
    const char *wanted[AXIS_COUNT];
    double combinations = 1;
    struct text facts = {0};
    size_t kept = 0;
    int status = 0;

    *list = (struct cell_list){0};
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        wanted[axis] = selection->lists[axis].length ? selection->lists[axis].data : NULL;
        combinations *= wanted[axis] ? (double)list_length(&selection->lists[axis]) : 1;
    }
    if (combinations > SELECTION_COMBINATIONS_MOST)
        return error_set(error, "the lists make %.0f combinations, and one run takes at most %d", combinations,
                         SELECTION_COMBINATIONS_MOST);
    facts_list(&facts);
    add_facts(selection, text_string(&facts), list);
    if (selection->cases.length)
        status = add_named_cases(suite, selection->cases.data, text_string(&facts), wanted, list, error);
    else
        add_preset(suite, selection->preset, wanted, list);
    list->failed |= facts.failed || list->facts.failed;
    text_free(&facts);
    for (size_t i = 0; i < list->count; i++)
        if (filter_passes(&selection->filter, list->cells[i].id))
            list->cells[kept++] = list->cells[i];
    list->count = kept;
    return list->failed ? error_set(error, "out of memory while listing cases") : status;
}

void cell_list_free(struct cell_list *list)
{
    free(list->cells);
    text_free(&list->facts);
}
