/* A decision as one JSON object. docs/formats.md describes it. */
#include "base/support/json.h"

#include <math.h>

#include "cli/print/verdicts.h"

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static const char *weight_name(enum conclusion weight)
{
    return weight == CONCLUSION_FINE ? "remark" : conclusion_names[weight];
}

static json_t *cause_object(const struct cause *cause)
{
    struct text words = {0};

    describe_cause(cause, &words);
    return json_pack("{ss so so sI so so sb}", "weight", weight_name(cause->weight), "topic", json_text(cause->topic),
                     "message", json_taken_text(&words), "rows", (json_int_t)cause->rows, "change",
                     number_or_null(cause->cell ? 100 * change_of(cause->cell->noise, cause->difference) : NAN),
                     "worst_case", json_text_or_null(cause->cell ? cause->cell->case_id : NULL), "shared",
                     cause->shared);
}

static json_t *card_object(const struct card_verdict *card)
{
    const struct origin *origin = card->card->origin;
    json_t *causes = json_array();

    for (size_t i = 0; i < card->cause_count; i++)
        causes = json_appended(causes, cause_object(&card->causes[i]));
    return json_pack("{so so so so so so so so ss ss ss? so so so}", "host",
                     json_text_or_null(card_is_nameless(card->card) ? NULL : origin->host), "device",
                     json_text_or_null(card->device), "pci_address", json_text_or_null(card->pci_address), "gpu_uuid",
                     json_text_or_null(origin->gpu_uuid), "gpu", json_text_or_null(origin->gpu), "driver",
                     json_text_or_null(origin->driver), "toolkit", json_text_or_null(origin->toolkit), "file",
                     json_text_or_null(card->card->runs->path), "verdict", conclusion_names[card->conclusion], "action",
                     action_names[card->action], "limits", card->basis, "pin_share", number_or_null(card->pin_share),
                     "link_share", number_or_null(card->link_share), "causes", causes);
}

static json_t *shared_object(const struct shared_change *change)
{
    double scale = change->example->cell ? 100 : NAN;
    struct text words = {0};

    describe_shared(change, &words);
    return json_pack("{ss so so sI so so so}", "weight", weight_name(change->example->weight), "topic",
                     json_text(change->example->topic), "message", json_taken_text(&words), "cards",
                     (json_int_t)change->cards, "median", number_or_null(scale * change->median), "least",
                     number_or_null(scale * change->least), "most", number_or_null(scale * change->most));
}

void append_json(const char *command, const struct decision *decision, struct text *out)
{
    json_t *cards = json_array(), *shared = json_array(), *doubts = json_array();

    for (size_t i = 0; i < decision->card_count; i++)
        cards = json_appended(cards, card_object(&decision->cards[i]));
    for (size_t i = 0; i < decision->shared_count; i++)
        shared = json_appended(shared, shared_object(&decision->shared[i]));
    for (size_t i = 0; i < decision->doubts.count; i++)
        doubts = json_appended(doubts, json_text(decision->doubts.strings[i]));
    json_append(out,
                json_pack("{ss ss si so so so}", "command", command, "verdict", conclusion_names[decision->conclusion],
                          "exit_status", exit_status_of(decision->conclusion), "everywhere", shared, "doubts", doubts,
                          "cards", cards));
    text_append(out, "\n");
}
