/* The first slide, which is words alone. */
#include "analysis/report/figures.h"
#include "analysis/report/sections.h"
#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/trial_summary.h"

enum { STATEMENTS_MOST = 4 };

/* Counts those that have no room too. */
static void add_statement(struct figure_data *data, struct text *words)
{
    const char *statement = report_keep(data->report, words);

    if (data->figures++ < STATEMENTS_MOST)
        data_add(data, (struct record){"statement", .text = statement});
}

static enum conclusion state_decision(struct figure_data *data)
{
    const struct decision *decision = &data->report->decision;
    struct text words = {0};

    (decision->of_trial ? describe_trial : describe_counts)(decision, &words);
    add_statement(data, &words);
    for (size_t i = 0; i < decision->doubts.count; i++) {
        text_append(&words, decision->doubts.strings[i]);
        add_statement(data, &words);
    }
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        if (card->conclusion != CONCLUSION_FINE) {
            describe_action(card, 1, &words);
            add_statement(data, &words);
        } else if (data->report->question == QUESTION_RUN) {
            text_append(&words, "Health of ");
            describe_place(card, &words);
            text_append(&words, ": ");
            describe_readings(card, &words);
            add_statement(data, &words);
        }
    }
    return decision->conclusion;
}

static enum conclusion state_histories(struct figure_data *data)
{
    enum conclusion worst = CONCLUSION_FINE;
    struct text words = {0};

    for (enum conclusion turn = CONCLUSION_FINDING + 1; turn-- > CONCLUSION_FINE;) {
        FOR_EACH (const struct history, history, data->report->histories, data->report->history_count) {
            if (last_conclusion(history) != turn)
                continue;
            worst = turn > worst ? turn : worst;
            text_printf(&words, "%s%sRun %zu against run 1: %s.", history->place, *history->place ? ": " : "",
                        history->count, last_cause(history));
            add_statement(data, &words);
        }
    }
    return worst;
}

void fill_verdict(struct figure_data *data)
{
    struct report *report = data->report;
    enum conclusion conclusion = report->question == QUESTION_SERIES ? state_histories(data) : state_decision(data);

    data_add(data, (struct record){"verdict", .text = report_format(report, "%s: %s", conclusion_headings[conclusion],
                                                                    report_title(report))});
    if (data->figures > STATEMENTS_MOST)
        data_vital_note(data, report_format(report, "And %zu more.", data->figures - STATEMENTS_MOST));
}
