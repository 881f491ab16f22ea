/* The residency and tuning functions on a GPU, through the public header. */
#include <malloc.h>
#include <math.h>
#include <string.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/statistics.h"
#include "tests/tools/hot_set_fixture.h"

static struct cudaAccessPolicyWindow window_now(cudaStream_t stream)
{
    cudaStreamAttrValue value;

    MUST(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    return value.accessPolicyWindow;
}

static void require_refusal(const void *buffer, size_t bytes, cudaStream_t stream, const char *words)
{
    struct memlens_residency *residency;
    struct memlens_error error;

    REQUIRE(memlens_residency_create(buffer, bytes, stream, &residency, &error) == MEMLENS_INVALID_ARGUMENT);
    REQUIRE(!residency && strstr(error.message, words));
}

static void refuses_what_it_cannot_read(const struct fixture *fixture)
{
    static char on_host[1 << 17];
    cudaGraph_t graph;

    require_refusal(NULL, MIB, NULL, "not CUDA memory");
    require_refusal(on_host, sizeof on_host, NULL, "not CUDA memory");
    require_refusal(fixture->job.hot, 0, NULL, "not CUDA memory");
    require_refusal(fixture->job.hot, SIZE_MAX, NULL, "not CUDA memory");
    require_refusal(fixture->job.hot, fixture->job.hot_bytes + 1, NULL, "does not hold");
    require_refusal(fixture->job.hot, 4096, NULL, "too few");
    MUST(cudaStreamBeginCapture(fixture->stream, cudaStreamCaptureModeRelaxed));
    require_refusal(fixture->job.hot, MIB, fixture->stream, "captured");
    MUST(cudaStreamEndCapture(fixture->stream, &graph));
    MUST(cudaGraphDestroy(graph));
}

static struct memlens_reading reading_after_step(struct fixture *fixture, struct memlens_residency *residency)
{
    struct memlens_reading reading;

    MUST(fixture_step(fixture, &(struct memlens_setting){0}, fixture->stream));
    MUST(memlens_residency_read(residency, &reading, NULL));
    return reading;
}

static void sees_which_half_persists(struct fixture *fixture)
{
    const size_t bytes = fixture->job.hot_bytes, found = set_aside_now();
    const struct memlens_setting half = {fixture->set_aside_max, (char *)fixture->job.hot + bytes / 2, bytes / 2, 1,
                                         .variant = 0};
    struct memlens_residency *residency;
    struct memlens_undo undo;
    char *before = malloc(bytes), *after = malloc(bytes);

    REQUIRE(before && after);
    MUST(cudaMemcpy(before, fixture->job.hot, bytes, cudaMemcpyDeviceToHost));
    MUST(memlens_apply(&half, fixture->stream, &undo, NULL));
    MUST(memlens_residency_create((char *)fixture->job.hot + 3, bytes - 10, fixture->stream, &residency, NULL));
    REQUIRE(set_aside_now() == half.set_aside && window_now(fixture->stream).num_bytes == half.window_bytes);

    struct memlens_reading reading = reading_after_step(fixture, residency);

    REQUIRE(fabs(reading.resident - 0.5) < 0.1 && reading.error > 0 && reading.error < 0.07);
    REQUIRE(reading.map[8] < 0.2 && reading.map[MEMLENS_MAP_PARTS - 8] > 0.8);

    MUST(memlens_restore(&undo, NULL));
    REQUIRE(set_aside_now() == found && window_now(fixture->stream).num_bytes == 0);
    REQUIRE(reading_after_step(fixture, residency).resident < 0.1);
    memlens_residency_destroy(residency);
    MUST(cudaMemcpy(after, fixture->job.hot, bytes, cudaMemcpyDeviceToHost));
    REQUIRE(memcmp(before, after, bytes) == 0);
    free(before);
    free(after);
}

static void refuses_impossible_settings(const struct fixture *fixture)
{
    const struct memlens_setting settings[] = {
        {.set_aside = fixture->set_aside_max + 1},
        {0, fixture->job.hot, fixture->window_max + 1, .hit_ratio = 1},
        {0, fixture->job.hot, MIB, .hit_ratio = NAN},
    };
    size_t found = set_aside_now();
    struct memlens_undo undo;

    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        REQUIRE(memlens_apply(&settings[i], fixture->stream, &undo, NULL) == MEMLENS_INVALID_ARGUMENT);
        REQUIRE(memlens_restore(&undo, NULL) == MEMLENS_INVALID_ARGUMENT && set_aside_now() == found);
    }
}

static int fail_on_tenth_candidate(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user;
    (void)stream;
    return candidate->index == 10 ? 42 : 0;
}

static void a_failed_callback_leaves_the_state(struct fixture *fixture)
{
    const struct memlens_setting own = {fixture->set_aside_max, fixture->job.in, MIB, 0.5f, .misses_stream = 1};
    struct memlens_workload workload = fixture_workload(fixture);
    struct memlens_tuning tuning;
    struct memlens_error error;
    struct memlens_undo undo;

    workload.reset = fail_on_tenth_candidate;
    MUST(memlens_apply(&own, fixture->stream, &undo, NULL));
    REQUIRE(memlens_tune(&workload, &tuning, &error) == MEMLENS_CALLBACK_FAILED);
    REQUIRE(strstr(error.message, "reset callback returned 42"));

    struct cudaAccessPolicyWindow window = window_now(fixture->stream);

    REQUIRE(set_aside_now() == own.set_aside && window.base_ptr == own.window_base && window.num_bytes == MIB);
    REQUIRE(window.hitRatio == 0.5f && window.missProp == cudaAccessPropertyStreaming);
    MUST(memlens_restore(&undo, NULL));
}

/* The same work whatever the candidate: a launch's own window replaces the stream's. */
static int ignore_the_window(void *user, const struct memlens_setting *candidate, void *stream)
{
    const struct fixture *fixture = user;
    struct cudaAccessPolicyWindow elsewhere = {fixture->sums, sizeof *fixture->sums, 1,
                                               .hitProp = cudaAccessPropertyNormal};
    struct reuse_launch launch = {.window = &elsewhere, .stream = stream};

    (void)candidate;
    return reuse_read_hot(&fixture->job, &launch, fixture->sums) || reuse_combine(&fixture->job, &launch);
}

/* A smaller set-aside can be worth advising by itself on some GPUs, but a window must not be. */
static void require_no_window(struct fixture fixture, memlens_callback *step, enum memlens_advice advice)
{
    struct memlens_workload workload = fixture_workload(&fixture);
    struct memlens_tuning tuning;
    size_t found = set_aside_now();

    workload.step = step;
    if (advice == MEMLENS_ADVICE_ALREADY_RESIDENT) /* any case would do */
        workload.stream = NULL;
    MUST(memlens_tune(&workload, &tuning, NULL));
    printf("%s: %.3f, resident %.2f\n", tuning.reason, tuning.speedup, tuning.resident_before);
    REQUIRE(set_aside_now() == found && window_now(fixture.stream).num_bytes == 0);
    REQUIRE(tuning.setting.window_bytes == 0);
    if (tuning.advice != MEMLENS_ADVICE_APPLY)
        REQUIRE(tuning.advice == advice && tuning.speedup == 1 && tuning.setting.set_aside == found);
    fixture_close(&fixture);
}

static void advises_no_change_with_a_reason(size_t l2_bytes)
{
    require_no_window(fixture_open(REUSE_SWEEP, l2_bytes / 32, l2_bytes / 8), fixture_step,
                      MEMLENS_ADVICE_ALREADY_RESIDENT);
    require_no_window(fixture_open(REUSE_GATHER, 40 * l2_bytes, 10 * l2_bytes), fixture_step, MEMLENS_ADVICE_TOO_LARGE);
    require_no_window(fixture_open(REUSE_NOTHING, l2_bytes / 4, 4 * l2_bytes), ignore_the_window,
                      MEMLENS_ADVICE_NO_EFFECT);
}

static size_t host_bytes_in_use(void)
{
    struct mallinfo2 info = mallinfo2();

    return info.uordblks + info.hblkhd;
}

/* The first cycles let the driver fill its own caches. */
static void leaks_nothing(const struct fixture *fixture, long cycles)
{
    enum { FIRST = 100 };
    size_t host = 0, device_free = 0, device_free_after, total;
    double seconds[FIRST];

    for (long cycle = 0; cycle < FIRST + cycles; cycle++) {
        struct memlens_residency *residency;
        struct memlens_reading reading;

        if (cycle == FIRST) {
            MUST(cudaMemGetInfo(&device_free, &total));
            host = host_bytes_in_use();
        }
        MUST(memlens_residency_create(fixture->job.hot, fixture->job.hot_bytes, fixture->stream, &residency, NULL));

        double start = clock_seconds();

        MUST(memlens_residency_read(residency, &reading, NULL));
        seconds[cycle % FIRST] = clock_seconds() - start;
        memlens_residency_destroy(residency);
    }

    long long grown = (long long)host_bytes_in_use() - (long long)host;

    MUST(cudaMemGetInfo(&device_free_after, &total));
    printf("%ld cycles: the heap grew by %lld bytes, device memory by %lld; a reading takes %.3f ms\n", cycles, grown,
           (long long)device_free - (long long)device_free_after, 1e3 * median_in_place(seconds, FIRST));
    REQUIRE(device_free_after >= device_free && grown < 16 * cycles); /* less than the smallest block a cycle */
}

int main(void)
{
    size_t l2_bytes = device_attribute(cudaDevAttrL2CacheSize);
    struct fixture fixture = fixture_open(REUSE_NOTHING, l2_bytes / 4, 4 * l2_bytes);

    refuses_what_it_cannot_read(&fixture);
    sees_which_half_persists(&fixture);
    refuses_impossible_settings(&fixture);
    a_failed_callback_leaves_the_state(&fixture);
    leaks_nothing(&fixture, 1000);
    fixture_close(&fixture);
    advises_no_change_with_a_reason(l2_bytes);
    return 0;
}
