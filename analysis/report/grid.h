/* A heat map in which a line is some rows, and a column is a query that picks one of them. */
#ifndef REPORT_GRID_H
#define REPORT_GRID_H

#include "analysis/report/figure_data.h"

/* More would not be legible, and are counted in a note. */
enum { GRID_LINES_MOST = 32, GRID_COLUMNS_MOST = 12 };

/* Starts as {.data = ...}. */
struct grid {
    struct figure_data *data;
    struct rows lines[GRID_LINES_MOST];
    struct grid_column {
        const char *span, *title, *query; /* neighbours with one span stand under it together */
    } columns[GRID_COLUMNS_MOST];
    size_t line_count, column_count, left_out;
};

/* One that would be empty is passed over. All lines come before the first column. */
void grid_add_line(struct grid *grid, const char *title, struct rows rows);
void grid_add_column(struct grid *grid, struct grid_column column);

/* `shade` gives the ratio that colours a cell. Its control is the first line's cell in that column, or NULL. */
void grid_finish(struct grid *grid, double (*shade)(const struct row *row, const struct row *control));

#endif
