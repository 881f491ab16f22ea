#include "verdicts/compare.h"

#include <stdarg.h>
#include <stdlib.h>

#include "support/text.h"
#include "verdicts/steps.h"

const char *const verdict_names[VERDICT_COUNT] = {
    "broken", "missing",     "regression",     "changed", "inconclusive",
    "fixed",  "improvement", "not comparable", "added",   "same",
};

const char *finding_label(const struct pair_finding *finding)
{
    static const char *const broken[STATUS_COUNT] = {
        "", "newly skipped", "newly known", "newly warning", "newly failing", "error",
    };

    return finding->verdict == VERDICT_BROKEN ? broken[finding->new->status] : verdict_names[finding->verdict];
}

bool finding_is_uncompared(const struct pair_finding *finding)
{
    return finding->verdict == VERDICT_NOT_COMPARABLE || finding->verdict == VERDICT_ADDED ||
           (finding->verdict == VERDICT_MISSING && *finding->note);
}

const char *change_unit(const struct digest_cell *cell)
{
    return cell->noise == NOISE_RESIDENT ? " points" : "%";
}

const char *entry_words(const struct entry *entry)
{
    if (!entry)
        return "absent";
    return entry->status == STATUS_PASS && *entry->answer ? entry->answer : status_names[entry->status];
}

void doubt(struct doubts *doubts, const char *format, ...)
{
    struct error reason;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    doubts->out_of_memory |= names_add(&doubts->reasons, reason.message) == NO_NAME;
}

static bool facts_differ(const struct judge *judge, const char *name)
{
    return !same_answer(card_fact(judge->digest, judge->pair->old, name),
                        card_fact(judge->digest, judge->pair->new, name));
}

static bool is_whole(const struct card *card)
{
    struct error unused;

    for (size_t i = 0; i < card->run_count; i++)
        if (digest_run_is_partial(&card->runs[i], &unused))
            return false;
    return true;
}

static int prepare_judge(struct judge *judge, struct error *error)
{
    const struct card *old = judge->pair->old, *new = judge->pair->new;

    judge->same_card = card_order(old->origin, new->origin) == 0;
    if (!same_string(old->origin->gpu, new->origin->gpu))
        judge->unlike_gpu = "another GPU model";
    if (!judge->same_card || facts_differ(judge, "cpu"))
        judge->unlike_host = "too noisy to gate between machines";

    if (!is_whole(new))
        judge->absence_excuse = "NEW is not a whole run";
    else if (judge->unlike_gpu)
        judge->absence_excuse = judge->unlike_gpu;
    else if (facts_differ(judge, "selection"))
        judge->absence_excuse = "another selection";
    else if (facts_differ(judge, "version"))
        judge->absence_excuse = "another memlens version";
    else if (!same_string(old->origin->arch, new->origin->arch))
        judge->absence_excuse = "another architecture";
    if (old->run_count + new->run_count == 2)
        return 0;
    return cards_measure_noise(judge->digest, (const struct card *[]){old, new}, 2, judge->own_noise, error);
}

static bool gates_always(const struct pair_finding *finding)
{
    return finding->gating && noise_floors[finding->cell->noise].gating == GATES_ALWAYS;
}

/* Repeats must not turn a clear verdict on the GPU into none, just because they show how noisy the host is. */
static void excuse_noisy_host(struct pair_finding *findings, size_t count)
{
    bool any_steady = false;

    for (size_t i = 0; i < count; i++)
        any_steady |= gates_always(&findings[i]);
    for (struct pair_finding *finding = findings; any_steady && finding < findings + count; finding++) {
        if (finding->gating && !gates_always(finding) && finding->verdict == VERDICT_INCONCLUSIVE) {
            finding->gating = false;
            finding->note = note_needs_repeats;
        }
    }
}

static void tally_pair(struct comparison *comparison, struct pair *pair, size_t first_finding)
{
    size_t errors = 0;

    for (size_t i = first_finding; i < comparison->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[i];

        pair->failures += finding->fails;
        pair->gating += finding->gating;
        pair->inconclusive += finding->gating && finding->verdict == VERDICT_INCONCLUSIVE;
        comparison->needing_repeats += finding->note == note_needs_repeats;
        if (!finding->new)
            continue;
        errors += finding->new->status == STATUS_ERROR && !finding->accepted;
        pair->compared += finding->old && finding->verdict != VERDICT_NOT_COMPARABLE &&
                          finding->old->status != STATUS_SKIP && finding->old->status != STATUS_ERROR;
    }

    const char *path = pair->new->runs->path;

    if (errors)
        doubt(&comparison->doubts, "%s: %zu of its cases ended in an error", path, errors);
    if (!pair->compared)
        doubt(&comparison->doubts, "%s: nothing in common with %s", path, pair->old->runs->path);
    if (4 * pair->inconclusive > pair->gating)
        doubt(&comparison->doubts, "%s: too noisy to judge, with %zu of %zu gating cells inconclusive", path,
              pair->inconclusive, pair->gating);
}

static int judge_pair(struct comparison *comparison, struct judge judge, struct error *error)
{
    size_t first = comparison->finding_count;

    if (prepare_judge(&judge, error) != 0)
        return -1;
    for (size_t cell = 0; cell < comparison->digest.cell_count; cell++) {
        struct pair_finding finding;

        if (!judge_cell(&judge, cell, &finding))
            continue;
        if (!MAKE_ROOM(comparison->findings, comparison->finding_count))
            return error_set(error, "out of memory");
        comparison->findings[comparison->finding_count++] = finding;
    }
    if (comparison->finding_count > first)
        excuse_noisy_host(comparison->findings + first, comparison->finding_count - first);
    tally_pair(comparison, judge.pair, first);
    comparison->between_models |= judge.unlike_gpu != NULL;
    return 0;
}

static void judge_missing_card(struct pair *pair, struct accept_list *accept)
{
    char case_id[256];

    FORMAT_STRING(case_id, "card/%s", card_name(pair->old));
    pair->accepted = accept_missing(accept, case_id, "result");
    pair->failures = !pair->accepted;
}

/* Every figure that both sides hold gets an interval, and the correction is for all of them. */
static size_t count_intervals(const struct comparison *comparison)
{
    size_t count = 0;

    for (const struct pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count; pair++)
        for (size_t cell = 0; pair->old && pair->new &&cell < comparison->digest.cell_count; cell++)
            count += comparison->digest.cells[cell].row_class == CLASS_MEASUREMENT &&
                     card_pool(pair->old, cell).figures && card_pool(pair->new, cell).figures;
    return count;
}

static int judge_pairs(struct comparison *comparison, struct error *error)
{
    struct critical_values corrected = critical_values_for(count_intervals(comparison)), plain = {.tail = 0.005};
    struct accept_list nothing = {0};
    struct judge judge = {.digest = &comparison->digest,
                          .options = &comparison->options,
                          .accept = comparison->options.accept ? comparison->options.accept : &nothing,
                          .corrected = &corrected,
                          .plain = &plain};
    bool any_paired = false;

    for (judge.pair = comparison->pairs; judge.pair < comparison->pairs + comparison->pair_count; judge.pair++) {
        if (!judge.pair->new)
            judge_missing_card(judge.pair, judge.accept);
        else if (judge.pair->old && judge_pair(comparison, judge, error) != 0)
            return -1;
        any_paired |= judge.pair->old && judge.pair->new;
        comparison->failures += judge.pair->failures;
        comparison->gating += judge.pair->gating;
        comparison->inconclusive += judge.pair->inconclusive;
    }
    if (!any_paired)
        doubt(&comparison->doubts, "nothing in common: no card of NEW has its like in OLD");
    return 0;
}

static int judge_digest(struct comparison *comparison, struct error *error)
{
    struct digest *digest = &comparison->digest;
    struct error why;

    if (digest_seal(digest, error) != 0)
        return -1;
    comparison->cards = cards_of(digest, &comparison->card_count);
    if (!comparison->cards)
        return error_set(error, "out of memory");
    for (size_t i = 0; i < digest->run_count; i++)
        if (digest_run_is_partial(&digest->runs[i], &why))
            doubt(&comparison->doubts, "%s", why.message);
    if (pair_cards(comparison, error) != 0 || judge_pairs(comparison, error) != 0 ||
        find_differences(comparison, error) != 0 || rank_changes(comparison, error) != 0 ||
        average_groups(comparison, error) != 0)
        return -1;
    if (comparison->doubts.out_of_memory)
        return error_set(error, "out of memory");
    if (comparison->failures)
        comparison->conclusion = CONCLUSION_FINDING;
    else
        comparison->conclusion = comparison->doubts.reasons.count ? CONCLUSION_NO_VERDICT : CONCLUSION_FINE;
    return 0;
}

int compare_paths(struct comparison *comparison, const char *old, const char *new,
                  const struct compare_options *options, struct error *error)
{
    *comparison = (struct comparison){.options = *options, .digest.filter = options->filter};
    if (digest_read(&comparison->digest, &old, 1, SIDE_OLD, error) != 0 ||
        digest_read(&comparison->digest, &new, 1, SIDE_NEW, error) != 0)
        return -1;
    return judge_digest(comparison, error);
}

int compare_runs(struct comparison *comparison, const struct run *old, const struct run *new,
                 const struct compare_options *options, struct error *error)
{
    *comparison = (struct comparison){.options = *options, .digest.filter = options->filter};
    if (digest_add_run(&comparison->digest, old, SIDE_OLD, error) != 0 ||
        digest_add_run(&comparison->digest, new, SIDE_NEW, error) != 0)
        return -1;
    return judge_digest(comparison, error);
}

void comparison_free(struct comparison *comparison)
{
    names_free(&comparison->doubts.reasons);
    free(comparison->differences);
    free(comparison->changes);
    free(comparison->means);
    free(comparison->pairs);
    free(comparison->findings);
    free(comparison->cards);
    free(comparison->ranked);
    digest_free(&comparison->digest);
    *comparison = (struct comparison){0};
}
