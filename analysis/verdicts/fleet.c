#include "analysis/verdicts/fleet.h"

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
    *member = (struct member){.card = card,
                              .verdict = decision_add_card(&fleet->decision, card),
                              .cpu = digest_fact(&fleet->digest, card->runs, "cpu")};
    doubt_unsound_runs(member->verdict, card, "");
    find_faults(member->verdict);
    find_failed_rows(member->verdict);
}

/* A card whose only runs cannot be read has its verdict already, and joins no group. */
static bool form_groups(struct fleet *fleet, size_t card_count)
{
    fleet->members = calloc(card_count + 1, sizeof *fleet->members);
    fleet->groups = calloc(card_count + 1, sizeof *fleet->groups);
    if (!fleet->members || !fleet->groups)
        return false;
    for (size_t i = 0; i < card_count; i++) {
        enrol(fleet, &fleet->members[fleet->member_count], &fleet->cards[i]);
        fleet->member_count += !fleet->cards[i].runs->damage;
    }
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

static void doubt_coverage(struct fleet *fleet, const struct member *member)
{
    size_t judged = 0;

    if (member->group->count < FLEET_GROUP_LEAST) {
        add_cause(member->verdict, CONCLUSION_NO_VERDICT, "too few like cards to judge it",
                  decision_words(&fleet->decision, "%s, driver %s; use memlens compare or health",
                                 *member->card->origin->gpu ? member->card->origin->gpu : "no GPU",
                                 member->card->origin->driver));
        return;
    }
    for (enum part part = 0; part < PART_COUNT; part++) {
        size_t usual = member->group->usual_rows[part];

        judged += member->judged[part] + usual;
        if (2 * member->judged[part] < usual || (member->held[part] && !member->judged[part]))
            add_cause(member->verdict, CONCLUSION_NO_VERDICT,
                      decision_words(&fleet->decision, "too few of the %s can be compared", part_names[part]),
                      decision_words(&fleet->decision, "%zu of %zu", member->judged[part],
                                     usual ? usual : member->held[part]));
    }
    if (!judged)
        add_cause(member->verdict, CONCLUSION_NO_VERDICT, "it has no case in common with its like", "");
}

static void conclude(struct fleet *fleet)
{
    size_t next_symptom = 0;

    if (fleet->symptom_count)
        qsort(fleet->symptoms, fleet->symptom_count, sizeof *fleet->symptoms, by_member_worst_first);
    FOR_EACH (struct fleet_group, group, fleet->groups, fleet->group_count) {
        FOR_EACH (struct member, member, group->members, group->count) {
            member->symptoms = member->symptom_count ? &fleet->symptoms[next_symptom] : NULL;
            next_symptom += member->symptom_count;
            group->outliers += member->slow || member->different;
            doubt_coverage(fleet, member);
        }
        if (group->split)
            decision_doubt(&fleet->decision, "the cards like %s have no majority on %zu rows, the first being %s (%s)",
                           group->members->card->origin->host, group->split, group->first_split->case_id,
                           group->first_split->metric);
    }
}

static int survey(struct fleet *fleet, const struct verdict_options *options, struct error *error)
{
    size_t card_count = 0;

    if (cohorts_open(&fleet->cohorts, &fleet->digest, false, error) != 0)
        return -1;
    fleet->cards = cards_of(&fleet->digest, &card_count);

    bool fine = fleet->cards && decision_open(&fleet->decision, &fleet->digest, card_count, options, error) == 0 &&
                form_groups(fleet, card_count);

    for (size_t i = 0; fine && i < fleet->group_count; i++)
        if (fleet->groups[i].count >= FLEET_GROUP_LEAST)
            fine = fleet_find_answers(fleet, &fleet->groups[i]) && fleet_find_slow(fleet, &fleet->groups[i]);
    if (!fine)
        return error_no_memory(error);
    conclude(fleet);
    return decision_close(&fleet->decision, true, error);
}

int fleet_survey(struct fleet *fleet, const char *const *paths, size_t path_count,
                 const struct verdict_options *options, struct error *error)
{
    *fleet = (struct fleet){.options = *options, .digest.filter = options->filter};
    if (digest_read(&fleet->digest, paths, path_count, 0, error) != 0 || digest_seal(&fleet->digest, error) != 0)
        return -1;
    return survey(fleet, options, error);
}

int fleet_survey_digested(struct fleet *fleet, const struct digest *digest, const struct verdict_options *options,
                          struct error *error)
{
    *fleet = (struct fleet){.options = *options, .digest = digest_view(digest, digest->runs, digest->run_count)};
    for (size_t i = 0; i < fleet->digest.run_count; i++)
        fleet->digest.runs[i].side = 0;
    return fleet->digest.runs ? survey(fleet, options, error) : error_no_memory(error);
}

void fleet_free(struct fleet *fleet)
{
    decision_free(&fleet->decision);
    cohorts_free(&fleet->cohorts);
    free(fleet->groups);
    free(fleet->members);
    free(fleet->symptoms);
    free(fleet->cards);
    digest_free(&fleet->digest);
    *fleet = (struct fleet){0};
}
