#include "analysis/verdicts/yardstick.h"

#include <math.h>

#define OTHER_CPU_FACTOR 2.0
#define UNEVEN_FACTOR 2.0

const double one_card[BOUND_COUNT];

void yardstick_allow_other_card(struct yardstick *yardstick, bool other_cpu)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        yardstick->spread[bound] =
            bound_rows[bound].between * (other_cpu && is_the_hosts_speed(bound) ? OTHER_CPU_FACTOR : 1);
}

double family_limit(const struct row_key *key, const double spread[BOUND_COUNT], unsigned rounds)
{
    double drift = bound_rows[key->bound].drift;

    /* With fewer rounds, it is likelier that a neighbour slowed them all. */
    if (rounds < USUAL_ROUNDS && is_measured_in_rounds(key->bound))
        drift *= sqrt((double)USUAL_ROUNDS / rounds);
    /* One host gives each direction the link's whole rate, and another shares that rate between the two. */
    if (key->both_ways && spread[key->bound] > 0)
        return spread[key->bound] + M_LN2;
    return fmax(drift, spread[key->bound] * (key->uneven ? UNEVEN_FACTOR : 1));
}

bool exceeds_threshold(const struct row_key *key, double gain, double threshold)
{
    return fabs(change_of(key->scale, gain)) > threshold + 1e-6; /* levels have seven digits */
}
