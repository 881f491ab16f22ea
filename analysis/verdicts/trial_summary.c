#include "analysis/verdicts/trial_summary.h"

#include <math.h>

#include "analysis/verdicts/describe.h"

void describe_trial(const struct decision *decision, struct text *out)
{
    const struct card *old = decision->all_cards;
    const char *module = run_fact_words(decision->set, old->runs, "kernel_driver");

    text_printf(out, "Against driver %s on %s. The kernel module%s%s%s was not part of the trial.", old->origin->driver,
                old->origin->gpu, *module ? ", " : "", module, *module ? "," : "");
}

const struct card_verdict *next_driver(const struct decision *decision, const struct card_verdict *card)
{
    const struct card_verdict *next = NULL;

    FOR_EACH (const struct card_verdict, other, decision->cards, decision->card_count)
        if ((!card || other->card->side > card->card->side) && (!next || other->card->side < next->card->side))
            next = other;
    return next;
}

static bool fails_under_both(const struct cause *cause)
{
    return cause->rows && cause->rows[0]->was_so && cause->rows[0]->status == STATUS_FAIL;
}

static const char *effect_of(const struct cause *cause)
{
    if (cause->weight == CONCLUSION_NO_VERDICT)
        return "in doubt";
    if (cause->weight == CONCLUSION_FINE)
        return isnan(cause->gain) ? "mends" : "speeds up";
    if (!isnan(cause->gain))
        return "slows";
    return fails_under_both(cause) ? "fails too" : "breaks";
}

/* A family's title may differ from driver to driver, so a change is known by its rows: most of them are the same. */
static bool shows(const struct card_verdict *card, const struct cause *cause)
{
    size_t count = 0;

    FOR_EACH (const struct difference, row, card->differences, card->difference_count)
        for (size_t i = 0; row->topic && i < cause->row_count; i++)
            count += row->key == cause->rows[i]->key && row->change == cause->rows[i]->change;
    return 2 * count > cause->row_count;
}

const struct card_verdict *first_to_show(const struct card_verdict *card, const struct cause *cause)
{
    const struct card_verdict *first = next_driver(card->decision, NULL);

    while (first != card && !shows(first, cause))
        first = next_driver(card->decision, first);
    return first;
}

static const char *first_words(const struct card_verdict *card, const struct cause *cause)
{
    if (card->decision->card_count == 1 || cause->weight == CONCLUSION_NO_VERDICT || fails_under_both(cause))
        return "";
    return first_to_show(card, cause)->card->origin->driver;
}

static void write_driver(struct document *doc, const struct card_verdict *card, bool first)
{
    static const enum look tones[] = {
        [CONCLUSION_FINE] = LOOK_PLAIN, [CONCLUSION_NO_VERDICT] = TONE_DOUBT, [CONCLUSION_FINDING] = TONE_FAIL};

    doc_cell(doc, "%s", first ? card->card->origin->driver : "");
    doc_cell_as(doc, first ? tones[card->conclusion] : LOOK_PLAIN, "%s",
                first ? conclusion_names[card->conclusion] : "");
}

/* Gains have room of their own, so that many losses do not crowd them out. */
static void write_changes(struct document *doc, const struct card_verdict *card, size_t most)
{
    size_t counts[2] = {0};
    struct text words = {0};

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        bool welcome = cause->weight == CONCLUSION_FINE;

        if ((welcome && !cause->rows) || counts[welcome]++ > most)
            continue;

        bool fits = counts[welcome] <= most;

        write_driver(doc, card, counts[0] + counts[1] == 1);
        doc_cell(doc, "%s", fits ? effect_of(cause) : "");
        doc_cell(doc, "%s", fits ? first_words(card, cause) : "");
        describe_cause(cause, &words);
        doc_cell(doc, "%s", fits ? text_string(&words) : "and more; --all lists them");
        text_clear(&words);
    }
    if (!counts[0] && !counts[1]) {
        write_driver(doc, card, true);
        doc_cell(doc, "%s", "");
        doc_cell(doc, "%s", "");
        doc_cell(doc, "no change in the %zu rows that were judged", card->rows_judged);
    }
    doc->failed |= words.failed;
    text_free(&words);
}

static bool all_have(const struct decision *decision, const struct cause *remark)
{
    size_t count = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
            count += same_string(cause->topic, remark->topic) && same_string(cause->detail, remark->detail);
    return count == decision->card_count;
}

/* What holds under every driver is said once. */
static void write_notes(struct document *doc, const struct card_verdict *card)
{
    struct text words = {0};

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        if (cause->weight != CONCLUSION_FINE || cause->rows)
            continue;
        text_clear(&words);
        describe_cause(cause, &words);
        if (!all_have(card->decision, cause))
            doc_line(doc, "Note on %s: %s", card->card->origin->driver, text_string(&words));
        else if (card == next_driver(card->decision, NULL))
            doc_line(doc, "Note: %s", text_string(&words));
    }
    doc->failed |= words.failed;
    text_free(&words);
}

void write_trial_table(struct document *doc, const struct decision *decision, size_t room)
{
    doc_table(doc, "driver|verdict|effect|first in|~what");
    for (const struct card_verdict *card = NULL; (card = next_driver(decision, card));)
        write_changes(doc, card, 6 * room);
    for (const struct card_verdict *card = NULL; (card = next_driver(decision, card));)
        write_notes(doc, card);
}
