/* The ways to print verdicts. Those that return a bool return false if they ran out of memory. */
#ifndef CLI_PRINT_VERDICTS_H
#define CLI_PRINT_VERDICTS_H

#include "base/document/print.h"
#include "cli/judging.h"

/* For a struct comparison, a struct fleet and a struct decision. */
own_printer print_comparison, print_comparison_csv, print_fleet, print_fleet_csv, print_health;

/* For other programs, with a record for every card. */
void append_json(const char *command, const struct decision *decision, struct text *out);
void append_junit(const char *command, const struct decision *decision, struct text *out);
void append_prometheus(const char *command, const struct decision *decision, struct text *out);

/* "pass", "no verdict" and "fail" */
extern const char *const conclusion_names[];

/* Under the heading that the caller has printed: the count of cards, what they share, and those that need a hand. */
void print_decision(struct document *doc, const struct decision *decision, const struct judging *judging);
/* The card's causes of at least that weight, at most `most` of them, between semicolons. */
void append_causes(struct text *out, const struct card_verdict *card, enum conclusion least, size_t most);

/* How many rows a list may have, given how many fit a terminal. */
size_t row_limit(const struct judging *judging, size_t screenful);
void print_left_out(struct document *doc, size_t count, size_t limit);
void print_unused_entries(struct document *doc, const struct judging *judging);

#endif
