/* The cards whose status, observation or fact is not that of most of their like. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/fleet.h"
#include "base/support/text.h"
#include "libmemlens/src/statistics.h"

struct vote {
    const struct entry *entry; /* NULL abstains */
    bool for_whole_case;
};

/* The first of a case's cells that most cards have speaks for the case, so that one skip is one symptom. */
struct ballot {
    struct vote *votes;
    size_t spoken_case;
};

static struct vote vote_of(const struct fleet *fleet, const struct member *member, size_t cell, int revision)
{
    struct pooled pooled = card_pool(member->card, cell);
    struct vote vote = {pooled.worst, !pooled.worst};

    if (vote.for_whole_case)
        vote.entry = card_case_result(&fleet->digest, member->card, cell);
    if (vote.entry && (vote.entry->revision != revision || (pooled.answers_vary && vote.entry->status == STATUS_PASS)))
        vote.entry = NULL;
    return vote;
}

static bool agree(const struct entry *a, const struct entry *b)
{
    return a->status == b->status && (a->status != STATUS_PASS || same_answer(a->answer, b->answer));
}

/* By Boyer and Moore's vote. NULL if no answer has more than half. */
static const struct entry *majority_of(const struct vote *votes, size_t count, size_t voters)
{
    const struct entry *leader = NULL;
    size_t lead = 0, support = 0;

    for (size_t i = 0; i < count; i++) {
        if (!votes[i].entry)
            continue;
        leader = lead ? leader : votes[i].entry;
        lead = agree(leader, votes[i].entry) ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; leader && i < count; i++)
        support += votes[i].entry && agree(leader, votes[i].entry);
    return 2 * support > voters ? leader : NULL;
}

static const char *acceptance(struct accept_list *accept, const struct digest_cell *cell, const struct entry *entry)
{
    if (entry->status == STATUS_PASS)
        return accept_observation(accept, cell->case_id, cell->metric, entry_words(entry));
    return accept_status(
        accept, &(struct row){.case_id = cell->case_id, .metric = cell->metric, .status = (enum status)entry->status});
}

/* A `fail` is a cause on any card, majority or not, and a card that passes where most fail is not the odd one. */
static bool note_dissent(struct fleet *fleet, struct member *member, const struct entry *entry,
                         const struct entry *usual)
{
    const struct digest_cell *cell = &fleet->digest.cells[entry->cell];
    struct symptom symptom = {.member = member,
                              .cell = cell,
                              .kind = cell->row_class == CLASS_FACT ? SYMPTOM_FACT : SYMPTOM_ANSWER,
                              .answer = entry_words(entry),
                              .usual_answer = entry_words(usual),
                              .note = entry->detail};

    if (usual->status >= STATUS_FAIL && entry->status == STATUS_PASS)
        return true;
    if (symptom.kind == SYMPTOM_ANSWER)
        symptom.accepted = acceptance(fleet->decision.accept, cell, entry);
    if (symptom.kind == SYMPTOM_ANSWER && !symptom.accepted && entry->status != STATUS_FAIL)
        add_row_cause(member->verdict, CONCLUSION_FINDING, "an answer unlike the others'", cell,
                      decision_words(&fleet->decision, "%s where most have %s", symptom.answer, symptom.usual_answer));
    return fleet_add_symptom(fleet, &symptom);
}

static bool says_something(const struct entry *entry)
{
    return entry && entry->status != STATUS_SKIP;
}

static void count_coverage(struct fleet_group *group, size_t index, const struct digest_cell *cell,
                           const struct vote *votes)
{
    enum part part = part_of(cell);
    size_t holders = 0, comparable = 0;

    for (size_t i = 0; i < group->count; i++)
        comparable += says_something(votes[i].entry) && !(votes[i].entry->marks & (MARK_EMULATED | MARK_OTHER_UNIT));
    for (size_t i = 0; i < group->count; i++) {
        const struct entry *vote = votes[i].entry;
        bool holds = says_something(vote ? vote : card_pool(group->members[i].card, index).worst);

        holders += holds;
        group->members[i].held[part] += holds;
        group->members[i].judged[part] +=
            vote && comparable >= FLEET_GROUP_LEAST && !(vote->marks & (MARK_EMULATED | MARK_OTHER_UNIT));
    }
    group->usual_rows[part] += comparable >= FLEET_GROUP_LEAST && 2 * holders > group->count;
}

static void note_split(struct fleet_group *group, const struct digest_cell *cell)
{
    if (!group->split++)
        group->first_split = cell;
}

static bool poll_cell(struct fleet *fleet, struct fleet_group *group, size_t index, struct ballot *ballot)
{
    const struct digest_cell *cell = &fleet->digest.cells[index];
    bool is_fact = cell->row_class == CLASS_FACT, case_spoken = ballot->spoken_case == cell->case_start;
    int revision = fleet_usual_revision(group, index);
    size_t voters = 0;

    for (size_t i = 0; i < group->count; i++) {
        ballot->votes[i] = vote_of(fleet, &group->members[i], index, revision);
        voters += ballot->votes[i].entry != NULL;
    }
    if (!is_fact)
        count_coverage(group, index, cell, ballot->votes);
    if (voters < FLEET_GROUP_LEAST)
        return true;

    const struct entry *usual = majority_of(ballot->votes, group->count, voters);

    if (!usual && !is_fact)
        note_split(group, cell);
    if (!usual)
        return true;
    ballot->spoken_case = same_string(cell->metric, "result") ? ballot->spoken_case : cell->case_start;
    for (size_t i = 0; i < group->count; i++) {
        struct vote vote = ballot->votes[i];

        if (vote.entry && !agree(usual, vote.entry) && !(vote.for_whole_case && case_spoken) &&
            !note_dissent(fleet, &group->members[i], vote.entry, usual))
            return false;
    }
    return true;
}

/* The best answer that half of the cards reach, so that an even split fails the worse half. No card should throttle. */
static const char *usual_fact(const struct fleet *fleet, const struct fleet_group *group, const struct fact_rule *rule,
                              double *grades)
{
    size_t known = 0;

    if (same_string(rule->name, "throttle_reasons"))
        return NOT_THROTTLED;
    for (size_t i = 0; i < group->count; i++) {
        grades[known] = rule->grade(worst_fact(&fleet->digest, group->members[i].card, rule));
        known += isnan(grades[known]) ? 0 : 1;
    }
    sort_numbers(grades, known);
    for (size_t i = 0; known >= FLEET_GROUP_LEAST && i < group->count; i++) {
        const char *answer = worst_fact(&fleet->digest, group->members[i].card, rule);

        if (rule->grade(answer) == grades[known / 2])
            return answer;
    }
    return "";
}

static bool judge_fact(struct fleet *fleet, struct fleet_group *group, const struct fact_rule *rule, double *grades)
{
    const char *usual = usual_fact(fleet, group, rule, grades);
    struct digest_cell *cell =
        arena_allocate(&fleet->decision.words.arena, sizeof *cell); /* flags alone can throttle */
    bool fine = cell != NULL;

    if (cell)
        *cell = (struct digest_cell){decision_words(&fleet->decision, FACT_PREFIX "%s", rule->name), "value", "",
                                     .row_class = CLASS_FACT};
    for (struct member *member = group->members; fine && member < group->members + group->count; member++) {
        struct symptom symptom = {member, cell,      SYMPTOM_ANSWER, worst_fact(&fleet->digest, member->card, rule),
                                  usual,  .note = ""};

        if (!fact_is_worse(rule, symptom.answer, usual))
            continue;
        symptom.accepted = fail_fact(member->verdict, rule->name, symptom.answer, usual);
        fine = fleet_add_symptom(fleet, &symptom);
    }
    return fine;
}

bool fleet_find_answers(struct fleet *fleet, struct fleet_group *group)
{
    struct ballot ballot = {calloc(group->count, sizeof *ballot.votes), NO_NAME};
    double *grades = calloc(group->count, sizeof *grades);
    bool fine = ballot.votes && grades;

    for (size_t i = 0; fine && i < fleet->digest.cell_count; i++) {
        const struct digest_cell *cell = &fleet->digest.cells[i];

        if (cell->row_class != CLASS_FACT ||
            (fact_describes_machine(cell) && !fact_rule_named(cell->case_id + strlen(FACT_PREFIX))))
            fine = poll_cell(fleet, group, i, &ballot);
    }
    for (const struct fact_rule *rule = fact_rules; fine && rule->name; rule++)
        fine = judge_fact(fleet, group, rule, grades);
    free(ballot.votes);
    free(grades);
    return fine;
}
