/* Findings on copies: between host and GPU, and between GPUs. They rest on sound rows only. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/matrix.h"
#include "analysis/report/sections.h"
#include "analysis/report/transfers.h"

/* One copy in each direction, of one size. */
struct round_trip {
    const struct row *there, *back;
};

/* Of the sizes that have both directions, the largest rate or the smallest latency. Both are NULL if there is none. */
static struct round_trip round_trip_of(struct report *report, const struct run *run, const char *metric,
                                       const char *host, const char *way)
{
    struct rows rows = transfers_between(report, host_transfers(report, run, metric), host, "device");
    struct round_trip found = {0};

    rows = rows_if(report, rows_where(report, rows, report_format(report, "method=memcpy way=%s", way)), row_is_sound);
    rows_sort(rows);

    struct groups sizes = rows_group(report, rows, "size");

    FOR_EACH (const struct rows, size, sizes.items, sizes.count) {
        struct round_trip trip = {rows_find(*size, TO_GPU), rows_find(*size, TO_HOST)};

        if (trip.there && trip.back && (!found.there || same_string(metric, "bandwidth")))
            found = trip;
    }
    return found;
}

static void write_round_trip(struct text *out, const char *lead, struct round_trip trip)
{
    if (!trip.there)
        return;
    text_append(out, "<br>");
    html_text(out, "%s (%s): %s to the GPU and %s back.", lead, size_words(trip.there->bytes).text,
              value_words(trip.there).text, value_words(trip.back).text);
}

void write_transfer_findings(struct text *out, struct report *report, const struct subject *subject)
{
    const struct run *run = subject->run;
    struct round_trip pinned = round_trip_of(report, run, "bandwidth", "pinned", "one");
    struct rule link = link_rule(report, subject);

    if (!pinned.there)
        return;
    open_finding(out, STATUS_SKIP, "transfer");
    html_text(out, "A copy of %s from pinned memory reaches the GPU at ", size_words(pinned.there->bytes).text);
    write_value(out, pinned.there);
    html_text(out, " and comes back at ");
    write_value(out, pinned.back);
    if (!isnan(link.value))
        html_text(out, ": %.0f%% and %.0f%% of the link’s rate (%s)", 100 * pinned.there->value / link.value,
                  100 * pinned.back->value / link.value, link.name);
    html_text(out, ".");
    write_round_trip(out, "Both ways at once", round_trip_of(report, run, "bandwidth", "pinned", "both"));
    write_round_trip(out, "While every other GPU copies too", round_trip_of(report, run, "bandwidth", "pinned", "all"));
    write_round_trip(out, "From pageable memory", round_trip_of(report, run, "bandwidth", "pageable", "one"));
    write_round_trip(out, "One small copy and the wait for it", round_trip_of(report, run, "latency", "pinned", "one"));
    close_finding(out);
}

static void write_pairs(struct text *out, const struct pairs *pairs, const char *what)
{
    const struct row *slowest = pairs->slowest;

    if (!pairs->count)
        return;
    text_append(out, "<br>");
    html_text(out, "%s: ", what);
    html_element(out, "strong", "%s GB/s", number_words(pairs->median).text);
    if (pairs->count > 1)
        html_text(out, ", the median of %zu pairs", pairs->count);
    if (matrix_stands_out(pairs, slowest))
        html_text(out, ". The slowest is from GPU %s to GPU %s, at %s", row_axis(slowest, "from-gpu").text,
                  row_axis(slowest, "to-gpu").text, value_words(slowest).text);
    html_text(out, ".");
}

void write_matrix_finding(struct text *out, struct report *report)
{
    static const char *const titles[COPY_COUNT] = {"Writing to another GPU", "Reading from another GPU",
                                                   "Each way, with both at once"};
    const struct matrix *matrix = report->matrices;
    size_t possible = 0;

    for (size_t gpu = 0; matrix && gpu < matrix->gpu_count; gpu++)
        possible += matrix->runs[gpu] ? matrix->gpu_count - 1 : 0;
    if (!possible)
        return;
    open_finding(out, STATUS_SKIP, "GPU to GPU");
    html_text(out, "Copies of %s on %s", size_words(matrix->bytes).text, matrix->machine);
    if (report->matrix_count > 1)
        html_text(out, ", which has the slowest pair of the %zu hosts", report->matrix_count);
    html_text(out, ".");
    for (enum gpu_copy copy = 0; copy < COPY_COUNT; copy++)
        write_pairs(out, &matrix->pairs[copy], titles[copy]);
    if (matrix->pairs[COPY_WRITES].count < possible) {
        text_append(out, "<br>");
        html_text(out, "Pairs without a sound figure for writing: %zu of %zu.",
                  possible - matrix->pairs[COPY_WRITES].count, possible);
    }
    close_finding(out);
}
