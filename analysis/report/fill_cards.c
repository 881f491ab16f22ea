/* The map of nodes and their cards, each in the colour of what to do with it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/report/figures.h"

static int by_place(const void *left, const void *right)
{
    const struct card_verdict *a = left, *b = right;
    int order = strverscmp(a->card->origin->host, b->card->origin->host);

    order = order ? order : strverscmp(a->device, b->device);
    order = order ? order : strcmp(a->pci_address, b->pci_address);
    return order ? order : ORDER(a->card, b->card);
}

void fill_cards(struct figure_data *data)
{
    static const struct {
        size_t style;
        const char *words;
    } looks[ACTION_COUNT] = {
        [ACTION_DRAIN] = {2, "drain"},
        [ACTION_RERUN] = {5, "rerun"},
        [ACTION_HOLD] = {4, "hold the software"},
        [ACTION_REPLACED] = {1, "replaced"},
        [ACTION_NONE] = {PALE_STYLE, "fine"},
    };
    struct report *report = data->report;
    const struct decision *decision = &report->decision;
    struct card_verdict *cards = report_allocate(report, decision->card_count, sizeof *cards);
    size_t node = 0, slot = 0, counts[ACTION_COUNT] = {0};

    if (!cards || decision->card_count < 2 || decision->of_trial)
        return;
    memcpy(cards, decision->cards, decision->card_count * sizeof *cards);
    qsort(cards, decision->card_count, sizeof *cards, by_place);
    for (size_t i = 0; i < decision->card_count; i++, data->figures++) {
        const char *host = cards[i].card->origin->host;

        if (!i || !same_string(host, cards[i - 1].card->origin->host)) {
            /* A file that cannot be read has its path for a host. */
            data_add(data, (struct record){"node", .y = (double)++node,
                                           .text = strrchr(host, '/') ? strrchr(host, '/') + 1 : host});
            slot = 0;
        }
        counts[cards[i].action]++;
        data_add(data, (struct record){"tile", .style = looks[cards[i].action].style, .x = (double)++slot,
                                       .y = (double)node, .text = report_format(report, "%.2s", cards[i].device)});
    }
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (counts[action])
            data_add(data,
                     (struct record){"key", .style = looks[action].style,
                                     .text = report_format(report, "%s: %zu", looks[action].words, counts[action])});
}
