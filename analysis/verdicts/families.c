#include "analysis/verdicts/families.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cells that are timed against a control cancel out what the others show, so the two sorts stay apart. */
static struct family *family_of(struct families *families, const struct row_key *key, int family_length,
                                bool one_memory, unsigned depth)
{
    char title[256];

    FORMAT_STRING(title, "%s of %s%s%s%.*s%s%s", key->metric, bound_rows[key->bound].term.help,
                  key->speedup != NO_NAME ? ", with hints" : "", family_length ? ", " : "", family_length, key->family,
                  one_memory ? ", memory=" : "", one_memory ? key->memory : "");

    size_t number = names_add(&families->names, title);

    if (number == families->count && MAKE_ROOM(families->items, number))
        families->items[families->count++] = (struct family){families->names.strings[number], .depth = depth};
    return number < families->count ? &families->items[number] : NULL;
}

static bool join(struct family *family, size_t key)
{
    if (!family || !MAKE_ROOM(family->keys, family->key_count))
        return false;
    family->keys[family->key_count++] = (uint32_t)key;
    return true;
}

static bool enrol(struct families *families, const struct row_key *key, size_t number)
{
    unsigned depth = 0;

    for (int length = 0;; length++) {
        if (length && key->family[length] && key->family[length] != '/')
            continue;

        struct family *family = family_of(families, key, length, false, depth);

        if (!join(family, number))
            return false;
        if (!length)
            families->titles[number] = family->title;
        if (*key->memory && !join(family_of(families, key, length, true, depth + 1), number))
            return false;
        depth += 2;
        if (!key->family[length])
            return true;
    }
}

static int widest_first(const void *left, const void *right)
{
    const struct family *a = left, *b = right;
    int order = ORDER(b->key_count, a->key_count);

    order = order ? order : ORDER(a->depth, b->depth);
    return order ? order : strcmp(a->title, b->title);
}

bool families_open(struct families *families, const struct row_key *keys, size_t key_count)
{
    *families = (struct families){.titles = calloc(key_count + 1, sizeof *families->titles)};

    bool fine = families->titles;

    for (size_t i = 0; fine && i < key_count; i++)
        if (keys[i].gates)
            fine = enrol(families, &keys[i], i);
    if (families->count)
        qsort(families->items, families->count, sizeof *families->items, widest_first);
    return fine;
}

void families_free(struct families *families)
{
    FOR_EACH (struct family, family, families->items, families->count)
        free(family->keys);
    free(families->items);
    free(families->titles);
    names_free(&families->names);
    *families = (struct families){0};
}

bool family_has_lost(const struct family *family, const float *excess)
{
    size_t judged = 0, lost = 0;

    FOR_EACH (const uint32_t, key, family->keys, family->key_count) {
        judged += isnan(excess[*key]) ? 0 : 1;
        lost += excess[*key] > 1;
    }
    return lost > 1 && 2 * lost > judged;
}

void families_find_losses(const struct families *families, size_t key_count, const float *excess, const char **topics)
{
    bool any = false;

    for (size_t key = 0; key < key_count; key++) {
        topics[key] = NULL;
        any |= excess[key] > 1;
    }
    for (size_t i = 0; any && i < families->count; i++) {
        const struct family *family = &families->items[i];

        if (family_has_lost(family, excess))
            FOR_EACH (const uint32_t, key, family->keys, family->key_count)
                if (excess[*key] > 1 && !topics[*key])
                    topics[*key] = family->title;
    }
    for (size_t key = 0; any && key < key_count; key++)
        if (excess[key] > LONE_CELL_FACTOR && !topics[key])
            topics[key] = families->titles[key];
}
