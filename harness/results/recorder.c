#include "harness/results/recorder.h"

#include "harness/results/format.h"

void recorder_add(struct recorder *recorder, const struct row *row)
{
    struct row stamped = *row;

    stamped.origin = recorder->origin;
    csv_append_row(&recorder->pending, &stamped);
    recorder->rows++;
}

static void add_fact(void *recorder, const struct row *row)
{
    recorder_add(recorder, row);
}

static void append_json_member(struct text *out, const char *key, const char *value)
{
    text_printf(out, "    \"%s\": \"", key);
    for (const unsigned char *next = (const unsigned char *)value; *next; next++) {
        if (*next < ' ' || *next > '~' || *next == '"' || *next == '\\')
            text_printf(out, "\\u%04x", *next);
        else
            text_append_bytes(out, next, 1);
    }
    text_append(out, "\",\n");
}

int recorder_begin(struct recorder *recorder, const struct run_identity *identity, const struct machine *machine,
                   struct error *error)
{
    struct text *pending = &recorder->pending;

    recorder->origin = run_origin(identity, machine);
    csv_append_header(pending);
    facts_each(identity, machine, add_fact, recorder);
    if (output_write(&recorder->csv, pending, error) != 0)
        return -1;
    if (!recorder->json.path)
        return 0;

    text_append(pending, "{\n  \"context\": {\n");
    append_json_member(pending, "date", identity->started);
    append_json_member(pending, "host_name", machine->host.name);
    append_json_member(pending, "executable", "memlens");
    append_json_member(pending, "run", identity->run);
    append_json_member(pending, "gpu", machine->gpu.name);
    append_json_member(pending, "driver", machine->gpu.driver);
    text_printf(pending, "    \"num_cpus\": %d,\n    \"json_schema_version\": 1\n  },\n  \"benchmarks\": [\n",
                machine->host.cores);
    return output_write(&recorder->json, pending, error);
}

int recorder_commit(struct recorder *recorder, const char *benchmark_json, struct error *error)
{
    if (output_write(&recorder->csv, &recorder->pending, error) != 0)
        return -1;
    if (!recorder->json.path || !*benchmark_json)
        return 0;
    text_printf(&recorder->pending, "%s%s", recorder->json_pieces++ ? ",\n" : "", benchmark_json);
    return output_write(&recorder->json, &recorder->pending, error);
}

int recorder_end(struct recorder *recorder, bool complete, struct error *error)
{
    struct row last = fact_complete(recorder->rows + 1);
    int status = 0;

    text_clear(&recorder->pending);
    if (recorder->json.path) {
        text_append(&recorder->pending, "\n  ]\n}\n");
        status |= output_write(&recorder->json, &recorder->pending, error);
        text_clear(&recorder->pending);
    }
    if (complete) {
        recorder_add(recorder, &last);
        status |= output_write(&recorder->csv, &recorder->pending, error);
    }
    status |= output_close(&recorder->json, error);
    status |= output_close(&recorder->csv, error);
    text_free(&recorder->pending);
    return status;
}
