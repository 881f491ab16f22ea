/* A build without CUDA finds no GPU, so every case that needs one is skipped before it gets to a session. */
#include "harness/machine/gpu.h"
#include "harness/memory/buffer.h"
#include "harness/trial/gpu_session.h"

void gpu_identify(struct gpu_choice choice, struct gpu *gpu)
{
    *gpu = (struct gpu){.state = GPU_ABSENT, .ordinal = choice.ordinal, .peer = -1, .host_numa_id = -1};
    gpu_describe(gpu);
}

void gpu_describe(struct gpu *gpu)
{
    gpu_mark_missing(gpu, "", "this is a host-only build, made without nvcc");
}

void gpu_watch(struct gpu *gpu)
{
    gpu_describe(gpu);
}

bool gpu_find_loaded_library(char path[PATH_MAX])
{
    *path = '\0';
    return false;
}

int memory_use_device(int ordinal, struct error *error)
{
    return error_set(error, "a host-only build has no device %d", ordinal);
}

bool gpu_session_begin_case(struct trial *t)
{
    return trial_skip(t, "%s", t->machine->gpu.reason);
}

void gpu_session_end_case(struct trial *t)
{
    (void)t;
}

bool gpu_session_finds_in_place(struct trial *t, const struct buffer *buffer)
{
    (void)buffer;
    return gpu_session_begin_case(t);
}

void gpu_session_close(struct gpu_session *session)
{
    (void)session;
}
