/* Each family of cells that a tried driver changed, against the driver's version. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/figures.h"
#include "analysis/verdicts/trial_summary.h"

enum { PANELS_MOST = 8 };

/* The mean over the cause's cells, in levels. NAN if the driver has a figure for none. */
static double gain_under(const struct card_verdict *card, const struct cause *cause)
{
    double sum = 0;
    size_t count = 0;

    FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
        for (size_t i = 0; difference_has_figures(row) && i < cause->row_count; i++) {
            if (row->key == cause->rows[i]->key) {
                sum += row->level - row->expected_level;
                count++;
            }
        }
    }
    return count ? sum / (double)count : NAN;
}

static void add_point(struct figure_data *data, size_t panel, const struct card *card, double change)
{
    data->figures++;
    data_add(data,
             (struct record){"point", panel, 1, .x = card->side, .value = 100 * change,
                             .text = report_format(data->report, "%s: %+.1f%%", card->origin->driver, 100 * change)});
}

static void add_panel(struct figure_data *data, size_t panel, const struct card_verdict *first,
                      const struct cause *cause)
{
    const struct decision *decision = first->decision;
    const struct row_key *key = cause->rows[0]->key;

    data_add_change_panel(data, panel, cause->row_count > 1 ? cause->topic : key->case_id, cause->row_count,
                          key->scale);
    data_add(data, (struct record){"step", panel, .x = first->card->side, .text = first->card->origin->driver});
    add_point(data, panel, first->baseline, 0);
    for (const struct card_verdict *card = NULL; (card = next_driver(decision, card));)
        if (!isnan(gain_under(card, cause)))
            add_point(data, panel, card->card, change_of(key->scale, gain_under(card, cause)));
}

void fill_drivers(struct figure_data *data)
{
    static const enum conclusion losses_first[] = {CONCLUSION_FINDING, CONCLUSION_FINE};
    const struct decision *decision = &data->report->decision;
    size_t panels = 0;

    if (!decision->of_trial)
        return;
    FOR_EACH (const enum conclusion, weight, losses_first, COUNT_OF(losses_first))
        for (const struct card_verdict *card = NULL; (card = next_driver(decision, card));)
            FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
                if (cause->weight == *weight && !isnan(cause->gain) && first_to_show(card, cause) == card &&
                    ++panels <= PANELS_MOST)
                    add_panel(data, panels, card, cause);
    FOR_EACH (const struct card, card, decision->all_cards, decision->all_card_count)
        data_add(data, (struct record){"column", .x = card->side, .text = card->origin->driver});
    if (panels > PANELS_MOST)
        data_note(data, "%zu more changes have no room here; the findings list them.", panels - PANELS_MOST);
}
