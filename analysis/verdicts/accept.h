/* An accept file: the changes that a user expects, each with its reason. docs/comparing.md gives the form. */
#ifndef VERDICTS_ACCEPT_H
#define VERDICTS_ACCEPT_H

#include "base/support/error.h"
#include "base/support/store.h"
#include "base/table/row.h"

enum allowance { ALLOW_STATUS, ALLOW_MISSING, ALLOW_LOSS, ALLOW_VALUE };

struct accept_entry {
    size_t line;
    const char *case_pattern, *metric_pattern, *reason;
    enum allowance allowance;
    enum status status; /* ALLOW_STATUS: the worst allowed */
    double loss;        /* ALLOW_LOSS: a share, so 0.05 for 5% */
    const char *value;  /* ALLOW_VALUE */
    bool used;
};

/* {0} is a list that accepts nothing. */
struct accept_list {
    const char *path;
    struct accept_entry *entries;
    size_t count;
    struct names strings;
};

/* On success accept_free is due. */
int accept_load(struct accept_list *list, const char *path, struct error *error);
void accept_free(struct accept_list *list);

/* Each of these gives the reason of the first entry that allows the change, or NULL, and marks those entries used. */

/* A row that did not pass. Only its case id, metric and status are read. */
const char *accept_status(struct accept_list *list, const struct row *row);
const char *accept_missing(struct accept_list *list, const char *case_id, const char *metric);
/* An observation that now reads `text`. */
const char *accept_observation(struct accept_list *list, const char *case_id, const char *metric, const char *text);
/* A measurement that lost the share `loss` and is now `value`. */
const char *accept_loss(struct accept_list *list, const char *case_id, const char *metric, enum better better,
                        double loss, double value);

/*
 * The unused entry after `previous`, or the first for NULL; NULL when there are no more. A single run has nothing to
 * lose against, so `run` passes `statuses_only` and hears nothing of the entries that only a comparison can use.
 */
const struct accept_entry *accept_next_unused(const struct accept_list *list, const struct accept_entry *previous,
                                              bool statuses_only);

#endif
