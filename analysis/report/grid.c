#include "analysis/report/grid.h"

void grid_add_line(struct grid *grid, const char *title, struct results results)
{
    if (!results.count)
        return;
    if (grid->line_count == GRID_LINES_MOST) {
        grid->left_out += results.count;
        return;
    }
    grid->lines[grid->line_count++] = results;
    data_add(grid->data, (struct record){"row", .y = (double)grid->line_count, .text = title});
}

void grid_add_column(struct grid *grid, struct grid_column column)
{
    size_t cells = 0;

    for (size_t i = 0; i < grid->line_count; i++)
        cells += results_find(grid->lines[i], column.wanted) != NULL;
    if (grid->column_count == GRID_COLUMNS_MOST)
        grid->left_out += cells;
    else if (cells)
        grid->columns[grid->column_count++] = column;
}

void grid_finish(struct grid *grid, double (*shade)(const struct result *result, const struct result *control))
{
    for (size_t x = 1, first = 1; x <= grid->column_count; x++) {
        const struct grid_column *column = &grid->columns[x - 1];

        data_add(grid->data, (struct record){"column", .x = (double)x, .text = column->title});
        for (size_t y = 1; y <= grid->line_count; y++) {
            const struct result *result = results_find(grid->lines[y - 1], column->wanted);
            const struct result *control = *column->control ? results_find(grid->lines[y - 1], column->control)
                                                            : results_find(grid->lines[0], column->wanted);

            if (result)
                data_add_cell(grid->data, x, y, shade(result, control), result);
        }
        if (x < grid->column_count && same_string(column->span, column[1].span))
            continue;
        data_add(grid->data, (struct record){"span", .low = (double)first, .high = (double)x, .text = column->span});
        first = x + 1;
    }
    data_note_left_out(grid->data, grid->left_out);
}
