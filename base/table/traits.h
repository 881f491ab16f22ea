/* What a measurement's row says of itself in `params`, so that nothing after the reader looks inside a case id. */
#ifndef TABLE_TRAITS_H
#define TABLE_TRAITS_H

#include "base/table/row.h"

enum limit_base { LIMIT_NONE, LIMIT_PINS, LIMIT_LINK, LIMIT_BASE_COUNT };

/* The most that physics allows: a multiple of the pin rate or of the host link's rate, written as limit=2link. */
struct limit {
    enum limit_base base;
    double factor;
};

enum { FAMILY_BYTES = 64 };

struct traits {
    enum bound bound;
    char family[FAMILY_BYTES]; /* cells that one fault would move alike, such as transfer/memcpy/to-gpu */
    struct limit limit;
};

/* Appends noise, bound, family and limit to space-separated params. */
void traits_append(const struct traits *traits, struct text *params);

/* A bound that the catalogue lacks, as in a later release's file, is taken for the noisiest. */
struct traits row_traits(const struct row *row);

/* The value of a key of `params`, or "". */
struct param {
    char text[FAMILY_BYTES];
};

struct param row_param(const struct row *row, const char *key);

/* Whether each of the row's samples is one round: a fresh process with fresh buffers. */
bool row_has_rounds(const struct row *row);

/* Whether those rounds took turns with another run's, in a trial of drivers. */
bool row_is_paired(const struct row *row);

/*
 * Gives the traits to a measurement from a release that did not write them. Its `params` then point into `storage`.
 * False when out of memory.
 */
bool row_migrate(struct row *row, struct text *storage);

#endif
