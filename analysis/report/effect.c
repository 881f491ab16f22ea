#include "analysis/report/effect.h"

#include <math.h>

#include "analysis/report/report.h"

double speedup_margin(struct results figures, double default_set_aside)
{
    struct results controls = WHERE(figures, SPEEDUP_METRIC, DEVICE_MEMORY, UNHINTED, SOUND);
    double margin = DEFAULT_THRESHOLD;

    for (size_t i = 0; i < controls.count; i++)
        if (controls.items[i]->row->set_aside == default_set_aside || IS(controls.items[i], DEFAULT_ASIDE))
            margin = fmax(margin, fabs(controls.items[i]->row->value - 1));
    return margin;
}

static enum effect effect_of(double low, double high, double margin)
{
    if (low > 1 + margin)
        return EFFECT_GAIN;
    return high < 1 - margin ? EFFECT_LOSS : EFFECT_UNCLEAR;
}

enum effect speedup_effect(const struct result *speedup, double margin)
{
    return IS(speedup, SOUND) ? effect_of(speedup->row->low, speedup->row->high, margin) : EFFECT_UNCLEAR;
}

enum effect bandwidth_effect(const struct result *result, const struct result *control)
{
    const struct row *row = result->row, *base = control->row;
    /* A control that wavers within one run may lie as far off again in the next. */
    double wavering = (base->high - base->low) / base->value, drift = bound_rows[row_traits(row).bound].drift;

    if (!IS(result, SOUND) || !IS(control, SOUND))
        return EFFECT_UNCLEAR;
    return effect_of(row->low / base->high, row->high / base->low, fmax(DEFAULT_THRESHOLD, fmax(drift, wavering)));
}

double bandwidth_shade(const struct result *result, const struct result *control)
{
    return control && bandwidth_effect(result, control) ? result->row->value / control->row->value : 1;
}
