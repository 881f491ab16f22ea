/* Each run as a JUnit suite, with a test case for each case. JUnit has no warnings, so they show as skipped. */
#include <math.h>
#include <stdlib.h>

#include "base/table/junit.h"
#include "base/table/writer.h"

struct progress {
    struct junit_suite suite;
    char name[512]; /* of the run, while it lasts */
    struct {
        char id[512], message[1200];
        enum junit_result result; /* of its rows that are no skip */
        bool judged;              /* it has such a row */
    } test;
    struct text lines;
};

static void begin(struct writing *writing)
{
    writing->state = calloc(1, sizeof(struct progress));
    writing->piece.failed |= !writing->state;
    text_append(&writing->piece, JUNIT_START);
}

/* What leaves the run without a verdict is an error. */
static enum junit_result result_of(const struct row *row, bool strict)
{
    enum status status = row->status;

    if (status != STATUS_FAIL && list_contains(row->flags, ' ', "unlocked"))
        return JUNIT_ERROR;
    if (status == STATUS_SKIP && list_contains(row->flags, ' ', "denied"))
        return JUNIT_ERROR;
    if (status == STATUS_KNOWN || status == STATUS_WARN)
        return strict ? JUNIT_FAILURE : JUNIT_SKIPPED;
    return status == STATUS_FAIL ? JUNIT_FAILURE : status == STATUS_ERROR ? JUNIT_ERROR : JUNIT_PASSED;
}

static void note_row(struct progress *progress, const struct row *row, bool strict, const char *accepted)
{
    enum junit_result result = accepted ? JUNIT_SKIPPED : result_of(row, strict);
    char line[sizeof progress->test.message];

    SET_STRING(progress->test.id, row->case_id);
    progress->test.judged |= row->status != STATUS_SKIP || result == JUNIT_ERROR;
    if (row->status == STATUS_PASS && row->row_class == CLASS_MEASUREMENT && isfinite(row->value))
        text_printf(&progress->lines, "%s: %.6g %s\n", row->metric, row->value, row->unit);
    if (row->status == STATUS_PASS && result != JUNIT_ERROR)
        return;
    FORMAT_STRING(line, "%s [%s]: %s%s%s", status_names[row->status], row->metric,
                  row->status == STATUS_PASS ? "it ran without its lock" : row->detail, accepted ? "; accepted: " : "",
                  accepted ? accepted : "");
    text_printf(&progress->lines, "%s\n", line);
    if (result > progress->test.result || !*progress->test.message)
        SET_STRING(progress->test.message, line);
    if (result > progress->test.result)
        progress->test.result = result;
}

static void add_row(struct writing *writing, const struct row *row, const char *accepted)
{
    struct progress *progress = writing->state;

    if (!progress)
        return;
    if (!*progress->name)
        FORMAT_STRING(progress->name, "memlens run on %s%s%s", row->origin.host, *row->origin.gpu_uuid ? " " : "",
                      row->origin.gpu_uuid);
    if (row->row_class != CLASS_FACT)
        note_row(progress, row, writing->heading->strict, accepted);
}

static void end_case(struct writing *writing, const char *timings)
{
    struct progress *progress = writing->state;
    char group[64];

    (void)timings;
    if (!progress || !*progress->test.id)
        return;
    list_next(&(const char *){progress->test.id}, '/', group, sizeof group);
    junit_add_case(&progress->suite, (struct junit_case){group, progress->test.id,
                                                         progress->test.judged ? progress->test.result : JUNIT_SKIPPED,
                                                         progress->test.message, text_string(&progress->lines)});
    writing->piece.failed |= progress->lines.failed;
    text_clear(&progress->lines);
    progress->test = (__typeof__(progress->test)){0};
}

static void end_run(struct writing *writing, bool complete)
{
    struct progress *progress = writing->state;

    if (!progress)
        return;
    if (!complete)
        junit_add_case(&progress->suite,
                       (struct junit_case){"fact", "fact/complete", JUNIT_ERROR, "the run did not finish", ""});
    junit_end_suite(&progress->suite, progress->name, &writing->piece);
    progress->name[0] = '\0';
}

static void end(struct writing *writing)
{
    struct progress *progress = writing->state;

    if (progress)
        text_free(&progress->lines);
    free(progress);
    text_append(&writing->piece, JUNIT_END);
}

const struct writer junit_writer = {"junit",   .begin = begin, .row = add_row, .end_case = end_case, .end_run = end_run,
                                    .end = end};
