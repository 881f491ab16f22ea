/* A heat map in which a line is some results, and a column is a query that picks one of them. */
#ifndef REPORT_GRID_H
#define REPORT_GRID_H

#include "analysis/report/figure_data.h"

/* More would not be legible, and are counted in a note. */
enum { GRID_LINES_MOST = 32, GRID_COLUMNS_MOST = 18 };

/* Starts as {.data = ...}. */
struct grid {
    struct figure_data *data;
    struct results lines[GRID_LINES_MOST];
    struct grid_column {
        const char *span, *title; /* neighbours with one span stand under it together */
        query wanted;
        query control; /* if not empty, a cell's control is in its own line, and otherwise in the first line */
    } columns[GRID_COLUMNS_MOST];
    size_t line_count, column_count, left_out;
};

/* One that would be empty is passed over. All lines come before the first column. */
void grid_add_line(struct grid *grid, const char *title, struct results results);
void grid_add_column(struct grid *grid, struct grid_column column);

/* `shade` gives the ratio that colours a cell. The control may be NULL. */
void grid_finish(struct grid *grid, double (*shade)(const struct result *result, const struct result *control));

#endif
