#include "harness/worker/runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/machine/host.h"
#include "harness/timing/shim.h"
#include "harness/worker/channel.h"
#include "libmemlens/src/clock.h"

/* Starting the driver can take a minute on a large node without persistence mode. */
enum { SECONDS_TO_EXIT = 10, SECONDS_TO_DESCRIBE = 180, TIMEOUTS_TO_LOAD_DRIVER = 3 };

/* Without an NVSwitch, a device can have no more at once. */
enum { PEERS_MOST = 8 };

static void retire_worker(struct runner *runner, double patience, struct error *fate)
{
    worker_stop(&runner->worker, patience, fate);
    runner->worker_is_set_up = runner->worker_used_other_gpu = false;
    runner->worker_peers = 0;
}

/* Ends a worker that gave no answer, and says what became of it. */
static void bury(struct runner *runner, struct worker *worker, enum receipt receipt, double timeout,
                 struct error *error)
{
    double patience = receipt == RECEIPT_CLOSED ? SECONDS_TO_EXIT : 0;
    struct error fate;

    worker->has_no_successor = receipt == RECEIPT_LATE && runner->gives_up_on_hang;
    if (worker == &runner->worker)
        retire_worker(runner, patience, &fate);
    else
        worker_stop(worker, patience, &fate);
    if (receipt == RECEIPT_LATE)
        error_set(error, "the worker gave no answer in %g s and %s", timeout, fate.message);
    else
        error_set(error, "the worker %s", fate.message);
}

static void give_up_on_gpu(struct gpu *gpu, enum receipt receipt, const char *when, const struct error *error)
{
    gpu->state = GPU_UNUSABLE;
    gpu->hung = receipt == RECEIPT_LATE;
    FORMAT_STRING(gpu->reason, "the GPU is unusable: %s, %s", when, error->message);
}

static void ask_about_gpu(struct runner *runner, enum request request, const void *bytes, size_t length,
                          struct gpu *gpu)
{
    struct worker *worker = request == REQUEST_WATCH ? &runner->watcher : &runner->worker;
    double timeout = !runner->gives_up_on_hang     ? SECONDS_TO_DESCRIBE
                     : request == REQUEST_IDENTIFY ? TIMEOUTS_TO_LOAD_DRIVER * runner->timeout
                                                   : runner->timeout;
    struct gpu answer;
    enum receipt receipt = RECEIPT_CLOSED;
    struct error error;

    if (channel_request(worker->channel, request, bytes, length))
        receipt = channel_receive(worker->channel, &answer, sizeof answer, timeout);
    if (receipt == RECEIVED) {
        *gpu = answer;
        return;
    }
    bury(runner, worker, receipt, timeout, &error);
    give_up_on_gpu(gpu, receipt, request == REQUEST_WATCH ? "while asking NVML" : "while starting CUDA", &error);
}

/* They would change how often a cell is timed. A worker can start without them, but this process has read them. */
static int drop_foreign_settings(const struct runner *runner, struct error *error)
{
    for (const char *setting; (setting = shim_foreign_setting());) {
        char *name = strndup(setting, strcspn(setting, "="));
        int status = !name ? error_no_memory(error)
                     : runner->in_process
                         ? error_set(error, "unset %.100s for --in-process: it steers Google Benchmark", name)
                         : unsetenv(name);

        free(name);
        if (status != 0)
            return -1;
    }
    return 0;
}

int runner_describe(struct runner *runner, struct gpu_choice choice, bool lock_gpu, struct error *error)
{
    struct gpu *gpu = &runner->setup.machine.gpu;

    if (drop_foreign_settings(runner, error) != 0 || worker_start(&runner->worker, error) != 0)
        return -1;
    ask_about_gpu(runner, REQUEST_IDENTIFY, &choice, sizeof choice, gpu);

    bool has_turn = gpu->state != GPU_READY || !lock_gpu || locks_take_gpu(&runner->locks, gpu);

    runner->watched_since = clock_seconds();
    if (has_turn && gpu->state != GPU_ABSENT && !gpu->hung) {
        if (worker_start(&runner->watcher, error) != 0)
            return -1;
        ask_about_gpu(runner, REQUEST_WATCH, gpu, sizeof *gpu, gpu);
    }
    if (has_turn && gpu->state == GPU_READY)
        ask_about_gpu(runner, REQUEST_DESCRIBE, gpu, sizeof *gpu, gpu);
    if (stop_signal)
        return error_set(error, "interrupted");
    if (runner->locks.gave_up)
        return error_set(error, "this GPU was not measured");
    /* An idle context would count as another user of the GPU. */
    if (runner->in_process || !lock_gpu)
        retire_worker(runner, SECONDS_TO_EXIT, NULL);
    return host_describe(&runner->setup.machine, error);
}

static enum receipt exchange(struct runner *runner, const struct cell *cell, struct outcome *outcome)
{
    struct case_request request = {.in_round = cell->in_round};
    int channel = runner->worker.channel;

    SET_STRING(request.id, cell->id);
    if (!runner->worker_is_set_up && !channel_request(channel, REQUEST_SETUP, &runner->setup, sizeof runner->setup))
        return RECEIPT_CLOSED;
    runner->worker_is_set_up = true;
    if (!channel_request(channel, REQUEST_CASE, &request, sizeof request))
        return RECEIPT_CLOSED;
    return channel_receive_outcome(channel, outcome, runner->timeout);
}

static bool needs_other_gpu(const struct cell *cell)
{
    return cell->needs & (NEEDS_SECOND_GPU | NEEDS_PEER);
}

/* Step 0 stands for the one peer of a cell that names none. */
static unsigned long long peers_of(const struct cell *cell)
{
    if (!needs_other_gpu(cell))
        return 0;
    return 1ULL << (cell_end(cell, END_FROM).device_step % 64) | 1ULL << (cell_end(cell, END_TO).device_step % 64);
}

static void run_in_worker(struct runner *runner, const struct cell *cell, struct outcome *outcome)
{
    bool fresh = cell->needs & NEEDS_FRESH_PROCESS;
    struct error error;

    if (fresh)
        retire_worker(runner, SECONDS_TO_EXIT, NULL);
    if (!runner->worker.pid && worker_start(&runner->worker, &error) != 0) {
        outcome_replace(outcome, cell, STATUS_ERROR, error.message);
        return;
    }
    worker_clear_log(&runner->worker);
    runner->worker_used_other_gpu = (cell->exclusive & EXCLUSIVE_PEER_LINK) && runner->setup.machine.gpu.count > 1;
    runner->worker_peers |= peers_of(cell);

    enum receipt receipt = exchange(runner, cell, outcome);

    if (receipt != RECEIVED) {
        bury(runner, &runner->worker, receipt, runner->timeout, &error);
        if (receipt == RECEIPT_LATE && runner->gives_up_on_hang && needs_gpu(cell->needs))
            give_up_on_gpu(&runner->setup.machine.gpu, receipt, "in an earlier case", &error);
        outcome_replace(outcome, cell, STATUS_ERROR, error.message);
    } else if (fresh || outcome_has(outcome, STATUS_ERROR)) { /* CUDA errors can stick to a process */
        retire_worker(runner, SECONDS_TO_EXIT, NULL);
    }
}

static void run_in_process(struct runner *runner, const struct cell *cell, struct outcome *outcome)
{
    struct error error;

    if (!runner->executor.topology && executor_open(&runner->executor, &runner->setup, &error) != 0)
        outcome_replace(outcome, cell, STATUS_ERROR, error.message);
    else
        executor_execute(&runner->executor, cell, outcome);
}

/*
 * A worker keeps its context on another GPU until it exits, and the run there would count it as a second user. So it
 * exits before the lock that keeps that run waiting is given up. And with peer access on, each allocation is mapped
 * for the peers too, which a cell on one GPU must not be charged for.
 */
static bool take_turn(struct runner *runner, const struct cell *cell)
{
    if ((runner->worker_used_other_gpu && !(cell->exclusive & EXCLUSIVE_PEER_LINK)) ||
        (runner->worker_peers && !needs_other_gpu(cell)) ||
        __builtin_popcountll(runner->worker_peers | peers_of(cell)) > PEERS_MOST)
        retire_worker(runner, SECONDS_TO_EXIT, NULL);
    return locks_prepare_for(&runner->locks, cell);
}

bool runner_execute(struct runner *runner, const struct cell *cell, struct outcome *outcome)
{
    const char *lack = machine_lacks(&runner->setup.machine, cell->needs);

    outcome_start(outcome, cell);
    if (lack)
        outcome_replace(outcome, cell, STATUS_SKIP, lack);
    else if (take_turn(runner, cell))
        (runner->in_process ? run_in_process : run_in_worker)(runner, cell, outcome);
    if (runner->setup.machine.host.emulated)
        conditions_add_flag(&outcome->conditions, "emulated");
    if (*cell->traits.family)
        outcome_write_traits(outcome, &runner->setup.machine.gpu);
    if (!lack && locks_are_missing(&runner->locks))
        conditions_add_flag(&outcome->conditions, "unlocked");
    return !stop_signal && !runner->locks.gave_up;
}

void runner_renew_worker(struct runner *runner)
{
    if (runner->worker_is_set_up)
        retire_worker(runner, SECONDS_TO_EXIT, NULL);
}

void runner_hand_over(struct runner *runner, struct runner *next)
{
    if (runner == next)
        return;
    retire_worker(runner, SECONDS_TO_EXIT, NULL);
    next->locks = runner->locks;
    runner->locks = (struct locks){0};
}

void runner_rest_until(struct runner *runner, double time)
{
    runner_renew_worker(runner);
    locks_stand_aside(&runner->locks);
    if (!stop_signal)
        usleep((useconds_t)(1e6 * fmax(0, time - clock_seconds())));
}

struct run_ending runner_end_run(struct runner *runner)
{
    struct run_ending ending = {.before = &runner->setup.machine.gpu, .after = runner->setup.machine.gpu};

    if (runner->watcher.pid && !ending.after.hung)
        ask_about_gpu(runner, REQUEST_WATCH, ending.before, sizeof *ending.before, &ending.after);
    ending.seconds = clock_seconds() - runner->watched_since;
    return ending;
}

void runner_close(struct runner *runner)
{
    retire_worker(runner, stop_signal ? 0 : SECONDS_TO_EXIT, NULL);
    worker_stop(&runner->watcher, stop_signal ? 0 : SECONDS_TO_EXIT, NULL);
    executor_close(&runner->executor);
    locks_release(&runner->locks);
}
