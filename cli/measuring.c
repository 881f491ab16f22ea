#include "cli/measuring.h"

#include <math.h>
#include <string.h>

#include "analysis/verdicts/physics.h"
#include "base/support/files.h"
#include "cli/commands.h"
#include "harness/worker/channel.h"
#include "harness/worker/task.h"
#include "libmemlens/src/clock.h"

/* Rounds that lie back to back share a disturbance, so those for cells that look worse are spread over their time. */
enum { SECONDS_FOR_MORE_ROUNDS = 60, SECONDS_BETWEEN_MORE_ROUNDS = 5 };

static bool any_cell_needs_gpu(const struct cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (needs_gpu(cells->cells[i].needs))
            return true;
    return false;
}

static int open_output(struct measuring *measuring, size_t format)
{
    const char *path = measuring->paths[format].data;
    struct output *outputs = measuring->recorder.outputs;
    struct error error;

    for (size_t earlier = 0; earlier < format; earlier++)
        if (outputs[earlier].path && output_is_at(&outputs[earlier], path))
            return complain(EXIT_USAGE, "--%s and --%s cannot both go to %s", writers[earlier]->option,
                            writers[format]->option, path);
    if (path)
        make_folders_for(path);
    if (output_open(&outputs[format], path, measuring->options.force, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    measuring->writes_to_stdout |= output_is_at(&outputs[format], "-");
    return EXIT_FINE;
}

/* A file whose name is not this GPU's too is closed. */
static int name_output(struct measuring *measuring, size_t format)
{
    const struct machine *machine = &measuring->runner.setup.machine;
    const char *pattern = measuring->options.outputs[format];
    struct text path = {0};
    struct error error;
    int status = EXIT_FINE;

    if (writers[format]->one_run && measuring->options.all_devices && machine->gpu.count > 1 && !strstr(pattern, "%u"))
        return complain(EXIT_USAGE, "with several GPUs, --%s needs %%u in its file's name", writers[format]->option);
    if (task_expand_path(pattern, machine, &path, &error) != 0 ||
        (measuring->options.baseline && baseline_check_output(&measuring->baseline, format, path.data, &error) != 0)) {
        status = EXIT_USAGE;
    } else if (!measuring->recorder.outputs[format].path || !same_string(path.data, measuring->paths[format].data)) {
        if (recorder_close(&measuring->recorder, format, &error) != 0)
            status = EXIT_NO_VERDICT;
        else if (!measuring->options.force && output_check_free(path.data, &error) != 0)
            status = EXIT_USAGE;
        text_clear(&measuring->paths[format]);
        text_append(&measuring->paths[format], path.data);
    }
    text_free(&path);
    return status == EXIT_FINE ? status : complain(status, "%s", error.message);
}

/* Opens all new files or touches none. It comes last, when the machine is known to be fit. */
static int open_outputs(struct measuring *measuring)
{
    const char *const *patterns = measuring->options.outputs;
    struct recorder *recorder = &measuring->recorder;
    int status = EXIT_FINE;

    for (size_t i = 0; status == EXIT_FINE && i < WRITER_COUNT; i++)
        if (patterns[i])
            status = name_output(measuring, i);
    for (size_t i = 0; status == EXIT_FINE && i < WRITER_COUNT; i++)
        if (!recorder->outputs[i].path && (patterns[i] || (i == WRITER_CSV && !measuring->for_verdict)))
            status = open_output(measuring, i);
    for (size_t i = 0; status != EXIT_FINE && i < WRITER_COUNT; i++)
        if (recorder->outputs[i].path && !recorder->writings[i].heading)
            output_abandon(&recorder->outputs[i]);
    return status;
}

static int record_case(struct measuring *measuring, const struct cell *cell, struct outcome *outcome,
                       struct error *error)
{
    for (size_t i = 0; i < outcome->count; i++) {
        struct row row = outcome_row(outcome, cell, i);
        const char *accepted =
            row.status > STATUS_SKIP || outcome->conditions.denied ? accept_status(&measuring->accept, &row) : NULL;

        recorder_add(&measuring->recorder, &row, accepted);
        progress_row(&measuring->progress, &row, accepted);
        if (accepted) /* for the verdict only: the file keeps what happened */
            outcome->findings[i].status = STATUS_PASS;
    }
    progress_case_ends(&measuring->progress, cell, outcome, outcome_status(outcome));
    return recorder_commit(&measuring->recorder, text_string(&outcome->benchmark_json), error);
}

/* A cell is recorded once, with the rounds that it has by then. */
static int record_rounds(struct measuring *measuring, struct tally *tally, struct error *error)
{
    struct outcome outcome;

    if (tally->closed || !tally->count)
        return 0;
    tally_sum_up(tally, &outcome);
    tally->closed = true;

    int status = record_case(measuring, tally->cell, &outcome, error);

    outcome_free(&outcome);
    return status;
}

/* Such a figure means that the timing is wrong, so the case's other figures go with it. */
static void refuse_impossible_figures(const struct gpu *gpu, const struct cell *cell, struct outcome *outcome)
{
    const struct physics physics =
        physics_of(gpu_peak_bandwidth(gpu), (double)gpu->l2_bytes, gpu->pci_link, gpu_addressing_mode(gpu));
    struct error why;

    for (size_t i = 0; i < outcome->count; i++) {
        const struct row row = outcome_row(outcome, cell, i);

        if (row_is_impossible(&row, &physics, &why)) {
            error_set(&why, "impossible %s: %s", row.metric, why.message);
            outcome_replace(outcome, cell, STATUS_ERROR, why.message);
            return;
        }
    }
}

static int take_step(struct measuring *measuring, const struct step *step, struct error *error)
{
    struct tally *tally = step->tally;
    struct outcome outcome;
    int status = 0;

    if (step->new_worker)
        runner_renew_worker(&measuring->runner);
    progress_step_starts(&measuring->progress, step->cell, tally ? tally->count + 1 : 0);
    if (tally && tally->closed)
        return 0;

    bool finished = runner_execute(&measuring->runner, step->cell, &outcome);

    refuse_impossible_figures(&measuring->runner.setup.machine.gpu, step->cell, &outcome);
    if (!finished)
        status = error_set(error, "interrupted; the results hold the cases and rounds that finished");
    else if (!tally)
        status = record_case(measuring, step->cell, &outcome, error);
    else if (!tally_add(tally, &outcome))
        status = error_no_memory(error);
    else if (tally_is_decided(tally))
        status = record_rounds(measuring, tally, error);
    outcome_free(&outcome);
    return status;
}

static bool needs_more_rounds(const struct tally *tally)
{
    return tally->looks_worse && tally->count < ROUNDS_MOST;
}

static int take_more_rounds(struct measuring *measuring, struct error *error)
{
    struct schedule *schedule = &measuring->schedule;
    struct runner *runner = &measuring->runner;
    double start = clock_seconds(), end = start + SECONDS_FOR_MORE_ROUNDS;

    for (double due = 0; due < SECONDS_FOR_MORE_ROUNDS;) {
        size_t count = 0;

        if (baseline_mark_worse(&measuring->baseline, &measuring->identity, &runner->setup.machine, schedule, error) !=
            0)
            return -1;
        FOR_EACH (const struct tally, tally, schedule->tallies, schedule->tally_count)
            count += needs_more_rounds(tally);
        if (!count)
            break;
        progress_add_round(&measuring->progress, count, SECONDS_FOR_MORE_ROUNDS - due);
        runner_rest_until(runner, start + due);
        FOR_EACH (struct tally, tally, schedule->tallies, schedule->tally_count)
            if (needs_more_rounds(tally) && clock_seconds() < end &&
                take_step(measuring, &(struct step){tally->cell, tally, false}, error) != 0)
                return -1;
        due = fmax(clock_seconds() - start, due + SECONDS_BETWEEN_MORE_ROUNDS);
    }
    return 0;
}

static int run_cells(struct measuring *measuring, struct error *error)
{
    const struct schedule *schedule = &measuring->schedule;
    int status = 0, recorded = 0;

    for (size_t i = 0; status == 0 && i < schedule->step_count; i++)
        status = take_step(measuring, &schedule->steps[i], error);
    if (status == 0 && measuring->options.baseline && schedule->tally_count)
        status = take_more_rounds(measuring, error);
    for (size_t i = 0; (status == 0 || stop_signal) && recorded == 0 && i < schedule->tally_count; i++)
        recorded = record_rounds(measuring, &schedule->tallies[i], error);
    return status | recorded;
}

/* A failed check is a verdict whatever else went wrong. */
static int verdict(const struct measuring *measuring)
{
    const size_t *cases = measuring->progress.cases;

    if (cases[STATUS_FAIL] || (measuring->options.strict && (cases[STATUS_WARN] || cases[STATUS_KNOWN])))
        return EXIT_FINDING;
    if (cases[STATUS_ERROR] || measuring->progress.denied || measuring->progress.unlocked)
        return EXIT_NO_VERDICT;
    return measuring->cells.count && cases[STATUS_SKIP] == measuring->cells.count ? EXIT_ALL_SKIPPED : EXIT_FINE;
}

static int execute(struct measuring *measuring)
{
    const struct machine *machine = &measuring->runner.setup.machine;
    struct recorder *recorder = &measuring->recorder;
    struct progress *progress = &measuring->progress;
    struct accept_list *accept = &measuring->accept;
    struct error error, later_error;
    const char *path = recorder->outputs[WRITER_CSV].to_stdout ? NULL : measuring->paths[WRITER_CSV].data;
    bool judges_itself = !measuring->for_verdict && !measuring->options.baseline;

    measuring->baseline.results_path = path ? path : "-";
    progress_begin(progress, &measuring->options, machine, measuring->cells.count, measuring->schedule.step_count,
                   measuring->for_verdict);

    bool complete = facts_begin_recording(&measuring->identity, machine, recorder, &error) == 0 &&
                    run_cells(measuring, &error) == 0;

    if (complete) {
        const struct run_ending ending = runner_end_run(&measuring->runner);

        facts_record_ending(&ending, recorder);
    }
    if (recorder_end_run(recorder, complete, complete ? &error : &later_error) != 0)
        complete = false;
    for (const struct accept_entry *entry = NULL;
         complete && judges_itself && (entry = accept_next_unused(accept, entry, true));)
        text_printf(&progress->notes, "unused: %s:%zu: %s\n", accept->path, entry->line, entry->case_pattern);
    progress_end(progress, path);
    if (!complete)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    return judges_itself ? verdict(measuring) : EXIT_FINE;
}

static int measure_device(struct measuring *measuring, int argc, char **argv)
{
    bool runs_on_gpu = any_cell_needs_gpu(&measuring->cells);
    bool gpu_is_vital = !measuring->for_verdict && (runs_on_gpu || measuring->cells.facts.length);

    text_clear(&measuring->command);
    identify_run(argc, argv, &measuring->command, &measuring->identity);
    measuring->identity.selection = text_string(&measuring->selection);
    measuring->identity.strict = measuring->options.strict;
    measuring->runner = (struct runner){.gives_up_on_hang = measuring->for_verdict};

    int status = describe_machine(&measuring->options, gpu_is_vital, runs_on_gpu, &measuring->runner);

    if (status == EXIT_FINE && !schedule_make(&measuring->schedule, &measuring->cells, &measuring->runner.setup.machine,
                                              planned_rounds(&measuring->options)))
        status = complain(EXIT_NO_VERDICT, "out of memory");
    if (status == EXIT_FINE)
        status = open_outputs(measuring);
    if (status == EXIT_FINE)
        status = execute(measuring);
    runner_close(&measuring->runner);
    schedule_free(&measuring->schedule);
    return status;
}

static int worse_status(int one, int other)
{
    static const int worst_first[] = {EXIT_FINDING, EXIT_USAGE, EXIT_NO_VERDICT, EXIT_FINE};

    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (one == worst_first[i] || other == worst_first[i])
            return worst_first[i];
    return EXIT_ALL_SKIPPED;
}

/* False after the last GPU. Their number is known only once the first has been described. */
static bool choose_next_device(struct measuring *measuring, int done)
{
    int count = measuring->runner.setup.machine.gpu.count;

    if (!measuring->options.all_devices || done >= count)
        return false;
    measuring->options.device.ordinal = 1 + (measuring->rotation + done - 1) % (count - 1);
    return true;
}

int measure(struct measuring *measuring, int argc, char **argv)
{
    struct run_options *options = &measuring->options;
    struct error error;
    int status = select_cases(&options->selection, &measuring->cells), worst = EXIT_ALL_SKIPPED, done = 0;

    if (status == EXIT_FINE && options->baseline) {
        status = baseline_open(&measuring->baseline, options, &measuring->accept);
        measuring->recorder.listen = baseline_take_row;
        measuring->recorder.listener = &measuring->baseline;
    }
    if (status != EXIT_FINE)
        return status;
    selection_describe(&options->selection, &measuring->selection);
    catch_stop_signals();
    do { /* a GPU that is unusable does not cost the others their runs */
        status = measure_device(measuring, argc, argv);
        worst = worse_status(worst, status);
    } while (status != EXIT_USAGE && !stop_signal && choose_next_device(measuring, ++done));
    if (stop_signal) /* after a scheduler's signal nobody may be looking, and older rows would pass for this run's */
        recorder_leave_unfinished(&measuring->recorder, stop_signal == SIGINT ? EARLIER_PUT_BACK : EARLIER_KEPT);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (recorder_close(&measuring->recorder, i, &error) != 0)
            worst = worse_status(worst, complain(EXIT_NO_VERDICT, "%s", error.message));
    if (options->baseline && worst != EXIT_USAGE && !stop_signal) {
        status = baseline_give_verdict(&measuring->baseline, measuring->writes_to_stdout ? stderr : stdout);
        worst = worse_status(worst, status);
    }
    if (!measuring->for_verdict) /* otherwise the cards so far are judged first */
        obey_stop_signal();
    return worst;
}

void measuring_free(struct measuring *measuring)
{
    baseline_free(&measuring->baseline);
    accept_free(&measuring->accept);
    cell_list_free(&measuring->cells);
    selection_free(&measuring->options.selection);
    text_free(&measuring->command);
    text_free(&measuring->selection);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        text_free(&measuring->paths[i]);
}
