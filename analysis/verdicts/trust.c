#include "analysis/verdicts/trust.h"

#include <math.h>
#include <stdlib.h>

void doubt_partial_runs(struct card_verdict *verdict, const struct card *card, const char *whose)
{
    struct error why;

    FOR_EACH (const struct packed_run, run, card->runs, card->run_count)
        if (run_is_partial(run, &why))
            add_doubt(verdict,
                      decision_words(verdict->decision, "%s%s", whose, run->damage ? "unreadable" : "not a whole run"),
                      why.message, "Remove that file, and measure again");
}

struct tally {
    size_t measured; /* by either side */
    size_t on_both, judged;
    const char *why; /* the first that was not judged */
};

static bool says_something(const struct entry *entry)
{
    return entry && entry->status != STATUS_SKIP;
}

/* NULL if it was. A check needs no yardstick, and neither does a new observation. "" if the yardstick lacks the row. */
static const char *why_not_judged(const struct difference *difference, const struct row_key *key,
                                  const struct yardstick *yardstick, bool card_has_it)
{
    if (difference && (difference->weight != CONCLUSION_FINE || difference->accepted))
        return NULL;
    if (!card_has_it)
        return yardstick->absence_excuse ? yardstick->absence_excuse : "it did not run";
    if (key->row_class != CLASS_MEASUREMENT)
        return NULL;
    if (!difference || difference->change == CHANGE_ADDED || difference->change == CHANGE_FIXED)
        return "";
    return isnan(difference->limit) ? difference->note : NULL;
}

static void count_row(struct tally *tally, bool on_both, const char *why)
{
    tally->measured++;
    tally->on_both += on_both;
    tally->judged += !why;
    tally->why = tally->why ? tally->why : why;
}

/* Rows that only one side has are a doubt if there are no others, since a release or a preset may add some. */
static bool doubt_part(struct card_verdict *verdict, const struct tally *tally, const char *name,
                       const struct yardstick *yardstick)
{
    struct decision *decision = verdict->decision;

    if (!tally->measured || (tally->judged && 2 * tally->judged >= tally->on_both))
        return false;
    add_doubt(verdict, decision_words(decision, "%s was measured and not judged", name),
              decision_words(decision, "%zu of %zu rows; %s%s", tally->measured - tally->judged, tally->measured,
                             *tally->why ? tally->why : "there are none in ", *tally->why ? "" : yardstick->name),
              "Measure both sides with one release and one selection, or narrow the verdict with --filter");
    return true;
}

static void tally_keys(struct card_verdict *verdict, const struct standing *standings,
                       const struct yardstick *yardstick, const struct difference **by_key)
{
    const struct run_set *set = verdict->decision->set;
    struct tally group = {0}, by_bound[BOUND_COUNT] = {0};
    bool doubted = false;

    for (size_t i = 0; i < set->key_count; i++) {
        const struct row_key *key = &set->keys[i];
        bool has = says_something(standings[i].entry), had = says_something(yardstick->norms[i].entry);
        /* A row without a difference whose case was skipped as a whole has been judged by that case's one row. */
        bool stands_alone = has || (had && by_key[i] && !verdict->decision->options.new_chooses_cases);

        if (key->row_class != CLASS_FACT && stands_alone &&
            (key->row_class != CLASS_MEASUREMENT || (key->gates && !yardstick->other_model))) {
            const char *why = why_not_judged(by_key[i], key, yardstick, has);

            count_row(&group, has && had, why);
            if (key->row_class == CLASS_MEASUREMENT && key->speedup == NO_NAME)
                count_row(&by_bound[key->bound], has && had, why);
        }
        verdict->rows_measured += stands_alone && key->gates && yardstick->other_model;
        if (i + 1 < set->key_count && key[1].group == key->group)
            continue;
        verdict->rows_measured += group.measured;
        verdict->rows_judged += group.judged;
        doubted |=
            doubt_part(verdict, &group, decision_words(verdict->decision, "the group %s", key->group), yardstick);
        group = (struct tally){0};
    }
    for (enum bound bound = 0; !doubted && bound < BOUND_COUNT; bound++)
        doubt_part(verdict, &by_bound[bound],
                   decision_words(verdict->decision, "the speed of %s", bound_rows[bound].term.help), yardstick);
    if (!verdict->rows_measured && !yardstick->other_model)
        add_doubt(verdict, "nothing to judge", "no selected case ran on either side", "Choose cases that can run here");
}

void doubt_coverage(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick)
{
    const struct run_set *set = verdict->decision->set;
    const struct difference **by_key = calloc(set->key_count, sizeof(const struct difference *));

    if (!by_key) {
        verdict->decision->failed = true;
        return;
    }
    FOR_EACH (const struct difference, difference, verdict->differences, verdict->difference_count)
        if (difference->key->row_class != CLASS_FACT)
            by_key[difference->key - set->keys] = difference;
    tally_keys(verdict, standings, yardstick, by_key);
    free(by_key);
}
