#include "analysis/verdicts/compare.h"

#include <stdlib.h>

#include "analysis/verdicts/faults.h"
#include "analysis/verdicts/steps.h"
#include "base/support/text.h"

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

bool finding_is_in_doubt(const struct pair_finding *finding)
{
    return finding->gating && finding->verdict == VERDICT_INCONCLUSIVE && !finding->accepted &&
           (!class_depends_on_host(finding->cell->noise) || *finding->note);
}

const char *entry_words(const struct entry *entry)
{
    if (!entry)
        return "absent";
    return entry->status == STATUS_PASS && *entry->answer ? entry->answer : status_names[entry->status];
}

static bool facts_differ(const struct judge *judge, const char *name)
{
    return !same_answer(digest_fact(judge->digest, judge->pair->old->runs, name),
                        digest_fact(judge->digest, judge->pair->new->runs, name));
}

static bool is_whole(const struct card *card)
{
    struct error unused;

    for (size_t i = 0; i < card->run_count; i++)
        if (digest_run_is_partial(&card->runs[i], &unused))
            return false;
    return true;
}

static const char *why_rows_may_be_missing(const struct judge *judge)
{
    if (!is_whole(judge->pair->new))
        return "NEW is not a whole run";
    if (judge->other_model)
        return "another GPU model";
    if (facts_differ(judge, "selection"))
        return "another selection";
    if (facts_differ(judge, "version"))
        return "another memlens version";
    return same_string(judge->pair->old->origin->arch, judge->pair->new->origin->arch) ? NULL : "another architecture";
}

static int judge_pair(struct comparison *comparison, struct judge judge, struct error *error)
{
    struct pair *pair = judge.pair;
    bool same_card = card_order(pair->old->origin, pair->new->origin) == 0;

    judge.other_model = !same_card && !same_string(pair->old->origin->gpu, pair->new->origin->gpu);
    pair->likeness = facts_differ(&judge, "cpu") ? OTHER_CPU : same_card ? SAME_CARD : OTHER_HOST;
    pair->absence_excuse = why_rows_may_be_missing(&judge);
    pair->first_finding = comparison->finding_count;
    comparison->between_models |= judge.other_model;
    if (pair->old->run_count + pair->new->run_count > 2 &&
        cards_measure_noise(judge.digest, (const struct card *[]){pair->old, pair->new}, 2, judge.own_noise, error) !=
            0)
        return -1;
    for (size_t cell = 0; cell < comparison->digest.cell_count; cell++) {
        struct pair_finding finding;

        if (!judge_cell(&judge, cell, &finding))
            continue;
        if (!MAKE_ROOM(comparison->findings, comparison->finding_count))
            return error_no_memory(error);
        comparison->findings[comparison->finding_count++] = finding;
        pair->finding_count++;
    }
    return 0;
}

/* Every figure that both sides hold gets an interval, and the correction is for all of them. */
static size_t count_intervals(const struct comparison *comparison)
{
    size_t count = 0;

    FOR_EACH (const struct pair, pair, comparison->pairs, comparison->pair_count)
        for (size_t cell = 0; pair->old && pair->new &&cell < comparison->digest.cell_count; cell++)
            count += comparison->digest.cells[cell].row_class == CLASS_MEASUREMENT &&
                     card_pool(pair->old, cell).figures && card_pool(pair->new, cell).figures;
    return count;
}

static int judge_pairs(struct comparison *comparison, struct error *error)
{
    struct critical_values corrected = critical_values_for(count_intervals(comparison)), plain = {.tail = 0.005};
    struct judge judge = {.digest = &comparison->digest,
                          .options = &comparison->options,
                          .accept = comparison->decision.accept,
                          .corrected = &corrected,
                          .plain = &plain};

    for (judge.pair = comparison->pairs; judge.pair != END_OF(comparison->pairs, comparison->pair_count); judge.pair++)
        if (judge.pair->old && judge.pair->new &&judge_pair(comparison, judge, error) != 0)
            return -1;
    return 0;
}

/* A file that does not even say whose it is may well be a missing card's. */
static bool files_explain_missing_cards(const struct comparison *comparison)
{
    size_t missing = 0, nameless = 0;

    FOR_EACH (const struct pair, pair, comparison->pairs, comparison->pair_count) {
        missing += !pair->new;
        nameless += pair->new &&card_is_nameless(pair->new);
    }
    return missing <= nameless;
}

static void settle_missing_card(struct pair *pair, bool explained)
{
    char case_id[256];

    FORMAT_STRING(case_id, "card/%s", card_name(pair->old));
    pair->accepted = accept_missing(pair->verdict->decision->accept, case_id, "result");
    pair->failures = !pair->accepted && !explained;
    if (pair->accepted)
        add_cause(pair->verdict, CONCLUSION_FINE, "missing from NEW, accepted", pair->accepted);
    else /* the name keeps it from counting as a change that all cards share */
        add_cause(pair->verdict, explained ? CONCLUSION_NO_VERDICT : CONCLUSION_FINDING,
                  decision_words(pair->verdict->decision, "%s is missing from NEW", card_name(pair->old)),
                  explained ? "its file may be one that cannot be read" : "");
}

static void settle_pairs(struct comparison *comparison)
{
    struct decision *decision = &comparison->decision;
    bool explained = files_explain_missing_cards(comparison);

    FOR_EACH (const struct card, card, comparison->cards, comparison->card_count)
        if (card->side == SIDE_OLD && card_is_nameless(card))
            decision_doubt(decision, "OLD: %s", card->runs->damage);
    FOR_EACH (struct pair, pair, comparison->pairs, comparison->pair_count) {
        pair->verdict = decision_add_card(decision, pair->card);
        pair->verdict->replaces = pair->replaces;
        if (pair->replaces)
            add_cause(pair->verdict, CONCLUSION_FINE, decision_words(decision, "it replaces %s", card_name(pair->old)),
                      "");
        if (!pair->new) {
            settle_missing_card(pair, explained);
            continue;
        }
        doubt_unsound_runs(pair->verdict, pair->new, "");
        find_faults(pair->verdict);
        if (pair->old) {
            doubt_unsound_runs(pair->verdict, pair->old, "OLD: ");
            settle_pair(comparison, pair);
        } else if (!pair->new->runs->damage) {
            add_cause(pair->verdict, CONCLUSION_NO_VERDICT, "not compared",
                      decision_words(decision, "OLD has no %s",
                                     *pair->new->origin->gpu ? pair->new->origin->gpu : "run without a GPU"));
            find_failed_rows(pair->verdict);
        }
        comparison->gating += pair->gating;
        comparison->inconclusive += pair->inconclusive;
    }
}

static int judge_digest(struct comparison *comparison, struct error *error)
{
    struct digest *digest = &comparison->digest;

    if (!digest->is_view && digest_seal(digest, error) != 0)
        return -1;
    comparison->cards = digest->runs ? cards_of(digest, &comparison->card_count) : NULL;
    if (!comparison->cards)
        return error_no_memory(error);
    if (decision_open(&comparison->decision, digest, comparison->card_count, &comparison->options, error) != 0 ||
        pair_cards(comparison, error) != 0 || judge_pairs(comparison, error) != 0 ||
        judge_together(comparison, error) != 0 || find_shared_regressions(comparison, error) != 0)
        return -1;
    settle_pairs(comparison);
    if (find_differences(comparison, error) != 0 || rank_changes(comparison, error) != 0 ||
        average_groups(comparison, error) != 0)
        return -1;
    return decision_close(&comparison->decision, true, error);
}

int compare_paths(struct comparison *comparison, const char *old, const char *new,
                  const struct verdict_options *options, struct error *error)
{
    *comparison = (struct comparison){.options = *options, .digest.filter = options->filter};
    if (digest_read(&comparison->digest, &old, 1, SIDE_OLD, error) != 0 ||
        digest_read(&comparison->digest, &new, 1, SIDE_NEW, error) != 0)
        return -1;
    return judge_digest(comparison, error);
}

int compare_runs(struct comparison *comparison, const struct run *old, const struct run *new,
                 const struct verdict_options *options, struct error *error)
{
    *comparison = (struct comparison){.options = *options, .digest.filter = options->filter};
    if (digest_add_run(&comparison->digest, old, SIDE_OLD, error) != 0 ||
        digest_add_run(&comparison->digest, new, SIDE_NEW, error) != 0)
        return -1;
    return judge_digest(comparison, error);
}

int compare_digested(struct comparison *comparison, const struct digest *digest, const struct digest_run *runs,
                     size_t count, const struct verdict_options *options, struct error *error)
{
    *comparison = (struct comparison){.options = *options, .digest = digest_view(digest, runs, count)};
    return judge_digest(comparison, error);
}

int compare_digested_pair(struct comparison *comparison, const struct digest *digest, const struct digest_run *old,
                          const struct digest_run *new, const struct verdict_options *options, struct error *error)
{
    struct digest_run runs[] = {*old, *new};

    runs[0].side = SIDE_OLD;
    runs[1].side = SIDE_NEW;
    return compare_digested(comparison, digest, runs, COUNT_OF(runs), options, error);
}

void comparison_free(struct comparison *comparison)
{
    decision_free(&comparison->decision);
    cohorts_free(&comparison->cohorts);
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
