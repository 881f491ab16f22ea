/* Memory for many small things that are freed together: an arena, growing arrays, and strings kept once. */
#ifndef SUPPORT_STORE_H
#define SUPPORT_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/support/hash_table.h"

/* Starts as {0}. What it hands out never moves. */
struct arena {
    struct arena_block *newest;
};

/* Zeroed and aligned for pointers and doubles; NULL when out of memory. */
void *arena_allocate(struct arena *arena, size_t bytes);
void *arena_copy(struct arena *arena, const void *bytes, size_t length);
void arena_free(struct arena *arena);

/*
 * Makes room for one more item, which is zeroed, in a malloc'ed array of `count` items that only this call has ever
 * grown. False when out of memory, with the array intact.
 */
#define MAKE_ROOM(array, count) array_make_room((void *)&(array), (count), sizeof(__typeof__(*(array))))
bool array_make_room(void *array_pointer, size_t count, size_t item_bytes);

/* Distinct strings, numbered in the order first seen. Starts as {0}. */
struct names {
    const char **strings;
    size_t count, last;        /* `last` is the number of the string that was added or found most recently */
    struct hash_table numbers; /* from a string's hash to its number plus one */
    struct arena arena;
};

#define NO_NAME SIZE_MAX

/* The string's number, which is the former `count` if it is new. NO_NAME when out of memory. */
size_t names_add(struct names *names, const char *string);
/* The same for two strings as one name. strings[number] is the first, and names_second gives the other. */
size_t names_add_pair(struct names *names, const char *first, const char *second);
const char *names_second(const struct names *names, size_t number);
/* NO_NAME if the string or the pair has not been added. */
size_t names_find(const struct names *names, const char *string);
size_t names_find_pair(const struct names *names, const char *first, const char *second);
/* The one copy of the string, or NULL when out of memory. */
const char *names_keep(struct names *names, const char *string);
void names_free(struct names *names);

#endif
