/* A benchmark with two ends and an axis of its own, in place of the real suite. MISTAKE names one for it to make. */
#include <stdlib.h>
#include <string.h>

#include "harness/timing/measure.h"
#include "libmemlens/src/clock.h"
#include "suite/suite.h"

enum { BYTES = 1 << 20 };

static const struct axis axis_manner = {"manner", "how to copy: boldly, gently", .words = "boldly,gently"};

static bool shape(struct cell *cell)
{
    const char *mistake = getenv("MISTAKE");
    struct text expanded = {0};

    if (same_string(mistake, "value"))
        cell_is(cell, &axis_manner, "badly");
    if (same_string(mistake, "choice"))
        cell_choice(cell, &axis_kernel);
    if (same_string(mistake, "tag"))
        cell_has_tag(cell, &axis_from, "moon");
    if (same_string(mistake, "list"))
        axis_expand(&axis_to, "pinned,pined", &expanded);
    if (same_string(mistake, "group"))
        cell_from_check(&(struct check){.id = "nowhere/case"}, 0, cell);
    return true;
}

static bool copy(void *context, size_t repetition, double *seconds)
{
    const struct buffer **ends = context;
    double start = clock_seconds();

    (void)repetition;
    memcpy(ends[END_TO]->host, ends[END_FROM]->host, BYTES);
    *seconds = clock_seconds() - start;
    return true;
}

static void measure(struct trial *t)
{
    const struct buffer *ends[] = {trial_array_at(t, cell_end(t->cell, END_FROM), BYTES),
                                   trial_array_at(t, cell_end(t->cell, END_TO), BYTES)};
    struct samples seconds;

    if (!t->ended && expect_that(t, "apart", ends[0] != ends[1], "one buffer") &&
        trial_time(t, copy, ends, 5, &seconds))
        report_bandwidth(t, 2.0 * BYTES, &seconds);
}

static const struct dimension dimensions[] = {
    {&axis_from, .defaults = "pageable"}, {&axis_from_device, .defaults = "0"}, {&axis_from_node, .defaults = "near"},
    {&axis_to, .defaults = "pageable"},   {&axis_to_device, .defaults = "0"},   {&axis_to_node, .defaults = "near"},
    {&axis_manner, .defaults = "boldly"},
};

static const struct slice slices[] = {{PRESET_QUICK, "manner=boldly,gently"}};

static const struct benchmark between = {
    .id = "bandwidth/between",
    .claim = "",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_DRAM,
    .exclusive = EXCLUSIVE_GPU,
    .shape = shape,
    .run = measure,
};

static const struct check *const checks[] = {NULL};
static const struct benchmark *const benchmarks[] = {&between, NULL};

const struct suite memlens_suite = {checks, benchmarks};
