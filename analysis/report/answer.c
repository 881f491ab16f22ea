/* What health, compare and fleet decide, as the page's first words, and the evidence for it. */
#include <string.h>

#include "analysis/report/sections.h"
#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/evidence.h"

void open_verdict(struct document *doc, enum conclusion conclusion)
{
    doc_finding(doc, tone_of_conclusion(conclusion), conclusion_headings[conclusion]);
}

const char *report_title(struct report *report)
{
    const struct report_input *input = report->input;
    const struct origin *old = &input->runs->run->origin, *new = &input->runs[input->run_count - 1].run->origin;
    bool of_drivers = input->run_count == 2 && *old->driver && *new->driver && !same_string(old->driver, new->driver);
    size_t cards = report->decision.card_count;

    if (report->decision.of_trial && cards > 1)
        return report_format(report, "%zu drivers against %s", cards, report->decision.all_cards->origin->driver);
    switch (report->question) {
    case QUESTION_UPGRADE:
        if (of_drivers)
            return report_format(report, "Driver %s against %s", new->driver, old->driver);
        return input->run_count == 2 && !same_string(old->toolkit, new->toolkit)
                   ? report_format(report, "Toolkit %s against %s", new->toolkit, old->toolkit)
                   : "New runs against old ones";
    case QUESTION_FLEET:
        return report_format(report, "A fleet of %zu card%s", cards, plural(cards));
    case QUESTION_SERIES:
        return report_format(report, "What changed over %zu run%s", input->run_count, plural(input->run_count));
    default:
        return report_format(report, "Memory%s on %s", *new->gpu ? " and L2 hints" : "", new->host);
    }
}

static void write_headline(struct document *doc, struct report *report)
{
    const struct card_verdict *card = report->decision.cards;
    struct text words = {0};

    if (report->question == QUESTION_RUN) {
        describe_place(card, &words);
        doc_line_as(doc, LOOK_STRONG, "Health of %s", report_keep(report, &words));
        if (*card->card->origin->gpu) {
            describe_readings(card, &words);
            doc_words(doc, ": %s.", report_keep(report, &words));
        }
        return;
    }
    describe_verdict(&report->decision, &words);
    doc_line_as(doc, LOOK_STRONG, "%s",
                report->question == QUESTION_FLEET ? "Each card against the best of its like"
                : report->decision.of_trial        ? "Drivers in turn on one card"
                : report->count                    ? "Run 2 against run 1"
                                                   : "New against old");
    /* The badge has the verdict's first words. */
    doc_words(doc, "%s.", strchrnul(report_keep(report, &words), ':'));
}

void write_answer(struct document *doc, struct report *report)
{
    if (report->question == QUESTION_SERIES) {
        write_history_findings(doc, report);
        return;
    }
    open_verdict(doc, report->decision.conclusion);
    write_headline(doc, report);
    write_summary_within(doc, &report->decision, report->room, FINDINGS_OPEN_MOST);
    doc_close(doc);
}

void write_changes(struct document *doc, struct report *report)
{
    const struct decision *decision = &report->decision;

    if (report->question == QUESTION_UPGRADE)
        write_comparison_evidence(doc, decision, report->room);
    if (report->question == QUESTION_FLEET)
        write_fleet_evidence(doc, decision, report->room);
    if (report->question == QUESTION_SERIES)
        write_nights(doc, report);
    else
        write_vendor_blocks(doc, decision, report->room);
    if (report->question != QUESTION_RUN && report->options->accept)
        write_unused_entries(doc, &(struct decision){.options = *report->options});
}
