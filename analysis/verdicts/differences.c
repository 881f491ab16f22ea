/* How the machines of each pair differ, and which of those differences fail. */
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/steps.h"

/* `seen` numbers the differences, so that each is listed once with a count. */
static bool note_difference(struct comparison *comparison, struct names *seen, struct difference difference)
{
    if (same_answer(difference.old, difference.new))
        return true;

    struct text identity = {0};

    text_printf(&identity, "%d%s\n%s", difference.fails, difference.name, difference.old);

    size_t number = identity.failed ? NO_NAME : names_add_pair(seen, identity.data, difference.new);

    text_free(&identity);
    if (number == comparison->difference_count && MAKE_ROOM(comparison->differences, number))
        comparison->differences[comparison->difference_count++] = difference;
    if (number >= comparison->difference_count)
        return false;
    comparison->differences[number].pair_count++;
    return true;
}

static bool note_judged_facts(struct comparison *comparison, struct names *seen, const struct pair *pair)
{
    const struct digest *digest = &comparison->digest;
    const struct origin *old = pair->old->origin, *new = pair->new->origin;
    bool same_card = card_order(old, new) == 0, same_model = same_card || same_string(old->gpu, new->gpu);
    bool noted = true;

    for (const struct fact_rule *rule = fact_rules; noted && rule->name; rule++) {
        const char *was = worst_fact(digest, pair->old, rule), *is = worst_fact(digest, pair->new, rule);
        size_t cell = digest_find(digest, decision_words(&comparison->decision, FACT_PREFIX "%s", rule->name), "value");
        struct difference difference = {rule->name, *was ? was : "unknown", *is ? is : "unknown",
                                        cell == NO_NAME ? "" : digest->cells[cell].unit, .first_pair = pair};

        if (same_model && (!rule->of_host || same_card || pair->replaces) && fact_is_worse(rule, is, was)) {
            difference.accepted = fail_fact(pair->verdict, rule->name, is, was);
            difference.fails = !difference.accepted;
        }
        noted = note_difference(comparison, seen, difference);
    }
    return noted;
}

static const char *was_shared(const struct card *card)
{
    for (size_t i = 0; i < card->run_count; i++)
        if (card->runs[i].shared_rows)
            return "yes";
    return "no";
}

static const char *fact_words(const struct entry *entry)
{
    return entry->status == STATUS_PASS ? entry->answer : "unknown";
}

static bool note_pair(struct comparison *comparison, struct names *seen, const struct pair *pair)
{
    const struct origin *old = pair->old->origin, *new = pair->new->origin;
    bool alone = comparison->pair_count == 1; /* among many, a line for each name would bury the rest */
    const char *const named[][3] = {
        {"driver", old->driver, new->driver},
        {"toolkit", old->toolkit, new->toolkit},
        {"gpu", old->gpu, new->gpu},
        {"arch", old->arch, new->arch},
        {"shared-gpu", was_shared(pair->old), was_shared(pair->new)},
        {"host", alone ? old->host : "", alone ? new->host : ""},
        {"gpu_uuid", alone ? old->gpu_uuid : "", alone ? new->gpu_uuid : ""},
        {"card", "as recorded", alone || card_order(old, new) == 0 ? "as recorded" : "another of its model"},
    };
    bool noted = true;

    if (!same_string(old->driver, new->driver))
        add_cause(pair->verdict, CONCLUSION_FINE,
                  decision_words(&comparison->decision, "driver %s in place of %s", new->driver, old->driver), "");
    for (size_t i = 0; noted && i < COUNT_OF(named); i++)
        noted = note_difference(comparison, seen,
                                (struct difference){named[i][0], named[i][1], named[i][2], "", .first_pair = pair});
    for (size_t i = 0; noted && i < comparison->digest.cell_count; i++) {
        const struct digest_cell *cell = &comparison->digest.cells[i];

        if (cell->row_class != CLASS_FACT || !fact_describes_machine(cell))
            continue;

        /* A fact that one side's memlens did not record is no difference between the machines. */
        const struct entry *was = digest_entry(pair->old->runs, i), *is = digest_entry(pair->new->runs, i);
        const char *name = cell->case_id + strlen(FACT_PREFIX);

        if (was && is && !fact_rule_named(name))
            noted = note_difference(
                comparison, seen,
                (struct difference){name, fact_words(was), fact_words(is), cell->unit, .first_pair = pair});
    }
    return noted && note_judged_facts(comparison, seen, pair);
}

int find_differences(struct comparison *comparison, struct error *error)
{
    struct names seen = {0};
    bool noted = true;

    for (const struct pair *pair = comparison->pairs;
         noted && pair != END_OF(comparison->pairs, comparison->pair_count); pair++)
        if (pair->old && pair->new && !pair->old->runs->damage && !pair->new->runs->damage)
            noted = note_pair(comparison, &seen, pair);
    names_free(&seen);
    for (size_t i = 0, placed = 0; i < comparison->difference_count; i++) {
        struct difference *differences = comparison->differences, moved = differences[i];

        if (moved.fails) {
            memmove(&differences[placed + 1], &differences[placed], (i - placed) * sizeof moved);
            differences[placed++] = moved;
        }
    }
    return noted ? 0 : error_no_memory(error);
}
