/* Checks that stay on their GPU or use another one, for the made-up node. They open no GPU session. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/trial/trial.h"
#include "suite/suite.h"

bool __wrap_gpu_session_begin_case(struct trial *t);
bool __wrap_gpu_session_begin_case(struct trial *t)
{
    (void)t;
    return true;
}

static bool others_must_wait(void)
{
    int lock = open("memlens-fabric.lock", O_RDONLY);
    bool taken = lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0;

    close(lock);
    return taken;
}

static void note(const char *event)
{
    FILE *log = fopen("events", "a");

    fprintf(log, "%s:%s\n", event, others_must_wait() ? "alone" : "together");
    fclose(log);
}

static void lose_context(void)
{
    note("leaves");
}

static void visit(struct trial *t)
{
    static bool has_context;

    if (!has_context)
        atexit(lose_context);
    note(has_context ? "stays" : "arrives");
    has_context = true;
    observe_text(t, "gpu", "another");
}

static void stay_home(struct trial *t)
{
    note("home");
    observe_text(t, "gpu", "own");
}

/* A measurement keeps its place, and checks that use another GPU go last. */
static const struct check all[] = {
    {.id = "classify/first-visit", .claim = "", .strength = CLASS_MEASUREMENT, .needs = NEEDS_SECOND_GPU, .run = visit},
    {.id = "classify/skipped", .claim = "", .needs = NEEDS_POOLS, .run = stay_home},
    {.id = "classify/second-visit", .claim = "", .needs = NEEDS_SECOND_GPU, .run = visit},
    {.id = "classify/home", .claim = "", .needs = NEEDS_GPU, .run = stay_home},
    {.id = "classify/last-visit", .claim = "", .needs = NEEDS_SECOND_GPU, .run = visit},
};
static const struct check *const checks[] = {&all[0], &all[1], &all[2], &all[3], &all[4], NULL};

static bool shape(struct cell *cell)
{
    cell->needs |= NEEDS_GPU;
    return true;
}

/* It keeps other runs waiting, and yet uses only its own GPU. */
static const struct dimension dimensions[] = {{&axis_size, .defaults = "2MiB"}};
static const struct slice slices[] = {{PRESET_QUICK, ""}};
static const struct benchmark allocating = {.id = "allocation",
                                            .claim = "",
                                            DIMENSIONS(dimensions),
                                            SLICES(slices),
                                            .exclusive = EXCLUSIVE_PEER_LINK,
                                            .shape = shape,
                                            .run = stay_home};
static const struct benchmark *const benchmarks[] = {&allocating, NULL};

const struct suite memlens_suite = {checks, benchmarks};
