/* The answer of a trial of drivers: what each breaks, slows and speeds up. */
#ifndef VERDICTS_TRIAL_SUMMARY_H
#define VERDICTS_TRIAL_SUMMARY_H

#include "analysis/verdicts/decision.h"
#include "base/document/document.h"

/* A sentence on what was tried, and what was not. */
void describe_trial(const struct decision *decision, struct text *out);

/* `room` is as in summary.h. */
void write_trial_table(struct document *doc, const struct decision *decision, size_t room);

/* A trial's cards in the order of their drivers: the one after `card`, or after NULL the first. NULL at the end. */
const struct card_verdict *next_driver(const struct decision *decision, const struct card_verdict *card);

/* The first driver that has most of what one of this driver's causes is about. */
const struct card_verdict *first_to_show(const struct card_verdict *card, const struct cause *cause);

#endif
