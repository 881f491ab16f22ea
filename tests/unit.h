/* cmocka with the headers it needs first, and a seeded generator for property tests. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Stands in for a function, whose type it must have. */
#define FAKE(name) __typeof__(name) __wrap_##name
/* Lets it call the function that it stands in for. */
#define REAL(name) __typeof__(name) __real_##name

static inline uint64_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return *state >> 24;
}

/* In [0, 1). */
static inline double random_share(uint64_t *state)
{
    return (double)random_next(state) / (double)(1ULL << 40);
}

#endif
