#include "report/study.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *study_allocate(struct study *study, size_t count, size_t item_bytes)
{
    void *items = arena_allocate(&study->arena, (count + 1) * item_bytes);

    study->failed |= !items;
    return items;
}

const char *study_format(struct study *study, const char *format, ...)
{
    va_list arguments;
    char *formatted = NULL;

    va_start(arguments, format);

    int length = vasprintf(&formatted, format, arguments);

    va_end(arguments);

    const char *kept = length < 0 ? NULL : arena_copy(&study->arena, formatted, (size_t)length + 1);

    if (length >= 0)
        free(formatted);
    study->failed |= !kept;
    return kept ? kept : "";
}

const char *study_join(struct study *study, const char *first, const char *second)
{
    return study_format(study, "%s%s%s", first, *first && *second ? ", " : "", second);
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

static const char *trait_words(struct study *study, const struct run *run, enum trait trait)
{
    const struct origin *origin = &run->origin;
    const char *started = fact_text(run, "started");

    switch (trait) {
    case TRAIT_MODEL:
        if (!*origin->gpu)
            return *fact_text(run, "cpu") ? fact_text(run, "cpu") : "no GPU";
        return origin->gpu + (starts_with(origin->gpu, "NVIDIA ") ? strlen("NVIDIA ") : 0);
    case TRAIT_DRIVER:
        return *origin->driver ? study_format(study, "driver %s", origin->driver) : "";
    case TRAIT_TOOLKIT:
        return origin->toolkit;
    case TRAIT_ARCH:
        return origin->arch;
    case TRAIT_HOST:
        return origin->host;
    case TRAIT_CARD:
        return starts_with(origin->gpu_uuid, "GPU-") ? study_format(study, "%.12s", origin->gpu_uuid)
                                                     : origin->gpu_uuid;
    default:
        return *started ? started : origin->run;
    }
}

/* Adds the trait to every label if it says something new. */
static void apply_trait(struct study *study, enum trait trait)
{
    const char **words = study_allocate(study, study->count, sizeof *words);
    bool differs = false, separates = false;

    if (!words)
        return;
    for (size_t i = 0; i < study->count; i++) {
        words[i] = trait_words(study, study->subjects[i].run, trait);
        differs |= !same_string(words[i], words[0]);
        for (size_t j = 0; j < i && !separates; j++)
            separates =
                same_string(study->subjects[i].label, study->subjects[j].label) && !same_string(words[i], words[j]);
    }
    for (size_t i = 0; i < study->count; i++) {
        struct subject *subject = &study->subjects[i];

        if (trait < TRAIT_ARCH)
            subject->machine = study_join(study, subject->machine, words[i]);
        if (trait < TRAIT_HOST ? differs : separates)
            subject->label = study_join(study, subject->label, words[i]);
    }
    if (trait < TRAIT_ARCH && !differs)
        study->in_common = study_join(study, study->in_common, words[0]);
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

int study_open(struct study *study, const struct runs *runs, const struct compare_options *options, struct error *error)
{
    *study = (struct study){.options = options, .in_common = ""};
    study->subjects = study_allocate(study, runs->count, sizeof *study->subjects);
    if (!study->subjects)
        return error_set(error, "out of memory");
    study->count = runs->count;
    study->end = study->subjects + study->count;
    study->shown = study->count > RUNS_SHOWN_MOST ? study->end - RUNS_SHOWN_MOST : study->subjects;
    for (size_t i = 0; i < study->count; i++)
        study->subjects[i] = (struct subject){&runs->items[i], i + 1, .label = "", .machine = ""};
    order_within_files(study->subjects, study->count);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        apply_trait(study, trait);
    for (struct subject *subject = study->subjects; subject < study->end; subject++) {
        subject->label =
            study_format(study, "Run %zu%s%s", subject->number, *subject->label ? ": " : "", subject->label);
        if (subject->number > 1 &&
            compare_runs(&subject->comparison, study->subjects->run, subject->run, options, error) != 0)
            return -1;
    }
    return 0;
}

void study_close(struct study *study)
{
    for (size_t i = 0; i < study->count; i++)
        comparison_free(&study->subjects[i].comparison);
    arena_free(&study->arena);
    *study = (struct study){0};
}
