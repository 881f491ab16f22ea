#include "verdicts/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_likeness(const struct member *a, const struct member *b)
{
    const struct origin *left = a->card->origin, *right = b->card->origin;
    int order = strcmp(left->gpu, right->gpu);

    order = order ? order : strcmp(left->arch, right->arch);
    order = order ? order : strcmp(a->cpu, b->cpu);
    order = order ? order : strcmp(left->driver, right->driver);
    return order ? order : strcmp(left->toolkit, right->toolkit);
}

static int by_likeness_and_host(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = by_likeness(a, b);

    order = order ? order : strverscmp(a->card->origin->host, b->card->origin->host);
    return order ? order : card_order(a->card->origin, b->card->origin);
}

static void enrol(struct fleet *fleet, struct member *member, const struct card *card)
{
    struct error why;

    *member = (struct member){.card = card, .cpu = card_fact(&fleet->digest, card, "cpu")};
    for (size_t i = 0; i < card->run_count; i++) {
        if (digest_run_is_partial(&card->runs[i], &why)) {
            doubt(&fleet->doubts, "%s", why.message);
        }
    }
}

static bool form_groups(struct fleet *fleet)
{
    fleet->cards = cards_of(&fleet->digest, &fleet->member_count);
    fleet->members = calloc(fleet->member_count + 1, sizeof *fleet->members);
    fleet->groups = calloc(fleet->member_count + 1, sizeof *fleet->groups);
    if (!fleet->cards || !fleet->members || !fleet->groups)
        return false;
    for (size_t i = 0; i < fleet->member_count; i++)
        enrol(fleet, &fleet->members[i], &fleet->cards[i]);
    qsort(fleet->members, fleet->member_count, sizeof *fleet->members, by_likeness_and_host);
    for (size_t i = 0; i < fleet->member_count; i++) {
        if (i == 0 || by_likeness(&fleet->members[i - 1], &fleet->members[i]) != 0)
            fleet->groups[fleet->group_count++].members = &fleet->members[i];
        fleet->groups[fleet->group_count - 1].count++;
        fleet->members[i].group = &fleet->groups[fleet->group_count - 1];
    }
    return true;
}

int fleet_usual_revision(const struct fleet_group *group, size_t cell)
{
    int leader = 0;
    size_t lead = 0;

    for (size_t i = 0; i < group->count; i++) {
        const struct entry *entry = card_pool(group->members[i].card, cell).worst;

        if (!entry)
            continue;
        leader = lead ? leader : entry->revision;
        lead = entry->revision == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

bool fleet_add_symptom(struct fleet *fleet, const struct symptom *symptom)
{
    if (!MAKE_ROOM(fleet->symptoms, fleet->symptom_count))
        return false;
    fleet->symptoms[fleet->symptom_count++] = *symptom;
    symptom->member->symptom_count++;
    symptom->member->slow += symptom->kind == SYMPTOM_SLOW && !symptom->accepted;
    symptom->member->different += symptom->kind == SYMPTOM_ANSWER && !symptom->accepted;
    return true;
}

static int by_member_worst_first(const void *left, const void *right)
{
    const struct symptom *a = left, *b = right;

    if (a->member != b->member)
        return a->member < b->member ? -1 : 1;
    if (!a->accepted != !b->accepted)
        return a->accepted ? 1 : -1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (fabs(a->change) != fabs(b->change))
        return fabs(a->change) > fabs(b->change) ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void conclude(struct fleet *fleet)
{
    size_t next_symptom = 0, compared = 0;

    if (fleet->symptom_count)
        qsort(fleet->symptoms, fleet->symptom_count, sizeof *fleet->symptoms, by_member_worst_first);
    for (struct fleet_group *group = fleet->groups; group < fleet->groups + fleet->group_count; group++) {
        for (struct member *member = group->members; member < group->members + group->count; member++) {
            const char *path = member->card->runs->path;

            member->symptoms = member->symptom_count ? &fleet->symptoms[next_symptom] : NULL;
            next_symptom += member->symptom_count;
            group->outliers += member->slow || member->different;
            if (member->errors)
                doubt(&fleet->doubts, "%s: %zu of its cases ended in an error", path, member->errors);
            if (member->shared_slow)
                doubt(&fleet->doubts, "%s: %zu cells were slow while another process used the GPU", path,
                      member->shared_slow);
        }
        if (group->split)
            doubt(&fleet->doubts, "the cards like %s have no majority on %zu rows, the first being %s (%s)",
                  group->members->card->origin->host, group->split, group->first_split->case_id,
                  group->first_split->metric);
        fleet->outliers += group->outliers;
        compared += group->compared;
    }
    if (!compared)
        doubt(&fleet->doubts, "no %d like cards have a case in common; for two runs, use memlens compare",
              FLEET_GROUP_LEAST);
    if (fleet->outliers)
        fleet->conclusion = CONCLUSION_FINDING;
    else
        fleet->conclusion = fleet->doubts.reasons.count ? CONCLUSION_NO_VERDICT : CONCLUSION_FINE;
}

int fleet_survey(struct fleet *fleet, const char *const *paths, size_t path_count,
                 const struct compare_options *options, struct error *error)
{
    *fleet = (struct fleet){.options = *options, .digest.filter = options->filter};
    if (digest_read(&fleet->digest, paths, path_count, 0, error) != 0 || digest_seal(&fleet->digest, error) != 0)
        return -1;

    bool fine = form_groups(fleet);

    for (size_t i = 0; fine && i < fleet->group_count; i++)
        if (fleet->groups[i].count >= FLEET_GROUP_LEAST)
            fine = fleet_find_answers(fleet, &fleet->groups[i]) && fleet_find_slow(fleet, &fleet->groups[i]);
    if (fine)
        conclude(fleet);
    return fine && !fleet->doubts.out_of_memory ? 0 : error_set(error, "out of memory");
}

void fleet_free(struct fleet *fleet)
{
    names_free(&fleet->doubts.reasons);
    free(fleet->groups);
    free(fleet->members);
    free(fleet->symptoms);
    free(fleet->cards);
    digest_free(&fleet->digest);
    *fleet = (struct fleet){0};
}
