#include "driver.h"

#include <string.h>

#include "base/support/common.h"

struct entry_points entry = {
#define ADDRESS(name) name,
    SIMULATED_FUNCTIONS(ADDRESS)};

static const struct named {
    const char *name;
    void *slot;
} names[] = {
#define NAMED(name) {#name, &entry.name},
    SIMULATED_FUNCTIONS(NAMED)};

void **entry_named(const char *name)
{
    size_t length = strcspn(name, "_");

    FOR_EACH (const struct named, named, names, COUNT_OF(names))
        if (strncmp(named->name, name, length) == 0 && strcspn(named->name, "_") == length)
            return named->slot;
    return NULL;
}
