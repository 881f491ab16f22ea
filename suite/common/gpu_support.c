#include "suite/common/gpu_support.h"

#include <stdlib.h>

#include "kernels/gpu_bandwidth.h"
#include "libmemlens/src/l2.h"
#include "suite/common/defects.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"

_Static_assert(sizeof(struct evidence) <= TRIAL_SCRATCH_BYTES, "the evidence must fit in the scratch memory");

struct access cell_access(const struct cell *cell)
{
    struct access access = {cell_choice(cell, &axis_hint), .share = 1, .bypass_l1 = cell_is(cell, &axis_l1, "bypass")};
    float share = strtof(cell_value(cell, &axis_share), NULL);

    if (cell_is(cell, &axis_on, "inputs") || cell_is(cell, &axis_on, "output"))
        access.on = cell_is(cell, &axis_on, "inputs") ? ONLY_LOADS : ONLY_STORES;
    if (*cell_value(cell, &axis_route))
        access.route = cell_choice(cell, &axis_route);
    if (*cell_value(cell, &axis_property))
        access.property = PROPERTY_INTERLEAVED + cell_choice(cell, &axis_property);
    if (share > 0)
        access.share = share;
    return access;
}

bool access_is_safe(struct trial *t, struct access access)
{
    const char *hazard = access.property == PROPERTY_RANGE && access.route != ROUTE_PTX ? host_range_hazard() : NULL;
    int least = t->cell->needs & NEEDS_BULK ? 90 : t->cell->needs & NEEDS_CACHE_HINTS ? 80 : 0;
    int built = 0;

    if (hazard)
        return trial_skip(t, "%s", hazard);
    return !least || (RUNTIME_OK(t, toolkit_code_capability, &built) &&
                      (built >= least ||
                       trial_skip(t, "this build has no code for compute capability %d.0 or later", least / 10)));
}

bool mark_array(struct trial *t, const void *array, size_t bytes, cudaStream_t stream)
{
    return trial_tools_ok(t, l2_mark(trial_tools(t), (struct shape){(uintptr_t)array, bytes, .bytes = bytes}, stream));
}

bool launch_ok(struct trial *t, const char *call, cudaError_t result)
{
    if (result == cudaErrorNotSupported && (t->cell->needs & NEEDS_CLUSTERS))
        return trial_skip(t, "this build has no code for compute capability 9.0 or later");
    return trial_runtime_ok(t, call, result);
}

struct evidence *device_evidence(const struct trial *t)
{
    return trial_scratch(t);
}

bool clear_evidence(struct trial *t, cudaStream_t stream)
{
    return RUNTIME_OK(t, cudaMemsetAsync, device_evidence(t), 0, sizeof(struct evidence), stream);
}

bool fetch_evidence(struct trial *t, cudaStream_t stream, struct audit *audit, uint32_t *sum)
{
    struct evidence evidence;

    if (!RUNTIME_OK(t, cudaMemcpyAsync, &evidence, device_evidence(t), sizeof evidence, cudaMemcpyDeviceToHost,
                    stream) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, stream))
        return false;
    *audit = evidence.audit;
    *sum = 0;
    for (size_t i = 0; i < COUNT_OF(evidence.sums.parts); i++)
        *sum += evidence.sums.parts[i];
    return true;
}

bool gpu_kernel_verified(struct trial *t, const struct kernel_job *job, uint64_t passes, cudaStream_t stream)
{
    struct audit audit;
    uint32_t sum;

    return RUNTIME_OK(t, gpu_kernel_audit, job, &device_evidence(t)->audit, stream) &&
           fetch_evidence(t, stream, &audit, &sum) && kernel_verified(t, job, audit, sum, passes);
}
