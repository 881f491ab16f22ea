#include "suite/common/axes.h"

#include <stdlib.h>

static bool parse_count(const char *text, char value[AXIS_VALUE_BYTES])
{
    return axis_parse_index(text, value) && !same_string(value, "0");
}

const struct axis axis_threads = {"threads", "CPU threads: a number, or all", .words = "all", .parse = parse_count,
                                  .forms = "a number from 1"};
const struct axis axis_cache = {"cache", .words = "warm,cold", .implied = "warm"};
const struct axis axis_l1 = {"l1", .words = "use,bypass", .implied = "use"};
const struct axis axis_on = {"on", "which arrays have the hint: inputs, output; hot, traffic, both",
                             .words = "hot,traffic,both,inputs,output"};
const struct axis axis_side = {"side", "the side of L2 that each multiprocessor keeps to: near, far",
                               .words = "near,far"};

/* The path through L2 has a part in the pace at any size. */
bool shape_side(struct cell *cell)
{
    FORMAT_STRING(cell->traits.family, "/%s", cell_value(cell, &axis_side));
    if (cell->traits.bound == BOUND_DRAM)
        cell->traits.bound = BOUND_L2;
    return cell_is(cell, &axis_memory, "device");
}

bool shape_route(struct cell *cell)
{
    const struct route_row *route = &routes[cell_choice(cell, &axis_route)];
    bool one_sided = cell_is(cell, &axis_on, "inputs") || cell_is(cell, &axis_on, "output");

    cell->needs |= NEEDS_CACHE_HINTS | route->needs;
    return list_contains(route->hints, ' ', cell_value(cell, &axis_hint)) &&
           (!one_sided || cell_has_tag(cell, &axis_route, "loads") || cell_is(cell, &axis_hint, "streaming") ||
            cell_is(cell, &axis_hint, "persisting"));
}

int trial_threads(struct trial *t)
{
    int cores = topology_core_count(t->executor->topology, trial_node(t));
    int threads =
        cell_is(t->cell, &axis_threads, "all") ? cores : (int)strtol(cell_value(t->cell, &axis_threads), NULL, 10);

    if (threads > cores)
        trial_skip(t, "this process has %d cores there", cores);
    return t->ended ? 0 : threads;
}
