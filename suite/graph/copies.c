/* Copies and memsets that are captured and then replayed. */
#include "suite/copy/bench.h"

static const struct end_kind {
    struct input input;
} kinds[] = {{{"device", 0}}, {{"pinned", 0}}};

static void captured(struct trial *t)
{
    struct bench bench;

    if (!bench_open(&bench, t, SMALL))
        return;
    bench.captured = true;

    const struct buffer *device = trial_array(t, "device", bench.bytes);
    const struct buffer *other = trial_array(t, ((const struct end_kind *)trial_input(t))->input.name, bench.bytes);

    try_pair(&bench, other, device);
    try_pair(&bench, device, other);
    try_pair(&bench, NULL, other);
}

const struct check graph_copies = {
    .id = "graph/copies",
    .claim = "Every asynchronous form of copy and memset that is captured does its work at the launch, and not before.",
    .source = "cudaStreamBeginCapture; cudaMemcpyAsync, cudaMemsetAsync and their forms",
    .needs = NEEDS_GPU,
    .run = captured,
    INPUTS(kinds),
};
