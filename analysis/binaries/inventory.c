#include "analysis/binaries/inventory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const access_names[ACCESS_SORT_COUNT] = {
    [ACCESS_LOAD] = "load",           [ACCESS_STORE] = "store",
    [ACCESS_ATOMIC] = "atomic",       [ACCESS_ASYNC_COPY] = "async copy",
    [ACCESS_BULK_LOAD] = "bulk load", [ACCESS_BULK_STORE] = "bulk store",
    [ACCESS_PREFETCH] = "prefetch",   [ACCESS_PRIORITY] = "priority change",
    [ACCESS_CALL] = "call",
};

size_t count_with_hint(const struct kernel_code *kernel, enum hint hint)
{
    size_t count = 0;

    for (size_t i = 0; i < kernel->access_count; i++)
        count += kernel->accesses[i].hint == hint ? kernel->accesses[i].count : 0;
    return count;
}

const char *form_of(const struct kernel_code *kernel)
{
    return kernel->is_ptx ? "PTX" : "machine code";
}

bool inventory_wants(const struct inventory *inventory, const char *architecture)
{
    const char *wanted = inventory->architecture;

    return !wanted || (starts_with(architecture, wanted) && !isdigit((unsigned char)architecture[strlen(wanted)]));
}

/*
 * A C++ symbol starts with its name's parts, each after its length: _ZN4demo5scaleIfEEvPT_ is demo::scale. The C++
 * library's demangler is no use here, since it gives up on the long symbols that template libraries have.
 */
static void append_name(struct text *name, const char *symbol)
{
    const char *at = starts_with(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;

    at = at ? at + 1 : symbol;
    if (!starts_with(at, "_Z"))
        return;

    bool nested = at[2] == 'N';

    for (at += 2 + nested; isdigit((unsigned char)at[*at == 'L']) && (nested || !name->length);) {
        char *part;
        size_t length = strtoul(at + (*at == 'L'), &part, 10);

        if (strnlen(part, length) < length)
            return;
        if (!starts_with(part, "_GLOBAL__N") && !starts_with(part, "_INTERNAL")) {
            text_append(name, name->length ? "::" : "");
            text_append_bytes(name, part, length);
        }
        at = part + length;
    }
}

/* The texts are kept once, so equal ones need not be read. */
static int text_order(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

int access_order(const struct access *a, const struct access *b)
{
    const int orders[] = {
        ORDER(b->hint, a->hint),
        ORDER(a->sort, b->sort),
        text_order(a->detail, b->detail),
        ORDER(a->defect, b->defect),
        text_order(a->callee, b->callee),
        text_order(a->place.file, b->place.file),
        ORDER(a->place.line, b->place.line),
        text_order(a->inlined.file, b->inlined.file),
        ORDER(a->inlined.line, b->inlined.line),
    };

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int in_listing_order(const void *left, const void *right)
{
    const struct access *a = left, *b = right;
    int order = origin_order(&a->origin, &b->origin);

    return order ? order : access_order(a, b);
}

static void merge_accesses(struct kernel_code *kernel)
{
    struct access *accesses = kernel->accesses;
    size_t last = 0;

    if (!kernel->access_count)
        return;
    qsort(accesses, kernel->access_count, sizeof *accesses, in_listing_order);
    for (size_t i = 1; i < kernel->access_count; i++) {
        if (in_listing_order(&accesses[last], &accesses[i]) == 0)
            accesses[last].count += accesses[i].count;
        else
            accesses[++last] = accesses[i];
    }
    kernel->access_count = last + 1;
}

bool inventory_add(struct inventory *inventory, struct kernel_code kernel)
{
    struct text name = {0};

    merge_accesses(&kernel);
    append_name(&name, kernel.symbol);
    kernel.name = names_keep(&inventory->texts, name.length ? name.data : kernel.symbol);

    bool fits = kernel.name && !name.failed && MAKE_ROOM(inventory->kernels, inventory->kernel_count);

    if (fits)
        inventory->kernels[inventory->kernel_count++] = kernel;
    else
        free(kernel.accesses);
    text_free(&name);
    return fits;
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->kernel_count; i++)
        free(inventory->kernels[i].accesses);
    free(inventory->kernels);
    names_free(&inventory->texts);
}
