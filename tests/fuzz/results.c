/* A libFuzzer target: any bytes as an accept file and as results, and then through every verdict and the report. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/report/page.h"
#include "analysis/verdicts/fleet.h"
#include "analysis/verdicts/health.h"
#include "cli/print/verdicts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void judge_runs(const struct runs *runs, const struct judging *judging)
{
    struct comparison comparison;
    struct error error;

    if (compare_runs(&comparison, runs->items, &runs->items[runs->count - 1], &judging->options, &error) == 0) {
        print_comparison(&comparison, judging);
        print_comparison_csv(&comparison, judging);
    }
    comparison_free(&comparison);
}

/* Everything but the drawing. */
static void report_on_file(const char *path, enum question question, const struct judging *judging)
{
    struct input input;
    struct report report = {0};
    struct error error;

    if (input_read(&input, &path, 1, NULL, &error) == 0 &&
        report_open(&report, &input, question, &judging->options, &error) == 0) {
        struct figures figures = figures_of(&report), slides = figures_for(&report, &figures, MEDIUM_PNG);
        struct text page = {0};

        write_page(&page, &report, &figures, &figures, true);
        if (strstr(text_string(&page), "<script"))
            abort();
        text_free(&page);
        figures_free(&figures);
        figures_free(&slides);
    }
    report_close(&report);
    input_free(&input);
}

static void print_for_programs(const struct decision *decision)
{
    struct text out = {0};

    append_json("fuzz", decision, &out);
    append_junit("fuzz", decision, &out);
    append_prometheus("fuzz", decision, &out);
    if (out.failed)
        abort();
    text_free(&out);
}

static void judge_file(const char *path, const struct judging *judging)
{
    struct comparison comparison;
    struct fleet fleet;
    struct health health = {0};
    struct error error;

    /* Whatever a file holds, it is no worse than itself. */
    if (compare_paths(&comparison, path, path, &judging->options, &error) == 0)
        for (size_t i = 0; i < comparison.pair_count; i++)
            if (comparison.pairs[i].failures)
                abort();
    comparison_free(&comparison);
    if (fleet_survey(&fleet, &path, 1, &judging->options, &error) == 0) {
        print_fleet(&fleet, judging);
        print_fleet_csv(&fleet, judging);
        print_for_programs(&fleet.decision);
    }
    fleet_free(&fleet);
    if (digest_read(&health.digest, &path, 1, SIDE_JUDGED, &error) == 0 &&
        health_judge(&health, &judging->options, true, &error) == 0) {
        print_health(&health.decision, judging);
        print_for_programs(&health.decision);
    }
    health_free(&health);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct judging judging = {.options = {.threshold = DEFAULT_THRESHOLD, .strict = true},
                              .format = size % 2 ? FORMAT_TEXT : FORMAT_MARKDOWN};
    struct runs runs;
    struct error error;
    char path[64];
    int file = memfd_create("input", 0);

    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    FORMAT_STRING(path, "/proc/self/fd/%d", file);
    if (accept_load(&judging.accept, path, &error) == 0) {
        accept_missing(&judging.accept, "group/case", "metric");
        accept_free(&judging.accept);
    }
    if (runs_load(&runs, (const char *[]){path}, 1, &error) == 0) {
        judge_runs(&runs, &judging);
        for (enum question question = QUESTION_FLEET; question <= QUESTION_UNTOLD; question++)
            if (question != QUESTION_RUN)
                report_on_file(path, question, &judging);
        runs_free(&runs);
        judge_file(path, &judging);
    }
    close(file);
    return 0;
}
