#include "harness/trial/whereabouts.h"

#include <math.h>

#include "harness/trial/gpu.h"
#include "harness/trial/gpu_session.h"
#include "libmemlens/src/l2.h"

/* A load from the host takes over three times that of one from DRAM by PCIe, and twice by NVLink. */
#define HOST_FURTHER_LEAST 1.5
/* A fault takes an interrupt and the driver. A miss in every TLB takes a few loads. */
#define FAULT_IN_HOST_LOADS 8

enum { LOOKS_MOST = 3 };

const char *const whereabouts_words[] = {"on the device", "on the host", "not mapped for the GPU",
                                         "partly on each side", "unclear"};

static double median_of(const struct timed_line *lines)
{
    double cycles[DISTANCE_LINES];

    for (size_t i = 0; i < DISTANCE_LINES; i++)
        cycles[i] = lines[i].cycles;
    return median_in_place(cycles, DISTANCE_LINES);
}

enum whereabouts whereabouts_from(const struct distances *distances)
{
    double device = median_of(distances->to[DISTANCE_DEVICE]), host = median_of(distances->to[DISTANCE_HOST]);
    size_t far = 0, faults = 0;

    if (host < HOST_FURTHER_LEAST * device)
        return FOUND_UNCLEAR;
    FOR_EACH (const struct timed_line, line, distances->to[DISTANCE_SUBJECT], DISTANCE_LINES) {
        far += line->cycles > sqrt(device * host);
        faults += line->first_cycles > FAULT_IN_HOST_LOADS * host;
    }
    if (8 * faults >= DISTANCE_LINES)
        return FOUND_BY_FAULTS;
    return 4 * far <= DISTANCE_LINES ? FOUND_ON_DEVICE : 4 * far >= 3 * DISTANCE_LINES ? FOUND_ON_HOST : FOUND_ON_BOTH;
}

bool trial_locate(struct trial *t, const struct buffer *buffer, enum whereabouts *found)
{
    struct gpu_tools *tools = trial_tools(t);
    struct distances *distances = trial_host_scratch(t);
    const struct distance_job job = {{
        [DISTANCE_SUBJECT] = {buffer->device, buffer->bytes},
        [DISTANCE_DEVICE] = {trial_scratch(t), TRIAL_SCRATCH_BYTES},
        [DISTANCE_HOST] = {distances, TRIAL_SCRATCH_BYTES},
    }};

    *found = FOUND_UNCLEAR;
    if (buffer->bytes < DISTANCE_BYTES_LEAST || !distances)
        return !t->ended;
    if (!RUNTIME_OK(t, cudaDeviceSynchronize, ) || !trial_tools_ok(t, l2_empty(tools, tools->stream)) ||
        !RUNTIME_OK(t, distance_measure, &job, distances, tools->stream) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, tools->stream))
        return false;
    *found = whereabouts_from(distances);
    return true;
}

/* Without concurrent access there is neither advice nor prefetch, and the place is the driver's choice. */
bool gpu_session_finds_in_place(struct trial *t, const struct buffer *buffer)
{
    enum whereabouts found = FOUND_ON_BOTH,
                     expected = buffer->kind->place == PLACE_HOST ? FOUND_ON_HOST : FOUND_ON_DEVICE;

    if (!t->machine->gpu.concurrent_managed || buffer->device_step)
        return true;
    /* Neighbours on the link can make loads look like faults for a moment. */
    for (int look = 0; look < LOOKS_MOST && (found == FOUND_BY_FAULTS || found == FOUND_ON_BOTH); look++)
        if (!trial_locate(t, buffer, &found))
            return false;
    if (found == expected || found == FOUND_UNCLEAR)
        return true;
    return trial_deny(t, "the %s memory should be %s, and is %s", buffer->kind->term.name, whereabouts_words[expected],
                      whereabouts_words[found]);
}
