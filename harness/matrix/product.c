#include "harness/matrix/product.h"

#include <string.h>

/* The lists' count if they lack the axis. */
static size_t place_of(const struct axis_lists *lists, const char *name)
{
    size_t at = 0;

    while (at < lists->count && strcmp(lists->axes[at]->name, name) != 0)
        at++;
    return at;
}

void lists_add_axes(struct axis_lists *lists, const struct dimension *dimensions, size_t count)
{
    size_t next = lists->count;

    while (count--) {
        const struct axis *axis = dimensions[count].axis;
        size_t at = place_of(lists, axis->name);

        if (at < lists->count && lists->axes[at] != axis)
            bug("two axes are named %s", axis->name);
        if (at < lists->count) {
            next = at;
            continue;
        }
        if (lists->count == AXES_MOST)
            bug("a suite has at most %d axes", AXES_MOST);
        for (at = lists->count++; at > next; at--)
            lists->axes[at] = lists->axes[at - 1];
        lists->axes[next] = axis;
    }
}

void lists_of_slice(struct axis_lists *lists, const struct benchmark *benchmark, const struct slice *slice)
{
    char term[512];

    *lists = (struct axis_lists){.count = benchmark->dimension_count};
    for (size_t i = 0; i < lists->count; i++) {
        const char *defaults = benchmark->dimensions[i].defaults;

        lists->axes[i] = benchmark->dimensions[i].axis;
        list_next(&defaults, ',', term, sizeof term);
        axis_expand(lists->axes[i], term, &lists->lists[i]);
    }
    for (const char *terms = slice->terms; list_next(&terms, ' ', term, sizeof term);) {
        char *values = term;
        size_t at = place_of(lists, strsep(&values, "="));

        if (at < lists->count && values)
            axis_expand(lists->axes[at], values, &lists->lists[at]);
        else if (*term)
            bug("%s has no axis '%s'", benchmark->id, term);
    }
}

const char *list_for(const struct axis_lists *lists, const struct axis *axis)
{
    size_t at = axis ? place_of(lists, axis->name) : lists->count;

    return at < lists->count && lists->lists[at].length ? lists->lists[at].data : NULL;
}

bool lists_free(struct axis_lists *lists)
{
    bool whole = true;

    for (size_t i = 0; i < lists->count; i++) {
        whole &= !lists->lists[i].failed;
        text_free(&lists->lists[i]);
    }
    return whole;
}

bool product_next(struct product *product)
{
    const struct axis_lists *lists = product->lists;
    struct coordinate *coordinates = product->current.coordinates;
    size_t kept = product->current.coordinate_count;

    if (kept) {
        while (kept && !product->cursors[kept - 1])
            kept--;
        if (!kept)
            return false;
        list_next(&product->cursors[kept - 1], ',', coordinates[kept - 1].value, AXIS_VALUE_BYTES);
    }
    for (size_t i = kept; i < lists->count; i++) {
        coordinates[i].axis = lists->axes[i];
        product->cursors[i] = text_string(&lists->lists[i]);
        list_next(&product->cursors[i], ',', coordinates[i].value, AXIS_VALUE_BYTES);
    }
    product->current.coordinate_count = lists->count;
    return lists->count > 0;
}
