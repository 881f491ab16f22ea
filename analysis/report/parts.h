/* Pieces of markup that several sections of the page use. */
#ifndef REPORT_PARTS_H
#define REPORT_PARTS_H

#include "analysis/report/html.h"
#include "analysis/report/words.h"

/* An item of the list of findings. */
void open_finding(struct text *out, enum status tone, const char *badge);
void close_finding(struct text *out);

/* PASS, FAIL or NO VERDICT: as a badge, or as that of an item that it opens. */
void write_conclusion(struct text *out, enum conclusion conclusion);
void open_conclusion(struct text *out, enum conclusion conclusion);
const char *conclusion_word(enum conclusion conclusion);

/* Folds one run's part of a section, if there are several runs; the last is open. */
void open_run_part(struct text *out, const struct report *report, const struct subject *subject, const char *remark);
void close_run_part(struct text *out, const struct report *report);

/* A part of one run that can be folded whatever the number of runs. "</details>" closes it. */
void open_run_details(struct text *out, const struct report *report, const struct subject *subject, bool open,
                      const char *title);

/* The row's value in bold, and its interval. */
void write_value(struct text *out, const struct row *row);

#endif
