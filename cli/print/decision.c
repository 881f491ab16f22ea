/* The decision for people, fit for a change ticket. */
#include <stdint.h>

#include "cli/print/verdicts.h"

const char *const conclusion_names[] = {
    [CONCLUSION_FINE] = "pass", [CONCLUSION_NO_VERDICT] = "no verdict", [CONCLUSION_FINDING] = "fail"};

size_t row_limit(const struct judging *judging, size_t screenful)
{
    if (judging->all)
        return SIZE_MAX;
    return judging->format == FORMAT_MARKDOWN ? 4 * screenful : screenful;
}

void print_left_out(struct document *doc, size_t count, size_t limit)
{
    if (count > limit)
        doc_line(doc, "and %zu more; --all lists them", count - limit);
}

void print_unused_entries(struct document *doc, const struct judging *judging)
{
    const struct accept_entry *entry = accept_next_unused(&judging->accept, NULL, false);

    if (!entry)
        return;
    doc_heading(doc, "Unused entries in %s", judging->accept.path);
    doc_table(doc, "line|case|metric|reason");
    for (; entry; entry = accept_next_unused(&judging->accept, entry, false)) {
        doc_cell(doc, "%zu", entry->line);
        doc_cell(doc, "%s", entry->case_pattern);
        doc_cell(doc, "%s", entry->metric_pattern);
        doc_cell(doc, "%s", entry->reason);
    }
}

void append_causes(struct text *out, const struct card_verdict *card, enum conclusion least, size_t most)
{
    size_t count = 0;

    for (const struct cause *cause = card->causes; count < card->cause_count && cause->weight >= least; cause++) {
        if (count++ >= most)
            continue;
        text_append(out, count > 1 ? "; " : "");
        describe_cause(cause, out);
    }
    if (count > most)
        text_printf(out, "; and %zu more", count - most);
}

/* A card's own causes, each on a line, under its name. */
static void print_card(struct document *doc, const struct card_verdict *card, size_t most, struct text *words)
{
    const char *names[] = {action_names[card->action], card->card->origin->host, card->device, card->pci_address,
                           card->card->origin->gpu_uuid};
    size_t count = 0;

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        if (cause->shared || (cause->weight == CONCLUSION_FINE && card->action != ACTION_REPLACED) || count++ > most)
            continue;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            doc_cell(doc, "%s", count == 1 ? names[i] : "");
        text_clear(words);
        describe_cause(cause, words);
        doc_cell(doc, "%s", count > most ? "and more; --all lists them" : text_string(words));
    }
}

void print_decision(struct document *doc, const struct decision *decision, const struct judging *judging)
{
    size_t limit = row_limit(judging, 10), card_limit = row_limit(judging, 25), listed = 0;
    struct text words = {0};

    describe_counts(decision, &words);
    doc_line(doc, "%s", text_string(&words));
    for (size_t i = 0; i < decision->shared_count && i < limit; i++) {
        text_clear(&words);
        describe_shared(&decision->shared[i], &words);
        doc_line(doc, "Everywhere: %s", text_string(&words));
    }
    print_left_out(doc, decision->shared_count, limit);
    for (size_t i = 0; i < decision->doubts.count && i < limit; i++)
        doc_line(doc, "Doubt: %s", decision->doubts.strings[i]);
    print_left_out(doc, decision->doubts.count, limit);
    for (size_t i = 0; decision->card_count == 1 && i < decision->cards->cause_count; i++)
        if (decision->cards->causes[i].weight == CONCLUSION_FINE && !decision->cards->replaces)
            doc_line(doc, "Note: %s", decision->cards->causes[i].topic);
    doc_table(doc, "action|host|device|PCI address|GPU|cause");
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        if (card->action != ACTION_NONE && card->action != ACTION_HOLD && listed++ < card_limit)
            print_card(doc, card, row_limit(judging, 4), &words);
    print_left_out(doc, listed, card_limit);
    doc->failed |= words.failed;
    text_free(&words);
}
