/* Tells from the input what is being asked, and has the verdicts answer it. docs/report.md states the rules. */
#include "analysis/report/report.h"
#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/fleet.h"
#include "analysis/verdicts/health.h"

struct census {
    struct names cards;
    size_t dates, card_dates; /* distinct days, and distinct pairs of a card and a day */
};

static const char *card_of(const struct dated_run *run)
{
    return card_name(&(struct card){.origin = &run->run->origin});
}

static struct census census_of(struct report *report)
{
    const struct report_input *input = report->input;
    struct names cards = {0}, dates = {0}, card_dates = {0};

    FOR_EACH (const struct dated_run, run, input->runs, input->run_count)
        report->failed |= names_add(&cards, card_of(run)) == NO_NAME || names_add(&dates, run->date) == NO_NAME ||
                          names_add_pair(&card_dates, card_of(run), run->date) == NO_NAME;

    struct census census = {cards, dates.count, card_dates.count};

    names_free(&dates);
    names_free(&card_dates);
    return census;
}

/* Several cards, each measured on several days, and side by side rather than one after the other. */
static bool has_histories(const struct census *census)
{
    return census->card_dates >= LASTING_NIGHTS * census->cards.count && 2 * census->card_dates > 3 * census->dates;
}

static bool have_same_fact(const struct report_input *input, const char *name)
{
    return same_string(run_fact_words(&input->set, input->runs[0].run, name),
                       run_fact_words(&input->set, input->runs[1].run, name));
}

/* Two GPUs of one host that one command measured. A card that replaced another would have its place. */
static bool are_neighbours(const struct report_input *input, const struct census *census)
{
    return input->run_count == 2 && census->cards.count == 2 && !(input->path_count == 2 && input->all_folders) &&
           same_string(input->runs[0].run->origin.host, input->runs[1].run->origin.host) &&
           have_same_fact(input, "command") && have_same_fact(input, "driver") &&
           !(have_same_fact(input, "device") && have_same_fact(input, "pci_address"));
}

static enum question question_of_runs(const struct report_input *input, const struct census *census)
{
    if (input->run_count < 3)
        return input->run_count == 1 ? QUESTION_RUN : QUESTION_UPGRADE;

    bool side_by_side = census->cards.count >= FLEET_GROUP_LEAST && 3 * census->dates <= 2 * input->run_count;

    return side_by_side && !has_histories(census) ? QUESTION_FLEET : QUESTION_SERIES;
}

static int judge_upgrade(struct report *report, struct error *error)
{
    const struct report_input *input = report->input;
    const struct run_set *set = &input->set;

    if (input->path_count == 2)
        return compare_judge(&report->decision, set, set->runs, set->run_count, report->options, error);
    if (runs_are_of_one_trial(set, set->runs, set->run_count))
        return compare_judge_trial(&report->decision, set, report->options, error);
    if (input->run_count != 2)
        return error_set(error, "an upgrade is two runs, or two files or folders: OLD and NEW");
    return compare_judge_pair(&report->decision, set, input->runs[0].run, input->runs[1].run, report->options, error);
}

/* `card` is NULL for a history of all the runs. */
static int follow(struct report *report, const char *card, struct error *error)
{
    const struct report_input *input = report->input;
    struct history *history = &report->histories[report->history_count++];
    size_t count = 0;

    for (size_t i = 0; i < input->run_count; i++)
        count += !card || same_string(card_of(&input->runs[i]), card);

    const struct packed_run **runs = report_allocate(report, count, sizeof(const struct packed_run *));

    history->runs = report_allocate(report, count, sizeof *history->runs);
    if (!runs || !history->runs)
        return error_no_memory(error);
    for (size_t i = 0; i < input->run_count; i++) {
        if (!card || same_string(card_of(&input->runs[i]), card)) {
            runs[history->count] = input->runs[i].run;
            history->runs[history->count++] = input->runs[i];
        }
    }
    history->place = card ? report_format(report, "%s, %.12s", runs[0]->origin.host, runs[0]->origin.gpu_uuid) : "";
    return series_follow(&history->series, &input->set, runs, count, report->options, error);
}

static int judge_series(struct report *report, const struct census *census, struct error *error)
{
    bool by_card = has_histories(census);
    int status = 0;

    report->histories = report_allocate(report, census->cards.count, sizeof *report->histories);
    if (!report->histories)
        return error_no_memory(error);
    for (size_t i = 0; status == 0 && i < (by_card ? census->cards.count : 1); i++)
        status = follow(report, by_card ? census->cards.strings[i] : NULL, error);
    return status;
}

/* Health looks at the whole run, whatever the filter. */
static int judge_run(struct report *report, struct error *error)
{
    const struct run *run = input_rows(report->input, report->input->runs->run);

    if (!run)
        return error_set(error, "of %zu runs, only one can be read", report->input->set.run_count);
    if (!report->options->filter)
        return health_judge(&report->decision, &report->input->set, report->input->runs->run, 1, report->options, true,
                            error);
    FOR_EACH (const struct row, row, run->rows, run->row_count)
        if (!run_set_add_row(&report->unfiltered, row, run->path, 0))
            return error_no_memory(error);
    if (run_set_seal(&report->unfiltered, error) != 0)
        return -1;
    return health_judge(&report->decision, &report->unfiltered, report->unfiltered.runs, 1, report->options, true,
                        error);
}

static int answer(struct report *report, const struct census *census, struct error *error)
{
    const struct report_input *input = report->input;

    if (report->question == QUESTION_UNTOLD && (input->path_count != 2 || input->run_count == 2) &&
        runs_are_of_one_trial(&input->set, input->set.runs, input->set.run_count))
        report->question = QUESTION_UPGRADE;
    if (report->question == QUESTION_UNTOLD && are_neighbours(input, census))
        report->question = QUESTION_FLEET;
    /* Two paths that `compare` refuses, because NEW has a card under two drivers, are a series. */
    if (report->question == QUESTION_UNTOLD && input->path_count == 2 &&
        (input->all_folders || census->cards.count > 1)) {
        int status = judge_upgrade(report, error);

        report->question = status == 0 ? QUESTION_UPGRADE : QUESTION_SERIES;
        if (status == 0 || error->no_memory)
            return status;
        decision_free(&report->decision);
    }
    if (report->question == QUESTION_UNTOLD)
        report->question = question_of_runs(input, census);
    switch (report->question) {
    case QUESTION_UPGRADE:
        return judge_upgrade(report, error);
    case QUESTION_FLEET:
        return fleet_judge(&report->decision, &input->set, report->options, error);
    case QUESTION_SERIES:
        return judge_series(report, census, error);
    default:
        return judge_run(report, error);
    }
}

int report_judge(struct report *report, struct error *error)
{
    struct census census = census_of(report);
    int status = report->failed ? error_no_memory(error) : answer(report, &census, error);

    names_free(&census.cards);
    return status;
}
