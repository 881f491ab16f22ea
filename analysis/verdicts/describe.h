/* A decision's parts in words, for every format. Each appends to `out`, without a full stop unless it says so. */
#ifndef VERDICTS_DESCRIBE_H
#define VERDICTS_DESCRIBE_H

#include "analysis/verdicts/decision.h"

/* "pass", "no verdict" and "fail"; and the same as headings. */
extern const char *const conclusion_names[], *const conclusion_headings[];

void describe_cause(const struct cause *cause, struct text *out);
/* The card's causes of at least that weight, at most `most` of them, between semicolons. */
void describe_causes(const struct card_verdict *verdict, enum conclusion least, size_t most, struct text *out);
void describe_shared(const struct shared_cause *shared, struct text *out);
/* "node3, device 1, 0000:3B:00.0", as far as that is known. */
void describe_place(const struct card_verdict *verdict, struct text *out);
/* The same, or in a trial "driver 590.48.01". */
void describe_subject(const struct card_verdict *verdict, struct text *out);
/* "drain node3, device 1: ...", with at most `most` of the causes that are no remark. */
void describe_action(const struct card_verdict *verdict, size_t most, struct text *out);
/* What health read of the card, and where its limits come from. */
void describe_readings(const struct card_verdict *verdict, struct text *out);
/* How many cards are fine and how many need each action, and how much was judged, in whole sentences. */
void describe_counts(const struct decision *decision, struct text *out);
/* A row's side: its figure and unit, or its words. */
void describe_side(const struct difference *difference, bool expected, struct text *out);

#endif
