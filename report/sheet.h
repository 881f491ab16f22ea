/*
 * A figure's data file, which docs/report.md describes. It is the only way by which results reach gnuplot, and its
 * text is cut down to characters that mean nothing to gnuplot or in SVG.
 */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "report/rows.h"

#define SHEET_HEADER "kind\tpanel\tstyle\tx\ty\tvalue\tlow\thigh\tflagged\ttext\n"

struct record {
    const char *kind;
    size_t panel, style; /* panels count from 1; style 0 is grey */
    double x, y, value, low, high;
    bool flagged;
    const char *text;
};

/* Starts as {.study = ...}. A figure is drawn only if it has figures. */
struct sheet {
    struct study *study;
    const struct subject *subject; /* for a figure of one run */
    struct text data;
    size_t figures, throttled, shared, capped;
};

/* Text is cut to the length that the layout allows for the kind. */
void sheet_add(struct sheet *sheet, struct record record);

/* Adds the record with the row's value, interval and flags. */
void sheet_add_row(struct sheet *sheet, struct record record, const struct row *row);

/* A line of small print under the figure. */
void sheet_note(struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2);

/* The style of a run, and the key that explains it where there are several. */
size_t sheet_run_style(const struct sheet *sheet, const struct subject *subject);
void sheet_add_run_keys(struct sheet *sheet);

/* A line across the plot ("x-rule" or "y-rule") at each value that a fact has in these runs. */
void sheet_add_fact_rules(struct sheet *sheet, const char *kind, const char *fact, const char *name);

/* Names the CPUs of runs that are otherwise known by their GPUs. */
void sheet_note_cpus(struct sheet *sheet);

/* Adds what every figure says: its machine, and which of its figures are in doubt. */
void sheet_finish(struct sheet *sheet);

#endif
