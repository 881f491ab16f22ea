/*
 * A figure's data file, which plots/layout/data.gp describes. It is the only way by which results reach gnuplot, and
 * its text is cut down to characters that mean nothing to gnuplot or in SVG.
 */
#ifndef REPORT_FIGURE_DATA_H
#define REPORT_FIGURE_DATA_H

#include "analysis/report/words.h"

#define FIGURE_DATA_HEADER "kind\tpanel\tstyle\tx\ty\tvalue\tlow\thigh\tflagged\ttext\n"

/* For what is fine, and should not catch the eye. */
enum { PALE_STYLE = 8 };

struct record {
    const char *kind;
    size_t panel, style; /* panels count from 1; style 0 is grey */
    double x, y, value, low, high;
    bool flagged;
    const char *text;
};

/* Starts as {.report = ...}. A figure is drawn only if it has figures. */
struct figure_data {
    struct report *report;
    const struct subject *subject; /* for a figure of one run */
    const struct history *history; /* for a figure of one series */
    const struct matrix *matrix;   /* for a figure of one host's GPUs */
    struct record *records;
    size_t record_count;
    size_t figures;
    size_t doubts[DISTURBANCE_COUNT + 1]; /* how many figures have each disturbance, or lack a full interval */
};

/* Text is cut to the length that the layout allows for the kind. */
void data_add(struct figure_data *data, struct record record);

/* Appends the record as a line of the file. */
void record_write(struct text *out, const struct record *record);

/* Adds the record with the result's value, interval and flags. */
void data_add_result(struct figure_data *data, struct record record, const struct result *result);

/* A cell of a heat map, coloured by the ratio `shade`. Both numbers count from 1. */
void data_add_cell(struct figure_data *data, size_t column, size_t line, double shade, const struct result *result);

/* Bars with one name lie side by side, a run each. `names` starts as {0}, and is the caller's to free. */
void data_add_bar(struct figure_data *data, struct names *names, const struct subject *subject, const char *name,
                  const struct result *result);

/* The title and subtitle of a panel that shows the change in so many cells. */
void data_add_change_panel(struct figure_data *data, size_t panel, const char *title, size_t cells, struct scale scale);

/* A line of small print under the figure. */
void data_note(struct figure_data *data, const char *format, ...) PRINTF_LIKE(2);

/* One that even a slide keeps. */
void data_vital_note(struct figure_data *data, const char *note);

/* Says, if `count` is not 0, that so many measurements had no room. */
void data_note_left_out(struct figure_data *data, size_t count);

/* The style of a run, and the key that explains it where there are several. */
size_t data_run_style(const struct figure_data *data, const struct subject *subject);
void data_add_run_keys(struct figure_data *data);

/* A line across the plot ("x-rule" or "y-rule") at each distinct value of a fact, or of the host link's rate. */
void data_add_fact_rules(struct figure_data *data, const char *kind, const char *fact, const char *name);
void data_add_link_rules(struct figure_data *data, const char *kind);

/* Names the CPUs of runs that are otherwise known by their GPUs. */
void data_note_cpus(struct figure_data *data);

/* Adds what every figure says: its machine, and which of its figures are in doubt. */
void data_finish(struct figure_data *data);

#endif
