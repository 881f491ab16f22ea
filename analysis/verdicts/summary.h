/* A decision for people, fit for a change ticket. The commands print it, and the report shows the same. */
#ifndef VERDICTS_SUMMARY_H
#define VERDICTS_SUMMARY_H

#include "analysis/verdicts/decision.h"
#include "base/document/document.h"

/* How much a list may hold: `room` times what fits a terminal. */
enum { ROOM_TERMINAL = 1, ROOM_PAGE = 4, ROOM_ALL = 1 << 24 };

/* "FAIL: 3 findings", "NO VERDICT" or "PASS: nothing fails the gate". */
void describe_verdict(const struct decision *decision, struct text *out);

/* What goes under that: the counts, the causes with their blame, and what to do about each. */
void write_summary(struct document *doc, const struct decision *decision, size_t room);

/* The same if it has at most so many causes. Otherwise the worst of them, with the summary in a fold. */
void write_summary_within(struct document *doc, const struct decision *decision, size_t room, size_t causes_most);

/* For each cause that the software is blamed for, a block to send to the vendor. */
void write_vendor_blocks(struct document *doc, const struct decision *decision, size_t room);

/* The entries of the accept file that allowed nothing. */
void write_unused_entries(struct document *doc, const struct decision *decision);

/* For the writers: a line on what a list left out; and a cell with the words, which it clears. */
void write_left_out(struct document *doc, size_t count, size_t shown);
void write_cell(struct document *doc, struct text *words);

#endif
