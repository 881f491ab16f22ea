#include "cli/commands.h"
#include "cli/help.h"
#include "cli/machine.h"
#include "cli/progress.h"
#include "harness/worker/task.h"
#include "table/recorder.h"
#include "verdicts/accept.h"
#include <stdio.h>

struct run {
    struct run_options options;
    struct cell_list cells;
    struct accept_list accept;
    struct runner runner;
    struct run_identity identity;
    struct text command, selection, paths[WRITER_COUNT];
    struct recorder recorder;
    struct progress progress;
};

static bool any_cell_needs_gpu(const struct cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (needs_gpu(cells->cells[i].needs))
            return true;
    return false;
}

static int open_output(struct run *run, size_t format)
{
    const char *path = run->paths[format].data;
    struct output *outputs = run->recorder.outputs;
    struct error error;

    for (size_t earlier = 0; earlier < format; earlier++)
        if (outputs[earlier].path && output_is_at(&outputs[earlier], path))
            return complain(EXIT_USAGE, "--%s and --%s cannot both go to %s", writers[earlier]->option,
                            writers[format]->option, path);
    if (output_open(&outputs[format], path, run->options.force, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    return EXIT_FINE;
}

/* Opens all files or touches none. It comes last, when the machine is known to be fit. */
static int open_outputs(struct run *run)
{
    const char *const *patterns = run->options.outputs;
    struct error error;
    int status = EXIT_FINE;

    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (patterns[i] && (task_expand_path(patterns[i], &run->runner.setup.machine, &run->paths[i], &error) != 0 ||
                            (!run->options.force && output_check_free(run->paths[i].data, &error) != 0)))
            return complain(EXIT_USAGE, "%s", error.message);
    for (size_t i = 0; status == EXIT_FINE && i < WRITER_COUNT; i++)
        if (patterns[i] || i == WRITER_CSV)
            status = open_output(run, i);
    for (size_t i = 0; status != EXIT_FINE && i < WRITER_COUNT; i++)
        output_abandon(&run->recorder.outputs[i]);
    return status;
}

static int record_case(struct run *run, const struct cell *cell, struct outcome *outcome, struct error *error)
{
    for (size_t i = 0; i < outcome->count; i++) {
        struct row row = outcome_row(outcome, cell, i);
        const char *accepted = row.status > STATUS_SKIP ? accept_status(&run->accept, &row) : NULL;

        recorder_add(&run->recorder, &row);
        progress_row(&run->progress, &row, accepted);
        if (accepted) /* for the verdict only: the file keeps what happened */
            outcome->findings[i].status = STATUS_PASS;
    }
    progress_case_ends(&run->progress, cell, outcome, outcome_status(outcome));
    return recorder_commit(&run->recorder, text_string(&outcome->benchmark_json), error);
}

/* Cases that want a fresh process go last, so that they do not make the others start CUDA again. */
static int run_cells(struct run *run, struct error *error)
{
    int status = 0;

    for (unsigned fresh = 0; fresh <= NEEDS_FRESH_PROCESS; fresh += NEEDS_FRESH_PROCESS) {
        for (size_t i = 0; status == 0 && i < run->cells.count; i++) {
            const struct cell *cell = &run->cells.cells[i];
            struct outcome outcome;

            if ((cell->needs & NEEDS_FRESH_PROCESS) != fresh)
                continue;
            progress_case_starts(&run->progress, cell);
            if (runner_execute(&run->runner, cell, &outcome))
                status = record_case(run, cell, &outcome, error);
            else
                status = error_set(error, "interrupted; the results hold the cases that finished");
            outcome_free(&outcome);
        }
    }
    return status;
}

/* A failed check is a verdict whatever else went wrong. */
static int verdict(const struct run *run)
{
    const size_t *cases = run->progress.cases;

    if (cases[STATUS_FAIL] || (run->options.strict && (cases[STATUS_WARN] || cases[STATUS_KNOWN])))
        return EXIT_FINDING;
    if (cases[STATUS_ERROR])
        return EXIT_NO_VERDICT;
    return run->cells.count && cases[STATUS_SKIP] == run->cells.count ? EXIT_ALL_SKIPPED : EXIT_FINE;
}

static int execute(struct run *run)
{
    const struct machine *machine = &run->runner.setup.machine;
    struct error error, later_error;

    progress_begin(&run->progress, &run->options, machine, run->cells.count);

    bool complete =
        facts_begin_recording(&run->identity, machine, &run->recorder, &error) == 0 && run_cells(run, &error) == 0;

    if (recorder_end(&run->recorder, complete, complete ? &error : &later_error) != 0)
        complete = false;
    for (const struct accept_entry *entry = NULL; complete && (entry = accept_next_unused(&run->accept, entry, true));)
        text_printf(&run->progress.notes, "unused: %s:%zu: %s\n", run->accept.path, entry->line, entry->case_pattern);
    progress_end(&run->progress, run->recorder.outputs[WRITER_CSV].to_stdout ? NULL : run->paths[WRITER_CSV].data);
    return complete ? verdict(run) : complain(EXIT_NO_VERDICT, "%s", error.message);
}

static int prepare(struct run *run, int argc, char **argv)
{
    struct run_options *options = &run->options;
    struct error error;

    identify_run(argc, argv, &run->command, &run->identity);

    int status = parse_run_options(argc, argv, OPTIONS_SELECTION | OPTIONS_MACHINE | OPTIONS_RUN, options);

    if (status == EXIT_FINE)
        status = select_cases(&options->selection, &run->cells);
    if (status != EXIT_FINE)
        return status;
    if (options->accept && accept_load(&run->accept, options->accept, &error) != 0)
        return complain(EXIT_USAGE, "%s", error.message);
    selection_describe(&options->selection, &run->selection);
    run->identity.selection = text_string(&run->selection);

    bool runs_on_gpu = any_cell_needs_gpu(&run->cells);

    catch_stop_signals();
    status = describe_machine(options, runs_on_gpu || run->cells.facts.length, runs_on_gpu, &run->runner);
    return status == EXIT_FINE ? open_outputs(run) : status;
}

static int run_suite(int argc, char **argv)
{
    struct run run = {0};
    int status = prepare(&run, argc, argv);

    if (status == EXIT_FINE)
        status = execute(&run);
    runner_close(&run.runner);
    obey_stop_signal();
    accept_free(&run.accept);
    cell_list_free(&run.cells);
    selection_free(&run.options.selection);
    text_free(&run.command);
    text_free(&run.selection);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        text_free(&run.paths[i]);
    return status;
}

static void more_help(void)
{
    print_selection_help();
    fputs("\nExamples:\n"
          "  memlens run -o today.csv\n"
          "  memlens run --filter '^(abi|stream|classify|space|hint|window)/' -o checks.csv\n"
          "  memlens run --kernel copy --memory device,pinned --hint none,streaming --size 1GiB\n"
          "  srun memlens run -o 'runs/%h-%u.csv'\n",
          stdout);
}

const struct command run_command = {
    .name = "run",
    .summary = "run checks and benchmarks, and write CSV",
    .help = "Usage: memlens run [SELECTION] [OPTION...]\n\n"
            "Runs the selected cases and writes one CSV row for each metric. Progress goes to stderr.\n\n"
            "  -o, --output FILE  instead of stdout; %h is the host, %u the GPU's UUID, %r the task's rank\n"
            "  --force            overwrite an existing file\n"
            "  --benchmark-json FILE\n"
            "                     also write the timings as Google Benchmark JSON\n"
            "  --device N         by default the task's local rank under Slurm or MPI, and otherwise 0\n"
            "  --require-gpu      exit 3 without a GPU; so does MEMLENS_REQUIRE_GPU=1\n"
            "  --strict           exit 1 on warnings and known defects too\n"
            "  --accept FILE      statuses that are expected and do not count\n"
            "  --host NAME        record this in place of the host name\n"
            "  --timeout SECONDS  after which a case counts as hung (120)\n"
            "  --in-process       run cases without a worker, for a debugger\n\n",
    .more_help = more_help,
    .run = run_suite,
};
