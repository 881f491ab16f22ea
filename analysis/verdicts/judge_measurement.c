/* The verdict on a figure that both sides measured. docs/noise.md states the method. */
#include <math.h>

#include "analysis/verdicts/steps.h"

/* "Same" must rule out at least a loss of this size, or of twice the threshold. */
#define LOSS_RULED_OUT 0.10

/* Repeats beyond the first on each side, both sides together, that it takes to narrow the limit of a cell that depends
 * on the host. */
enum { SPARE_RUNS_LEAST = 2 };

static size_t spare_runs(const struct pooled *old, const struct pooled *new)
{
    return old->figures + new->figures - 2;
}

/* Half-widths, in levels. */
struct margins {
    double corrected; /* to claim a change, which any of thousands of cells could do by chance */
    double plain;     /* to rule one out, which must succeed for the very cell that changed */
};

static struct margins margins_of(const struct judge *judge, const struct digest_cell *cell, const struct pooled *old,
                                 const struct pooled *new)
{
    enum noise_class noise = cell->noise;
    const struct noise_floor *floor = &noise_floors[noise];
    double freedom = (double)spare_runs(old, new), weight = 1 / (double)old->figures + 1 / (double)new->figures;
    double own = freedom > 0 ? fmax(judge->own_noise[noise], sqrt((old->squares + new->squares) / freedom)) : 0;
    struct variance variance = {old->sampling.total + new->sampling.total, old->sampling.doubt + new->sampling.doubt};

    if (class_depends_on_host(noise)) {
        double limit = limits_of(noise, judge->pair->likeness).cell;
        double deviation = fmax(own_noise(noise, own) * sqrt(weight), sqrt(variance.total));

        if (freedom < SPARE_RUNS_LEAST || judge->pair->likeness != SAME_CARD)
            return (struct margins){limit, limit};
        return (struct margins){fmin(limit, deviation * own_noise_critical(judge->corrected, freedom)),
                                fmin(limit, deviation * critical_value(judge->plain, freedom))};
    }

    double between_runs = pow(fmax(own, floor->deviation), 2) * weight;

    if (judge->pair->likeness != SAME_CARD) /* which no number of repeats averages away */
        between_runs += 2 * (pow(other_card_deviation(cell), 2) - pow(floor->deviation, 2));
    variance_add(&variance, fmax(between_runs, 2 * pow(floor->layout, 2)), INFINITY);
    freedom = variance_freedom(&variance);
    return (struct margins){sqrt(variance.total) * critical_value(judge->corrected, freedom),
                            sqrt(variance.total) * critical_value(judge->plain, freedom)};
}

/* NULL if the cell gates. */
static const char *why_not_gating(const struct judge *judge, const struct digest_cell *cell)
{
    if (cell->unsteady)
        return "an unsteady kernel never gates";
    if (!cell_is_judged(cell))
        return cell->noise == NOISE_SPEEDUP ? "a speed-up never gates" : "neither way is better";
    return judge->other_model ? "another GPU model" : NULL;
}

static enum verdict verdict_of(const struct pair_finding *finding, double plain_margin, double threshold)
{
    double loss = loss_of(finding->cell, finding->change);
    double least = fmin(loss_of(finding->cell, finding->low), loss_of(finding->cell, finding->high));
    double most = fmax(loss_of(finding->cell, finding->low), loss_of(finding->cell, finding->high));

    if (fabs(loss) <= threshold + 1e-9)
        return loss + plain_margin <= fmax(LOSS_RULED_OUT, 2 * threshold) ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
    if (least > 0)
        return VERDICT_REGRESSION;
    return most < 0 ? VERDICT_IMPROVEMENT : VERDICT_INCONCLUSIVE;
}

void judge_measurement(const struct judge *judge, const struct pooled *old, const struct pooled *new,
                       struct pair_finding *finding)
{
    const struct digest_cell *cell = finding->cell;
    unsigned marks = old->marks | new->marks;

    if (marks & (MARK_EMULATED | MARK_OTHER_UNIT)) {
        finding->verdict = VERDICT_NOT_COMPARABLE;
        finding->note = marks & MARK_EMULATED ? "timed under emulation" : "the unit differs";
        return;
    }
    if (!old->figures || !new->figures) {
        finding->verdict = VERDICT_INCONCLUSIVE;
        finding->note = "a side has no figure";
        finding->gating = !why_not_gating(judge, cell);
        return;
    }

    double difference = new->level - old->level;
    struct margins margins = margins_of(judge, cell, old, new);
    const char *excuse = why_not_gating(judge, cell);

    finding->measured = true;
    finding->old_value = value_at(cell->noise, old->level);
    finding->new_value = value_at(cell->noise, new->level);
    finding->change = change_of(cell->noise, difference);
    finding->low = change_of(cell->noise, difference - margins.corrected);
    finding->high = change_of(cell->noise, difference + margins.corrected);
    finding->verdict = verdict_of(finding, margins.plain, judge->options->threshold);
    finding->gating = !excuse;

    finding->old_marks = (uint8_t)old->marks;
    finding->new_marks = (uint8_t) new->marks;
    finding->note = excuse ? excuse : "";
    if (cell->better == BETTER_NEITHER &&
        (finding->verdict == VERDICT_REGRESSION || finding->verdict == VERDICT_IMPROVEMENT))
        finding->verdict = VERDICT_CHANGED;
}
