/* A hash table of small numbers, with open addressing. Several entries may have one key. */
#ifndef SUPPORT_HASH_TABLE_H
#define SUPPORT_HASH_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_entry {
    uint32_t key;
    uint32_t value; /* 0 marks a free entry */
};

/* Starts as {0}; free `entries` at the end. */
struct hash_table {
    struct hash_entry *entries;
    size_t count, capacity;
};

/* Makes sure that one more entry fits, which moves the others. False when out of memory. */
bool hash_make_room(struct hash_table *table);

/* The first entry with the key, or the next one after `previous`; where there is no more, the free entry for it. */
struct hash_entry *hash_find(const struct hash_table *table, uint32_t key, const struct hash_entry *previous);

void hash_fill(struct hash_table *table, struct hash_entry *free_entry, struct hash_entry entry);

#endif
