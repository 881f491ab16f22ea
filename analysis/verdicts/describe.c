#include "analysis/verdicts/describe.h"

#include <math.h>

#include "base/document/numbers.h"

const char *const conclusion_names[] = {
    [CONCLUSION_FINE] = "pass", [CONCLUSION_NO_VERDICT] = "no verdict", [CONCLUSION_FINDING] = "fail"};
const char *const conclusion_headings[] = {
    [CONCLUSION_FINE] = "PASS", [CONCLUSION_NO_VERDICT] = "NO VERDICT", [CONCLUSION_FINDING] = "FAIL"};

/* The topic of a fact that is worse says all of it. */
static void describe_rows(const struct cause *cause, struct text *out)
{
    const struct difference *row = cause->rows[0];

    if (row->key->fact && row->status == STATUS_PASS)
        return;
    if (cause->row_count > 1)
        text_printf(out, ", %zu times, first ", cause->row_count);
    else
        text_append(out, ": ");
    text_append(out, row->key->case_id);
    if (row->key->row_class != CLASS_FACT)
        text_printf(out, " [%s]", row->key->metric);
    if (*row->note)
        text_printf(out, ": %s", row->note);
    else if (row->change == CHANGE_OTHER)
        text_printf(out, ": %s in place of %s", row->got, row->expected);
}

void describe_cause(const struct cause *cause, struct text *out)
{
    text_append(out, cause->topic);
    if (isnan(cause->gain)) {
        if (cause->rows)
            describe_rows(cause, out);
        else if (*cause->detail)
            text_printf(out, ": %s", cause->detail);
        return;
    }

    const struct row_key *worst = cause->rows[0]->key;

    text_printf(out, ": %+.1f%s", 100 * change_of(worst->scale, cause->gain), change_unit(worst->scale));
    if (cause->row_count > 1)
        text_printf(out, " over %zu cells", cause->row_count);
    else
        text_printf(out, " in %s", worst->case_id);
}

void describe_causes(const struct card_verdict *verdict, enum conclusion least, size_t most, struct text *out)
{
    size_t count = 0;

    for (; count < verdict->cause_count && verdict->causes[count].weight >= least; count++) {
        text_append(out, count && count < most ? "; " : "");
        if (count < most)
            describe_cause(&verdict->causes[count], out);
    }
    if (count > most)
        text_printf(out, "; and %zu more", count - most);
}

void describe_shared(const struct shared_cause *shared, struct text *out)
{
    const struct cause *cause = &shared->cause;

    if (isnan(cause->gain))
        describe_cause(cause, out);
    else
        text_printf(out, "%s: %+.1f%s (%+.1f to %+.1f)", cause->topic, 100 * shared->median,
                    change_unit(cause->rows[0]->key->scale), 100 * shared->least, 100 * shared->most);
    text_printf(out, "%s on %zu cards", isnan(cause->gain) && (cause->rows || *cause->detail) ? ";" : "",
                shared->cards);
}

void describe_place(const struct card_verdict *verdict, struct text *out)
{
    text_append(out, verdict->card->origin->host);
    if (*verdict->device)
        text_printf(out, ", device %s", verdict->device);
    if (*verdict->pci_address)
        text_printf(out, ", %s", verdict->pci_address);
}

void describe_subject(const struct card_verdict *verdict, struct text *out)
{
    if (verdict->decision->of_trial)
        text_printf(out, "driver %s", verdict->card->origin->driver);
    else
        describe_place(verdict, out);
}

void describe_action(const struct card_verdict *verdict, size_t most, struct text *out)
{
    text_printf(out, "%s ", action_names[verdict->action]);
    describe_subject(verdict, out);
    text_append(out, ": ");
    describe_causes(verdict, CONCLUSION_NO_VERDICT, most, out);
}

void describe_readings(const struct card_verdict *verdict, struct text *out)
{
    if (!isnan(verdict->pin_share))
        text_printf(out, "memory at %.0f%% of the pin rate, ", 100 * verdict->pin_share);
    if (!isnan(verdict->link_share))
        text_printf(out, "link at %.0f%% of its rate, ", 100 * verdict->link_share);
    if (same_string(verdict->basis, "published"))
        text_append(out, "limits from published figures, since memlens has not been run on this model");
    else
        text_append(out, same_string(verdict->basis, "reference") ? "limits from the model's reference run"
                                                                  : "limits from physics alone");
}

void describe_counts(const struct decision *decision, struct text *out)
{
    static const char *const words[ACTION_COUNT] = {"To drain", "To rerun", "To hold for the software", "Replaced"};
    size_t actions[ACTION_COUNT] = {0}, fine = 0, without_gpu = 0, measured = 0, judged = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        actions[card->action]++;
        fine += card->conclusion == CONCLUSION_FINE;
        without_gpu += !*card->card->origin->gpu && !card->card->runs->damage;
        measured += card->rows_measured;
        judged += card->rows_judged;
    }
    text_printf(out, "%s that are fine: %zu of %zu.", without_gpu == decision->card_count ? "Hosts" : "Cards", fine,
                decision->card_count);
    for (enum action action = 0; action < ACTION_NONE; action++)
        if (actions[action])
            text_printf(out, " %s: %zu.", words[action], actions[action]);
    if (measured)
        text_printf(out, " Rows judged: %zu of %zu.", judged, measured);
    if (without_gpu)
        text_printf(out, " No GPU was measured on %zu host%s.", without_gpu, plural(without_gpu));
}

void describe_side(const struct difference *difference, bool expected, struct text *out)
{
    const struct row_key *key = difference->key;

    if (difference_has_figures(difference))
        text_append(out, amount_words(value_at(key->scale, expected ? difference->expected_level : difference->level),
                                      key->unit)
                             .text);
    else
        text_append(out, expected ? difference->expected : difference->got);
}
