/* Kernels are of one sort if their accesses differ only in counts and origins, as a template's instances mostly do. */
#ifndef BINARIES_SORTS_H
#define BINARIES_SORTS_H

#include "analysis/binaries/inventory.h"

enum { NAMES_A_SORT = 5 };

struct kernel_sort {
    const struct kernel_code *first;
    size_t kernel_count, name_count;
    const char *names[NAMES_A_SORT]; /* the first few */
};

/* Starts as {0}. The items, in the order of their first kernels, are to be freed. */
struct kernel_sorts {
    struct kernel_sort *items;
    size_t count;
};

/* False when out of memory. */
bool kernel_sorts_find(struct kernel_sorts *sorts, const struct inventory *inventory);

#endif
