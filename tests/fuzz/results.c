/* A libFuzzer target: any bytes as an accept file and as results, and then through every verdict and the report. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/report/page.h"
#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/fleet.h"
#include "analysis/verdicts/health.h"
#include "analysis/verdicts/remedy.h"
#include "analysis/verdicts/summary.h"
#include "cli/print/measurements.h"
#include "cli/print/verdicts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show_subject(const struct subject *subject)
{
    bool *chosen = report_allocate(subject->report, subject->run->row_count, sizeof *chosen);

    for (size_t i = 0; chosen && i < subject->run->row_count; i++)
        chosen[i] = true;
    for (enum output_format format = 0; chosen && format < FORMAT_COUNT; format++) {
        struct showing showing = {format, .by_cell = format == FORMAT_TEXT};

        show_run(&showing, subject, chosen);
        show_end(&showing);
    }
}

/* Everything but the drawing. */
static void report_on_file(const char *path, enum question question, const struct judging *judging)
{
    struct report_input input;
    struct report report = {0};
    struct error error;

    if (input_read(&input, &path, 1, NULL, &error) == 0 &&
        report_open(&report, &input, question, &judging->options, ROOM_PAGE, &error) == 0) {
        struct figures figures = figures_of(&report), slides = figures_for(&report, &figures, MEDIUM_PNG);
        struct text page = {0};

        write_page(&page, &report, &figures, &figures, true);
        if (strstr(text_string(&page), "<script"))
            abort();
        text_free(&page);
        FOR_EACH (const struct subject, subject, report.subjects, report.count)
            show_subject(subject);
        figures_free(&figures);
        figures_free(&slides);
    }
    report_close(&report);
    input_free(&input);
}

static void print_decision(const struct verdict_form *form, const struct decision *decision,
                           const struct judging *judging)
{
    struct text out = {0};

    form->append_for_people(decision, judging, &out);
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        form->append_csv(card, &out);
    append_accept_file(decision, &out);
    append_json(form->command, decision, &out);
    append_junit(form->command, decision, &out);
    append_prometheus(form->command, decision, &out);
    if (out.failed)
        abort();
    text_free(&out);
}

static void compare_runs(const struct run_set *set, const struct packed_run *new, const struct judging *judging)
{
    struct decision decision;
    struct error error;

    if (compare_judge_pair(&decision, set, set->runs, new, &judging->options, &error) == 0) {
        print_decision(&comparison_form, &decision, judging);
        /* Whatever a run holds, its figures are no worse than themselves. */
        FOR_EACH (const struct difference, row, decision.cards->differences, decision.cards->difference_count)
            if (new == set->runs && row->change == CHANGE_REGRESSION &&difference_has_figures(row))
                abort();
    }
    decision_free(&decision);
}

static void judge_set(const struct run_set *set, const struct judging *judging)
{
    struct decision decision;
    struct error error;

    compare_runs(set, set->runs, judging);
    compare_runs(set, &set->runs[set->run_count - 1], judging);
    if (fleet_judge(&decision, set, &judging->options, &error) == 0)
        print_decision(&fleet_form, &decision, judging);
    decision_free(&decision);
    if (health_judge(&decision, set, set->runs, set->run_count, &judging->options, true, &error) == 0)
        print_decision(&health_form, &decision, judging);
    decision_free(&decision);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct judging judging = default_judging();
    struct run_set set = {0};
    struct error error;
    char path[64];
    int file = memfd_create("input", 0);

    judging.options.strict = true;
    judging.format = size % 2 ? FORMAT_TEXT : FORMAT_MARKDOWN;
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    FORMAT_STRING(path, "/proc/self/fd/%d", file);
    if (accept_load(&judging.accept, path, &error) == 0) {
        accept_missing(&judging.accept, "group/case", "metric");
        accept_free(&judging.accept);
    }
    if (run_set_read(&set, (const char *[]){path}, 1, SIDE_OLD, &error) == 0 && run_set_seal(&set, &error) == 0) {
        judge_set(&set, &judging);
        for (enum question question = QUESTION_FLEET; question <= QUESTION_UNTOLD; question++)
            if (question != QUESTION_RUN)
                report_on_file(path, question, &judging);
    }
    run_set_free(&set);
    close(file);
    return 0;
}
