#include "report/report.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

static const char *trait_words(struct report *report, const struct run *run, enum trait trait)
{
    const struct origin *origin = &run->origin;
    const char *started = fact_text(run, "started");

    switch (trait) {
    case TRAIT_MODEL:
        if (!*origin->gpu)
            return *fact_text(run, "cpu") ? fact_text(run, "cpu") : "no GPU";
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
        return *started ? started : origin->run;
    }
}

/* Adds the trait to every label if it says something new. */
static void apply_trait(struct report *report, enum trait trait)
{
    const char **words = report_allocate(report, report->count, sizeof *words);
    bool differs = false, separates = false;

    if (!words)
        return;
    for (size_t i = 0; i < report->count; i++) {
        words[i] = trait_words(report, report->subjects[i].run, trait);
        differs |= !same_string(words[i], words[0]);
        for (size_t j = 0; j < i && !separates; j++)
            separates =
                same_string(report->subjects[i].label, report->subjects[j].label) && !same_string(words[i], words[j]);
    }
    for (size_t i = 0; i < report->count; i++) {
        struct subject *subject = &report->subjects[i];

        if (trait < TRAIT_ARCH)
            subject->machine = report_join(report, subject->machine, words[i]);
        if (trait < TRAIT_HOST ? differs : separates)
            subject->label = report_join(report, subject->label, words[i]);
    }
    if (trait < TRAIT_ARCH && !differs)
        report->in_common = report_join(report, report->in_common, words[0]);
}

/* Row order means nothing, so the runs of one file are put in order of time. */
static void order_within_files(struct subject *subjects, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct run *run = subjects[i].run;
        size_t at = i;

        for (; at > 0 && same_string(subjects[at - 1].run->path, run->path) &&
               strcmp(subjects[at - 1].run->origin.run, run->origin.run) > 0;
             at--)
            subjects[at].run = subjects[at - 1].run;
        subjects[at].run = run;
    }
}

int report_open(struct report *report, const struct runs *runs, const struct verdict_options *options,
                struct error *error)
{
    *report = (struct report){.options = options, .in_common = ""};
    report->subjects = report_allocate(report, runs->count, sizeof *report->subjects);
    if (!report->subjects)
        return error_set(error, "out of memory");
    report->count = runs->count;
    report->end = report->subjects + report->count;
    report->shown = report->count > RUNS_SHOWN_MOST ? report->end - RUNS_SHOWN_MOST : report->subjects;
    for (size_t i = 0; i < report->count; i++)
        report->subjects[i] = (struct subject){&runs->items[i], i + 1, .label = "", .machine = ""};
    order_within_files(report->subjects, report->count);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        apply_trait(report, trait);
    for (struct subject *subject = report->subjects; subject < report->end; subject++) {
        subject->label =
            report_format(report, "Run %zu%s%s", subject->number, *subject->label ? ": " : "", subject->label);
        if (subject->number > 1 &&
            compare_runs(&subject->comparison, report->subjects->run, subject->run, options, error) != 0)
            return -1;
    }
    return 0;
}

void report_close(struct report *report)
{
    for (size_t i = 0; i < report->count; i++)
        comparison_free(&report->subjects[i].comparison);
    arena_free(&report->arena);
    *report = (struct report){0};
}
