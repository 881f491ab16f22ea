#include "analysis/report/report.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/effect.h"
#include "analysis/report/matrix.h"
#include "analysis/report/words.h"

void *report_allocate(struct report *report, size_t count, size_t item_bytes)
{
    void *items = arena_allocate(&report->arena, (count + 1) * item_bytes);

    report->failed |= !items;
    return items;
}

const char *report_format(struct report *report, const char *format, ...)
{
    va_list arguments;
    char *formatted = NULL;

    va_start(arguments, format);

    int length = vasprintf(&formatted, format, arguments);

    va_end(arguments);

    const char *kept = length < 0 ? NULL : arena_copy(&report->arena, formatted, (size_t)length + 1);

    if (length >= 0)
        free(formatted);
    report->failed |= !kept;
    return kept ? kept : "";
}

const char *report_join(struct report *report, const char *first, const char *second)
{
    return report_format(report, "%s%s%s", first, *first && *second ? ", " : "", second);
}

const char *report_keep(struct report *report, struct text *words)
{
    const char *kept = report_format(report, "%s", text_string(words));

    report->failed |= words->failed;
    text_free(words);
    return kept;
}

double fact_number(const struct run *run, const char *name)
{
    const struct row *row = run_fact(run, name);

    return row && row->value > 0 && row->value < 1e15 ? row->value : NAN;
}

const char *fact_text(const struct run *run, const char *name)
{
    const struct row *row = run_fact(run, name);

    return row ? row->text : "";
}

/* Those before TRAIT_HOST are named whenever they differ, and the rest only to tell two runs apart. */
enum trait { TRAIT_MODEL, TRAIT_DRIVER, TRAIT_TOOLKIT, TRAIT_ARCH, TRAIT_HOST, TRAIT_CARD, TRAIT_TIME, TRAIT_COUNT };

static const char *trait_words(struct report *report, const struct packed_run *run, enum trait trait)
{
    const struct origin *origin = &run->origin;
    const char *fact = run_fact_words(&report->input->set, run, trait == TRAIT_MODEL ? "cpu" : "started");

    switch (trait) {
    case TRAIT_MODEL:
        if (!*origin->gpu)
            return *fact ? fact : "no GPU";
        return origin->gpu + (starts_with(origin->gpu, "NVIDIA ") ? strlen("NVIDIA ") : 0);
    case TRAIT_DRIVER:
        return *origin->driver ? report_format(report, "driver %s", origin->driver) : "";
    case TRAIT_TOOLKIT:
        return origin->toolkit;
    case TRAIT_ARCH:
        return origin->arch;
    case TRAIT_HOST:
        return origin->host;
    case TRAIT_CARD:
        return starts_with(origin->gpu_uuid, "GPU-") ? report_format(report, "%.12s", origin->gpu_uuid)
                                                     : origin->gpu_uuid;
    default:
        return *fact ? fact : origin->run;
    }
}

const char *report_machine(struct report *report, const struct packed_run *run)
{
    const char *words = "";

    for (enum trait trait = 0; trait < TRAIT_ARCH; trait++)
        words = report_join(report, words, trait_words(report, run, trait));
    return words;
}

/* Adds the trait to every label if it says something new. */
static void apply_trait(struct report *report, enum trait trait)
{
    const char *words[RUNS_SHOWN_MOST];
    size_t count = report->count;
    bool differs = false, separates = false;

    for (size_t i = 0; i < count; i++) {
        words[i] = trait_words(report, report->subjects[i].packed, trait);
        differs |= !same_string(words[i], words[0]);
        for (size_t j = 0; j < i && !separates; j++)
            separates =
                same_string(report->subjects[i].label, report->subjects[j].label) && !same_string(words[i], words[j]);
    }
    for (size_t i = 0; i < count; i++) {
        struct subject *subject = &report->subjects[i];

        if (trait < TRAIT_HOST ? differs : separates)
            subject->label = report_join(report, subject->label, words[i]);
    }
}

static void find_in_common(struct report *report)
{
    const struct report_input *input = report->input;

    for (enum trait trait = 0; trait < TRAIT_ARCH; trait++) {
        const char *words = trait_words(report, input->runs->run, trait);
        size_t alike = 1;

        while (alike < input->run_count && same_string(trait_words(report, input->runs[alike].run, trait), words))
            alike++;
        if (alike == input->run_count)
            report->in_common = report_join(report, report->in_common, words);
    }
}

/* With one GPU, "all GPUs at once" is the plain copy again. */
static bool is_host_transfer(const struct result *result)
{
    return IS(result, TRANSFER_GROUP, NO(FROM_NODE), FROM_NEAR_NODE, NO(TO_NODE), TO_NEAR_NODE) &&
           IS(result, FROM_HOST) != IS(result, TO_HOST) && !IS(result, ALL_WAYS, ONE_FLOW);
}

static void add_subject(struct report *report, const struct run *rows, const struct packed_run *run, size_t number)
{
    struct subject *subject = &report->subjects[report->count++];
    struct error why;

    *subject = (struct subject){report,
                                rows,
                                run,
                                number,
                                "",
                                report_machine(report, run),
                                !run_is_partial(run, &why),
                                .all = results_of(report, rows, run)};
    subject->by_side = WHERE(subject->all, SOUND, DOUBTFUL, NEAR_SIDE, FAR_SIDE);
    subject->with_uniform = WHERE(subject->all, SOUND, DOUBTFUL, NO(SIDE));
    subject->figures = WHERE(subject->with_uniform, NO(DATA), RANDOM_DATA);
    subject->host_transfers = results_if(subject->figures, is_host_transfer);
    subject->margin = speedup_margin(subject->figures, fact_number(rows, "set_aside_default"));
    subject->link_rate = run_physics(&report->input->set, run).link_rate;
    subject->link =
        report_format(report, "PCIe %s, %s GB/s", fact_text(rows, "pci_link"), number_words(subject->link_rate).text);
}

/* Among many cards, no run stands for the rest. */
static void choose_subjects(struct report *report)
{
    const struct report_input *input = report->input;
    bool of_many_cards = report->question == QUESTION_FLEET || report->history_count > 1 ||
                         (report->question == QUESTION_UPGRADE && input->run_count > 2);

    for (size_t i = 0; !of_many_cards && i < input->run_count; i++)
        if (input_rows(input, input->runs[i].run))
            add_subject(report, input_rows(input, input->runs[i].run), input->runs[i].run, i + 1);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        apply_trait(report, trait);
    FOR_EACH (struct subject, subject, report->subjects, report->count)
        subject->label =
            report_format(report, "Run %zu%s%s", subject->number, *subject->label ? ": " : "", subject->label);
}

int report_open(struct report *report, const struct report_input *input, enum question question,
                const struct verdict_options *options, size_t room, struct error *error)
{
    *report = (struct report){input, options, question, room, .in_common = ""};
    if (report_judge(report, error) != 0)
        return -1;
    find_in_common(report);
    choose_subjects(report);
    find_matrices(report);
    return 0;
}

void report_open_unjudged(struct report *report, const struct report_input *input)
{
    *report = (struct report){input, .question = QUESTION_RUN, .in_common = ""};
    choose_subjects(report);
}

void report_close(struct report *report)
{
    decision_free(&report->decision);
    run_set_free(&report->unfiltered);
    for (size_t i = 0; i < report->history_count; i++)
        series_free(&report->histories[i].series);
    free(report->matrices);
    names_free(&report->labels);
    arena_free(&report->arena);
    *report = (struct report){0};
}
