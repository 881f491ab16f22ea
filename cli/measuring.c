#include "cli/measuring.h"

#include <math.h>

#include "cli/commands.h"
#include "harness/worker/channel.h"
#include "libmemlens/src/clock.h"

/* Rounds that lie back to back share a disturbance, so those for cells that look worse are spread over their time. */
enum { SECONDS_FOR_MORE_ROUNDS = 60, SECONDS_BETWEEN_MORE_ROUNDS = 5 };

static int take_more_rounds(struct measuring *measuring, struct error *error)
{
    struct recording *recording = &measuring->recording;
    struct schedule *schedule = &recording->schedule;
    double start = clock_seconds(), end = start + SECONDS_FOR_MORE_ROUNDS;

    for (double due = 0; due < SECONDS_FOR_MORE_ROUNDS;) {
        size_t count = 0;

        if (baseline_mark_worse(&measuring->baseline, recording, error) != 0)
            return -1;
        FOR_EACH (const struct tally, tally, schedule->tallies, schedule->tally_count)
            count += tally_wants_round(tally);
        if (!count)
            break;
        progress_add_round(&recording->progress, count, SECONDS_FOR_MORE_ROUNDS - due);
        runner_rest_until(&recording->runner, start + due);
        FOR_EACH (struct tally, tally, schedule->tallies, schedule->tally_count)
            if (tally_wants_round(tally) && clock_seconds() < end &&
                recording_take_step(recording, &(struct step){tally->cell, tally, false}, error) != 0)
                return -1;
        due = fmax(clock_seconds() - start, due + SECONDS_BETWEEN_MORE_ROUNDS);
    }
    return 0;
}

/* A failed check is a verdict whatever else went wrong. */
static int verdict(const struct progress *progress)
{
    const size_t *cases = progress->cases;

    if (cases[STATUS_FAIL] || (progress->options->strict && (cases[STATUS_WARN] || cases[STATUS_KNOWN])))
        return EXIT_FINDING;
    if (cases[STATUS_ERROR] || progress->denied || progress->unlocked)
        return EXIT_NO_VERDICT;
    return progress->total && cases[STATUS_SKIP] == progress->total ? EXIT_ALL_SKIPPED : EXIT_FINE;
}

static int execute(struct measuring *measuring)
{
    struct recording *recording = &measuring->recording;
    const struct schedule *schedule = &recording->schedule;
    struct accept_list *accept = &measuring->plan.accept;
    const char *path = recording->recorder.outputs[WRITER_CSV].to_stdout ? NULL : recording->paths[WRITER_CSV].data;
    bool judges_itself = !measuring->plan.for_verdict && !measuring->plan.options.baseline;
    struct error error;

    measuring->baseline.results_path = path ? path : "-";

    int status = recording_begin(recording, &error);

    for (size_t i = 0; status == 0 && i < schedule->step_count; i++)
        status = recording_take_step(recording, &schedule->steps[i], &error);
    if (status == 0 && measuring->plan.options.baseline && schedule->tally_count)
        status = take_more_rounds(measuring, &error);
    status = recording_end(recording, status, &error);
    for (const struct accept_entry *entry = NULL;
         status == 0 && judges_itself && (entry = accept_next_unused(accept, entry, true));)
        text_printf(&recording->progress.notes, "unused: %s:%zu: %s\n", accept->path, entry->line, entry->case_pattern);
    progress_end(&recording->progress, path);
    if (status != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    return judges_itself ? verdict(&recording->progress) : EXIT_FINE;
}

static int measure_device(struct measuring *measuring)
{
    struct recording *recording = &measuring->recording;

    recording->runner = (struct runner){0};

    int status = recording_prepare(recording);

    if (status == EXIT_FINE)
        status = recording_open_outputs(recording);
    if (status == EXIT_FINE)
        status = execute(measuring);
    recording_leave_gpu(recording);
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
    int count = measuring->recording.runner.setup.machine.gpu.count;

    if (!measuring->plan.options.all_devices || done >= count)
        return false;
    measuring->plan.options.device.ordinal = 1 + (measuring->rotation + done - 1) % (count - 1);
    return true;
}

int measure(struct measuring *measuring, int argc, char **argv)
{
    struct run_plan *plan = &measuring->plan;
    struct recording *recording = &measuring->recording;
    int status = run_plan_select(plan, argc, argv), worst = EXIT_ALL_SKIPPED, done = 0;

    recording->plan = plan;
    recording->patterns = plan->options.outputs;
    if (status == EXIT_FINE && plan->options.baseline) {
        status = baseline_open(&measuring->baseline, &plan->options, &plan->accept);
        recording->check_output = baseline_check_output;
        recording->recorder.listen = baseline_take_row;
        recording->recorder.listener = &measuring->baseline;
    }
    if (status != EXIT_FINE)
        return status;
    catch_stop_signals();
    do { /* a GPU that is unusable does not cost the others their runs */
        status = measure_device(measuring);
        worst = worse_status(worst, status);
    } while (status != EXIT_USAGE && !stop_signal && choose_next_device(measuring, ++done));
    if (recording_close_outputs(recording) != EXIT_FINE)
        worst = worse_status(worst, EXIT_NO_VERDICT);
    if (measuring->plan.options.baseline && worst != EXIT_USAGE && !stop_signal) {
        status = baseline_give_verdict(&measuring->baseline, recording->writes_to_stdout ? stderr : stdout);
        worst = worse_status(worst, status);
    }
    if (!plan->for_verdict) /* otherwise the cards so far are judged first */
        obey_stop_signal();
    return worst;
}

void measuring_free(struct measuring *measuring)
{
    baseline_free(&measuring->baseline);
    recording_free(&measuring->recording);
    run_plan_free(&measuring->plan);
}
