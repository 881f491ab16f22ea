#include "cli/print/measurements.h"

#include <math.h>

#include "analysis/report/sections.h"
#include "base/document/print.h"
#include "base/support/json.h"

static void add_for_people(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    struct document doc = {0};

    if (showing->by_cell)
        write_cells(&doc, subject, chosen);
    else
        write_overview(&doc, subject);
    fputs(showing->runs ? "\n" : "", stdout);
    showing->failed |= !doc_print(&doc, showing->format == FORMAT_MARKDOWN);
}

static const char *trust_name(const struct result *result)
{
    return IS(result, NO(TRUST)) ? "none" : value_on(result, AXIS_TRUST);
}

static double if_trusted(const struct result *result, double number)
{
    return IS(result, NO(TRUST)) ? NAN : number;
}

static void add_csv(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    struct results results = chosen_measurements(subject, chosen);
    const struct origin *origin = &subject->run->origin;
    struct text *out = &showing->writing.piece;

    if (!showing->runs) {
        text_append(out, "run,host,gpu,gpu_uuid,driver,toolkit,case,");
        for (enum label_axis axis = 0; axis <= AXIS_METRIC; axis++)
            text_printf(out, "%s,", axis_key(axis));
        text_append(out, "unit,status,trust,bytes,set_aside_bytes,value,low,high\n");
    }
    for (size_t i = 0; i < results.count; i++) {
        const struct result *result = results.items[i];
        const struct row *row = result->row;
        const char *const first[] = {origin->run,    origin->host,    origin->gpu, origin->gpu_uuid,
                                     origin->driver, origin->toolkit, row->case_id};
        const char *const words[] = {row->unit, status_names[row->status], trust_name(result)};
        const double numbers[] = {row->bytes, row->set_aside, if_trusted(result, row->value),
                                  if_trusted(result, row->low), if_trusted(result, row->high)};

        append_text_fields(out, first, COUNT_OF(first));
        for (enum label_axis axis = 0; axis <= AXIS_METRIC; axis++)
            append_text_fields(out, &(const char *){value_on(result, axis)}, 1);
        append_text_fields(out, words, COUNT_OF(words));
        append_number_fields(out, numbers, COUNT_OF(numbers));
        end_csv_line(out);
    }
}

/* A real number would be rounded to six digits. */
static json_t *json_size(double bytes)
{
    return bytes >= 0 && bytes < 1e18 ? json_integer((json_int_t)bytes) : json_null();
}

static json_t *measurement_object(const struct result *result)
{
    const struct row *row = result->row;
    json_t *axes = json_object();

    for (enum label_axis axis = 0; axes && axis < AXIS_METRIC; axis++) {
        if (*value_on(result, axis) && json_object_set_new(axes, axis_key(axis), json_text(value_on(result, axis)))) {
            json_decref(axes);
            axes = NULL;
        }
    }
    return json_pack("{so so so ss ss so so so so so so}", "case", json_text(row->case_id), "metric",
                     json_text(row->metric), "unit", json_text_or_null(row->unit), "status", status_names[row->status],
                     "trust", trust_name(result), "value", json_number_or_null(if_trusted(result, row->value)), "low",
                     json_number_or_null(if_trusted(result, row->low)), "high",
                     json_number_or_null(if_trusted(result, row->high)), "bytes", json_size(row->bytes),
                     "set_aside_bytes", json_size(row->set_aside), "axes", axes);
}

static void add_json(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    struct results results = chosen_measurements(subject, chosen);
    const struct run *run = subject->run;
    json_t *measurements = json_array(), *problems = json_array();

    for (size_t i = 0; i < results.count; i++)
        measurements = json_appended(measurements, measurement_object(results.items[i]));
    FOR_EACH (const struct row, row, run->rows, run->row_count)
        if (chosen[row - run->rows] && row->status > STATUS_SKIP)
            problems = json_appended(problems, json_pack("{so so ss so}", "case", json_text(row->case_id), "metric",
                                                         json_text(row->metric), "status", status_names[row->status],
                                                         "detail", json_text(row->detail)));
    text_append(&showing->writing.piece, showing->runs ? ",\n" : "{\"command\": \"show\", \"runs\": [\n");
    json_append(&showing->writing.piece,
                json_pack("{so so so so so so so sb so so}", "run", json_text(run->origin.run), "host",
                          json_text_or_null(run->origin.host), "gpu", json_text_or_null(run->origin.gpu), "gpu_uuid",
                          json_text_or_null(run->origin.gpu_uuid), "driver", json_text_or_null(run->origin.driver),
                          "toolkit", json_text_or_null(run->origin.toolkit), "file", json_text(run->path), "complete",
                          subject->whole, "problems", problems, "measurements", measurements));
}

/* As `run --junit` would have written it. */
static void add_junit(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    static const struct heading lenient = {.strict = false};
    const struct writer *writer = writers[WRITER_JUNIT];
    const struct run *run = subject->run;

    showing->writing.heading = &lenient;
    if (!showing->runs)
        writer->begin(&showing->writing);
    for (size_t i = 0; i < run->row_count; i++) {
        if (chosen[i])
            writer->row(&showing->writing, &run->rows[i], NULL);
        if (i + 1 == run->row_count || !same_string(run->rows[i].case_id, run->rows[i + 1].case_id))
            writer->end_case(&showing->writing, "");
    }
    writer->end_run(&showing->writing, subject->whole);
}

/* Leaves the braces open. */
static void open_sample(struct text *out, const char *gauge, const char *help, const struct origin *origin)
{
    if (!out->length)
        open_gauge(out, gauge, help);
    text_printf(out, "%s{command=\"show\"", gauge);
    append_label(out, "host", origin->host);
    append_label(out, "gpu_uuid", origin->gpu_uuid);
    append_label(out, "gpu", origin->gpu);
    append_label(out, "driver", origin->driver);
    append_label(out, "toolkit", origin->toolkit);
}

/* Prometheus wants base units, and has no way to mark a figure as doubtful. */
static void add_sample(struct showing *showing, const struct result *result, const struct origin *origin)
{
    const struct metric *metric = metric_named(result->row->metric);
    bool is_rate = same_string(metric->unit, "GB/s"), is_time = same_string(metric->unit, "ns");
    struct text *out = &showing->gauges[metric - metrics];
    char gauge[64];

    FORMAT_STRING(gauge, "memlens_%s_%s", metric->term.name,
                  is_rate   ? "bytes_per_second"
                  : is_time ? "seconds"
                            : "ratio");
    open_sample(out, gauge, metric->term.help, origin);
    append_label(out, "case", result->row->case_id);
    text_printf(out, "} %.7g\n", result->row->value * (is_rate ? 1e9 : is_time ? 1e-9 : 1));
}

static void add_prometheus(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    struct results sound = WHERE(chosen_measurements(subject, chosen), SOUND);
    struct text *complete = &showing->gauges[GAUGE_COMPLETE], *rows = &showing->gauges[GAUGE_ROWS];
    const struct run *run = subject->run;
    size_t counts[STATUS_COUNT] = {0};

    for (size_t i = 0; i < sound.count; i++)
        add_sample(showing, sound.items[i], &run->origin);
    open_sample(complete, "memlens_run_complete", "1 if the run finished and all of its rows are here.", &run->origin);
    text_printf(complete, "} %d\n", subject->whole);
    for (size_t i = 0; i < run->row_count; i++)
        counts[run->rows[i].status] += chosen[i];
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        open_sample(rows, "memlens_run_rows", "How many rows have the status.", &run->origin);
        append_label(rows, "status", status_names[status]);
        text_printf(rows, "} %zu\n", counts[status]);
    }
}

static void print_piece(struct showing *showing, struct text *piece)
{
    showing->failed |= piece->failed;
    fputs(showing->failed ? "" : text_string(piece), stdout);
    text_free(piece);
}

void show_run(struct showing *showing, const struct subject *subject, const bool *chosen)
{
    static void (*const add[FORMAT_COUNT])(struct showing * showing, const struct subject *subject,
                                           const bool *chosen) = {
        [FORMAT_TEXT] = add_for_people, [FORMAT_MARKDOWN] = add_for_people, [FORMAT_CSV] = add_csv,
        [FORMAT_JSON] = add_json,       [FORMAT_JUNIT] = add_junit,         [FORMAT_PROMETHEUS] = add_prometheus,
    };

    add[showing->format](showing, subject, chosen);
    showing->failed |= subject->report->failed;
    showing->runs++;
    print_piece(showing, &showing->writing.piece);
}

bool show_end(struct showing *showing)
{
    if (showing->runs && showing->format == FORMAT_JSON)
        text_append(&showing->writing.piece, "\n]}\n");
    if (showing->runs && showing->format == FORMAT_JUNIT)
        writers[WRITER_JUNIT]->end(&showing->writing);
    print_piece(showing, &showing->writing.piece);
    for (size_t i = 0; i < GAUGE_COUNT; i++)
        print_piece(showing, &showing->gauges[i]);
    return !showing->failed;
}
