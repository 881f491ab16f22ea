/* The timings, in the form that Google Benchmark's compare.py reads. */
#include "base/support/json.h"
#include "base/table/writer.h"

static void begin(struct writing *writing)
{
    const struct heading *heading = writing->heading;
    const struct origin *origin = &heading->origin;

    text_append(&writing->piece, "{\n\"context\": ");
    json_append(&writing->piece,
                json_pack("{so so ss so so so si si}", "date", json_text(heading->started), "host_name",
                          json_text(origin->host), "executable", "memlens", "run", json_text(origin->run), "gpu",
                          json_text(origin->gpu), "driver", json_text(origin->driver), "num_cpus", heading->cores,
                          "json_schema_version", 1));
    text_append(&writing->piece, ",\n\"benchmarks\": [\n");
}

static void end_case(struct writing *writing, const char *timings)
{
    if (*timings)
        text_printf(&writing->piece, "%s%s", writing->items++ ? ",\n" : "", timings);
}

static void end(struct writing *writing)
{
    text_append(&writing->piece, "\n]\n}\n");
}

const struct writer benchmark_json_writer = {"benchmark-json", .one_run = true, .begin = begin, .end_case = end_case,
                                             .end = end};
