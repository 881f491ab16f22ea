/*
 * The sets of figures that one fault would move alike. Within a bound and a metric they are: all of it, each family
 * that the rows name with the wider ones that it is part of, and each of those on one kind of memory.
 */
#ifndef VERDICTS_FAMILIES_H
#define VERDICTS_FAMILIES_H

#include "analysis/verdicts/row_key.h"

struct family {
    const char *title;
    unsigned depth; /* 0 for a whole bound, and more the narrower it is */
    uint32_t *keys;
    size_t key_count;
};

struct families {
    struct family *items; /* the widest first */
    size_t count;
    const char **titles; /* by key: that of its whole bound, or NULL if it never gates */
    struct names names;
};

/* For the sorted keys of a set. families_free is due, whatever it returns; false when out of memory. */
bool families_open(struct families *families, const struct row_key *keys, size_t key_count);
void families_free(struct families *families);

/* One cell may move so much further than a family before it counts. */
#define LONE_CELL_FACTOR 1.8

/* `excess` has, by key, a loss over the most that a family may lose; NAN for a key that is not judged. */
bool family_has_lost(const struct family *family, const float *excess);

/*
 * A key is to blame if its excess is above 1 and so it is for most of one of its families, or if it is above the lone
 * cell's factor. `topics` gets the title of the widest such family for those, and NULL for the others.
 */
void families_find_losses(const struct families *families, size_t key_count, const float *excess, const char **topics);

#endif
