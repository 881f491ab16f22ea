#include "harness/matrix/selection.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/store.h"
#include "harness/machine/facts.h"

enum { LIST_VALUES_MOST = 256 };

static const char *const preset_names[PRESET_COUNT] = {"quick", "default", "full"};

struct selection selection_of(const struct suite *suite)
{
    struct selection selection = {.suite = suite, .preset = PRESET_DEFAULT};

    lists_add_axes(&selection.wanted, &(struct dimension){.axis = &axis_memory}, 1); /* checks have it too */
    for (const struct benchmark *const *benchmark = suite->benchmarks; *benchmark; benchmark++)
        lists_add_axes(&selection.wanted, (*benchmark)->dimensions, (*benchmark)->dimension_count);
    return selection;
}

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

/* Whether the comma after this item of a list of sizes may be a decimal mark, or one between thousands. */
static bool comma_may_be_in_number(const char *item, const char *rest)
{
    const char *digits = "0123456789";
    size_t whole = strspn(item, digits), more = rest ? strspn(rest, digits) : 0;

    return whole && whole <= 3 && !item[whole] && more &&
           (isalpha((unsigned char)rest[more]) || (*rest == '0' && more > 1));
}

int selection_add_values(struct selection *selection, size_t axis_index, const char *list, struct error *error)
{
    const struct axis *axis = selection->wanted.axes[axis_index];
    struct text *values = &selection->wanted.lists[axis_index];
    char item[128], value[AXIS_VALUE_BYTES];

    while (list_next(&list, ',', item, sizeof item)) {
        const char *start = item + strspn(item, " ");

        /* A set-aside of 0 is a usual one. */
        if ((axis == &axis_size || (axis == &axis_set_aside && !same_string(start, "0"))) &&
            comma_may_be_in_number(start, list))
            return error_set(error,
                             "in --%s, '%s,%.*s' could be one size or two; write one with a point and no thousands "
                             "separator, or two as '%sB,%.*s'",
                             axis->name, start, (int)strcspn(list, ","), list, start, (int)strcspn(list, ","), list);
        if (axis_parse(axis, start, value, error) != 0)
            return -1;
        add_once(values, value);
        if (list_length(values) > LIST_VALUES_MOST)
            return error_set(error, "--%s takes at most %d values", axis->name, LIST_VALUES_MOST);
    }
    return 0;
}

void selection_add_case(struct selection *selection, const char *id)
{
    add_once(&selection->cases, *id ? id : "(empty)");
}

void selection_free(struct selection *selection)
{
    lists_free(&selection->wanted);
    text_free(&selection->cases);
    filter_free(&selection->filter);
}

void selection_describe(const struct selection *selection, struct text *out)
{
    if (selection->cases.length)
        text_printf(out, "case=%s", selection->cases.data);
    else
        text_printf(out, "preset=%s", preset_names[selection->preset]);
    for (size_t i = 0; i < selection->wanted.count; i++)
        if (selection->wanted.lists[i].length)
            text_printf(out, " %s=%s", selection->wanted.axes[i]->name, selection->wanted.lists[i].data);
    if (selection->filter.pattern)
        text_printf(out, " filter=%s", selection->filter.pattern);
}

static bool is_narrowed(const struct axis_lists *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (wanted->lists[i].length)
            return true;
    return false;
}

bool selection_narrows(const struct selection *selection)
{
    return is_narrowed(&selection->wanted) || selection->cases.length || selection->filter.pattern;
}

/* `--hint none,streaming --route ptx` wants the unhinted cell too, though it has no route. */
static bool is_wanted(const struct cell *cell, const struct axis_lists *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        if (!wanted->lists[i].length)
            continue;

        const char *value = cell_value(cell, wanted->axes[i]);
        bool excused = !*value && list_for(wanted, wanted->axes[i]->decided_by);

        if (!excused && !list_contains(wanted->lists[i].data, ',', value))
            return false;
    }
    return true;
}

bool selection_has(const struct selection *selection, const char *id)
{
    struct cell cell;

    return filter_passes(&selection->filter, id) &&
           (!selection->cases.length || list_contains(selection->cases.data, ',', id)) &&
           (!is_narrowed(&selection->wanted) ||
            (cell_from_id(selection->suite, id, &cell) && is_wanted(&cell, &selection->wanted)));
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

static void add_slice(const struct benchmark *benchmark, const struct slice *slice, const struct axis_lists *wanted,
                      struct cell_list *list, size_t first)
{
    struct axis_lists lists;
    struct product product = {.lists = &lists};

    lists_of_slice(&lists, benchmark, slice);
    while (product_next(&product)) {
        struct cell cell = product.current;

        if (cell_from_axes(benchmark, &cell) && is_wanted(&cell, wanted))
            add_cell(list, first, &cell);
    }
    list->failed |= !lists_free(&lists);
}

/* Adds the first cell that has the combination's values, unless the slices, which end at `end`, gave one. */
static void add_combination(const struct benchmark *benchmark, const struct cell *combination, struct cell_list *list,
                            size_t first, size_t end)
{
    struct axis_lists wanted = {.count = combination->coordinate_count}, lists = {.count = benchmark->dimension_count};
    struct product candidates = {.lists = &lists};
    bool found = false;

    for (size_t i = 0; i < wanted.count; i++) {
        wanted.axes[i] = combination->coordinates[i].axis;
        text_append(&wanted.lists[i], combination->coordinates[i].value);
    }
    for (size_t i = 0; i < lists.count; i++) {
        const char *asked = list_for(&wanted, benchmark->dimensions[i].axis);

        lists.axes[i] = benchmark->dimensions[i].axis;
        axis_expand(lists.axes[i], asked ? asked : benchmark->dimensions[i].defaults, &lists.lists[i]);
    }
    for (size_t i = first; i < end && !found; i++)
        found = is_wanted(&list->cells[i], &wanted);
    while (!found && product_next(&candidates)) {
        struct cell cell = candidates.current;

        found = cell_from_axes(benchmark, &cell) && is_wanted(&cell, &wanted);
        if (found)
            add_cell(list, first, &cell);
    }
    list->failed |= !lists_free(&wanted);
    list->failed |= !lists_free(&lists);
}

struct place_in_line {
    size_t far, near; /* the first cell with the same far end, and with the same two ends */
    size_t index;
    struct end ends[2];
};

static bool same_memory(struct end a, struct end b)
{
    return a.kind == b.kind && a.device_step == b.device_step;
}

static int by_memory(const void *left, const void *right)
{
    const struct place_in_line *a = left, *b = right;

    return a->far != b->far     ? ORDER(a->far, b->far)
           : a->near != b->near ? ORDER(a->near, b->near)
                                : ORDER(a->index, b->index);
}

bool cells_group_by_memory(struct cell *cells, size_t count)
{
    struct place_in_line *line = calloc(count, sizeof *line);
    struct cell *given = calloc(count, sizeof *given);
    bool fine = line && given;

    for (size_t i = 0; fine && i < count; i++) {
        const struct end ends[] = {cell_end(&cells[i], END_FROM), cell_end(&cells[i], END_TO)};
        enum which_end far = far_end_of(ends);
        struct place_in_line *place = &line[i];

        given[i] = cells[i];
        *place = (struct place_in_line){.index = i, .ends = {ends[far], ends[far == END_TO ? END_FROM : END_TO]}};
        while (!same_memory(line[place->far].ends[0], place->ends[0]))
            place->far++;
        while (line[place->near].far != place->far || !same_memory(line[place->near].ends[1], place->ends[1]))
            place->near++;
    }
    if (fine)
        qsort(line, count, sizeof *line, by_memory);
    for (size_t i = 0; fine && i < count; i++)
        cells[i] = given[line[i].index];
    free(line);
    free(given);
    return fine;
}

static void add_benchmark(const struct benchmark *benchmark, enum preset preset, const struct axis_lists *wanted,
                          struct cell_list *list)
{
    struct product combinations = {.lists = wanted};
    size_t first = list->count;

    for (size_t i = 0; i < benchmark->slice_count; i++)
        if (benchmark->slices[i].from <= preset)
            add_slice(benchmark, &benchmark->slices[i], wanted, list, first);
    for (size_t end = list->count; is_narrowed(wanted) && product_next(&combinations);)
        add_combination(benchmark, &combinations.current, list, first, end);
    if (list->count > first && !benchmark->in_slice_order)
        list->failed |= !cells_group_by_memory(list->cells + first, list->count - first);
}

static void add_preset(const struct suite *suite, enum preset preset, const struct axis_lists *wanted,
                       struct cell_list *list)
{
    struct cell cell;

    for (const struct check *const *check = suite->checks; *check; check++)
        for (size_t i = 0; (*check)->from <= preset && i < check_cell_count(*check); i++)
            if (cell_from_check(*check, i, &cell) && is_wanted(&cell, wanted))
                add_cell(list, list->count, &cell);
    for (const struct benchmark *const *benchmark = suite->benchmarks; *benchmark; benchmark++)
        add_benchmark(*benchmark, preset, wanted, list);
}

static int add_named_cases(const struct suite *suite, const char *ids, const char *facts,
                           const struct axis_lists *wanted, struct cell_list *list, struct error *error)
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
        if (selection_has(selection, id))
            text_printf(&list->facts, "%s\n", id);
}

static void note_unused_values(const struct axis_lists *wanted, struct cell_list *list)
{
    char value[AXIS_VALUE_BYTES];

    for (size_t axis = 0; axis < wanted->count; axis++) {
        for (const char *values = list_for(wanted, wanted->axes[axis]); list_next(&values, ',', value, sizeof value);) {
            size_t i = 0;

            while (i < list->count && !cell_is(&list->cells[i], wanted->axes[axis], value))
                i++;
            if (i == list->count)
                text_printf(&list->unused, "%s--%s %s", list->unused.length ? ", " : "", wanted->axes[axis]->name,
                            value);
        }
    }
}

int selection_cells(const struct selection *selection, struct cell_list *list, struct error *error)
{
    const struct suite *suite = selection->suite;
    const struct axis_lists *wanted = &selection->wanted;
    double combinations = 1;
    struct text facts = {0};
    size_t kept = 0;
    int status = 0;

    *list = (struct cell_list){0};
    for (size_t i = 0; i < wanted->count; i++)
        combinations *= wanted->lists[i].length ? (double)list_length(&wanted->lists[i]) : 1;
    if (combinations > SELECTION_COMBINATIONS_MOST)
        return error_set(error, "the lists make %.0f combinations, and one run takes at most %d", combinations,
                         SELECTION_COMBINATIONS_MOST);
    facts_list(&facts);
    add_facts(selection, text_string(&facts), list);
    if (selection->cases.length)
        status = add_named_cases(suite, selection->cases.data, text_string(&facts), wanted, list, error);
    else
        add_preset(suite, selection->preset, wanted, list);
    note_unused_values(wanted, list);
    list->failed |= facts.failed || list->facts.failed || list->unused.failed;
    text_free(&facts);
    for (size_t i = 0; i < list->count; i++)
        if (filter_passes(&selection->filter, list->cells[i].id))
            list->cells[kept++] = list->cells[i];
    list->count = kept;
    return list->failed ? error_no_memory(error) : status;
}

void cell_list_free(struct cell_list *list)
{
    free(list->cells);
    text_free(&list->facts);
    text_free(&list->unused);
}
