#include "analysis/verdicts/decision.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *const action_names[ACTION_COUNT] = {"drain", "rerun", "hold", "replaced", "none"};
const char *const blame_names[BLAME_COUNT] = {"card", "node", "software"};

int exit_status_of(enum conclusion conclusion)
{
    return conclusion == CONCLUSION_FINE ? 0 : conclusion == CONCLUSION_FINDING ? 1 : 3;
}

int decision_open(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                  const struct verdict_options *options, struct error *error)
{
    *decision = (struct decision){set, *options, .cards = calloc(count + 1, sizeof *decision->cards),
                                  .runs = calloc(count + 1, sizeof *runs), .run_count = count};
    if (!options->accept)
        decision->options.accept = &decision->accepts_nothing;
    if (!decision->cards || !decision->runs)
        return error_no_memory(error);
    memcpy(decision->runs, runs, count * sizeof *runs);
    decision->all_cards = cards_of(decision->runs, count, &decision->all_card_count);
    return decision->all_cards ? 0 : error_no_memory(error);
}

void decision_free(struct decision *decision)
{
    FOR_EACH (struct card_verdict, verdict, decision->cards, decision->card_count) {
        free(verdict->differences);
        free(verdict->causes);
    }
    free(decision->cards);
    free(decision->shared);
    free(decision->runs);
    free(decision->all_cards);
    names_free(&decision->doubts);
    names_free(&decision->words);
    *decision = (struct decision){0};
}

struct card_verdict *decision_add_card(struct decision *decision, const struct card *card)
{
    decision->cards[decision->card_count] = (struct card_verdict){
        .decision = decision,
        .card = card,
        .device = run_fact_words(decision->set, card->runs, "device"),
        .pci_address = run_fact_words(decision->set, card->runs, "pci_address"),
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
    if (decision->conclusion == CONCLUSION_FINE)
        decision->conclusion = CONCLUSION_NO_VERDICT;
}

const char *decision_words(struct decision *decision, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *words = keep(decision, &decision->words, format, arguments);

    va_end(arguments);
    return words;
}

void *decision_allocate(struct decision *decision, size_t count, size_t item_bytes)
{
    void *items = arena_allocate(&decision->words.arena, (count + 1) * item_bytes);

    decision->failed |= !items;
    return items;
}

const struct row_key *decision_key(struct decision *decision, const char *case_id, const char *metric)
{
    static const struct row_key nothing = {"", "", "", "", .row_class = CLASS_FACT};
    size_t number = run_set_find(decision->set, case_id, metric);

    if (number != NO_NAME)
        return &decision->set->keys[number];

    struct row_key *key = decision_allocate(decision, 0, sizeof *key);

    if (!key)
        return &nothing;
    *key = nothing;
    key->case_id = decision_words(decision, "%s", case_id);
    key->metric = metric;
    key->fact = starts_with(key->case_id, FACT_PREFIX) ? key->case_id + strlen(FACT_PREFIX) : NULL;
    return key;
}

struct difference difference_of(const struct row_key *key, enum change change, const char *expected, const char *got)
{
    return (struct difference){
        key, expected, got, "", NULL, NULL, NAN, NAN, NAN, NAN, NAN, NAN, .change = (uint8_t)change};
}

void add_difference(struct card_verdict *verdict, const struct difference *difference)
{
    if (MAKE_ROOM(verdict->differences, verdict->difference_count))
        verdict->differences[verdict->difference_count++] = *difference;
    else
        verdict->decision->failed = true;
}

bool difference_has_figures(const struct difference *difference)
{
    return !isnan(difference->level);
}

const char *difference_label(const struct difference *difference)
{
    static const char *const changes[CHANGE_COUNT] = {
        "",      "missing",     "regression",     "changed", "inconclusive",
        "fixed", "improvement", "not comparable", "added",   "same",
    };
    static const char *const broken[STATUS_COUNT] = {
        "impossible figure", "newly skipped", "newly known", "newly warning", "newly failing", "error",
    };

    if (difference->change != CHANGE_BROKEN)
        return changes[difference->change];
    return difference->was_so && difference->status == STATUS_FAIL ? "failing" : broken[difference->status];
}

void add_cause(struct card_verdict *verdict, struct cause cause)
{
    FOR_EACH (const struct cause, known, verdict->causes, verdict->cause_count)
        if (!cause.rows && known->weight == cause.weight && same_string(known->topic, cause.topic))
            return;
    cause.topic = decision_words(verdict->decision, "%s", cause.topic);
    cause.detail = decision_words(verdict->decision, "%s", cause.detail ? cause.detail : "");
    cause.remedy = cause.remedy ? cause.remedy : "";
    cause.gain = cause.rows ? cause.gain : NAN;
    if (MAKE_ROOM(verdict->causes, verdict->cause_count))
        verdict->causes[verdict->cause_count++] = cause;
    else
        verdict->decision->failed = true;
}

void add_remark(struct card_verdict *verdict, const char *topic, const char *detail)
{
    add_cause(verdict, (struct cause){CONCLUSION_FINE, .topic = topic, .detail = detail});
}

void add_doubt(struct card_verdict *verdict, const char *topic, const char *detail, const char *remedy)
{
    add_cause(verdict, (struct cause){CONCLUSION_NO_VERDICT, .topic = topic, .detail = detail, .remedy = remedy});
}
