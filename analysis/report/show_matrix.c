/* The rates between the GPUs of one host, as a figure and as a finding. */
#include "analysis/report/figures.h"
#include "analysis/report/matrix.h"
#include "analysis/report/sections.h"

static const struct {
    const char *verb, *title;
} copies[COPY_COUNT] = {
    {"writes to", "Writing to another GPU"},
    {"reads from", "Reading from another GPU"},
    {"both ways", "Each way, with both at once"},
};

/* A line for each GPU that has a run. Returns the number of the last line so far. */
static size_t add_block(struct figure_data *data, enum gpu_copy copy, size_t line)
{
    const struct matrix *matrix = data->matrix;
    const struct pairs *pairs = &matrix->pairs[copy];

    data_add(data, (struct record){"block", .y = (double)line + 1});
    for (size_t own = 0; own < matrix->gpu_count; own++) {
        if (!matrix->runs[own])
            continue;
        data_add(data, (struct record){"row", .y = (double)++line,
                                       .text = report_format(data->report, "GPU %zu %s", own, copies[copy].verb)});
        for (size_t other = 0; other < matrix->gpu_count; other++) {
            const struct result *rate = matrix->rates[copy][own][other];

            if (rate)
                data_add_cell(data, other + 1, line,
                              own != other && matrix_stands_out(pairs, rate) ? rate->row->value / pairs->median : 1,
                              rate);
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
        if (matrix->has_rates[copy])
            line = add_block(data, copy, line);
    data_note(data, "cudaMemcpyAsync of %s.", size_words(matrix->bytes).text);
    data_vital_note(data, "Coloured where a pair differs from the median pair by more than noise.");
    if (matrix->left_out)
        data_vital_note(data, report_format(report,
                                            "Cards left out, whose runs had other GPU numbers, sizes or software: %zu.",
                                            matrix->left_out));
}

static void write_pairs(struct document *doc, const struct pairs *pairs, const char *title)
{
    doc_line(doc, "%s: ", title);
    doc_words_as(doc, LOOK_STRONG, "%s GB/s", number_words(pairs->median).text);
    if (pairs->count > 1)
        doc_words(doc, ", the median of %zu pairs", pairs->count);
    if (matrix_stands_out(pairs, pairs->slowest))
        doc_words(doc, ". The slowest is from GPU %s to GPU %s, at %s", value_on(pairs->slowest, AXIS_FROM_GPU),
                  value_on(pairs->slowest, AXIS_TO_GPU), value_words(pairs->slowest).text);
    doc_words(doc, ".");
}

void write_matrix_finding(struct document *doc, struct report *report)
{
    const struct matrix *matrix = report->matrices;
    size_t possible = 0;

    for (size_t gpu = 0; matrix && gpu < matrix->gpu_count; gpu++)
        possible += matrix->runs[gpu] ? matrix->gpu_count - 1 : 0;
    if (!possible)
        return;
    doc_finding(doc, TONE_NEUTRAL, "GPU to GPU");
    doc_line(doc, "Copies of %s on %s", size_words(matrix->bytes).text, matrix->machine);
    doc_words(doc, report->matrix_count > 1 ? ", which has the slowest pair of the %zu hosts." : ".",
              report->matrix_count);
    for (enum gpu_copy copy = 0; copy < COPY_COUNT; copy++)
        if (matrix->pairs[copy].count)
            write_pairs(doc, &matrix->pairs[copy], copies[copy].title);
    if (matrix->pairs[COPY_WRITES].count < possible)
        doc_line(doc, "Pairs without a sound figure for writing: %zu of %zu.",
                 possible - matrix->pairs[COPY_WRITES].count, possible);
    doc_close(doc);
}
