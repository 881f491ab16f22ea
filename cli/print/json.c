/* A decision as one JSON object. docs/formats.md describes it. */
#include "base/support/json.h"

#include <math.h>

#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/remedy.h"
#include "cli/print/verdicts.h"

static const char *weight_name(enum conclusion weight)
{
    return weight == CONCLUSION_FINE ? "remark" : conclusion_names[weight];
}

static const char *blame_name(const struct cause *cause)
{
    return cause->weight == CONCLUSION_FINDING ? blame_names[cause->blame] : NULL;
}

static json_t *cause_object(const struct card_verdict *card, const struct cause *cause)
{
    const struct row_key *worst = isnan(cause->gain) ? NULL : cause->rows[0]->key;
    struct text words = {0}, command = {0};

    describe_cause(cause, &words);
    append_rerun_command(card, cause, &command);
    return json_pack("{ss ss? so so sI so so sb so so}", "weight", weight_name(cause->weight), "blame",
                     blame_name(cause), "topic", json_text(cause->topic), "message", json_taken_text(&words), "rows",
                     (json_int_t)(cause->rows ? cause->row_count : 1), "change",
                     json_number_or_null(worst ? 100 * change_of(worst->scale, cause->gain) : NAN), "worst_case",
                     json_text_or_null(worst ? worst->case_id : NULL), "shared", cause->scope != SCOPE_CARD, "remedy",
                     json_text_or_null(cause->remedy), "command",
                     command.length || command.failed ? json_taken_text(&command) : json_null());
}

static json_t *card_object(const struct card_verdict *card)
{
    const struct origin *origin = card->card->origin;
    json_t *causes = json_array();

    for (size_t i = 0; i < card->cause_count; i++)
        causes = json_appended(causes, cause_object(card, &card->causes[i]));
    return json_pack("{so so so so so so so so ss ss ss? so so sI sI so}", "host",
                     json_text_or_null(card_is_nameless(card->card) ? NULL : origin->host), "device",
                     json_text_or_null(card->device), "pci_address", json_text_or_null(card->pci_address), "gpu_uuid",
                     json_text_or_null(origin->gpu_uuid), "gpu", json_text_or_null(origin->gpu), "driver",
                     json_text_or_null(origin->driver), "toolkit", json_text_or_null(origin->toolkit), "file",
                     json_text_or_null(card->card->runs->path), "verdict", conclusion_names[card->conclusion], "action",
                     action_names[card->action], "limits", card->basis, "pin_share",
                     json_number_or_null(card->pin_share), "link_share", json_number_or_null(card->link_share),
                     "rows_measured", (json_int_t)card->rows_measured, "rows_judged", (json_int_t)card->rows_judged,
                     "causes", causes);
}

static json_t *shared_object(const struct shared_cause *shared)
{
    const struct cause *cause = &shared->cause;
    struct text words = {0};

    describe_shared(shared, &words);
    return json_pack(
        "{ss ss? so so so sI so so so so}", "weight", weight_name(cause->weight), "blame", blame_name(cause), "host",
        json_text_or_null(cause->scope == SCOPE_NODE ? shared->card->origin->host : NULL), "topic",
        json_text(cause->topic), "message", json_taken_text(&words), "cards", (json_int_t)shared->cards, "median",
        json_number_or_null(100 * shared->median), "least", json_number_or_null(100 * shared->least), "most",
        json_number_or_null(100 * shared->most), "remedy", json_text_or_null(cause->remedy));
}

static json_t *shared_objects(const struct decision *decision, enum scope scope)
{
    json_t *objects = json_array();

    FOR_EACH (const struct shared_cause, shared, decision->shared, decision->shared_count)
        if (shared->cause.scope == scope)
            objects = json_appended(objects, shared_object(shared));
    return objects;
}

void append_json(const char *command, const struct decision *decision, struct text *out)
{
    json_t *cards = json_array(), *doubts = json_array();

    for (size_t i = 0; i < decision->card_count; i++)
        cards = json_appended(cards, card_object(&decision->cards[i]));
    for (size_t i = 0; i < decision->doubts.count; i++)
        doubts = json_appended(doubts, json_text(decision->doubts.strings[i]));
    json_append(out,
                json_pack("{ss ss si so so so so}", "command", command, "verdict",
                          conclusion_names[decision->conclusion], "exit_status", exit_status_of(decision->conclusion),
                          "everywhere", shared_objects(decision, SCOPE_EVERYWHERE), "nodes",
                          shared_objects(decision, SCOPE_NODE), "doubts", doubts, "cards", cards));
    text_append(out, "\n");
}
