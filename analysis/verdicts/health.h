/* Whether each card is normal, by physics and by the reference run of its model, with no baseline of its own. */
#ifndef VERDICTS_HEALTH_H
#define VERDICTS_HEALTH_H

#include "analysis/verdicts/decision.h"

/* For some runs of a sealed set, all of one side. decision_free is due, whatever it returns. */
int health_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                 const struct verdict_options *options, bool has_every_card, struct error *error);

/* Appends the --filter, over the full preset, for the cases that health needs. */
void health_describe_filter(struct text *out);

/* The rows of results/ that are built into the program. references_free is due, whatever loading returns. */
struct references {
    struct run_set set;
};

int references_load(struct references *references, struct error *error);
void references_free(struct references *references);

/* The part of health that fleet shares: what is worse than physics or the reference allows. It doubts no gap. */
void hold_to_model(struct card_verdict *verdict, const struct standing *standings, const struct references *references);

#endif
