#include "analysis/verdicts/decision.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const action_names[ACTION_COUNT] = {"drain", "rerun", "hold", "replaced", "none"};

int decision_open(struct decision *decision, const struct digest *digest, size_t cards,
                  const struct verdict_options *options, struct error *error)
{
    *decision = (struct decision){
        .digest = digest,
        .accept = options->accept ? options->accept : &decision->accepts_nothing,
        .threshold = options->threshold,
        .cards = calloc(cards + 1, sizeof *decision->cards),
    };
    return decision->cards ? 0 : error_no_memory(error);
}

struct card_verdict *decision_add_card(struct decision *decision, const struct card *card)
{
    decision->cards[decision->card_count] = (struct card_verdict){
        .decision = decision,
        .card = card,
        .device = digest_fact(decision->digest, card->runs, "device"),
        .pci_address = digest_fact(decision->digest, card->runs, "pci_address"),
        .pin_share = NAN,
        .link_share = NAN,
    };
    return &decision->cards[decision->card_count++];
}

static const char *keep(struct decision *decision, struct names *names, const char *format, va_list arguments)
{
    struct error words;

    vsnprintf(words.message, sizeof words.message, format, arguments);

    const char *kept = names_keep(names, words.message);

    decision->failed |= !kept;
    return kept ? kept : "";
}

void decision_doubt(struct decision *decision, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    keep(decision, &decision->doubts, format, arguments);
    va_end(arguments);
}

const char *decision_words(struct decision *decision, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *words = keep(decision, &decision->words, format, arguments);

    va_end(arguments);
    return words;
}

/* With one more row counted. NULL when out of memory. */
static struct cause *cause_for(struct card_verdict *verdict, enum conclusion weight, const char *topic, bool shared)
{
    size_t at = verdict->cause_count;

    while (at && !(verdict->causes[at - 1].weight == weight && verdict->causes[at - 1].shared == shared &&
                   strcmp(verdict->causes[at - 1].topic, topic) == 0))
        at--;
    if (!at && MAKE_ROOM(verdict->causes, verdict->cause_count)) {
        at = ++verdict->cause_count;
        verdict->causes[at - 1] =
            (struct cause){weight, decision_words(verdict->decision, "%s", topic), .detail = "", .shared = shared};
    }
    verdict->decision->failed |= !at;
    if (!at)
        return NULL;
    verdict->causes[at - 1].rows++;
    return &verdict->causes[at - 1];
}

void add_cause(struct card_verdict *verdict, enum conclusion weight, const char *topic, const char *detail)
{
    struct cause *cause = cause_for(verdict, weight, topic, false);

    if (cause && cause->rows == 1)
        cause->detail = decision_words(verdict->decision, "%s", detail);
}

void add_row_cause(struct card_verdict *verdict, enum conclusion weight, const char *what,
                   const struct digest_cell *cell, const char *detail)
{
    char topic[128];

    FORMAT_STRING(topic, "%s in %.*s", what, (int)strcspn(cell->case_id, "/"), cell->case_id);

    struct cause *cause = cause_for(verdict, weight, topic, false);

    if (cause)
        cause->signature += ((uint64_t)(uintptr_t)cell * 0x9E3779B97F4A7C15ULL) >> 17;
    if (cause && cause->rows == 1)
        cause->detail =
            decision_words(verdict->decision, "%s [%s]%s%s", cell->case_id, cell->metric, *detail ? ": " : "", detail);
}

static void add_figure(struct cause *cause, const struct digest_cell *cell, double difference)
{
    if (!cause)
        return;
    cause->difference += (difference - cause->difference) / (double)cause->rows;
    if (!cause->cell || loss_of(cell, difference) > cause->worst_loss) {
        cause->cell = cell;
        cause->detail = cell->case_id;
        cause->worst_loss = loss_of(cell, difference);
    }
}

void add_figure_cause(struct card_verdict *verdict, enum conclusion weight, const char *topic,
                      const struct digest_cell *cell, double difference)
{
    add_figure(cause_for(verdict, weight, topic, false), cell, difference);
}

void add_shared_figure(struct card_verdict *verdict, const char *topic, const struct digest_cell *cell,
                       double difference)
{
    add_figure(cause_for(verdict, CONCLUSION_FINDING, topic, true), cell, difference);
}

void decision_free(struct decision *decision)
{
    for (size_t i = 0; i < decision->card_count; i++)
        free(decision->cards[i].causes);
    free(decision->cards);
    free(decision->shared);
    names_free(&decision->doubts);
    names_free(&decision->words);
    *decision = (struct decision){0};
}

size_t decision_failures(const struct decision *decision)
{
    size_t rows = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        for (size_t i = 0; i < card->cause_count; i++)
            rows += card->causes[i].weight == CONCLUSION_FINDING ? card->causes[i].rows : 0;
    return rows;
}

void describe_cause(const struct cause *cause, struct text *out)
{
    text_append(out, cause->topic);
    if (cause->cell)
        text_printf(out, ": %+.1f%s", 100 * change_of(cause->cell->noise, cause->difference), change_unit(cause->cell));
    if (cause->cell && cause->rows > 1)
        text_printf(out, " over %zu cells", cause->rows);
    else if (cause->cell)
        text_printf(out, " in %s", cause->detail);
    else if (cause->rows > 1 && cause->weight != CONCLUSION_FINE)
        text_printf(out, ", %zu times%s%s", cause->rows, *cause->detail ? ", first " : "", cause->detail);
    else if (*cause->detail)
        text_printf(out, ": %s", cause->detail);
}

void describe_shared(const struct shared_change *change, struct text *out)
{
    const struct cause *cause = change->example;

    if (cause->cell)
        text_printf(out, "%s: %+.1f%s (%+.1f to %+.1f)", cause->topic, 100 * change->median, change_unit(cause->cell),
                    100 * change->least, 100 * change->most);
    else
        text_append(out, cause->topic);
    text_printf(out, " on %zu card%s", change->cards, plural(change->cards));
    if (!cause->cell && *cause->detail)
        text_printf(out, ", such as %s", cause->detail);
}

void describe_place(const struct card_verdict *verdict, struct text *out)
{
    text_append(out, verdict->card->origin->host);
    if (*verdict->device)
        text_printf(out, ", device %s", verdict->device);
    if (*verdict->pci_address)
        text_printf(out, ", %s", verdict->pci_address);
}

void describe_readings(const struct card_verdict *verdict, struct text *out)
{
    if (!isnan(verdict->pin_share))
        text_printf(out, "memory at %.0f%% of the pin rate, ", 100 * verdict->pin_share);
    if (!isnan(verdict->link_share))
        text_printf(out, "link at %.0f%% of its rate, ", 100 * verdict->link_share);
    text_append(out, same_string(verdict->basis, "reference") ? "limits from the model's reference run"
                                                              : "limits from physics alone");
}

void describe_counts(const struct decision *decision, struct text *out)
{
    static const char *const words[ACTION_COUNT] = {"To drain", "To rerun", "Failing only as most do", "Replaced"};

    text_printf(out, "Cards that are fine: %zu of %zu.",
                decision->actions[ACTION_NONE] + decision->actions[ACTION_REPLACED], decision->card_count);
    for (enum action action = 0; action < ACTION_NONE; action++)
        if (decision->actions[action])
            text_printf(out, " %s: %zu.", words[action], decision->actions[action]);
}
