/*
 * Cells whose rounds go as a test says, under the real commands. $STEADY and $MOODY have one word for each round of
 * those two cells, and the last word holds from then on. Each case adds its name and process to the file "log".
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/timing/measure.h"
#include "suite/suite.h"

static const struct axis axis_name = {"name", .words = "STEADY,MOODY", .bare = true};

/* Returns how often the case has run before. */
static size_t log_case(const char *name)
{
    FILE *log = fopen("log", "a+");
    char earlier[32];
    size_t count = 0;

    if (!log)
        abort();
    while (fscanf(log, "%31s %*s", earlier) == 1)
        count += same_string(earlier, name);
    fprintf(log, "%s %d\n", name, (int)getpid());
    fclose(log);
    return count;
}

/* The second sample is far off, which the median must not show. */
static bool sample(void *nanoseconds, size_t repetition, double *seconds)
{
    *seconds = *(double *)nanoseconds * (repetition == 1 ? 9e-9 : 1e-9);
    return true;
}

static void measure(struct trial *t)
{
    const char *name = cell_value(t->cell, &axis_name), *script = getenv(name);
    char word[32] = "100", *flag;
    struct samples seconds;

    for (size_t round = log_case(name) + 1; round && list_next(&script, ' ', word, sizeof word);)
        round--;

    double nanoseconds = strtod(word, &flag);

    if (same_string(word, "crash"))
        raise(SIGABRT);
    else if (same_string(word, "stop") && kill(getppid(), SIGTERM) == 0)
        pause();
    else if (same_string(word, "wrong"))
        trial_wrong_output(t, "wrong output");
    else if (same_string(word, "denied"))
        trial_deny(t, "no room");
    else if (trial_time(t, sample, &nanoseconds, 7, &seconds))
        report_latency(t, &seconds);
    if (nanoseconds > 0 && *flag)
        conditions_add_flag(&t->outcome->conditions, flag);
}

static bool shape(struct cell *cell)
{
    (void)cell;
    return true;
}

static const struct dimension dimensions[] = {{&axis_name, .defaults = "STEADY"}};
static const struct slice slices[] = {{PRESET_QUICK, "name=STEADY,MOODY"}};
static const struct benchmark scripted = {
    .id = "latency",
    .claim = "",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_DRIVER,
    .shape = shape,
    .run = measure,
};

static void check(struct trial *t)
{
    log_case(t->cell->input->name);
    expect_that(t, "result", !same_string(getenv("FAILING"), t->cell->input->name), "as the test asked");
}

static const struct {
    struct input input;
} inputs[] = {{{"a", 0}}, {{"b", 0}}, {{"c", 0}}, {{"d", 0}}};
static const struct check once = {.id = "abi", .claim = "", .run = check, INPUTS(inputs)};

static const struct check *const checks[] = {&once, NULL};
static const struct benchmark *const benchmarks[] = {&scripted, NULL};

const struct suite memlens_suite = {checks, benchmarks};
