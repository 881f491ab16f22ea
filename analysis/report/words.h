/* Results as people say them. */
#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

#include "analysis/report/report.h"
#include "base/document/numbers.h"

#define DOUBT_LEGEND "* In doubt: the GPU was disturbed, or there were few repetitions."

struct word size_of(const struct result *result);
struct word value_words(const struct result *result);

/* How a programmer gives the hint: "cuda::annotated_ptr", "a window on the stream". */
const char *route_words(const struct result *result);

/* The hint and what it is on, with a route and share that are not the usual ones: "streaming traffic". */
const char *hint_words(struct report *report, const struct result *result);

/* These continue a line or cell: with the value in bold and its interval; with the id, and a metric that says more. */
void write_value(struct document *doc, const struct result *result);
void write_case(struct document *doc, const struct row_key *key);

/* A finding of one plain line. */
void write_finding(struct document *doc, enum look tone, const char *badge, const char *words);

enum look tone_of_status(enum status status);
enum look tone_of_conclusion(enum conclusion conclusion);

/* The judge's marks that leave a figure in doubt. */
enum { DISTURBANCE_COUNT = 3 };

extern const struct disturbance {
    enum mark mark;
    const char *name, *words;
} disturbances[DISTURBANCE_COUNT];

#endif
