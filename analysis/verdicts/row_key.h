/* What the rows of one case and metric have in common, whichever run they are from. */
#ifndef VERDICTS_ROW_KEY_H
#define VERDICTS_ROW_KEY_H

#include "analysis/verdicts/figure.h"
#include "analysis/verdicts/physics.h"
#include "base/support/store.h"

struct row_key {
    const char *case_id, *metric, *unit;
    const char *group; /* the first part of the id */
    const char *fact;  /* the name without "fact/", or NULL for another class */
    enum row_class row_class;
    bool has_passed;             /* in some run */
    uint32_t last_setup;         /* that of its latest row, in the run set */
    size_t case_start, case_end; /* the keys of its case */

    /* The rest is for measurements. */
    struct scale scale;
    enum bound bound;
    const char *family;
    const char *memory; /* its kind; of a transfer, the kind that is further from the GPU */
    struct load load;   /* the bytes are those of its first row */
    bool gates;         /* it can fail a card */
    bool uneven;        /* sound cards or hosts differ in it more than in the rest of its bound */
    bool both_ways;     /* it uses the host link in both directions at once, at a pace that the host sets */
    bool plain;         /* no hint or route, warm, and on the near node */
    size_t speedup;     /* the key of its case's speed-up if it was timed against a control on the host, or NO_NAME */
};

/* For a key that is zeroed but for its id and metric, and each of its rows. False when out of memory. */
bool key_learn_from(struct row_key *key, const struct row *row, struct names *strings);

/* For the sorted keys of one case, once all rows have been seen. */
void keys_complete_case(struct row_key *keys, size_t start, size_t end);

/* Whether it is the one row of a case that was skipped or crashed as a whole. */
bool key_is_whole_case(const struct row_key *key);

#endif
