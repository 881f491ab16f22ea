#include "analysis/verdicts/answers.h"

#include <math.h>

#include "analysis/verdicts/figures.h"

/* A row by which to know a whole case: one that passed, if any did. NULL if the side lacks the case. */
static const struct entry *case_entry(const struct standing *side, const struct row_key *key)
{
    const struct entry *found = NULL;

    for (size_t i = key->case_start; side && i < key->case_end; i++)
        if (side[i].entry && (!found || side[i].entry->status < found->status))
            found = side[i].entry;
    return found;
}

/* The row of a case that was skipped or crashed as a whole, which stands for all its rows. NULL if there is none. */
static const struct entry *whole_case_entry(const struct run_set *set, const struct standing *side,
                                            const struct row_key *key)
{
    for (size_t i = key->case_start; side && i < key->case_end; i++)
        if (side[i].entry && side[i].entry->status != STATUS_PASS && key_is_whole_case(&set->keys[i]))
            return side[i].entry;
    return NULL;
}

static void give_weight(struct decision *decision, struct difference *difference, enum conclusion weight)
{
    if (difference->accepted)
        return;
    difference->weight = (uint8_t)weight;
    difference->topic = decision_words(decision, "%s in %s", difference_label(difference), difference->key->group);
}

static const char *acceptance(struct decision *decision, const struct row_key *key, enum status status)
{
    return accept_status(decision->options.accept,
                         &(struct row){.case_id = key->case_id, .metric = key->metric, .status = status});
}

/* False if the row is none of those that count by themselves. */
static bool judge_alone(struct decision *decision, const struct standing *standing, struct difference *difference)
{
    const struct entry *entry = standing->entry;
    bool impossible = entry->marks & MARK_IMPOSSIBLE;

    if (entry->status < STATUS_FAIL && !impossible && !(entry->marks & MARK_DENIED))
        return false;
    difference->change = CHANGE_BROKEN;
    difference->accepted = acceptance(decision, difference->key, impossible ? STATUS_ERROR : entry->status);
    give_weight(decision, difference, entry->status == STATUS_FAIL ? CONCLUSION_FINDING : CONCLUSION_NO_VERDICT);
    if (entry->status == STATUS_SKIP)
        difference->topic = decision_words(decision, "no room or permission in %s", difference->key->group);
    return true;
}

static void judge_absence(struct decision *decision, const struct yardstick *yardstick, const struct entry *norm,
                          struct difference *difference)
{
    difference->change = CHANGE_MISSING;
    if (yardstick->absence_excuse || norm->status != STATUS_PASS) {
        difference->note = yardstick->absence_excuse ? yardstick->absence_excuse : "did not pass before";
        return;
    }
    difference->accepted = accept_missing(decision->options.accept, difference->key->case_id, difference->key->metric);
    give_weight(decision, difference, CONCLUSION_FINDING);
}

static void judge_status(struct decision *decision, const struct yardstick *yardstick, const struct entry *norm,
                         const struct entry *entry, struct difference *difference)
{
    /* Asked even if nothing changed: an entry that `run` needs should not be reported as unused here. */
    difference->accepted = acceptance(decision, difference->key, entry->status);
    if (!norm) {
        difference->change = CHANGE_ADDED;
    } else if (entry->status > norm->status) {
        difference->change = CHANGE_BROKEN;
        if (norm->status == STATUS_PASS || yardstick->strict)
            give_weight(decision, difference, CONCLUSION_FINDING);
    } else if (entry->status != norm->status) {
        difference->change = entry->status == STATUS_PASS ? CHANGE_FIXED : CHANGE_OTHER;
    }
}

static void judge_observation(struct decision *decision, const struct yardstick *yardstick, const struct standing *norm,
                              const struct standing *standing, struct difference *difference)
{
    const struct entry *odd =
        standing->other && same_answer(standing->entry->words, norm->entry->words) ? standing->other : standing->entry;

    if (same_answer(odd->words, norm->entry->words) || (norm->other && same_answer(odd->words, norm->other->words)))
        return;
    difference->change = CHANGE_OTHER;
    difference->got = odd->words;
    difference->note = norm->other ? "it varies between repeats" : "";
    difference->accepted =
        accept_observation(decision->options.accept, difference->key->case_id, difference->key->metric, odd->words);
    if (yardstick->strict && !norm->other)
        give_weight(decision, difference, CONCLUSION_FINDING);
}

static const char *why_no_figure(const struct standing *norm, const struct standing *standing)
{
    unsigned marks = norm->marks | standing->marks;

    return marks & MARK_EMULATED ? "timed under emulation" : marks & MARK_OTHER_UNIT ? "the unit differs" : "no figure";
}

static void judge_key(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick,
                      size_t number)
{
    struct decision *decision = verdict->decision;
    const struct row_key *key = &decision->set->keys[number];
    const struct standing *norms = yardstick ? yardstick->norms : NULL, *standing = &standings[number];
    const struct entry *entry = standing->entry, *norm = norms ? norms[number].entry : NULL;

    if (!entry && (!norm || whole_case_entry(decision->set, standings, key) ||
                   (key_is_whole_case(key) && norm->status != STATUS_PASS && case_entry(standings, key))))
        return;
    if (!norm)
        norm = key_is_whole_case(key) ? case_entry(norms, key) : whole_case_entry(decision->set, norms, key);

    const struct entry *its_case = entry ? entry : case_entry(standings, key);
    const struct entry *norm_case = norm ? norm : case_entry(norms, key);
    struct difference difference = difference_of(key, CHANGE_NONE, entry_words(norm), entry_words(entry));

    if (entry) {
        difference.status = entry->status;
        difference.note = entry->status != STATUS_PASS || key->row_class == CLASS_MEASUREMENT ? entry->words : "";
        difference.got = entry->marks & MARK_IMPOSSIBLE ? "pass" : difference.got;
        difference.was_so = !yardstick || (norm && norm->status == entry->status);
    }
    if (entry && judge_alone(decision, standing, &difference)) {
        add_difference(verdict, &difference);
        return;
    }
    if (!yardstick || figures_are_comparable(standing, &norms[number]))
        return;
    if (its_case && norm_case && its_case->revision != norm_case->revision) {
        difference.change = CHANGE_NOT_COMPARABLE;
        difference.note = "the method's revision differs";
    } else if (!entry) {
        judge_absence(decision, yardstick, norm, &difference);
    } else if (!norm || norm->status != STATUS_PASS || entry->status != STATUS_PASS) {
        judge_status(decision, yardstick, norm, entry, &difference);
    } else if (key->row_class == CLASS_OBSERVATION) {
        judge_observation(decision, yardstick, &norms[number], standing, &difference);
    } else if (key->row_class == CLASS_MEASUREMENT) {
        difference.change = CHANGE_NOT_COMPARABLE;
        difference.note = why_no_figure(&norms[number], standing);
    }
    if (difference.change != CHANGE_NONE || yardstick->keeps_all)
        add_difference(verdict, &difference);
}

void judge_answers(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick)
{
    for (size_t key = 0; key < verdict->decision->set->key_count; key++)
        if (verdict->decision->set->keys[key].row_class != CLASS_FACT)
            judge_key(verdict, standings, yardstick, key);
}
