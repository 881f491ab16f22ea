#include "analysis/verdicts/scatter.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/yardstick.h"
#include "libmemlens/src/statistics.h"

/* Runs lie up to so many times their scatter apart, besides half a floor. */
#define RUNS_OVER_ROUNDS 1.25

static bool is_in_rounds(const struct run_set *set, const struct family *family)
{
    return is_measured_in_rounds(set->keys[*family->keys].bound);
}

static float larger_scatter(const struct standing *one, const struct standing *other)
{
    return fmaxf(one->figure.scatter, other->figure.scatter);
}

double typical_scatter(struct decision *decision, const struct family *family, const struct standing *side,
                       const struct standing *other_side)
{
    if (!is_in_rounds(decision->set, family))
        return 0;

    double *scatters = malloc(family->key_count * sizeof *scatters);
    size_t count = 0;

    decision->failed |= !scatters;
    FOR_EACH (const uint32_t, key, family->keys, scatters ? family->key_count : 0)
        if (side[*key].figure.rounds > 1)
            scatters[count++] = larger_scatter(&side[*key], &other_side[*key]);

    double typical = count > 1 ? median_in_place(scatters, count) : 0;

    free(scatters);
    return typical;
}

void pool_scatter(struct decision *decision, const struct standing *standings, const struct standing *norms,
                  float *scatter)
{
    const struct run_set *set = decision->set;

    FOR_EACH (const struct family, family, set->families.items, set->families.count) {
        if (!is_in_rounds(set, family))
            continue;

        float typical = (float)typical_scatter(decision, family, standings, norms);

        FOR_EACH (const uint32_t, key, family->keys, family->key_count) {
            if (standings[*key].figure.rounds > 1) {
                float own = larger_scatter(&standings[*key], &norms[*key]);

                scatter[*key] = fmaxf(scatter[*key], (own + typical) / 2);
            }
        }
    }
}

double scatter_allowance(const struct row_key *key, unsigned rounds, double scatter)
{
    double drift = bound_rows[key->bound].drift, widening = family_limit(key, one_card, rounds) / drift;
    /* The host's pace can hold through a run and show no scatter. Both ways, it moves a kernel as it does a copy. */
    double least = key->both_ways ? fmax(0, bound_rows[BOUND_ENGINE].drift - drift) : 0;

    return is_measured_in_rounds(key->bound) ? widening * fmax(least, RUNS_OVER_ROUNDS * scatter - drift / 2) : 0;
}
