/* The public functions that search for a setting or a plan, and that load, apply, renew, undo and destroy a plan. */
#include "libmemlens/src/plan.h"

#include <pthread.h>
#include <stdlib.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/tune.h"

#define ALREADY_APPLIED "a plan is already applied in this context; undo it first"

static pthread_mutex_t applied_lock = PTHREAD_MUTEX_INITIALIZER;
static struct memlens_plan *applied; /* at most one for each context */

/* The link to the context's plan, or the end of the list. */
static struct memlens_plan **link_for(CUcontext context)
{
    struct memlens_plan **link = &applied;

    while (*link && (*link)->context != context)
        link = &(*link)->next_applied;
    return link;
}

struct memlens_plan *plan_applied_in(CUcontext context)
{
    pthread_mutex_lock(&applied_lock);

    struct memlens_plan *plan = *link_for(context);

    pthread_mutex_unlock(&applied_lock);
    return plan;
}

static bool enlist(struct memlens_plan *plan)
{
    pthread_mutex_lock(&applied_lock);

    struct memlens_plan **link = link_for(plan->context);
    bool is_free = !*link;

    if (is_free) {
        plan->next_applied = NULL;
        *link = plan;
    }
    pthread_mutex_unlock(&applied_lock);
    return is_free;
}

static void delist(struct memlens_plan *plan)
{
    pthread_mutex_lock(&applied_lock);

    struct memlens_plan **link = link_for(plan->context);

    if (*link == plan)
        *link = plan->next_applied;
    pthread_mutex_unlock(&applied_lock);
}

/* Ends the making of a plan, which then holds nothing on the GPU. */
static int hand_over(int status, struct memlens_plan *plan, struct memlens_plan **made, struct memlens_error *error)
{
    struct gpu_tools *tools = &plan->applier.tools;

    plan->context = tools->context;
    pass_on_failure(status, tools, error);
    gpu_tools_close(tools);
    if (status == MEMLENS_OK)
        *made = plan;
    else
        memlens_plan_destroy(plan);
    return status;
}

static int create(const struct tuning_task *task, struct memlens_plan **created, struct memlens_plan_summary *summary,
                  struct memlens_error *error)
{
    struct memlens_plan *plan = calloc(1, sizeof *plan);

    if (!plan)
        return pass_on_cause(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);

    struct gpu_tools *tools = &plan->applier.tools;
    int status = applier_open(&plan->applier, task->program);

    if (status == MEMLENS_OK && plan_applied_in(tools->context)) {
        gpu_tools_fail(tools, ALREADY_APPLIED);
        status = MEMLENS_INVALID_ARGUMENT;
    }
    if (status == MEMLENS_OK)
        status = tune(task, plan, summary);
    return hand_over(status, plan, created, error);
}

int memlens_plan_create(const struct memlens_program *program, struct memlens_plan **plan,
                        struct memlens_plan_summary *summary, struct memlens_error *error)
{
    struct memlens_plan_summary unwanted;

    if (!plan)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`plan` is NULL", error);
    *plan = NULL;
    return create(&(struct tuning_task){program, .every_method = true}, plan, summary ? summary : &unwanted, error);
}

static bool take_saved(struct memlens_plan *plan, const struct memlens_plan_summary *saved)
{
    struct applier *applier = &plan->applier;
    struct choice *choice = &plan->choice;

    *choice = (struct choice){saved->tuning.setting, .method = saved->method};
    if ((unsigned)choice->method > MEMLENS_METHOD_MARKS)
        return applier_refuse(applier, "the plan's method is unknown", NO_BUFFER);
    if (choice->method != MEMLENS_METHOD_WINDOW)
        choice->setting.window_bytes = 0;
    applier->callers_fault = choice->method ? check_setting(&applier->tools, &choice->setting) : MEMLENS_OK;
    if (applier->callers_fault)
        return false;
    if (!hot_set_take_shares(&applier->hot, saved->kept, choice))
        return applier_refuse(applier,
                              choice->method == MEMLENS_METHOD_WINDOW
                                  ? "the buffers do not lie as they did under the plan's window; tune again"
                                  : "the plan's method cannot keep these shares of the buffers",
                              NO_BUFFER);
    if (!APPLIER_CALL(applier, capture, &(struct memlens_setting){0}))
        return false;
    return choice->method != MEMLENS_METHOD_NODE_WINDOWS || (applier->program.graph && *applier->program.graph) ||
           applier_refuse(applier, "the plan gives windows to a graph's nodes, so it needs the `graph`", NO_BUFFER);
}

int memlens_plan_load(const struct memlens_program *program, const struct memlens_plan_summary *saved,
                      struct memlens_plan **plan, struct memlens_error *error)
{
    if (plan)
        *plan = NULL;
    if (!plan || !saved || !saved->kept)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`saved`, its `kept` or `plan` is NULL", error);

    struct memlens_plan *loaded = calloc(1, sizeof *loaded);

    if (!loaded)
        return pass_on_cause(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);

    int status = applier_attach(&loaded->applier, program);

    if (status == MEMLENS_OK && !take_saved(loaded, saved))
        status = applier_failure(&loaded->applier);
    return hand_over(status, loaded, plan, error);
}

int tune_over_copies(const struct memlens_workload *workload, hot_mover *move, struct memlens_tuning *tuning,
                     struct memlens_error *error)
{
    if (!workload || !workload->step || !tuning)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`workload`, its `step` or `tuning` is NULL", error);

    const struct memlens_buffer hot = {workload->hot, .bytes = workload->hot_bytes};
    const struct memlens_program program = {&hot,
                                            1,
                                            workload->stream,
                                            workload->step,
                                            workload->reset,
                                            workload->user,
                                            workload->variants,
                                            .changes_hot = workload->changes_hot,
                                            workload->seconds};
    const struct tuning_task task = {&program, false, move, workload->ranking, workload->ranking_capacity};
    struct memlens_plan_summary summary;
    struct memlens_plan *plan = NULL;
    int status = create(&task, &plan, &summary, error);

    if (status == MEMLENS_OK)
        *tuning = summary.tuning;
    memlens_plan_destroy(plan);
    return status;
}

int memlens_tune(const struct memlens_workload *workload, struct memlens_tuning *tuning, struct memlens_error *error)
{
    return tune_over_copies(workload, NULL, tuning, error);
}

/* Returns a memlens_status, with the cause in the plan's tools. */
typedef int plan_action(struct memlens_plan *plan, CUstream stream);

static int apply(struct memlens_plan *plan, CUstream stream)
{
    struct applier *applier = &plan->applier;
    struct gpu_tools *tools = &applier->tools;
    int status = gpu_tools_load(tools) ? check_stream(tools, stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = applier_check_buffers(applier);
    if (status != MEMLENS_OK || plan->choice.method == MEMLENS_METHOD_NONE)
        return status;
    if (!policy_get(tools, stream, &applier->found))
        return MEMLENS_CUDA_FAILED;
    /* The steps may run in other streams, so the marks are waited for. */
    if (applier_enforce(applier, &plan->choice) && TOOLS_CALL(tools, cuStreamSynchronize, stream))
        return MEMLENS_OK;
    applier_restore(applier);
    return applier_failure(applier);
}

static int renew(struct memlens_plan *plan, CUstream stream)
{
    int status = check_stream(&plan->applier.tools, stream);

    if (status == MEMLENS_OK)
        status = applier_check_buffers(&plan->applier);
    return status != MEMLENS_OK || applier_mark(&plan->applier, &plan->choice, stream) ? status : MEMLENS_CUDA_FAILED;
}

static int undo(struct memlens_plan *plan, CUstream unused)
{
    bool restored = plan->choice.method == MEMLENS_METHOD_NONE || applier_restore(&plan->applier);

    (void)unused;
    delist(plan);
    return restored ? MEMLENS_OK : applier_failure(&plan->applier);
}

/*
 * Runs the action in the plan's context, whichever is current. Unless the plan is then applied, it holds nothing on the
 * GPU.
 */
static int run_in_own_context(struct memlens_plan *plan, plan_action *action, CUstream stream,
                              struct memlens_error *error)
{
    const struct driver *driver = driver_open();
    struct gpu_tools *tools = &plan->applier.tools;
    CUcontext popped;

    tools->failure[0] = '\0';
    plan->applier.callers_fault = MEMLENS_OK;

    bool entered = gpu_tools_check(tools, "cuCtxPushCurrent", driver->cuCtxPushCurrent(plan->context));
    int status = pass_on_failure(entered ? action(plan, stream) : MEMLENS_CUDA_FAILED, tools, error);

    if (status != MEMLENS_OK && action == apply)
        delist(plan);
    if (!entered)
        return status;
    if (plan_applied_in(plan->context) != plan)
        gpu_tools_close(tools);
    driver->cuCtxPopCurrent(&popped);
    return status;
}

static bool is_applied(const struct memlens_plan *plan)
{
    return plan && plan_applied_in(plan->context) == plan;
}

int memlens_plan_apply(struct memlens_plan *plan, void *stream, struct memlens_error *error)
{
    if (!plan || !enlist(plan))
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, plan ? ALREADY_APPLIED : "`plan` is NULL", error);
    return run_in_own_context(plan, apply, stream, error);
}

int memlens_plan_renew(struct memlens_plan *plan, void *stream, struct memlens_error *error)
{
    return is_applied(plan) ? run_in_own_context(plan, renew, stream, error)
                            : pass_on_cause(MEMLENS_INVALID_ARGUMENT, "the plan is not applied", error);
}

int memlens_plan_undo(struct memlens_plan *plan, struct memlens_error *error)
{
    return is_applied(plan) ? run_in_own_context(plan, undo, NULL, error)
                            : pass_on_cause(MEMLENS_INVALID_ARGUMENT, "the plan is not applied", error);
}

void memlens_plan_destroy(struct memlens_plan *plan)
{
    if (!plan)
        return;
    memlens_plan_undo(plan, NULL);
    delist(plan); /* undoing fails to do this if the context, and with it the kernels, is gone */
    plan->applier.tools = (struct gpu_tools){0};
    applier_close(&plan->applier);
    free(plan);
}
