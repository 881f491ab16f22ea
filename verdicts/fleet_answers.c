/* The cards whose status, observation or fact is not that of most of their like. */
#include <stdlib.h>

#include "support/text.h"
#include "verdicts/fleet.h"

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
    if (!accept || cell->row_class == CLASS_FACT)
        return NULL;
    if (entry->status == STATUS_PASS)
        return accept_observation(accept, cell->case_id, cell->metric, entry_words(entry));
    return accept_status(
        accept, &(struct row){.case_id = cell->case_id, .metric = cell->metric, .status = (enum status)entry->status});
}

static bool poll_cell(struct fleet *fleet, struct fleet_group *group, size_t index, struct ballot *ballot)
{
    const struct digest_cell *cell = &fleet->digest.cells[index];
    bool is_fact = cell->row_class == CLASS_FACT, case_spoken = ballot->spoken_case == cell->case_start;
    int revision = fleet_usual_revision(group, index);
    size_t voters = 0;

    for (size_t i = 0; i < group->count; i++) {
        struct vote vote = ballot->votes[i] = vote_of(fleet, &group->members[i], index, revision);

        voters += vote.entry != NULL;
        if (vote.entry && !vote.for_whole_case && vote.entry->status == STATUS_ERROR)
            group->members[i].errors += !acceptance(fleet->options.accept, cell, vote.entry);
    }
    if (voters < FLEET_GROUP_LEAST)
        return true;

    const struct entry *usual = majority_of(ballot->votes, group->count, voters);

    if (!is_fact) {
        if (!usual && !group->split++)
            group->first_split = cell;
        group->compared += !usual || usual->status != STATUS_SKIP;
        group->all_failing += usual && usual->status == STATUS_FAIL;
    }
    if (!usual)
        return true;
    ballot->spoken_case = same_string(cell->metric, "result") ? ballot->spoken_case : cell->case_start;
    for (size_t i = 0; i < group->count; i++) {
        struct vote vote = ballot->votes[i];

        if (!vote.entry || agree(usual, vote.entry) || (vote.for_whole_case && case_spoken))
            continue;

        const struct digest_cell *own_cell = &fleet->digest.cells[vote.entry->cell];
        struct symptom symptom = {.member = &group->members[i],
                                  .cell = own_cell,
                                  .kind = is_fact ? SYMPTOM_FACT : SYMPTOM_ANSWER,
                                  .answer = entry_words(vote.entry),
                                  .usual_answer = entry_words(usual),
                                  .note = vote.entry->detail,
                                  .accepted = acceptance(fleet->options.accept, own_cell, vote.entry)};

        if (!fleet_add_symptom(fleet, &symptom))
            return false;
    }
    return true;
}

bool fleet_find_answers(struct fleet *fleet, struct fleet_group *group)
{
    struct ballot ballot = {calloc(group->count, sizeof *ballot.votes), NO_NAME};
    bool fine = ballot.votes != NULL;

    for (size_t i = 0; fine && i < fleet->digest.cell_count; i++)
        if (fleet->digest.cells[i].row_class != CLASS_FACT || fact_describes_machine(&fleet->digest.cells[i]))
            fine = poll_cell(fleet, group, i, &ballot);
    free(ballot.votes);
    return fine;
}
