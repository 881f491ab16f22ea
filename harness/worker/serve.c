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
