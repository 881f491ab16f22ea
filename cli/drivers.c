#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/compare.h"
#include "base/support/utf8.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/print/verdicts.h"
#include "cli/turns.h"
#include "harness/worker/channel.h"
#include "harness/worker/driver_folder.h"

enum { FOLDERS_MOST = TRIAL_DRIVERS_MOST - 1 };

struct driver {
    const char *given; /* its folder as the user named it; NULL for the installed one */
    struct driver_folder folder;
    struct error refusal; /* why it is not tried, or "" */
    struct recording recording;
    struct text pattern;
    const char *patterns[WRITER_COUNT];
};

struct lineup {
    struct run_plan plan;
    struct driver drivers[1 + FOLDERS_MOST];
    struct recording *tried[1 + FOLDERS_MOST];
    size_t count, tried_count;
    struct fresh_name fresh;
    const char *output;
};

static void refuse(struct driver *driver, const char *why)
{
    error_set(&driver->refusal, "%.300s is not tried: %.700s", driver->given, why);
    utf8_make_printable(driver->refusal.message);
    complain(EXIT_FINE, "%s", driver->refusal.message);
}

static int by_release(const void *left, const void *right)
{
    const struct driver *a = left, *b = right;
    int order = strverscmp(a->folder.release.name, b->folder.release.name);

    return order ? order : strcmp(a->given, b->given);
}

/* False if none of them holds a driver. */
static bool open_folders(struct lineup *lineup)
{
    const struct judging *judging = &lineup->plan.options.judging;
    struct error error;
    bool any = false;

    lineup->count = 1 + judging->path_count;
    for (size_t i = 1; i < lineup->count; i++) {
        struct driver *driver = &lineup->drivers[i];

        driver->given = judging->paths[i - 1];
        if (driver_folder_open(&driver->folder, driver->given, &error) != 0)
            refuse(driver, error.message);
        any |= !*driver->refusal.message;
    }
    qsort(lineup->drivers + 1, judging->path_count, sizeof *lineup->drivers, by_release);
    return any;
}

static void check_start(struct driver *driver, const struct gpu *installed)
{
    const struct gpu *gpu = &driver->recording.runner.setup.machine.gpu;
    struct error why;

    if (*gpu->library && !same_string(gpu->library, driver->folder.library))
        error_set(&why, "the worker loaded %.400s in its place; see whether LD_PRELOAD names that", gpu->library);
    else if (gpu->state != GPU_READY)
        error_set(&why, "with kernel module %s, %s", *installed->kernel_driver ? installed->kernel_driver : "unknown",
                  gpu->reason);
    else if (!same_string(gpu->uuid, installed->uuid))
        error_set(&why, "it gives %s for the device that is %s under the installed driver", gpu->uuid, installed->uuid);
    else
        return;
    refuse(driver, why.message);
}

/* The last driver that is to be tried keeps the locks. */
static int start_driver(struct lineup *lineup, struct driver *driver)
{
    struct recording *recording = &driver->recording, *installed = &lineup->drivers->recording;
    struct runner *last = lineup->tried_count ? &lineup->tried[lineup->tried_count - 1]->runner : &recording->runner;

    recording->plan = &lineup->plan;
    recording->patterns = driver->patterns;
    recording->runner.worker.libraries = driver->given ? driver->folder.links : NULL;
    runner_hand_over(last, &recording->runner);

    int status = recording_prepare(recording);
    const struct gpu *gpu = &installed->runner.setup.machine.gpu;

    if (status != EXIT_FINE)
        return status;
    if (gpu->state != GPU_READY)
        return complain(EXIT_NO_VERDICT, "a trial needs a GPU that works with the installed driver; %s", gpu->reason);
    if (driver->given)
        check_start(driver, gpu);
    if (*driver->refusal.message) {
        runner_hand_over(&recording->runner, last);
        return EXIT_FINE;
    }
    SET_STRING(recording->identity.trial, installed->identity.run);
    recording->identity.trial_place = lineup->tried_count;
    lineup->tried[lineup->tried_count++] = recording;
    text_printf(&driver->pattern, "%s/%zu-%s.csv", lineup->output, recording->identity.trial_place,
                recording->runner.setup.machine.gpu.driver);
    driver->patterns[WRITER_CSV] = text_string(&driver->pattern);
    return EXIT_FINE;
}

static int open_outputs(struct lineup *lineup)
{
    int status = EXIT_FINE;

    for (size_t i = 0; status == EXIT_FINE && i < lineup->tried_count; i++)
        status = recording_open_outputs(lineup->tried[i]);
    for (size_t i = 0; i < lineup->tried_count; i++) {
        const struct gpu *gpu = &lineup->tried[i]->runner.setup.machine.gpu;

        if (status == EXIT_FINE)
            fprintf(stderr, "driver %s, from %s: %s\n", gpu->driver, gpu->library,
                    lineup->tried[i]->paths[WRITER_CSV].data);
        else
            recording_abandon_outputs(lineup->tried[i]);
    }
    return status;
}

static int measure_drivers(struct lineup *lineup)
{
    int status = EXIT_FINE;

    for (size_t i = 0; status == EXIT_FINE && i < lineup->count; i++)
        if (!*lineup->drivers[i].refusal.message)
            status = start_driver(lineup, &lineup->drivers[i]);
    if (status == EXIT_FINE && lineup->tried_count < 2)
        status = EXIT_NO_VERDICT;
    if (status == EXIT_FINE)
        status = open_outputs(lineup);
    if (status == EXIT_FINE)
        status = record_in_turns(lineup->tried, lineup->tried_count);
    FOR_EACH (struct driver, driver, lineup->drivers, lineup->count) {
        recording_leave_gpu(&driver->recording);
        if (recording_close_outputs(&driver->recording) != EXIT_FINE && status == EXIT_FINE)
            status = EXIT_NO_VERDICT;
    }
    return status;
}

/* From the files, so that it is the verdict that `compare` and `report` give. */
static int give_verdict(const struct lineup *lineup)
{
    const struct judging *judging = &lineup->plan.options.judging;
    const char *paths[COUNT_OF(lineup->tried)];
    struct run_set set = {0};
    struct decision decision = {0};
    struct error error;
    int status;

    for (size_t i = 0; i < lineup->tried_count; i++)
        paths[i] = lineup->tried[i]->paths[WRITER_CSV].data;
    if (run_set_read(&set, paths, lineup->tried_count, SIDE_OLD, &error) != 0 || run_set_seal(&set, &error) != 0 ||
        compare_judge_trial(&decision, &set, &judging->options, &error) != 0) {
        status = complain(EXIT_NO_VERDICT, "%s", error.message);
    } else {
        FOR_EACH (const struct driver, driver, lineup->drivers, lineup->count)
            if (*driver->refusal.message)
                decision_doubt(&decision, "%s", driver->refusal.message);
        status = judging_finish(judging, &trial_form, &decision, stdout);
    }
    decision_free(&decision);
    run_set_free(&set);
    return status;
}

static int read_arguments(struct lineup *lineup, int argc, char **argv)
{
    struct run_plan *plan = &lineup->plan;
    struct run_options *options = &plan->options;
    struct error error;
    int status = parse_run_options(argc, argv, OPTIONS_SELECTION | OPTIONS_MACHINE | OPTIONS_DRIVERS, options);

    if (status != EXIT_FINE)
        return status;
    if (!options->judging.path_count || options->judging.path_count > FOLDERS_MOST)
        return complain(EXIT_USAGE, "drivers takes 1 to %d folders, each with a driver; see `memlens drivers --help`",
                        FOLDERS_MOST);
    lineup->fresh = fresh_name("");
    lineup->output = options->outputs[WRITER_CSV] ? options->outputs[WRITER_CSV] : lineup->fresh.text;
    if (!*lineup->output || same_string(lineup->output, "-"))
        return complain(EXIT_USAGE, "-o takes a folder, for a results file of each driver");
    if (options->accept && accept_load(&plan->accept, options->accept, &error) != 0)
        return complain_about_input(&error);
    options->judging.options.accept = &plan->accept;
    options->judging.options.strict = options->strict;
    plan->for_verdict = true;
    return run_plan_select(plan, argc, argv);
}

static int try_drivers(int argc, char **argv)
{
    struct lineup *lineup = calloc(1, sizeof *lineup);

    if (!lineup)
        return complain(EXIT_NO_VERDICT, "out of memory");

    int status = read_arguments(lineup, argc, argv);

    catch_stop_signals();
    if (status == EXIT_FINE)
        status = open_folders(lineup) ? measure_drivers(lineup) : EXIT_USAGE;
    if (status == EXIT_FINE)
        status = give_verdict(lineup);
    FOR_EACH (struct driver, driver, lineup->drivers, lineup->count) {
        driver_folder_close(&driver->folder);
        recording_free(&driver->recording);
        text_free(&driver->pattern);
    }
    run_plan_free(&lineup->plan);
    free(lineup);
    obey_stop_signal();
    return status;
}

static void more_help(void)
{
    print_selection_help();
    fputs("\nExamples:\n"
          "  memlens drivers /opt/driver-590 /opt/driver-595 -o trial/\n"
          "  memlens drivers /opt/driver-595 --preset quick --format markdown\n\n"
          "Exit status: 0 fine; 1 a driver breaks or slows something; 2 bad usage, or no folder has a driver;\n"
          "3 no verdict, as when one of the drivers could not be tried.\n",
          stdout);
}

const struct command drivers_command = {
    .name = "drivers",
    .summary = "try other drivers in turn with the installed one, without installing them",
    .help = "Usage: memlens drivers DIR... [SELECTION] [OPTION...]\n\n"
            "Says what each driver breaks, slows and speeds up. Each DIR holds a user-mode driver: libcuda.so.1 and\n"
            "its JIT library, directly or as an unpacked cuda-compat package or installer has them. The drivers take\n"
            "turns with the installed one, round by round, on its kernel module. Nothing on the machine changes.\n\n"
            "  -o, --output DIR  for a results file of each driver; by default a new folder in this one\n"
            "  --force           overwrite existing files\n"
            "  --rounds N        for every cell that depends on the host (5; quick: 3). Those that may differ then\n"
            "                    get more, for up to 2.5 N seconds a driver\n"
            "  --threshold PCT   the least change that counts (default 2)\n" JUDGING_OUTPUT_HELP
            "  --all             list everything, not only the worst\n"
            "  --strict          also fail on changed observations, and on any status that got worse\n"
            "  --device N, --host NAME and --timeout SECONDS are run's\n\n",
    .more_help = more_help,
    .run = try_drivers,
};
