#include "base/support/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/common.h"

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    double space[];
};

void *arena_allocate(struct arena *arena, size_t bytes)
{
    struct arena_block *block = arena->newest;
    size_t words = (bytes + sizeof(double) - 1) / sizeof(double);

    if (!block || words > block->capacity - block->used) {
        size_t capacity = words > 8 * KIB ? words : 8 * KIB;

        block = calloc(1, sizeof *block + capacity * sizeof(double));
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
    }
    block->used += words;
    return block->space + block->used - words;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    void *copy = arena_allocate(arena, length);

    return copy && length ? memcpy(copy, bytes, length) : copy;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;

        arena->newest = block->older;
        free(block);
    }
}

bool array_make_room(void *array_pointer, size_t count, size_t item_bytes)
{
    char *array;

    memcpy(&array, array_pointer, sizeof array);
    if ((count & (count - 1)) == 0) { /* the capacity is the next power of two, so it need not be stored */
        array = reallocarray(array, count ? 2 * count : 1, item_bytes);
        if (!array)
            return false;
        memcpy(array_pointer, &array, sizeof array);
    }
    memset(array + count * item_bytes, 0, item_bytes);
    return true;
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
    for (;; bytes += 8, length -= 8) {
        uint64_t word = 0;

        if (length >= 8)
            memcpy(&word, bytes, 8);
        else
            memcpy(&word, bytes, length);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
        hash ^= hash >> 32;
        if (length < 8)
            return hash;
    }
}

static uint32_t hash_pair(const char *first, const char *second)
{
    return (uint32_t)hash_bytes(hash_bytes(0, first, strlen(first)), second, strlen(second));
}

static bool is_pair(const struct names *names, size_t number, const char *first, const char *second)
{
    return number < names->count && strcmp(names->strings[number], first) == 0 &&
           strcmp(names_second(names, number), second) == 0;
}

/* The pair's entry, or the free one for it. */
static struct hash_entry *entry_of(const struct names *names, uint32_t hash, const char *first, const char *second)
{
    struct hash_entry *entry = NULL;

    while ((entry = hash_find(&names->numbers, hash, entry))->value)
        if (is_pair(names, entry->value - 1, first, second))
            break;
    return entry;
}

size_t names_find_pair(const struct names *names, const char *first, const char *second)
{
    size_t found = names->count ? entry_of(names, hash_pair(first, second), first, second)->value : 0;

    return found ? found - 1 : NO_NAME;
}

size_t names_add_pair(struct names *names, const char *first, const char *second)
{
    /* Names mostly come again, or in the order in which they first came, and comparing is cheaper than hashing. */
    if (is_pair(names, names->last + 1, first, second))
        return ++names->last;
    if (is_pair(names, names->last, first, second))
        return names->last;
    if (!hash_make_room(&names->numbers))
        return NO_NAME;

    uint32_t hash = hash_pair(first, second);
    struct hash_entry *entry = entry_of(names, hash, first, second);

    if (entry->value)
        return names->last = entry->value - 1;

    size_t first_length = strlen(first), second_length = strlen(second);
    char *copy = arena_allocate(&names->arena, first_length + second_length + 2);

    if (!copy || !MAKE_ROOM(names->strings, names->count))
        return NO_NAME;
    memcpy(copy, first, first_length + 1);
    memcpy(copy + first_length + 1, second, second_length + 1);
    names->strings[names->count++] = copy;
    hash_fill(&names->numbers, entry, (struct hash_entry){hash, (uint32_t)names->count});
    return names->last = names->count - 1;
}

size_t names_add(struct names *names, const char *string)
{
    return names_add_pair(names, string, "");
}

size_t names_find(const struct names *names, const char *string)
{
    return names_find_pair(names, string, "");
}

const char *names_second(const struct names *names, size_t number)
{
    return strchr(names->strings[number], '\0') + 1;
}

const char *names_keep(struct names *names, const char *string)
{
    if (!*string)
        return "";

    size_t number = names_add(names, string);

    return number == NO_NAME ? NULL : names->strings[number];
}

void names_free(struct names *names)
{
    free(names->strings);
    free(names->numbers.entries);
    arena_free(&names->arena);
    *names = (struct names){0};
}
