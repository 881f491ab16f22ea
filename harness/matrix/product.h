/* Lists of values for some axes, and the combinations of those values. */
#ifndef HARNESS_MATRIX_PRODUCT_H
#define HARNESS_MATRIX_PRODUCT_H

#include "harness/matrix/cell.h"

/* The lists are separated by commas, in the spelling of ids. Starts as {0}. */
struct axis_lists {
    const struct axis *axes[AXES_MOST];
    struct text lists[AXES_MOST];
    size_t count;
};

/* Adds the axes that the lists lack, each before the one that follows it among the dimensions. */
void lists_add_axes(struct axis_lists *lists, const struct dimension *dimensions, size_t count);
/* The benchmark's axes, with the slice's values or else their first default. */
void lists_of_slice(struct axis_lists *lists, const struct benchmark *benchmark, const struct slice *slice);
/* NULL if there is none, or it is empty. */
const char *list_for(const struct axis_lists *lists, const struct axis *axis);
/* False if memory ran out while they were made. */
bool lists_free(struct axis_lists *lists);

/* Starts as {.lists = ...}. An axis with an empty list stays empty. */
struct product {
    const struct axis_lists *lists;
    const char *cursors[AXES_MOST];
    struct cell current; /* it has only its coordinates */
};

/* False after the last combination. */
bool product_next(struct product *product);

#endif
