#include "analysis/verdicts/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/series_answers.h"

static int by_night_worst_first(const void *left, const void *right)
{
    const struct move *a = left, *b = right;
    int order = ORDER(a->first, b->first);

    order = order ? order : ORDER(a->span, b->span);
    order = order ? order : ORDER(a->gradual, b->gradual);
    order = order ? order : ORDER(b->worse, a->worse);
    order = order ? order : ORDER(fabs(b->gain) * (double)b->key_count, fabs(a->gain) * (double)a->key_count);
    return order ? order : strcmp(a->title, b->title);
}

static int judge_night(struct series *series, struct night *night, const struct verdict_options *options,
                       struct error *error)
{
    struct decision decision;
    struct text cause = {0};
    int status = compare_judge_pair(&decision, series->set, series->nights->run, night->run, options, error);

    if (status == 0) {
        night->conclusion = decision.conclusion;
        night->failures = decision_failures(&decision);
        if (decision.cards->conclusion != CONCLUSION_FINE)
            describe_cause(decision.cards->causes, &cause);
        else if (decision.doubts.count)
            text_append(&cause, decision.doubts.strings[0]);
        night->cause = cause.failed ? NULL : names_keep(&series->words, text_string(&cause));
        status = night->cause ? 0 : error_no_memory(error);
    }
    text_free(&cause);
    decision_free(&decision);
    return status;
}

int series_follow(struct series *series, const struct run_set *set, const struct packed_run *const *runs, size_t count,
                  const struct verdict_options *options, struct error *error)
{
    *series = (struct series){set, calloc(count, sizeof *series->nights), .night_count = count};
    if (!series->nights)
        return error_no_memory(error);
    for (size_t i = 0; i < count; i++) {
        series->nights[i] = (struct night){runs[i], .cause = ""};
        if (i && judge_night(series, &series->nights[i], options, error) != 0)
            return -1;
    }
    if (!series_find_answers(series) || !series_find_figures(series, options->threshold))
        return error_no_memory(error);
    if (series->move_count)
        qsort(series->moves, series->move_count, sizeof *series->moves, by_night_worst_first);
    return 0;
}

void series_free(struct series *series)
{
    for (size_t i = 0; i < series->move_count; i++)
        free(series->moves[i].keys);
    free(series->moves);
    free(series->nights);
    names_free(&series->words);
    *series = (struct series){0};
}
