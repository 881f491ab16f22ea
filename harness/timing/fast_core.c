#include "harness/timing/fast_core.h"

#include <math.h>

#include "kernels/cpu.h"
#include "libmemlens/src/clock.h"

/* Clocks differ by less than this from core to core, and a busy second thread costs more. */
#define SLOWDOWN_MOST 1.2
#define SECONDS_TO_SEARCH 0.002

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

double move_to_fast_core(const struct topology *topology, int node, double wanted_pace)
{
    int cores = topology_core_count(topology, node), first = topology_this_core(topology, node), chosen = first;
    double end = clock_seconds() + SECONDS_TO_SEARCH, pace = INFINITY;
    struct error ignored; /* a thread that may not move is timed where it is */

    for (int i = 0; i < cores && pace > SLOWDOWN_MOST * wanted_pace && clock_seconds() < end; i++) {
        int core = (first + i) % cores;
        double here = topology_bind_thread(topology, node, core, &ignored) == 0 ? core_pace() : INFINITY;

        /* A move leaves the caches behind, so the first core is kept unless another is clearly faster. */
        if (here * (chosen == first ? SLOWDOWN_MOST : 1) < pace) {
            pace = here;
            chosen = core;
        }
    }
    topology_bind_thread(topology, node, chosen, &ignored);
    topology_unbind_thread(topology);
    return pace;
}
