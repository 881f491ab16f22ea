#include "plots/report/effect.h"

#include <math.h>

bool row_is_sound(const struct row *row)
{
    return !row_is_disturbed(row) && !row_has_flag(row, "capped") && row->low <= row->value && row->value <= row->high;
}

double speedup_margin(struct study *study, const struct run *run)
{
    struct rows controls = rows_measured(study, run, "speedup", "memory=device hint=none set-aside=default");
    double margin = DEFAULT_THRESHOLD;

    for (size_t i = 0; i < controls.count; i++)
        if (row_is_sound(controls.items[i]))
            margin = fmax(margin, fabs(controls.items[i]->value - 1));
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
    return effect_of(row->low / control->high, row->high / control->low, fmax(DEFAULT_THRESHOLD, 3 * deviation));
}
