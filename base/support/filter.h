/* The value of --filter: a POSIX extended regular expression that case ids must match. */
#ifndef SUPPORT_FILTER_H
#define SUPPORT_FILTER_H

#include <regex.h>
#include <stdbool.h>

#include "base/support/error.h"

/* Starts as {0}, which passes everything. */
struct filter {
    const char *pattern; /* the caller's */
    regex_t compiled;
};

int filter_set(struct filter *filter, const char *pattern, struct error *error);

/* A NULL filter passes everything too. */
bool filter_passes(const struct filter *filter, const char *id);

void filter_free(struct filter *filter);

#endif
