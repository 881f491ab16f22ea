#include "analysis/report/effect.h"

#include <math.h>

bool row_is_sound(const struct row *row)
{
    return !row_is_disturbed(row) && !row_has_flag(row, "capped") && row->low <= row->value && row->value <= row->high;
}

struct rows rows_sound(struct report *report, const struct run *run, const char *metric, const char *query)
{
    return rows_if(report, rows_measured(report, run, metric, query), row_is_sound);
}

double speedup_margin(struct report *report, const struct run *run)
{
    struct rows controls = rows_measured(report, run, "speedup", "memory=device hint=none");
    double margin = DEFAULT_THRESHOLD, usual = fact_number(run, "set_aside_default");

    for (size_t i = 0; i < controls.count; i++) {
        const struct row *row = controls.items[i];

        if (row_is_sound(row) && (row->set_aside == usual || row_matches(row, "set-aside=default")))
            margin = fmax(margin, fabs(row->value - 1));
    }
    return margin;
}

static enum effect effect_of(double low, double high, double margin)
{
    if (low > 1 + margin)
        return EFFECT_GAIN;
    return high < 1 - margin ? EFFECT_LOSS : EFFECT_UNCLEAR;
}

enum effect speedup_effect(const struct row *row, double margin)
{
    return row_is_sound(row) ? effect_of(row->low, row->high, margin) : EFFECT_UNCLEAR;
}

enum effect bandwidth_effect(const struct row *row, const struct row *control)
{
    double deviation = sqrt(2) * noise_floors[noise_class_of(row)].deviation; /* of a difference */

    if (!row_is_sound(row) || !row_is_sound(control))
        return EFFECT_UNCLEAR;

    /* A control that wavers within one run may lie as far off again in the next. */
    double wavering = (control->high - control->low) / control->value;

    return effect_of(row->low / control->high, row->high / control->low,
                     fmax(DEFAULT_THRESHOLD, fmax(3 * deviation, wavering)));
}

double bandwidth_shade(const struct row *row, const struct row *control)
{
    return control && bandwidth_effect(row, control) ? row->value / control->value : 1;
}
