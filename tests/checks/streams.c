/* The stream and window groups fail on the right rows when CUDA answers wrongly. */
#include <cuda_runtime_api.h>

#include "checks/stage_node.h"
#include "driver/wrapper.h"
#include "kernels/checks/work.h"
#include "suite/window/limit.h"
#include "unit.h"

/* All zeros is a correct CUDA. */
static struct faults {
    bool ids_repeat, runtime_id_differs, wrong_context, kernel_does_nothing;
    bool copy_does_nothing, zero_size_ignored, hit_property_lost;
    bool limit_ignored, limit_unbounded;
} faults;

static size_t unbounded_limit;

HOOK(cuStreamGetId, 0, CUstream stream, unsigned long long *id)
{
    CUresult result = real_cuStreamGetId(stream, id);

    if (faults.ids_repeat)
        *id %= 16;
    return result;
}

REAL(cudaStreamGetId);
FAKE(cudaStreamGetId);
cudaError_t __wrap_cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    cudaError_t result = __real_cudaStreamGetId(stream, id);

    *id += faults.runtime_id_differs;
    return result;
}

HOOK(cuStreamGetCtx, 0, CUstream stream, CUcontext *context)
{
    CUresult result = real_cuStreamGetCtx(stream, context);

    if (faults.wrong_context)
        *context = (CUcontext)stream;
    return result;
}

HOOK(cuStreamSetAttribute, 0, CUstream stream, CUstreamAttrID which, const CUstreamAttrValue *asked)
{
    CUstreamAttrValue value = *asked;

    if (faults.zero_size_ignored && !value.accessPolicyWindow.num_bytes)
        return CUDA_SUCCESS;
    if (faults.hit_property_lost)
        value.accessPolicyWindow.hitProp = CU_ACCESS_PROPERTY_NORMAL;
    return real_cuStreamSetAttribute(stream, which, &value);
}

REAL(cudaStreamCopyAttributes);
FAKE(cudaStreamCopyAttributes);
cudaError_t __wrap_cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    return faults.copy_does_nothing ? cudaSuccess : __real_cudaStreamCopyAttributes(to, from);
}

/* Only the cases ask the runtime for the limit. The harness, which restores it, asks the driver. */
REAL(cudaDeviceSetLimit);
FAKE(cudaDeviceSetLimit);
cudaError_t __wrap_cudaDeviceSetLimit(enum cudaLimit which, size_t bytes)
{
    unbounded_limit = bytes;
    return faults.limit_ignored || faults.limit_unbounded ? cudaSuccess : __real_cudaDeviceSetLimit(which, bytes);
}

REAL(cudaDeviceGetLimit);
FAKE(cudaDeviceGetLimit);
cudaError_t __wrap_cudaDeviceGetLimit(size_t *bytes, enum cudaLimit which)
{
    *bytes = unbounded_limit;
    return faults.limit_unbounded ? cudaSuccess : __real_cudaDeviceGetLimit(bytes, which);
}

REAL(work_fill);
FAKE(work_fill);
cudaError_t __wrap_work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                             const struct cudaAccessPolicyWindow *window)
{
    return faults.kernel_does_nothing ? cudaSuccess : __real_work_fill(words, count, seed, stream, window);
}

static void run_with(const char *id, const char *node, struct faults wanted)
{
    stage_node(node, 0);
    faults = wanted;
    stage_run(id);
    faults = (struct faults){0};
}

static void wrong_answers_fail_their_rows(void **state)
{
    static const struct {
        const char *id;
        struct faults faults;
        const char *failing;
    } table[] = {
        {"stream/void-pointer/assigned", {.runtime_id_differs = true}, "same id in both APIs"},
        {"stream/void-pointer/through-integer", {.wrong_context = true}, "context"},
        {"stream/void-pointer/created-by-runtime", {.kernel_does_nothing = true}, "output"},
        {"stream/unique-ids", {.ids_repeat = true}, "repeated ids"},
        {"window/stream", {.copy_does_nothing = true}, "copied"},
        {"window/stream", {.zero_size_ignored = true}, "after zero bytes"},
        {"window/stream", {.hit_property_lost = true}, "hitProp"},
        {"window/launch", {.kernel_does_nothing = true}, "output"},
        {"window/limit/bounds", {.limit_unbounded = true}, "never above the maximum"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        run_with(table[i].id, "", (struct faults){0});
        assert_all_pass();
        run_with(table[i].id, "", table[i].faults);
        assert_rows(STATUS_FAIL, table[i].failing);
    }
}

static void the_limit_is_expected_to_move_only_where_it_can(void **state)
{
    static const char *const fixed[] = {"mps=1", "mig=1", "capability=75"};

    (void)state;
    assert_null(set_aside_fixed_by(stage_node("", 0)));
    run_with("window/limit/control", "", (struct faults){0});
    assert_all_pass();
    run_with("window/limit/control", "", (struct faults){.limit_ignored = true});
    assert_rows(STATUS_WARN, "follows requests");
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        run_with("window/limit/control", fixed[i], (struct faults){0});
        assert_all_pass();
        run_with("window/limit/control", fixed[i], (struct faults){.limit_unbounded = true});
        assert_rows(STATUS_WARN, "stays as it is");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_answers_fail_their_rows),
        cmocka_unit_test(the_limit_is_expected_to_move_only_where_it_can),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
