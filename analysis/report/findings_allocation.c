/* Findings on migration, on the time of allocating, on leaks and on registering. They quote sound figures only. */
#include "analysis/report/sections.h"

static void write_migration(struct document *doc, const struct subject *subject)
{
    struct results rates = WHERE(subject->figures, SOUND, MIGRATION_GROUP, BANDWIDTH_METRIC, UNADVISED);

    rates = MOST_OF(PREFER(rates, MANAGED_MEMORY), AXIS_MEMORY, AXIS_SIZE);

    const struct result *faults = FIND(rates, GPU_FAULTS), *sent = FIND(rates, GPU_PREFETCH);
    const struct result *faults_back = FIND(rates, CPU_FAULTS), *sent_back = FIND(rates, CPU_PREFETCH);

    if (!faults || !sent)
        return;
    doc_finding(doc, TONE_NEUTRAL, "migration");
    doc_line(doc, "%s of %s memory reaches the GPU at ", size_of(sent).text, sent->row->memory);
    write_value(doc, faults);
    doc_words(doc, " by page faults, and at ");
    write_value(doc, sent);
    doc_words(doc, " by prefetch.");
    if (faults_back && sent_back)
        doc_words(doc, " It comes back at %s and %s.", value_words(faults_back).text, value_words(sent_back).text);
    doc_close(doc);
}

/* At the size that has the most of these. */
static void write_allocation(struct document *doc, const struct subject *subject)
{
    static const struct {
        query wanted;
        const char *words;
    } ways[] = {
        {{REUSE_CALL, POOL_MEMORY}, "from a pool that has kept it"},
        {{ALLOCATE_CALL, MANAGED_MEMORY}, "with cudaMallocManaged"},
        {{ALLOCATE_CALL, PINNED_MEMORY}, "with cudaHostAlloc"},
    };
    struct results times = MOST_OF(WHERE(subject->figures, SOUND, LATENCY_METRIC, ALLOCATE_CALL, REUSE_CALL,
                                         DEVICE_MEMORY, POOL_MEMORY, MANAGED_MEMORY, PINNED_MEMORY),
                                   AXIS_SIZE);
    const struct result *plain = FIND(times, ALLOCATE_CALL, DEVICE_MEMORY);

    if (!plain)
        return;
    doc_finding(doc, TONE_NEUTRAL, "allocation");
    doc_line(doc, "To allocate %s takes ", size_of(plain).text);
    write_value(doc, plain);
    doc_words(doc, " with cudaMalloc");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (results_find(times, ways[i].wanted))
            doc_words(doc, "; %s %s", value_words(results_find(times, ways[i].wanted)).text, ways[i].words);
    doc_words(doc, ".");
    doc_close(doc);
}

/* A kind counts as sound only if each of its rows passed. */
static void write_leaks(struct document *doc, const struct subject *subject)
{
    struct groups kinds = GROUP_BY(WHERE(subject->all, ALLOCATION_GROUP, LEAK_TOPIC), AXIS_MEMORY);
    const char *leaking = "", *untested = "";
    size_t sound = 0;

    FOR_EACH (const struct results, kind, kinds.items, kinds.count) {
        bool is_kind = !IS(kind->items[0], NO(MEMORY));
        const char *name = is_kind ? kind->items[0]->row->memory : "device memory in a new process";

        if (results_with(*kind, STATUS_WARN).count || results_with(*kind, STATUS_KNOWN).count)
            leaking = report_join(subject->report, leaking, name);
        else if (results_with(*kind, STATUS_PASS).count < kind->count)
            untested = report_join(subject->report, untested, name);
        else
            sound += is_kind;
    }
    if (!sound && !*leaking)
        return;
    doc_finding(doc, *leaking ? TONE_DOUBT : TONE_NEUTRAL, "leaks");
    if (*leaking)
        doc_line_as(doc, LOOK_STRONG, "Memory stays taken after these kinds are freed: %s.", leaking);
    if (sound)
        doc_line(doc, "Allocating and freeing, over and over, showed no leak in %zu kind%s of memory.", sound,
                 plural(sound));
    if (*untested)
        doc_words(doc, " Not known: %s.", untested);
    doc_close(doc);
}

static void write_backing(struct document *doc, const struct subject *subject)
{
    struct results tries = results_with(WHERE(subject->all, ALLOCATION_GROUP, BACKING_TOPIC), STATUS_PASS);
    const char *accepted = "", *refused = "";

    for (size_t i = 0; i < tries.count; i++) {
        const char **list = same_string(tries.items[i]->row->text, "success") ? &accepted : &refused;

        if (same_string(tries.items[i]->row->metric, "cudaHostRegister"))
            *list = report_join(subject->report, *list, value_on(tries.items[i], AXIS_SUBJECT));
    }
    doc_finding(doc, TONE_NEUTRAL, "registering");
    if (*accepted || *refused)
        doc_line(doc, "Of the kinds of mmap that were tried, cudaHostRegister accepts: %s. It refuses: %s.",
                 *accepted ? accepted : "none", *refused ? refused : "none");
    doc_close(doc);
}

void write_allocation_findings(struct document *doc, const struct subject *subject)
{
    write_migration(doc, subject);
    write_allocation(doc, subject);
    write_leaks(doc, subject);
    write_backing(doc, subject);
}
