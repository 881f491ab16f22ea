/* From the cards' differences to their causes, what they share, what to do with each, and their order. */
#ifndef VERDICTS_CAUSES_H
#define VERDICTS_CAUSES_H

#include "analysis/verdicts/decision.h"

/* It sorts the cards, so pointers to them end here. Without `sharing` each card stands alone. */
int decision_close(struct decision *decision, bool sharing, struct error *error);

/* What the cause alone would call for. */
enum action action_for(const struct cause *cause);

/* How many rows and facts fail, on all cards. */
size_t decision_failures(const struct decision *decision);

#endif
