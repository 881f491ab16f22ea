/* The verdict on one cell of a pair, as far as presence, revision, status and words decide it. */
#include <math.h>

#include "analysis/verdicts/steps.h"
#include "base/support/text.h"

/* A row by which to know a card's whole case: one that passed, if any did. NULL if the card lacks the case. */
static const struct entry *case_entry(const struct card *card, const struct digest_cell *cell)
{
    const struct entry *found = NULL;

    for (size_t i = cell->case_start; i < cell->case_end; i++) {
        const struct entry *entry = card_pool(card, i).worst;

        if (entry && (!found || entry->status < found->status))
            found = entry;
    }
    return found;
}

static void judge_absence(const struct judge *judge, struct pair_finding *finding)
{
    finding->verdict = VERDICT_MISSING;
    if (judge->pair->absence_excuse)
        finding->note = judge->pair->absence_excuse;
    else if (finding->old->status != STATUS_PASS)
        finding->note = "did not pass before";
    else
        finding->accepted = accept_missing(judge->accept, finding->cell->case_id, finding->cell->metric);
    finding->fails = !*finding->note && !finding->accepted;
}

static const char *status_accepted(const struct judge *judge, const struct pair_finding *finding)
{
    return accept_status(judge->accept, &(struct row){.case_id = finding->cell->case_id,
                                                      .metric = finding->cell->metric,
                                                      .status = (enum status)finding->new->status});
}

static bool newly_fails(const struct entry *old, const struct entry *new)
{
    return new->status == STATUS_FAIL && !(old && old->status == STATUS_FAIL);
}

static void judge_status(const struct judge *judge, struct pair_finding *finding)
{
    const struct entry *old = finding->old, *new = finding->new;
    bool passed = old && old->status == STATUS_PASS;

    /* Asked even if nothing changed: an entry that `run` needs should not be reported as unused here. */
    finding->accepted = status_accepted(judge, finding);
    if (newly_fails(old, new)) {
        finding->verdict = VERDICT_BROKEN;
        finding->fails = !finding->accepted;
    } else if (new->status == STATUS_ERROR || new->status > (old ? old->status : STATUS_SKIP)) {
        finding->verdict = VERDICT_BROKEN;
        finding->fails = new->status != STATUS_ERROR && (passed || judge->options->strict) && !finding->accepted;
        if (!passed && !judge->options->strict && new->status != STATUS_ERROR)
            finding->note = "did not pass before";
    } else if (!old) {
        finding->verdict = VERDICT_ADDED;
    } else if (new->status != old->status) {
        finding->verdict = new->status == STATUS_PASS ? VERDICT_FIXED : VERDICT_CHANGED;
    }
}

/* With repeats, the first answer of NEW that no run of OLD gave; NULL if there is none. */
static const struct entry *novel_answer(const struct pair *pair, size_t cell, int revision)
{
    for (size_t i = 0; i < pair->new->run_count; i++) {
        const struct entry *new = digest_entry(&pair->new->runs[i], cell);
        bool seen = !new || new->revision != revision;

        for (size_t j = 0; j < pair->old->run_count && !seen; j++) {
            const struct entry *old = digest_entry(&pair->old->runs[j], cell);

            seen = old && same_answer(old->answer, new->answer);
        }
        if (!seen)
            return new;
    }
    return NULL;
}

static void judge_observation(const struct judge *judge, size_t cell, bool varied, struct pair_finding *finding)
{
    const struct entry *novel = novel_answer(judge->pair, cell, finding->new->revision);

    if (!novel)
        return;
    finding->new = novel;
    finding->verdict = VERDICT_CHANGED;
    finding->note = varied ? "varies between the runs of OLD" : "";
    finding->accepted = accept_observation(judge->accept, finding->cell->case_id, finding->cell->metric, novel->answer);
    finding->fails = judge->options->strict && !varied && !finding->accepted;
}

bool judge_cell(const struct judge *judge, size_t index, struct pair_finding *finding)
{
    const struct digest_cell *cell = &judge->digest->cells[index];
    const struct pair *pair = judge->pair;
    struct pooled old = card_pool(pair->old, index), new = card_pool(pair->new, index);

    if (cell->row_class == CLASS_FACT || (!old.worst && !new.worst))
        return false;
    *finding = (struct pair_finding){pair, cell, old.worst, new.worst, VERDICT_SAME, .note = ""};

    /* A case that was skipped or crashed as a whole has the one row "result", which is held against all of its rows. */
    const struct entry *old_case = old.worst ? old.worst : case_entry(pair->old, cell);
    const struct entry *new_case = new.worst ? new.worst : case_entry(pair->new, cell);

    if (!new.worst && (card_case_result(judge->digest, pair->new, index) ||
                       (new_case && same_string(cell->metric, "result") && old.worst->status != STATUS_PASS)))
        return false;
    if (!old.worst && same_string(cell->metric, "result"))
        finding->old = old_case;
    else if (!old.worst)
        finding->old = card_case_result(judge->digest, pair->old, index);

    bool broken = new.worst && (new.worst->status == STATUS_ERROR || newly_fails(finding->old, new.worst));

    if (old_case && new_case && old_case->revision != new_case->revision && !broken) {
        finding->verdict = VERDICT_NOT_COMPARABLE;
        finding->note = "the method's revision differs";
    } else if (!new.worst) {
        judge_absence(judge, finding);
    } else if (!old.worst || old.worst->status != STATUS_PASS || new.worst->status != STATUS_PASS) {
        judge_status(judge, finding);
    } else if (cell->row_class == CLASS_OBSERVATION) {
        judge_observation(judge, index, old.answers_vary, finding);
    } else if (cell->row_class == CLASS_MEASUREMENT) {
        judge_measurement(judge, &old, &new, finding);
    }
    return true;
}
