/* The stream and window groups fail on the right rows, over a made-up runtime whose kernels run on the CPU. */
#include <string.h>

#include "checks/stage.h"
#include "harness/trial/gpu.h"
#include "kernels/checks/work.h"
#include "kernels/pattern.h"
#include "machines/described.h"
#include "suite/window/limit.h"
#include "unit.h"

/* All zeros is a correct CUDA. */
struct faults {
    bool ids_repeat, driver_id_differs, wrong_context, kernel_does_nothing;
    bool copy_does_nothing, zero_size_ignored, hit_property_lost;
    bool limit_ignored, limit_unbounded;
};

struct CUstream_st {
    unsigned long long id;
    struct cudaAccessPolicyWindow window;
};

static struct fake_runtime {
    struct faults faults;
    struct CUstream_st streams[16];
    size_t created, limit, limit_most;
} fake;

FAKE(cudaStreamCreate);
cudaError_t __wrap_cudaStreamCreate(cudaStream_t *stream)
{
    size_t slot = fake.created++ % COUNT_OF(fake.streams);

    *stream = &fake.streams[slot];
    **stream = (struct CUstream_st){.id = fake.faults.ids_repeat ? slot : fake.created};
    return cudaSuccess;
}

FAKE(cudaStreamCreateWithFlags);
cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    (void)flags;
    return __wrap_cudaStreamCreate(stream);
}

FAKE(cudaStreamSynchronize);
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream)
{
    return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

FAKE(cudaStreamDestroy);
cudaError_t __wrap_cudaStreamDestroy(cudaStream_t stream)
{
    return __wrap_cudaStreamSynchronize(stream);
}

FAKE(cudaDeviceSynchronize);
cudaError_t __wrap_cudaDeviceSynchronize(void)
{
    return cudaSuccess;
}

FAKE(cudaStreamGetId);
cudaError_t __wrap_cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    *id = stream->id;
    return cudaSuccess;
}

FAKE(cudaStreamSetAttribute);
cudaError_t __wrap_cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID which, const cudaStreamAttrValue *value)
{
    assert_int_equal(which, cudaStreamAttributeAccessPolicyWindow);
    if (value->accessPolicyWindow.num_bytes || !fake.faults.zero_size_ignored)
        stream->window = value->accessPolicyWindow;
    if (fake.faults.hit_property_lost)
        stream->window.hitProp = cudaAccessPropertyNormal;
    return cudaSuccess;
}

FAKE(cudaStreamGetAttribute);
cudaError_t __wrap_cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID which, cudaStreamAttrValue *value)
{
    assert_int_equal(which, cudaStreamAttributeAccessPolicyWindow);
    value->accessPolicyWindow = stream->window;
    return cudaSuccess;
}

FAKE(cudaStreamCopyAttributes);
cudaError_t __wrap_cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    if (!fake.faults.copy_does_nothing)
        to->window = from->window;
    return cudaSuccess;
}

FAKE(cudaDeviceSetLimit);
cudaError_t __wrap_cudaDeviceSetLimit(enum cudaLimit which, size_t bytes)
{
    assert_int_equal(which, cudaLimitPersistingL2CacheSize);
    if (bytes > fake.limit_most && !fake.faults.limit_unbounded)
        return cudaErrorInvalidValue;
    if (!fake.faults.limit_ignored)
        fake.limit = bytes;
    return cudaSuccess;
}

FAKE(cudaDeviceGetLimit);
cudaError_t __wrap_cudaDeviceGetLimit(size_t *bytes, enum cudaLimit which)
{
    assert_int_equal(which, cudaLimitPersistingL2CacheSize);
    *bytes = fake.limit;
    return cudaSuccess;
}

FAKE(work_fill);
cudaError_t __wrap_work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                             const struct cudaAccessPolicyWindow *window)
{
    (void)window;
    for (uint32_t i = 0; i < count && !fake.faults.kernel_does_nothing; i++)
        words[i] = pattern(seed, i);
    return __wrap_cudaStreamSynchronize(stream);
}

static CUresult get_current(CUcontext *context)
{
    *context = (CUcontext)&fake;
    return CUDA_SUCCESS;
}

static CUresult get_context(CUstream stream, CUcontext *context)
{
    *context = fake.faults.wrong_context ? (CUcontext)stream : (CUcontext)&fake;
    return CUDA_SUCCESS;
}

static CUresult get_id(CUstream stream, unsigned long long *id)
{
    *id = stream->id + fake.faults.driver_id_differs;
    return CUDA_SUCCESS;
}

FAKE(driver_open);
const struct driver *__wrap_driver_open(void)
{
    static const struct driver driver = {
        .cuCtxGetCurrent = get_current,
        .cuStreamGetCtx = get_context,
        .cuStreamGetId = get_id,
    };

    return &driver;
}

static void run_with(const char *id, struct gpu gpu, struct faults faults)
{
    fake = (struct fake_runtime){.faults = faults, .limit = gpu.set_aside_max / 4, .limit_most = gpu.set_aside_max};
    stage_case(id, gpu);
}

static void wrong_answers_fail_their_rows(void **state)
{
    static const struct {
        const char *id;
        struct faults faults;
        const char *failing;
    } table[] = {
        {"stream/void-pointer/assigned", {.driver_id_differs = true}, "same id in both APIs"},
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
        run_with(table[i].id, server_gpu(0), (struct faults){0});
        assert_all_pass();
        run_with(table[i].id, server_gpu(0), table[i].faults);
        assert_rows(STATUS_FAIL, table[i].failing);
    }
}

static void the_limit_is_expected_to_move_only_where_it_can(void **state)
{
    const struct faults follows = {.limit_unbounded = true}, stays = {.limit_ignored = true};
    struct gpu server = server_gpu(0), fixed[] = {server_gpu(0), mig_slice(), tesla_t4()};

    (void)state;
    fixed[0].mps = true;
    assert_null(set_aside_fixed_by(&server));
    run_with("window/limit/control", server, follows);
    assert_all_pass();
    run_with("window/limit/control", server, stays);
    assert_rows(STATUS_WARN, "follows requests");
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        run_with("window/limit/control", fixed[i], stays);
        assert_all_pass();
        run_with("window/limit/control", fixed[i], follows);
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
