#include "cli/recording.h"

#include <string.h>

#include "analysis/verdicts/physics.h"
#include "base/support/files.h"
#include "cli/commands.h"
#include "harness/worker/channel.h"
#include "harness/worker/task.h"

int run_plan_select(struct run_plan *plan, int argc, char **argv)
{
    plan->argc = argc;
    plan->argv = argv;
    selection_describe(&plan->options.selection, &plan->selection);
    return select_cases(&plan->options.selection, &plan->cells);
}

void run_plan_free(struct run_plan *plan)
{
    accept_free(&plan->accept);
    cell_list_free(&plan->cells);
    selection_free(&plan->options.selection);
    text_free(&plan->selection);
}

static bool any_cell_needs_gpu(const struct cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (needs_gpu(cells->cells[i].needs))
            return true;
    return false;
}

int recording_prepare(struct recording *recording)
{
    const struct run_plan *plan = recording->plan;
    bool runs_on_gpu = any_cell_needs_gpu(&plan->cells);
    bool gpu_is_vital = !plan->for_verdict && (runs_on_gpu || plan->cells.facts.length);

    text_clear(&recording->command);
    identify_run(plan->argc, plan->argv, &recording->command, &recording->identity);
    recording->identity.selection = text_string(&plan->selection);
    recording->identity.strict = plan->options.strict;
    recording->runner.gives_up_on_hang = plan->for_verdict;

    int status = describe_machine(&plan->options, gpu_is_vital, runs_on_gpu, &recording->runner);

    if (status == EXIT_FINE && !schedule_make(&recording->schedule, &plan->cells, &recording->runner.setup.machine,
                                              planned_rounds(&plan->options)))
        return complain(EXIT_NO_VERDICT, "out of memory");
    return status;
}

static int open_output(struct recording *recording, size_t format)
{
    const char *path = recording->paths[format].data;
    struct output *outputs = recording->recorder.outputs;
    struct error error;

    for (size_t earlier = 0; earlier < format; earlier++)
        if (outputs[earlier].path && output_is_at(&outputs[earlier], path))
            return complain(EXIT_USAGE, "--%s and --%s cannot both go to %s", writers[earlier]->option,
                            writers[format]->option, path);
    if (path)
        make_folders_for(path);
    if (output_open(&outputs[format], path, recording->plan->options.force, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    recording->writes_to_stdout |= output_is_at(&outputs[format], "-");
    return EXIT_FINE;
}

/* A file whose name is not this GPU's too is closed. */
static int name_output(struct recording *recording, size_t format)
{
    const struct machine *machine = &recording->runner.setup.machine;
    const char *pattern = recording->patterns[format];
    struct text path = {0};
    struct error error;
    int status = EXIT_FINE;

    if (writers[format]->one_run && recording->plan->options.all_devices && machine->gpu.count > 1 &&
        !strstr(pattern, "%u"))
        return complain(EXIT_USAGE, "with several GPUs, --%s needs %%u in its file's name", writers[format]->option);
    if (task_expand_path(pattern, machine, &path, &error) != 0 ||
        (recording->check_output &&
         recording->check_output(recording->recorder.listener, format, path.data, &error) != 0)) {
        status = EXIT_USAGE;
    } else if (!recording->recorder.outputs[format].path || !same_string(path.data, recording->paths[format].data)) {
        if (recorder_close(&recording->recorder, format, &error) != 0)
            status = EXIT_NO_VERDICT;
        else if (!recording->plan->options.force && output_check_free(path.data, &error) != 0)
            status = EXIT_USAGE;
        text_clear(&recording->paths[format]);
        text_append(&recording->paths[format], path.data);
    }
    text_free(&path);
    return status == EXIT_FINE ? status : complain(status, "%s", error.message);
}

void recording_abandon_outputs(struct recording *recording)
{
    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (recording->recorder.outputs[i].path && !recording->recorder.writings[i].heading)
            output_abandon(&recording->recorder.outputs[i]);
}

int recording_open_outputs(struct recording *recording)
{
    const char *const *patterns = recording->patterns;
    struct recorder *recorder = &recording->recorder;
    int status = EXIT_FINE;

    for (size_t i = 0; status == EXIT_FINE && i < WRITER_COUNT; i++)
        if (patterns[i])
            status = name_output(recording, i);
    for (size_t i = 0; status == EXIT_FINE && i < WRITER_COUNT; i++)
        if (!recorder->outputs[i].path && (patterns[i] || (i == WRITER_CSV && !recording->plan->for_verdict)))
            status = open_output(recording, i);
    if (status != EXIT_FINE)
        recording_abandon_outputs(recording);
    return status;
}

int recording_begin(struct recording *recording, struct error *error)
{
    const struct run_plan *plan = recording->plan;
    const struct machine *machine = &recording->runner.setup.machine;

    progress_begin(&recording->progress, &plan->options, machine, plan->cells.count, recording->schedule.step_count,
                   plan->for_verdict);
    return facts_begin_recording(&recording->identity, machine, &recording->recorder, error);
}

static int record_case(struct recording *recording, const struct cell *cell, struct outcome *outcome,
                       struct error *error)
{
    for (size_t i = 0; i < outcome->count; i++) {
        struct row row = outcome_row(outcome, cell, i);
        const char *accepted = row.status > STATUS_SKIP || outcome->conditions.denied
                                   ? accept_status(&recording->plan->accept, &row)
                                   : NULL;

        recorder_add(&recording->recorder, &row, accepted);
        progress_row(&recording->progress, &row, accepted);
        if (accepted) /* for the verdict only: the file keeps what happened */
            outcome->findings[i].status = STATUS_PASS;
    }
    progress_case_ends(&recording->progress, cell, outcome, outcome_status(outcome));
    return recorder_commit(&recording->recorder, text_string(&outcome->benchmark_json), error);
}

void recording_sum_up(const struct recording *recording, const struct tally *tally, struct outcome *outcome)
{
    tally_sum_up(tally, outcome);
    if (*recording->identity.trial)
        conditions_add_param(&outcome->conditions, "paired", "yes");
}

/* A cell is recorded once, with the rounds that it has by then. */
static int record_rounds(struct recording *recording, struct tally *tally, struct error *error)
{
    struct outcome outcome;

    if (tally->closed || !tally->count)
        return 0;
    recording_sum_up(recording, tally, &outcome);
    tally->closed = true;

    int status = record_case(recording, tally->cell, &outcome, error);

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

int recording_take_step(struct recording *recording, const struct step *step, struct error *error)
{
    struct tally *tally = step->tally;
    struct outcome outcome;
    int status = 0;

    if (step->new_worker)
        runner_renew_worker(&recording->runner);
    progress_step_starts(&recording->progress, step->cell, tally ? tally->count + 1 : 0);
    if (tally && tally->closed)
        return 0;

    bool finished = runner_execute(&recording->runner, step->cell, &outcome);

    refuse_impossible_figures(&recording->runner.setup.machine.gpu, step->cell, &outcome);
    if (!finished)
        status = error_set(error, "interrupted; the results hold the cases and rounds that finished");
    else if (!tally)
        status = record_case(recording, step->cell, &outcome, error);
    else if (!tally_add(tally, &outcome))
        status = error_no_memory(error);
    else if (tally_is_decided(tally))
        status = record_rounds(recording, tally, error);
    outcome_free(&outcome);
    return status;
}

int recording_end(struct recording *recording, int status, struct error *error)
{
    struct error later_error;
    int recorded = 0;

    for (size_t i = 0; (status == 0 || stop_signal) && recorded == 0 && i < recording->schedule.tally_count; i++)
        recorded = record_rounds(recording, &recording->schedule.tallies[i], error);

    bool complete = status == 0 && recorded == 0;

    if (complete) {
        const struct run_ending ending = runner_end_run(&recording->runner);

        facts_record_ending(&ending, &recording->recorder);
    }
    return recorder_end_run(&recording->recorder, complete, complete ? error : &later_error) == 0 && complete ? 0 : -1;
}

void recording_leave_gpu(struct recording *recording)
{
    runner_close(&recording->runner);
    schedule_free(&recording->schedule);
}

int recording_close_outputs(struct recording *recording)
{
    struct error error;
    int status = EXIT_FINE;

    if (stop_signal) /* after a scheduler's signal nobody may be looking, and older rows would pass for this run's */
        recorder_leave_unfinished(&recording->recorder, stop_signal == SIGINT ? EARLIER_PUT_BACK : EARLIER_KEPT);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (recorder_close(&recording->recorder, i, &error) != 0)
            status = complain(EXIT_NO_VERDICT, "%s", error.message);
    return status;
}

void recording_free(struct recording *recording)
{
    text_free(&recording->command);
    for (size_t i = 0; i < WRITER_COUNT; i++)
        text_free(&recording->paths[i]);
}
