#include "analysis/binaries/sorts.h"

#include <stdlib.h>

static int by_access(const void *left, const void *right)
{
    return access_order(left, right);
}

/* A text that kernels of one sort share. Callees are left out, since the symbol of a template's has its types. */
static void append_key(struct text *key, const struct kernel_code *kernel)
{
    struct access *accesses = calloc(kernel->access_count + 1, sizeof *accesses);

    key->failed |= !accesses;
    if (!accesses)
        return;
    for (size_t i = 0; i < kernel->access_count; i++) {
        accesses[i] = kernel->accesses[i];
        accesses[i].callee = "";
    }
    qsort(accesses, kernel->access_count, sizeof *accesses, by_access);
    FOR_EACH (const struct access, one, accesses, kernel->access_count)
        if (one == accesses || access_order(one - 1, one) != 0)
            text_printf(key, "%d %d %d %s %s:%u %s:%u\n", one->sort, one->hint, one->defect, one->detail,
                        one->place.file, one->place.line, one->inlined.file, one->inlined.line);
    free(accesses);
}

/* `seen` has the names so far, each paired with its sort's number. */
static bool add_kernel(struct kernel_sorts *sorts, size_t number, const struct kernel_code *kernel, struct names *seen)
{
    struct kernel_sort *sort = &sorts->items[number];
    size_t count = seen->count;
    char second[24];

    if (!sort->kernel_count++)
        sort->first = kernel;
    FORMAT_STRING(second, "%zu", number);
    if (names_add_pair(seen, kernel->name, second) == NO_NAME)
        return false;
    if (seen->count > count && sort->name_count++ < NAMES_A_SORT)
        sort->names[sort->name_count - 1] = kernel->name;
    return true;
}

bool kernel_sorts_find(struct kernel_sorts *sorts, const struct inventory *inventory)
{
    struct names keys = {0}, seen = {0};
    struct text key = {0};
    bool fits = true;

    for (size_t i = 0; fits && i < inventory->kernel_count; i++) {
        text_clear(&key);
        append_key(&key, &inventory->kernels[i]);

        size_t number =
            !key.failed && MAKE_ROOM(sorts->items, sorts->count) ? names_add(&keys, text_string(&key)) : NO_NAME;

        sorts->count = keys.count;
        fits = number != NO_NAME && add_kernel(sorts, number, &inventory->kernels[i], &seen);
    }
    names_free(&keys);
    names_free(&seen);
    text_free(&key);
    return fits;
}
