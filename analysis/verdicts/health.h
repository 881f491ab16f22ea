/* Whether each card is normal, by physics and by the reference run of its model, with no baseline of its own. */
#ifndef VERDICTS_HEALTH_H
#define VERDICTS_HEALTH_H

#include "analysis/verdicts/decision.h"

/* The side of the runs to judge. */
enum { SIDE_JUDGED, SIDE_REFERENCE };

/* Starts as {0}; the caller then adds runs to the digest. It must not move. */
struct health {
    struct digest digest;
    struct card *cards;
    struct decision decision;
};

/* health_free is due, whatever it returns. */
int health_judge(struct health *health, const struct verdict_options *options, bool has_every_card,
                 struct error *error);
void health_free(struct health *health);

/* Appends the --filter, over the full preset, for the cases that health needs. */
void health_describe_filter(struct text *out);

#endif
