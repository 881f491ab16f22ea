/* Findings on migration, on the time of allocating, on leaks and on registering. Figures come from sound rows only. */
#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

static void write_migration(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(report, run, "bandwidth", "group=migration advice=none");

    rows = groups_largest(rows_group(report, rows_prefer(report, rows, "memory=managed"), "memory size"));

    const struct row *faults = rows_find(rows, "move=gpu-faults"), *sent = rows_find(rows, "move=prefetch-to-gpu");
    const struct row *faults_back = rows_find(rows, "move=cpu-faults"),
                     *sent_back = rows_find(rows, "move=prefetch-to-cpu");

    if (!faults || !sent)
        return;
    open_finding(out, STATUS_SKIP, "migration");
    html_text(out, "%s of %s memory reaches the GPU at ", size_words(sent->bytes).text, sent->memory);
    write_value(out, faults);
    html_text(out, " by page faults, and at ");
    write_value(out, sent);
    html_text(out, " by prefetch.");
    if (faults_back && sent_back)
        html_text(out, " It comes back at %s and %s.", value_words(faults_back).text, value_words(sent_back).text);
    close_finding(out);
}

/* At the size that has the most of these. */
static void write_allocation(struct text *out, struct report *report, const struct run *run)
{
    static const char *const ways[][2] = {
        {"call=reuse memory=pool", "from a pool that has kept it"},
        {"call=allocate memory=managed", "with cudaMallocManaged"},
        {"call=allocate memory=pinned", "with cudaHostAlloc"},
    };
    struct rows rows =
        rows_sound(report, run, "latency", "group=allocation call=allocate,reuse memory=device,pool,managed,pinned");

    rows = groups_largest(rows_group(report, rows, "size"));

    const struct row *plain = rows_find(rows, "call=allocate memory=device");

    if (!plain)
        return;
    open_finding(out, STATUS_SKIP, "allocation");
    html_text(out, "To allocate %s takes ", size_words(plain->bytes).text);
    write_value(out, plain);
    html_text(out, " with cudaMalloc");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const struct row *row = rows_find(rows, ways[i][0]);

        if (row)
            html_text(out, "; %s %s", value_words(row).text, ways[i][1]);
    }
    html_text(out, ".");
    close_finding(out);
}

/* A kind counts as sound only if each of its rows passed. */
static void write_leaks(struct text *out, struct report *report, const struct run *run)
{
    struct groups kinds =
        rows_group(report, rows_where(report, rows_of(report, run), "group=allocation topic=leak"), "memory");
    const char *leaking = "", *untested = "";
    size_t sound = 0;

    groups_order_as_catalogue(report, kinds, "memory");
    FOR_EACH (const struct rows, kind, kinds.items, kinds.count) {
        if (rows_find(*kind, "status=warn,known"))
            leaking = report_join(report, leaking, kind->items[0]->memory);
        else if (rows_find(*kind, "status=skip,fail,error"))
            untested = report_join(report, untested, kind->items[0]->memory);
        else
            sound++;
    }
    if (!sound && !*leaking)
        return;
    open_finding(out, *leaking ? STATUS_WARN : STATUS_SKIP, "leaks");
    if (*leaking)
        html_element(out, "strong", "Memory stays taken after these kinds are freed: %s. ", leaking);
    if (sound)
        html_text(out, "Allocating and freeing, over and over, showed no leak in %zu kind%s of memory.", sound,
                  plural(sound));
    if (*untested)
        html_text(out, " Not known: %s.", untested);
    close_finding(out);
}

static void write_backing(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows =
        rows_where(report, rows_of(report, run), "group=allocation topic=backing metric=cudaHostRegister status=pass");
    const char *accepted = "", *refused = "";

    for (size_t i = 0; i < rows.count; i++) {
        const char **list = same_string(rows.items[i]->text, "success") ? &accepted : &refused;

        *list = report_join(report, *list, row_axis(rows.items[i], "subject").text);
    }
    if (!rows.count)
        return;
    open_finding(out, STATUS_SKIP, "registering");
    html_text(out, "Of the kinds of mmap that were tried, cudaHostRegister accepts: %s. It refuses: %s.",
              *accepted ? accepted : "none", *refused ? refused : "none");
    close_finding(out);
}

void write_allocation_findings(struct text *out, struct report *report, const struct run *run)
{
    write_migration(out, report, run);
    write_allocation(out, report, run);
    write_leaks(out, report, run);
    write_backing(out, report, run);
}
