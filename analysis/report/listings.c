/* The tables of one run's measurements: bandwidths, transfers, calls and migrations, and what has no figure. */
#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

enum { KINDS_MOST = 32, LINES_MOST = 2000 };

static void note_left_out(struct document *doc, size_t count)
{
    if (count > LINES_MOST)
        doc_line_as(doc, LOOK_QUIET, "These are the first %d of %zu.", LINES_MOST, count);
}

/* A hinted cell on host memory was timed against its control, which tells more than two figures taken apart. */
static bool differs_from_unhinted(const struct subject *subject, struct results line, const struct result *rate)
{
    struct results speedups = WHERE(subject->figures, BANDWIDTH_GROUP, SPEEDUP_METRIC, rate->labels[AXIS_MEMORY]);
    const struct result *control = FIND(line, UNHINTED);

    for (size_t i = 0; i < speedups.count; i++)
        if (speedups.items[i]->key->case_start == rate->key->case_start)
            return speedup_effect(speedups.items[i], subject->margin);
    return control && bandwidth_effect(rate, control);
}

/* Each kind is shown at the size for which it has the most kernels and hints. */
static void write_kind(struct document *doc, const struct subject *subject, struct results rates, struct groups hints)
{
    struct groups kernels =
        GROUP_BY(MOST_OF(rates, AXIS_SIZE, AXIS_SET_ASIDE, AXIS_NODE, AXIS_CACHE, AXIS_L1), AXIS_KERNEL);

    FOR_EACH (const struct results, line, kernels.items, kernels.count) {
        const struct result *head = line->items[0];
        const char *kind = report_join(subject->report, head->row->memory, words_on(head, AXIS_DATA));

        doc_cell(doc, "%s", line == kernels.items ? report_join(subject->report, kind, size_of(head).text) : "");
        doc_cell(doc, "%s", head->row->kernel);
        FOR_EACH (const struct results, hint, hints.items, hints.count) {
            const struct result *rate = FIND(*line, hint->items[0]->labels[AXIS_HINT]);

            doc_cell_as(doc, rate && differs_from_unhinted(subject, *line, rate) ? LOOK_MARKED : LOOK_PLAIN, "%s%s",
                        rate ? number_words(rate->row->value).text : "", rate ? words_on(rate, AXIS_TRUST) : "");
        }
    }
}

static bool has_route(const struct result *result)
{
    return !IS(result, NO(ROUTE));
}

void write_bandwidths(struct document *doc, const struct subject *subject)
{
    struct results rates = WHERE(subject->with_uniform, BANDWIDTH_GROUP, BANDWIDTH_METRIC, GPU_AGENT, NO(ON));
    const struct result *routed =
        results_last(MOST_OF(PREFER(results_if(rates, has_route), ASSOCIATE_ROUTE), AXIS_ROUTE));
    const char *titles = "Memory|Kernel";

    rates = WHERE(rates, NO(ROUTE), routed ? routed->labels[AXIS_ROUTE] : NO(ROUTE));
    rates = PREFER(WHERE(rates, UNHINTED, ANY_HINT, SHARED_HINT), READ_KERNEL, WRITE_KERNEL, COPY_KERNEL, WARM_CACHE,
                   L1_USED);

    struct groups kinds = GROUP_BY(rates, AXIS_MEMORY), hints = GROUP_BY(rates, AXIS_HINT);

    if (!rates.count)
        return;
    doc_fold(doc, false, "Bandwidth by kind of memory and hint");
    doc_line_as(
        doc, LOOK_QUIET,
        "GB/s, with the same hint on every array%s%s. An array larger than L2 cannot stay in it, so there this "
        "shows what a hint costs where it has nothing to keep. A figure is marked where it differs from no hint "
        "by more than noise.%s",
        routed ? ", through " : "", routed ? route_words(routed) : "",
        FIND(rates, UNIFORM_DATA) ? " Uniform data compresses, and so may exceed the peak of the memory." : "");
    FOR_EACH (const struct results, hint, hints.items, hints.count)
        titles = report_format(subject->report, "%s|>%s", titles, hint->items[0]->row->hint);
    doc_table(doc, titles);
    for (size_t i = 0; i < kinds.count && i < KINDS_MOST; i++) {
        write_kind(doc, subject, WHERE(kinds.items[i], NO(DATA), RANDOM_DATA), hints);
        write_kind(doc, subject, WHERE(kinds.items[i], UNIFORM_DATA), hints);
    }
    doc_close(doc);
    doc_fold(doc, false, "What each kind of memory is");
    doc_table(doc, "Memory|From");
    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count) {
        doc_cell(doc, "%s", kind->term.name);
        doc_cell(doc, "%s", kind->term.help);
    }
    doc_close(doc);
}

static void write_end(struct document *doc, const struct result *copy, enum label_axis kind, enum label_axis gpu,
                      enum label_axis node)
{
    doc_words(doc, "%s", value_on(copy, kind));
    if (!IS(copy, FROM_HOST) && !IS(copy, TO_HOST))
        doc_words(doc, " on GPU %s", value_on(copy, gpu));
    else
        doc_words(doc, label_words(copy->labels[node]) ? "%s" : " on node %s", words_on(copy, node));
}

static void name_transfer(struct document *doc, const struct result *copy)
{
    write_end(doc, copy, AXIS_FROM, AXIS_FROM_GPU, AXIS_FROM_NODE);
    doc_words(doc, " to ");
    write_end(doc, copy, AXIS_TO, AXIS_TO_GPU, AXIS_TO_NODE);
    doc_words(doc, ", by %s%s%s%s%s", words_on(copy, AXIS_METHOD),
              IS(copy, NO(FROM_DEVICE), FROM_OWN_GPU) ? "" : ", read by the destination",
              *words_on(copy, AXIS_WAY) ? ", " : "", words_on(copy, AXIS_WAY),
              IS(copy, ALL_WAYS, ONE_FLOW) ? " (there is one)" : "");
}

static void name_call(struct document *doc, const struct result *call)
{
    doc_words(doc, "%s%s%s", call->row->memory, *call->row->memory ? ", " : "", words_on(call, AXIS_CALL));
    if (IS(call, DEFAULT_POOL))
        doc_words(doc, ", in %s", words_on(call, AXIS_POOL));
    if (!IS(call, NO(ROUND), FIRST_ROUND))
        doc_words(doc, ", round %s", value_on(call, AXIS_ROUND));
}

static void name_migration(struct document *doc, const struct result *move)
{
    doc_words(doc, "%s, %s, %s", move->row->memory, words_on(move, AXIS_MOVE), words_on(move, AXIS_ADVICE));
}

/* A line for each thing that was done, with its sizes. */
static void write_listing(struct document *doc, struct results figures, const char *title, const char *columns,
                          void (*name)(struct document *doc, const struct result *result))
{
    struct groups lines = results_along(WHERE(figures, BANDWIDTH_METRIC, LATENCY_METRIC), AXIS_SIZE);

    doc_fold(doc, false, "%s", title);
    doc_table(doc, columns);
    for (size_t i = 0; i < lines.count && i < LINES_MOST; i++) {
        doc_cell(doc, "%s", "");
        name(doc, lines.items[i].items[0]);
        doc_cell(doc, "%s", "");
        for (size_t j = 0; j < lines.items[i].count; j++) {
            const struct result *result = lines.items[i].items[j];

            if (result->row->bytes >= 1)
                doc_words_as(doc, LOOK_QUIET, "%s%s: ", j ? "; " : "", size_of(result).text);
            doc_words(doc, "%s%s", value_words(result).text, words_on(result, AXIS_TRUST));
        }
    }
    if (FIND(figures, DOUBTFUL))
        doc_line_as(doc, LOOK_QUIET, DOUBT_LEGEND);
    note_left_out(doc, lines.count);
    doc_close(doc);
}

void write_transfer_table(struct document *doc, const struct subject *subject)
{
    write_listing(doc, WHERE(subject->figures, TRANSFER_GROUP), "Every transfer",
                  "~Copy|~Its rate, or for a small one its time", name_transfer);
}

void write_allocation_tables(struct document *doc, const struct subject *subject)
{
    write_listing(doc, WHERE(subject->figures, ALLOCATION_GROUP), "Every timed call", "~Memory and call|~Time",
                  name_call);
    write_listing(doc, WHERE(subject->figures, MIGRATION_GROUP), "Every migration", "~Memory, move and advice|~Rate",
                  name_migration);
}

static bool has_no_place(const struct result *result)
{
    return result->row->status == STATUS_PASS && entry_has_figure(result->entry) && !result_is_unfit(result) &&
           !IS(result, BANDWIDTH_GROUP, BANDWIDTH_METRIC, SPEEDUP_METRIC) &&
           !IS(result, LATENCY_GROUP, CHASE_TOPIC, CLASSIFY_TOPIC, LATENCY_METRIC) &&
           !IS(result, PERSISTENCE_GROUP, BANDWIDTH_METRIC, SPEEDUP_METRIC, RESIDENT_METRIC) &&
           !IS(result, TRANSFER_GROUP, ALLOCATION_GROUP, MIGRATION_GROUP, BANDWIDTH_METRIC, LATENCY_METRIC);
}

/* So that a new metric or group is never left out. */
void write_other_measurements(struct document *doc, const struct subject *subject)
{
    struct results others = results_if(subject->all, has_no_place);

    doc_table(doc, "~Case|Metric|>Value|>Interval|Flags");
    for (size_t i = 0; i < others.count && i < LINES_MOST; i++) {
        const struct row *row = others.items[i]->row;

        doc_cell_as(doc, LOOK_CODE, "%s", row->case_id);
        doc_cell(doc, "%s", row->metric);
        doc_cell(doc, "%.4g %s", row->value, row->unit);
        doc_cell(doc, "%s",
                 row->low <= row->high ? report_format(subject->report, "%.4g to %.4g", row->low, row->high) : "");
        doc_cell(doc, "%s", row->flags);
    }
    note_left_out(doc, others.count);
}
