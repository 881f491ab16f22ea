#include "libmemlens/src/apply.h"

#include <string.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/l2.h"

struct saved {
    CUcontext context; /* NULL in an undo that memlens_apply did not fill */
    struct l2_policy policy;
};

_Static_assert(sizeof(struct saved) <= sizeof(struct memlens_undo), "the undo must hold what is saved");

struct l2_policy policy_of_setting(const struct memlens_setting *setting, CUstream stream)
{
    struct l2_policy policy = {.stream = stream, .set_aside = setting->set_aside};

    if (setting->window_bytes)
        policy.window = (CUaccessPolicyWindow){
            .base_ptr = (void *)setting->window_base,
            .num_bytes = setting->window_bytes,
            .hitRatio = setting->hit_ratio,
            .hitProp = CU_ACCESS_PROPERTY_PERSISTING,
            .missProp = setting->misses_stream ? CU_ACCESS_PROPERTY_STREAMING : CU_ACCESS_PROPERTY_NORMAL,
        };
    return policy;
}

bool policy_get(struct gpu_tools *tools, CUstream stream, struct l2_policy *policy)
{
    policy->stream = stream;
    return l2_get_set_aside(tools, &policy->set_aside) && l2_get_window(tools, stream, &policy->window);
}

bool policy_set(struct gpu_tools *tools, const struct l2_policy *policy)
{
    bool has_limit = l2_set_set_aside(tools, policy->set_aside, NULL);

    return l2_set_window(tools, policy->stream, &policy->window) && has_limit;
}

bool policy_restore(struct gpu_tools *tools, const struct l2_policy *policy)
{
    bool idle = TOOLS_CALL(tools, cuStreamSynchronize, policy->stream);
    bool set = policy_set(tools, policy);

    return l2_release(tools) && idle && set;
}

int check_setting(struct gpu_tools *tools, const struct memlens_setting *setting)
{
    if (setting->set_aside && !l2_has_set_aside(tools))
        gpu_tools_fail(tools, "the set-aside cannot be changed here (MIG, MPS, or a GPU before sm_80)");
    else if (setting->set_aside > tools->set_aside_max)
        gpu_tools_fail(tools, "this GPU sets aside at most %zu bytes", tools->set_aside_max);
    else if (setting->window_bytes > tools->window_max)
        gpu_tools_fail(tools, "this GPU's largest window is %zu bytes", tools->window_max);
    else if (setting->window_bytes && !(setting->hit_ratio >= 0 && setting->hit_ratio <= 1))
        gpu_tools_fail(tools, "hit_ratio must be from 0 to 1");
    else
        return MEMLENS_OK;
    return MEMLENS_INVALID_ARGUMENT;
}

static int apply(struct gpu_tools *tools, const struct memlens_setting *setting, CUstream stream, struct saved *saved)
{
    struct l2_policy wanted = policy_of_setting(setting, stream);
    int status = gpu_tools_attach(tools) ? check_stream(tools, stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = check_setting(tools, setting);
    if (status != MEMLENS_OK)
        return status;
    if (!policy_get(tools, stream, &saved->policy))
        return MEMLENS_CUDA_FAILED;
    if (!policy_set(tools, &wanted)) {
        policy_set(tools, &saved->policy);
        return MEMLENS_CUDA_FAILED;
    }
    saved->context = tools->context;
    return MEMLENS_OK;
}

int memlens_apply(const struct memlens_setting *setting, void *stream, struct memlens_undo *undo,
                  struct memlens_error *error)
{
    struct gpu_tools tools;
    struct saved saved = {0};
    int status = setting ? pass_on_failure(apply(&tools, setting, stream, &saved), &tools, error)
                         : pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`setting` is NULL", error);

    if (undo)
        memcpy(undo, &saved, sizeof saved);
    return status;
}

int memlens_restore(const struct memlens_undo *undo, struct memlens_error *error)
{
    struct gpu_tools tools;
    struct saved saved = {0};

    if (undo)
        memcpy(&saved, undo, sizeof saved);
    if (!saved.context)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`undo` does not come from a memlens_apply that succeeded",
                             error);
    if (!gpu_tools_attach(&tools))
        return pass_on_failure(MEMLENS_CUDA_FAILED, &tools, error);
    if (tools.context != saved.context)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "the setting was applied in another context", error);
    return pass_on_failure(policy_restore(&tools, &saved.policy) ? MEMLENS_OK : MEMLENS_CUDA_FAILED, &tools, error);
}
