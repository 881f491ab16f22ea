#include "harness/worker/serve.h"

#include <fcntl.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "harness/machine/gpu.h"
#include "harness/trial/executor.h"
#include "harness/worker/channel.h"
#include "harness/worker/partner.h"

static bool receive(void *bytes, size_t length)
{
    return channel_receive(CHANNEL_DESCRIPTOR, bytes, length, INFINITY) == RECEIVED;
}

static void publish(const struct outcome *so_far)
{
    channel_send_outcome(CHANNEL_DESCRIPTOR, so_far, false);
}

/* The rows carry the release that the first worker found, and each later one loads the driver anew. */
static void prove_library(const struct gpu *gpu, const struct cell *cell, struct outcome *outcome)
{
    static bool proved;
    char loaded[PATH_MAX];
    struct error error;

    if (proved || gpu->state != GPU_READY || !gpu_find_loaded_library(loaded))
        return;
    proved = same_string(loaded, gpu->library);
    if (proved)
        return;
    error_set(&error, "the worker loaded %.400s, and the run is of %.400s", loaded, gpu->library);
    outcome_free(outcome);
    outcome_start(outcome, cell);
    outcome_replace(outcome, cell, STATUS_ERROR, error.message);
}

static bool serve_case(const struct suite *suite, struct executor *executor)
{
    struct case_request request;
    struct outcome outcome;
    struct cell cell;

    if (!receive(&request, sizeof request) || !executor->topology || !cell_from_id(suite, request.id, &cell))
        return false;
    cell.in_round = request.in_round;
    executor->publish = publish;
    executor_execute(executor, &cell, &outcome);
    prove_library(&executor->setup.machine.gpu, &cell, &outcome);

    bool sent = channel_send_outcome(CHANNEL_DESCRIPTOR, &outcome, true);

    outcome_free(&outcome);
    return sent;
}

static bool serve(const struct suite *suite, enum request request, struct executor *executor, struct error *error)
{
    struct executor_setup setup;
    struct gpu_choice choice;
    struct gpu gpu;

    switch (request) {
    case REQUEST_IDENTIFY:
        if (!receive(&choice, sizeof choice))
            return false;
        gpu_identify(choice, &gpu);
        return channel_send(CHANNEL_DESCRIPTOR, &gpu, sizeof gpu);
    case REQUEST_DESCRIBE:
    case REQUEST_WATCH:
        if (!receive(&gpu, sizeof gpu))
            return false;
        (request == REQUEST_DESCRIBE ? gpu_describe : gpu_watch)(&gpu);
        return channel_send(CHANNEL_DESCRIPTOR, &gpu, sizeof gpu);
    case REQUEST_JOB:
        return partner_serve_job();
    case REQUEST_SETUP:
        return receive(&setup, sizeof setup) && executor_open(executor, &setup, error) == 0;
    default:
        return serve_case(suite, executor);
    }
}

int worker_serve(const struct suite *suite, struct error *error)
{
    struct executor executor = {0};
    struct stat channel;
    enum request request;
    bool fine = true;

    if (fstat(CHANNEL_DESCRIPTOR, &channel) != 0 || !S_ISSOCK(channel.st_mode))
        return error_set(error, "a worker is started by `memlens run`, not by hand");
    fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a parent that died before this line has closed the channel */

    error_set(error, "the worker got a request that it cannot serve");
    while (fine && receive(&request, sizeof request))
        fine = serve(suite, request, &executor, error);
    executor_close(&executor);
    return fine ? 0 : -1;
}
