/* The rates between the GPUs of one host. */
#include "analysis/report/figures.h"
#include "analysis/report/matrix.h"
#include "analysis/report/words.h"

static bool has_rates(const struct matrix *matrix, enum gpu_copy copy)
{
    for (size_t own = 0; own < matrix->gpu_count; own++)
        for (size_t other = 0; other < matrix->gpu_count; other++)
            if (matrix->rates[copy][own][other])
                return true;
    return false;
}

/* A line for each GPU that has a run. Returns the number of the last line so far. */
static size_t add_block(struct figure_data *data, enum gpu_copy copy, size_t line)
{
    static const char *const verbs[COPY_COUNT] = {"writes to", "reads from", "both ways"};
    const struct matrix *matrix = data->matrix;
    const struct pairs *pairs = &matrix->pairs[copy];

    data_add(data, (struct record){"block", .y = (double)line + 1});
    for (size_t own = 0; own < matrix->gpu_count; own++) {
        if (!matrix->runs[own])
            continue;
        data_add(data, (struct record){"row", .y = (double)++line,
                                       .text = report_format(data->report, "GPU %zu %s", own, verbs[copy])});
        for (size_t other = 0; other < matrix->gpu_count; other++) {
            const struct row *row = matrix->rates[copy][own][other];

            if (row)
                data_add_cell(data, other + 1, line,
                              own != other && matrix_stands_out(pairs, row) ? row->value / pairs->median : 1, row);
        }
    }
    return line;
}

void fill_gpu_matrix(struct figure_data *data)
{
    const struct matrix *matrix = data->matrix;
    struct report *report = data->report;
    size_t line = 0;

    for (size_t gpu = 0; gpu < matrix->gpu_count; gpu++)
        data_add(data, (struct record){"column", .x = (double)gpu + 1, .text = report_format(report, "%zu", gpu)});
    for (enum gpu_copy copy = 0; copy < COPY_COUNT; copy++)
        if (has_rates(matrix, copy))
            line = add_block(data, copy, line);
    data_note(data, "cudaMemcpyAsync of %s.", size_words(matrix->bytes).text);
    data_vital_note(data, matrix->gpu_count > 1
                              ? "Coloured where a pair differs from the median pair by more than noise."
                              : "Only one GPU was visible, so this is a copy within its own memory.");
    if (matrix->left_out)
        data_vital_note(data, report_format(report,
                                            "Cards left out, whose runs had other GPU numbers, sizes or software: %zu.",
                                            matrix->left_out));
}
