#include "base/support/hash_table.h"

#include <stdlib.h>

struct hash_entry *hash_find(const struct hash_table *table, uint32_t key, const struct hash_entry *previous)
{
    size_t mask = table->capacity - 1;
    size_t at = previous ? (size_t)(previous - table->entries) + 1 : (size_t)(key * 0x9E3779B97F4A7C15ULL >> 32);

    while (table->entries[at & mask].value && table->entries[at & mask].key != key)
        at++;
    return &table->entries[at & mask];
}

void hash_fill(struct hash_table *table, struct hash_entry *free_entry, struct hash_entry entry)
{
    *free_entry = entry;
    table->count++;
}

bool hash_make_room(struct hash_table *table)
{
    struct hash_table wider = {.capacity = table->capacity ? 2 * table->capacity : 4};

    if (4 * table->count < 3 * table->capacity)
        return true;
    wider.entries = calloc(wider.capacity, sizeof *wider.entries);
    if (!wider.entries)
        return false;
    for (const struct hash_entry *old = table->entries; wider.count < table->count; old++) {
        struct hash_entry *place = old->value ? hash_find(&wider, old->key, NULL) : NULL;

        while (place && place->value)
            place = hash_find(&wider, old->key, place);
        if (place)
            hash_fill(&wider, place, *old);
    }
    free(table->entries);
    *table = wider;
    return true;
}
