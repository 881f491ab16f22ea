#include "analysis/verdicts/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_alike(const struct move *a, const struct move *b)
{
    return a->first == b->first && a->span == b->span && a->worse == b->worse && a->sort == b->sort &&
           same_string(a->title, b->title);
}

struct move *series_add_move(struct series *series, struct move like, size_t cell)
{
    size_t at = series->move_count;

    while (at && !is_alike(&series->moves[at - 1], &like))
        at--;
    if (!at) {
        like.title = names_keep(&series->words, like.title);
        if (!like.title || !MAKE_ROOM(series->moves, series->move_count))
            return NULL;
        series->breaks[like.first] |= like.span == SPAN_LASTING && !like.gradual;
        series->moves[series->move_count++] = like;
        at = series->move_count;
    }

    struct move *move = &series->moves[at - 1];

    if (cell == NO_NAME)
        return move;
    if (!MAKE_ROOM(move->cells, move->cell_count))
        return NULL;
    move->cells[move->cell_count++] = (uint32_t)cell;
    return move;
}

static int by_night_worst_first(const void *left, const void *right)
{
    const struct move *a = left, *b = right;
    int order = ORDER(a->first, b->first);

    order = order ? order : ORDER(a->span, b->span);
    order = order ? order : ORDER(b->worse, a->worse);
    order =
        order ? order : ORDER(fabs(b->difference) * (double)b->cell_count, fabs(a->difference) * (double)a->cell_count);
    return order ? order : strcmp(a->title, b->title);
}

/* The first, or of figures the one that most cells show. */
static const struct cause *main_cause(const struct card_verdict *card)
{
    const struct cause *first = card->causes, *widest = first;

    for (const struct cause *cause = first; first->cell && cause < first + card->cause_count; cause++)
        if (cause->weight == first->weight && cause->rows > widest->rows)
            widest = cause;
    return widest;
}

static int judge_night(struct series *series, struct night *night, const struct verdict_options *options,
                       struct error *error)
{
    struct comparison comparison;
    struct text cause = {0};
    int status = compare_digested_pair(&comparison, series->digest, series->nights->run, night->run, options, error);

    if (status == 0) {
        night->conclusion = comparison.decision.conclusion;
        night->failures = decision_failures(&comparison.decision);
        if (comparison.decision.cards->conclusion != CONCLUSION_FINE)
            describe_cause(main_cause(comparison.decision.cards), &cause);
        night->cause = cause.failed ? NULL : names_keep(&series->words, text_string(&cause));
        status = night->cause ? 0 : error_no_memory(error);
    }
    text_free(&cause);
    comparison_free(&comparison);
    return status;
}

int series_follow(struct series *series, const struct digest *digest, const struct digest_run *const *runs,
                  size_t count, const struct verdict_options *options, struct error *error)
{
    *series = (struct series){digest, calloc(count, sizeof *series->nights), .breaks = calloc(count, sizeof(bool)),
                              .night_count = count};
    if (!series->nights || !series->breaks)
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
        free(series->moves[i].cells);
    free(series->moves);
    free(series->nights);
    free(series->breaks);
    names_free(&series->words);
    *series = (struct series){0};
}
