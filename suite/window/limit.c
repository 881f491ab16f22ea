/* The L2 set-aside, cudaLimitPersistingL2CacheSize. */
#include "suite/window/limit.h"

#include "suite/common/check_support.h"

const char *set_aside_fixed_by(const struct gpu *gpu)
{
    if (gpu->major < 8)
        return "compute capability below 8.0";
    return gpu->mig ? "MIG" : gpu->mps ? "MPS" : NULL;
}

/* A GPU without the limit has none in force. */
static size_t in_force(void)
{
    size_t bytes = 0;

    return cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize) == cudaSuccess ? bytes : 0;
}

static void bounds(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    const struct {
        const char *what;
        size_t bytes;
    } requests[] = {
        {"zero", 0},
        {"one byte", 1},
        {"half the maximum", gpu->set_aside_max / 2},
        {"a byte below the maximum", gpu->set_aside_max - 1},
        {"the maximum", gpu->set_aside_max},
        {"a byte above the maximum", gpu->set_aside_max + 1},
        {"twice L2", 2 * gpu->l2_bytes},
    };

    for (size_t i = 0; i < COUNT_OF(requests) && RUNTIME_OK(t, cudaDeviceSetLimit, cudaLimitPersistingL2CacheSize, 0);
         i++) {
        cudaError_t result = cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, requests[i].bytes);
        size_t bytes;

        if (!RUNTIME_OK(t, cudaDeviceGetLimit, &bytes, cudaLimitPersistingL2CacheSize))
            return;
        observe_text(t, requests[i].what, "%s, %zu bytes in force", runtime_word(result), bytes);
        expect_that(t, "never above the maximum", bytes <= gpu->set_aside_max,
                    "expected at most %zu bytes, got %zu after asking for %zu", gpu->set_aside_max, bytes,
                    requests[i].bytes);
    }
}

const struct check window_limit_bounds = {
    .id = "window/limit/bounds",
    .claim = "The set-aside never exceeds the device's maximum.",
    .source = "cudaDevAttrMaxPersistingL2CacheSize",
    .needs = NEEDS_SET_ASIDE,
    .run = bounds,
};

static void control(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    const char *fixed_by = set_aside_fixed_by(gpu);
    const size_t before = in_force(), requests[] = {0, gpu->set_aside_max ? gpu->set_aside_max : MIB};

    if (!fixed_by && !gpu->set_aside_max) {
        trial_skip(t, "this GPU has no L2 set-aside");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, requests[i]); /* how it is refused is not documented */

        size_t after = in_force();

        if (fixed_by)
            expect_that(t, "stays as it is", after == before, "expected %zu bytes, as %s fixes it, got %zu", before,
                        fixed_by, after);
        else
            expect_that(t, "follows requests", after == requests[i], "expected %zu bytes, got %zu", requests[i], after);
    }
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, before);
}

const struct check window_limit_control = {
    .id = "window/limit/control",
    .claim = "A process can set the set-aside, except before compute capability 8.0, under MIG and under MPS.",
    .source = "CUDA C++ Programming Guide, L2 cache set-aside for persisting accesses",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_GPU,
    .run = control,
};
