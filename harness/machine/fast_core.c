#include "harness/machine/fast_core.h"

#include <math.h>

#include "kernels/cpu.h"
#include "libmemlens/src/clock.h"

/* Clocks differ by less than this from core to core, and a busy second thread costs more. */
#define SLOWDOWN_MOST 1.2
#define SECONDS_TO_SEARCH 0.015

enum { PACE_TRIES = 3 };

/* The least of several tries, since an interrupt may hit one. */
static double core_pace(void)
{
    double pace = INFINITY;

    for (int attempt = 0; attempt < PACE_TRIES; attempt++) {
        double start = clock_seconds();

        cpu_issue_no_ops();
        pace = fmin(pace, clock_seconds() - start);
    }
    return pace;
}

static bool is_near(double pace, double other)
{
    return pace <= SLOWDOWN_MOST * other;
}

bool core_is_still_fast(const struct core_paces *paces)
{
    return is_near(core_pace(), paces->settled_for);
}

void find_fast_core(const struct topology *topology, int node, struct core_paces *paces)
{
    int cores = topology_core_count(topology, node), first = topology_this_core(topology, node), fastest = first;
    double end = clock_seconds() + SECONDS_TO_SEARCH, least = INFINITY;
    struct error ignored; /* a thread that may not move waits where it is */

    for (int tried = 0; cores && !is_near(least, paces->best) && clock_seconds() < end; tried++) {
        /* The best pace may be gone for good. So one turn is enough if it does as well as the last search. */
        if (tried >= cores && (paces->best == 0 || is_near(least, paces->settled_for)))
            break;

        int core = (first + tried) % cores;

        topology_bind_thread(topology, node, core, &ignored);

        double pace = core_pace();

        fastest = pace < least ? core : fastest;
        least = fmin(least, pace);
    }
    topology_bind_thread(topology, node, fastest, &ignored);
    topology_unbind_thread(topology);
    paces->best = paces->best > 0 ? fmin(paces->best, least) : least;
    paces->settled_for = is_near(least, paces->best) ? paces->best : least;
}
