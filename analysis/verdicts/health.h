/* Whether each card is normal, by physics and by the reference run of its model, with no baseline of its own. */
#ifndef VERDICTS_HEALTH_H
#define VERDICTS_HEALTH_H

#include "analysis/verdicts/decision.h"
#include "analysis/verdicts/models.h"

/* For runs of one side of a sealed set; of each card's, the newest counts. decision_free is due, whatever it returns.
 */
int health_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                 const struct verdict_options *options, bool has_every_card, struct error *error);

/* Appends the --filter, over the full preset, for the cases that health needs. */
void health_describe_filter(struct text *out);

/* The part of health that fleet shares: what is worse than physics or the reference allows. It doubts no gap. */
void hold_to_model(struct card_verdict *verdict, const struct standing *standings, const struct references *references);

#endif
