#include "analysis/verdicts/summary.h"

#include <math.h>

#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/remedy.h"
#include "analysis/verdicts/trial_summary.h"

void describe_verdict(const struct decision *decision, struct text *out)
{
    size_t failures = decision_failures(decision);

    text_append(out, conclusion_headings[decision->conclusion]);
    if (failures)
        text_printf(out, ": %zu finding%s", failures, plural(failures));
    else if (decision->conclusion == CONCLUSION_FINE)
        text_append(out, ": nothing fails the gate");
}

void write_left_out(struct document *doc, size_t count, size_t shown)
{
    if (count > shown)
        doc_line_as(doc, LOOK_QUIET, "and %zu more; --all lists them", count - shown);
}

void write_cell(struct document *doc, struct text *words)
{
    doc_cell(doc, "%s", text_string(words));
    doc->failed |= words->failed;
    text_clear(words);
}

static const char *blame_of(const struct cause *cause)
{
    return cause->weight == CONCLUSION_FINDING ? blame_names[cause->blame] : "";
}

static enum look tone_of(enum action action)
{
    return action == ACTION_RERUN ? TONE_DOUBT : action <= ACTION_HOLD ? TONE_FAIL : TONE_NEUTRAL;
}

static void write_everywhere(struct document *doc, const struct decision *decision, size_t most, struct text *words)
{
    size_t count = 0;

    FOR_EACH (const struct shared_cause, shared, decision->shared, decision->shared_count) {
        if (shared->cause.scope != SCOPE_EVERYWHERE || count++ >= most)
            continue;
        describe_shared(shared, words);
        doc_line_as(doc, LOOK_STRONG, "Everywhere: ");
        doc_words(doc, "%s", text_string(words));
        if (shared->cause.blame == BLAME_SOFTWARE)
            doc_words(doc, "; the software is to blame");
        text_clear(words);
    }
    write_left_out(doc, count, most);
}

static bool is_listed(const struct card_verdict *card, const struct cause *cause)
{
    return cause->scope == SCOPE_CARD && (cause->weight != CONCLUSION_FINE || card->action == ACTION_REPLACED);
}

static void write_names(struct document *doc, enum action action, const char *const names[4], bool first)
{
    doc_cell_as(doc, first ? tone_of(action) : LOOK_PLAIN, "%s", first ? action_names[action] : "");
    for (size_t i = 0; i < 4; i++)
        doc_cell(doc, "%s", first ? names[i] : "");
}

static void write_node_causes(struct document *doc, const struct decision *decision, size_t *listed, size_t most,
                              struct text *words)
{
    FOR_EACH (const struct shared_cause, shared, decision->shared, decision->shared_count) {
        const struct cause *cause = &shared->cause;

        if (cause->scope != SCOPE_NODE || cause->weight == CONCLUSION_FINE || ++*listed > most)
            continue;
        write_names(doc, action_for(cause), (const char *[]){shared->card->origin->host, "all", "", ""}, true);
        doc_cell(doc, "%s", blame_of(cause));
        describe_shared(shared, words);
        write_cell(doc, words);
    }
}

/* A card that must be drained or run again is named even if all that it has is said of everywhere. */
static void write_card(struct document *doc, const struct card_verdict *card, size_t *listed, size_t room,
                       struct text *words)
{
    const char *names[] = {card->card->origin->host, card->device, card->pci_address, card->card->origin->gpu_uuid};
    size_t count = 0, most = 4 * room;
    bool by_node = false;

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        count += is_listed(card, cause);
        by_node |= cause->scope == SCOPE_NODE && action_for(cause) == card->action;
    }
    if ((!count && (card->action > ACTION_RERUN || by_node)) || ++*listed > 25 * room)
        return;
    if (!count) {
        write_names(doc, card->action, names, true);
        doc_cell(doc, "%s", blame_of(card->causes));
        doc_cell(doc, "as everywhere");
    }
    count = 0;
    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        if (!is_listed(card, cause) || count++ > most)
            continue;
        write_names(doc, card->action, names, count == 1);
        doc_cell(doc, "%s", count > most ? "" : blame_of(cause));
        if (count > most)
            text_append(words, "and more; --all lists them");
        else
            describe_cause(cause, words);
        write_cell(doc, words);
    }
}

static void write_notes(struct document *doc, const struct card_verdict *card, struct text *words)
{
    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        if (is_listed(card, cause))
            continue;
        describe_cause(cause, words);
        doc_line(doc, "Note: %s", text_string(words));
        text_clear(words);
    }
}

/* A cause, and the first card that has it. */
struct errand {
    const struct card_verdict *card;
    const struct cause *cause;
};

/* Calls `write` for the first `most` distinct causes that it takes, worst card first. Returns how many it took. */
static size_t for_each_cause(struct document *doc, const struct decision *decision, size_t most,
                             bool (*takes)(const struct cause *cause),
                             void (*write)(struct document *doc, struct errand errand))
{
    struct names seen = {0};

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
            size_t count = seen.count;

            if (takes(cause) && names_add_pair(&seen, cause->topic, cause->remedy) == count && count < most)
                write(doc, (struct errand){card, cause});
        }
    }
    most = seen.count;
    names_free(&seen);
    return most;
}

static bool has_remedy(const struct cause *cause)
{
    return *cause->remedy;
}

static void write_remedy(struct document *doc, struct errand errand)
{
    struct text command = {0};

    append_rerun_command(errand.card, errand.cause, &command);
    doc_line_as(doc, LOOK_STRONG, "%s", errand.cause->remedy);
    doc_words(doc, " (%s).", errand.cause->topic);
    if (command.length) {
        doc_words(doc, " To measure it again on %s:", errand.card->card->origin->host);
        doc_verbatim(doc, "%s", text_string(&command));
    }
    doc->failed |= command.failed;
    text_free(&command);
}

static void write_card_table(struct document *doc, const struct decision *decision, size_t room, struct text *words)
{
    size_t listed = 0;

    if (decision->card_count == 1)
        write_notes(doc, decision->cards, words);
    doc_table(doc, "action|host|device|PCI address|GPU|blame|~cause");
    write_node_causes(doc, decision, &listed, 25 * room, words);
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        write_card(doc, card, &listed, room, words);
    write_left_out(doc, listed, 25 * room);
}

static void write_counts(struct document *doc, const struct decision *decision)
{
    struct text counts = {0};

    (decision->of_trial ? describe_trial : describe_counts)(decision, &counts);
    doc_line(doc, "%s", text_string(&counts));
    doc->failed |= counts.failed;
    text_free(&counts);
}

void write_summary(struct document *doc, const struct decision *decision, size_t room)
{
    struct text words = {0};

    write_counts(doc, decision);
    write_everywhere(doc, decision, 10 * room, &words);
    for (size_t i = 0; i < decision->doubts.count && i < 10 * room; i++)
        doc_line(doc, "Doubt: %s", decision->doubts.strings[i]);
    write_left_out(doc, decision->doubts.count, 10 * room);
    if (decision->of_trial)
        write_trial_table(doc, decision, room);
    else
        write_card_table(doc, decision, room, &words);
    write_left_out(doc, for_each_cause(doc, decision, 3 * room, has_remedy, write_remedy), 3 * room);
    doc->failed |= words.failed;
    text_free(&words);
}

static bool has_weight(const struct cause *cause)
{
    return cause->weight != CONCLUSION_FINE;
}

static void write_worst_cause(struct document *doc, struct errand errand)
{
    const struct decision *decision = errand.card->decision;
    struct text words = {0};
    size_t cards = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
            cards += cause->weight == errand.cause->weight && same_string(cause->topic, errand.cause->topic);
    if (decision->card_count > 1) {
        describe_subject(errand.card, &words);
        text_printf(&words, cards > 1 ? " and %zu more: " : ": ", cards - 1);
    }
    describe_cause(errand.cause, &words);
    doc_item_as(doc, LOOK_STRONG, "%s:", action_names[action_for(errand.cause)]);
    doc_words(doc, " %s", text_string(&words));
    doc->failed |= words.failed;
    text_free(&words);
}

void write_summary_within(struct document *doc, const struct decision *decision, size_t room, size_t causes_most)
{
    size_t count = decision->doubts.count;

    FOR_EACH (const struct shared_cause, shared, decision->shared, decision->shared_count)
        count += has_weight(&shared->cause);
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
            count += has_weight(cause) && cause->scope == SCOPE_CARD;
    if (count <= causes_most) {
        write_summary(doc, decision, room);
        return;
    }
    write_counts(doc, decision);
    count = for_each_cause(doc, decision, causes_most, has_weight, write_worst_cause);
    for (size_t i = 0; i < decision->doubts.count && count + i < causes_most; i++)
        doc_item(doc, "Doubt: %s", decision->doubts.strings[i]);
    doc_fold(doc, false, "Every cause, with its blame and remedy");
    write_summary(doc, decision, room);
    doc_close(doc);
}

static bool blames_software(const struct cause *cause)
{
    return cause->blame == BLAME_SOFTWARE;
}

static void append_versions(const struct decision *decision, const struct card *card, struct text *out)
{
    const char *module = run_fact_words(decision->set, card->runs, "kernel_driver");

    text_printf(out, "driver %s, kernel module %s, toolkit %s, memlens %s\n", card->origin->driver,
                *module ? module : "unknown", card->origin->toolkit,
                run_fact_words(decision->set, card->runs, "version"));
}

static void append_evidence(const struct decision *decision, const struct difference *row, struct text *out)
{
    const char *claim, *source;

    text_printf(out, "Case:     %s [%s]\n", row->key->case_id, row->key->metric);
    if (decision->options.look_up && decision->options.look_up(row->key->case_id, &claim, &source)) {
        text_printf(out, "%s %s\n", difference_has_figures(row) ? "Measures:" : "Claim:   ", claim);
        if (*source)
            text_printf(out, "Source:   %s\n", source);
    }
    text_append(out, "Expected: ");
    describe_side(row, true, out);
    text_append(out, "\nGot:      ");
    describe_side(row, false, out);
    text_printf(out, "%s%s\n", *row->note ? ": " : "", row->note);
}

static void write_vendor_block(struct document *doc, struct errand errand)
{
    const struct decision *decision = errand.card->decision;
    const struct card *card = errand.card->card;
    struct text block = {0};

    describe_cause(errand.cause, &block);
    text_printf(&block, "\nGPU:      %s, %s\n", card->origin->gpu, card->origin->arch);
    if (errand.card->baseline) {
        text_append(&block, "Before:   ");
        append_versions(decision, errand.card->baseline, &block);
    }
    text_append(&block, "Now:      ");
    append_versions(decision, card, &block);
    append_evidence(decision, errand.cause->rows[0], &block);
    text_append(&block, "Command:  ");
    append_rerun_command(errand.card, errand.cause, &block);
    doc_heading(doc, "For the vendor: %s", errand.cause->topic);
    doc_verbatim(doc, "%s", text_string(&block));
    doc->failed |= block.failed;
    text_free(&block);
}

void write_vendor_blocks(struct document *doc, const struct decision *decision, size_t room)
{
    write_left_out(doc, for_each_cause(doc, decision, room, blames_software, write_vendor_block), room);
}

void write_unused_entries(struct document *doc, const struct decision *decision)
{
    const struct accept_list *accept = decision->options.accept;
    const struct accept_entry *entry = accept_next_unused(accept, NULL, false);

    if (!entry)
        return;
    doc_heading(doc, "Unused entries in %s", accept->path);
    doc_table(doc, "line|case|metric|~reason");
    for (; entry; entry = accept_next_unused(accept, entry, false)) {
        doc_cell(doc, "%zu", entry->line);
        doc_cell(doc, "%s", entry->case_pattern);
        doc_cell(doc, "%s", entry->metric_pattern);
        doc_cell(doc, "%s", entry->reason);
    }
}
