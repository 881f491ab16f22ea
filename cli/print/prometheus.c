/* A decision in Prometheus's text format. docs/formats.md lists the metrics. */
#include <math.h>

#include "cli/print/verdicts.h"

/* Leaves the braces open. Together these labels tell any two cards apart. */
static void open_sample(struct text *out, const char *metric, const char *command, const struct card_verdict *card)
{
    const struct origin *origin = card->card->origin;
    const char *const labels[][2] = {
        {"host", origin->host},         {"device", card->device},     {"pci_address", card->pci_address},
        {"gpu_uuid", origin->gpu_uuid}, {"gpu", origin->gpu},         {"arch", origin->arch},
        {"driver", origin->driver},     {"toolkit", origin->toolkit},
    };

    text_printf(out, "%s{command=\"%s\"", metric, command);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        append_label(out, labels[i][0], labels[i][1]);
    if (card->decision->of_trial) /* two of its drivers may be of one release */
        append_label(out, "trial_place", run_fact_words(card->decision->set, card->card->runs, "trial_place"));
}

static double status_of(const struct card_verdict *card)
{
    return exit_status_of(card->conclusion);
}

static double pin_share_of(const struct card_verdict *card)
{
    return card->pin_share;
}

static double link_share_of(const struct card_verdict *card)
{
    return card->link_share;
}

static const struct {
    const char *metric, *help;
    double (*value)(const struct card_verdict *card); /* NAN for no sample */
} gauges[] = {
    {"memlens_card_status", "The card's verdict: 0 pass, 1 fail, 3 no verdict.", status_of},
    {"memlens_card_pin_ratio", "The best bandwidth of device memory, over the pin rate.", pin_share_of},
    {"memlens_card_link_ratio", "The slower direction to pinned memory, over the link's rate.", link_share_of},
};

static void append_actions(const char *command, const struct decision *decision, struct text *out)
{
    open_gauge(out, "memlens_card_info", "What to do with the card, and the topic of its worst cause.");
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        open_sample(out, "memlens_card_info", command, card);
        append_label(out, "action", action_names[card->action]);
        append_label(out, "cause", card->conclusion == CONCLUSION_FINE ? "" : card->causes->topic);
        text_append(out, "} 1\n");
    }
}

void append_prometheus(const char *command, const struct decision *decision, struct text *out)
{
    open_gauge(out, "memlens_status", STATUS_GAUGE_HELP);
    text_printf(out, "memlens_status{command=\"%s\"} %d\n", command, exit_status_of(decision->conclusion));
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        size_t samples = 0;

        FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
            if (!isfinite(gauges[i].value(card)))
                continue;
            if (!samples++)
                open_gauge(out, gauges[i].metric, gauges[i].help);
            open_sample(out, gauges[i].metric, command, card);
            text_printf(out, "} %.4g\n", gauges[i].value(card));
        }
    }
    append_actions(command, decision, out);
}
