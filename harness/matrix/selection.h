/* From options to the list of cells. It does not depend on the machine. */
#ifndef HARNESS_MATRIX_SELECTION_H
#define HARNESS_MATRIX_SELECTION_H

#include "base/support/filter.h"
#include "base/support/text.h"
#include "harness/matrix/product.h"

/* The most cells that the product of the axis lists may ask for. */
enum { SELECTION_COMBINATIONS_MOST = 5000 };

struct selection {
    const struct suite *suite;
    enum preset preset;
    struct axis_lists wanted; /* every axis of the suite; a list is empty where any value will do */
    struct text cases;        /* a comma list of ids, which replaces the preset */
    struct filter filter;
};

struct cell_list {
    struct cell *cells;
    size_t count;
    struct text facts;  /* the ids of the selected facts, a line each; a run records all facts anyway */
    struct text unused; /* the listed values that gave no cell, as options */
    bool failed;        /* out of memory */
};

/* The default preset of that suite. */
struct selection selection_of(const struct suite *suite);
int selection_set_preset(struct selection *selection, const char *name, struct error *error);
int selection_add_values(struct selection *selection, size_t axis_index, const char *list, struct error *error);
void selection_add_case(struct selection *selection, const char *id);
void selection_free(struct selection *selection);

/* Whether it has more than a preset; and whether a case or fact passes all of it but the preset. */
bool selection_narrows(const struct selection *selection);
bool selection_has(const struct selection *selection, const char *id);

/* As options, spelled alike for selections that are alike. */
void selection_describe(const struct selection *selection, struct text *out);

/*
 * The axis lists narrow the preset. Each combination of their values that a benchmark's slices lack is added, with
 * the other axes at their defaults. The filter comes last. cell_list_free is due, whatever it returns.
 */
int selection_cells(const struct selection *selection, struct cell_list *list, struct error *error);
void cell_list_free(struct cell_list *list);

/* Brings cells with the same memory together, in their order, so that they share buffers. False when out of memory. */
bool cells_group_by_memory(struct cell *cells, size_t count);

#endif
