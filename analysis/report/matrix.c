#include "analysis/report/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/statistics.h"

/* MATRIX_GPUS_MOST if it has none that fits. */
static size_t ordinal_of(const struct result *rate, enum label_axis axis)
{
    char *end;
    unsigned long ordinal = strtoul(value_on(rate, axis), &end, 10);

    return *value_on(rate, axis) && !*end && ordinal < MATRIX_GPUS_MOST ? ordinal : MATRIX_GPUS_MOST;
}

static enum gpu_copy copy_of(const struct result *rate)
{
    if (IS(rate, FROM_OWN_GPU, ONE_WAY, BOTH_WAYS))
        return IS(rate, ONE_WAY) ? COPY_WRITES : COPY_BOTH_WAYS;
    return IS(rate, ONE_WAY) ? COPY_READS : COPY_COUNT;
}

static size_t own_gpu_of(const struct result *rate)
{
    return ordinal_of(rate, IS(rate, FROM_OWN_GPU) ? AXIS_FROM_GPU : AXIS_TO_GPU);
}

static double gpus_seen(const struct report *report, const struct packed_run *run)
{
    return fmax(1, run_fact_number(&report->input->set, run, "gpu_count"));
}

/* Ordinals are those that the run saw, so two cards can claim one: where each task is given only some of the GPUs. */
static bool fits(struct report *report, const struct matrix *matrix, const struct packed_run *run,
                 const struct result *rate)
{
    return own_gpu_of(rate) < MATRIX_GPUS_MOST && !matrix->runs[own_gpu_of(rate)] &&
           rate->row->bytes == matrix->bytes && gpus_seen(report, run) == gpus_seen(report, matrix->newest) &&
           same_string(run->origin.driver, matrix->newest->origin.driver) &&
           same_string(run->origin.toolkit, matrix->newest->origin.toolkit);
}

/* The host's, which starts from this run if it has none yet. NULL when out of memory. */
static struct matrix *matrix_for(struct report *report, const struct packed_run *run, double bytes)
{
    FOR_EACH (struct matrix, matrix, report->matrices, report->matrix_count)
        if (same_string(matrix->host, run->origin.host))
            return matrix;
    if (!MAKE_ROOM(report->matrices, report->matrix_count))
        return NULL;
    report->matrices[report->matrix_count] =
        (struct matrix){run->origin.host, report_join(report, run->origin.host, report_machine(report, run)), run,
                        .gpu_count = (size_t)fmin(gpus_seen(report, run), MATRIX_GPUS_MOST), .bytes = bytes};
    return &report->matrices[report->matrix_count++];
}

static void add_run(struct report *report, const struct packed_run *run, struct results rates)
{
    struct matrix *matrix = matrix_for(report, run, rates.items[0]->row->bytes);

    if (!matrix) {
        report->failed = true;
        return;
    }
    if (!fits(report, matrix, run, rates.items[0])) {
        matrix->left_out++;
        return;
    }

    size_t own = own_gpu_of(rates.items[0]);

    matrix->runs[own] = run;
    for (size_t i = 0; i < rates.count; i++) {
        const struct result *rate = rates.items[i];
        enum gpu_copy copy = copy_of(rate);
        size_t other = ordinal_of(rate, copy == COPY_READS ? AXIS_FROM_GPU : AXIS_TO_GPU),
               last = own > other ? own : other;

        if (copy == COPY_COUNT || other == MATRIX_GPUS_MOST || own_gpu_of(rate) != own)
            continue;
        matrix->rates[copy][own][other] = rate;
        matrix->has_rates[copy] = true;
        matrix->gpu_count = last < matrix->gpu_count ? matrix->gpu_count : last + 1;
    }
}

static struct pairs pairs_of(const struct matrix *matrix, enum gpu_copy copy)
{
    double rates[MATRIX_GPUS_MOST * MATRIX_GPUS_MOST];
    struct pairs pairs = {0};

    for (size_t own = 0; own < matrix->gpu_count; own++) {
        for (size_t other = 0; other < matrix->gpu_count; other++) {
            const struct result *rate = matrix->rates[copy][own][other];

            if (!rate || own == other || !IS(rate, SOUND))
                continue;
            rates[pairs.count++] = rate->row->value;
            if (!pairs.slowest || rate->row->value < pairs.slowest->row->value)
                pairs.slowest = rate;
        }
    }
    pairs.median = pairs.count ? median_in_place(rates, pairs.count) : NAN;
    return pairs;
}

static double slowest_rate(const struct matrix *matrix)
{
    double rate = INFINITY;

    for (enum gpu_copy copy = 0; copy < COPY_BOTH_WAYS; copy++)
        if (matrix->pairs[copy].count)
            rate = fmin(rate, matrix->pairs[copy].slowest->row->value);
    return rate;
}

static int by_slowest_rate(const void *left, const void *right)
{
    const struct matrix *a = left, *b = right;
    int order = ORDER(slowest_rate(a), slowest_rate(b));

    return order ? order : strverscmp(a->host, b->host);
}

/* At the size that has the most. A run that saw no other GPU adds nothing. */
static struct results copies_of(struct report *report, const struct packed_run *run)
{
    const struct run *copies = input_gpu_copies(report->input, run);

    if (!copies || gpus_seen(report, run) == 1)
        return (struct results){0};
    return MOST_OF(WHERE(results_of(report, copies, run), BANDWIDTH_METRIC, SOUND, DOUBTFUL), AXIS_SIZE);
}

/* Each card counts with its last run. */
void find_matrices(struct report *report)
{
    const struct report_input *input = report->input;
    struct names cards = {0};

    for (size_t i = input->run_count; i-- > 0;) {
        const struct packed_run *run = input->runs[i].run;
        size_t known = cards.count, card = names_add_pair(&cards, run->origin.host, run->origin.gpu_uuid);
        struct results rates = card == known ? copies_of(report, run) : (struct results){0};

        report->failed |= card == NO_NAME;
        if (rates.count)
            add_run(report, run, rates);
    }
    FOR_EACH (struct matrix, matrix, report->matrices, report->matrix_count)
        for (enum gpu_copy copy = 0; copy < COPY_COUNT; copy++)
            matrix->pairs[copy] = pairs_of(matrix, copy);
    if (report->matrix_count)
        qsort(report->matrices, report->matrix_count, sizeof *report->matrices, by_slowest_rate);
    names_free(&cards);
}

bool matrix_stands_out(const struct pairs *pairs, const struct result *rate)
{
    return IS(rate, SOUND) &&
           fabs(log(rate->row->value / pairs->median)) > bound_rows[row_traits(rate->row).bound].drift;
}
