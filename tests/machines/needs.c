/* What is run and what is skipped on each kind of GPU. */
#include <string.h>

#include "base/support/text.h"
#include "described.h"
#include "harness/memory/buffer_cache.h"
#include "unit.h"

static const char *lacks(struct gpu gpu, unsigned needs)
{
    static struct machine machine; /* the reason may point into it */

    machine.gpu = gpu;
    machine.host.huge_pages = true;
    return machine_lacks(&machine, needs);
}

static bool mentions(const char *reason, const char *words)
{
    return reason && strstr(reason, words);
}

/* `expected` names the kinds that a kernel cannot use, each followed by a space. */
static void assert_unreachable(struct gpu gpu, const char *expected)
{
    struct text names = {0};

    for (size_t i = 0; i < all_kinds.count; i++)
        if (lacks(gpu, memory_kinds[i].needs | memory_kinds[i].gpu_needs))
            text_printf(&names, "%s ", memory_kinds[i].term.name);
    assert_string_equal(text_string(&names), expected);
    text_free(&names);
}

static const char *refusal(struct gpu gpu, const char *kind, size_t bytes, size_t host_available)
{
    const struct machine machine = {.gpu = gpu};
    const struct buffer_cache cache = {.machine = &machine};

    return buffer_cache_refusal(&cache, (struct buffer_request){memory_kind_named(kind), .bytes = bytes},
                                host_available);
}

static void grace_hopper_reaches_malloc_memory(void **state)
{
    (void)state;
    assert_unreachable(grace_hopper_gpu(), "peer ");
    assert_null(lacks(grace_hopper_gpu(), NEEDS_WINDOW | NEEDS_SET_ASIDE | NEEDS_CLUSTERS));
    assert_true(mentions(lacks(grace_hopper_gpu(), NEEDS_PEER), "one GPU"));
}

static void a_server_has_peers(void **state)
{
    struct gpu isolated = server_gpu(3);

    (void)state;
    assert_unreachable(server_gpu(3), "pageable ");
    isolated.peer = -1;
    assert_null(lacks(isolated, NEEDS_SECOND_GPU));
    assert_true(mentions(lacks(isolated, NEEDS_PEER), "peer access"));
}

static void mig_and_mps_take_the_set_aside_and_leave_the_hints(void **state)
{
    struct gpu under_mps = server_gpu(0);

    (void)state;
    under_mps.mps = true;
    assert_true(mentions(lacks(mig_slice(), NEEDS_SET_ASIDE), "MIG"));
    assert_true(mentions(lacks(under_mps, NEEDS_SET_ASIDE), "MPS"));
    assert_null(lacks(mig_slice(), NEEDS_CACHE_HINTS | NEEDS_WINDOW));
    assert_null(lacks(under_mps, NEEDS_CACHE_HINTS | NEEDS_WINDOW | NEEDS_BULK));
    assert_true(mentions(lacks(mig_slice(), NEEDS_WHOLE_HOPPER), "a whole GPU"));
    assert_true(mentions(lacks(under_mps, NEEDS_WHOLE_HOPPER), "a whole GPU"));
    assert_null(lacks(grace_hopper_gpu(), NEEDS_WHOLE_HOPPER));
}

static void an_exclusive_gpu_has_no_second_process(void **state)
{
    struct gpu gpu = server_gpu(0);

    (void)state;
    gpu.exclusive = true;
    assert_unreachable(gpu, "ipc pageable ");
    assert_true(mentions(machine_lacks(&(struct machine){.gpu = gpu}, NEEDS_HUGE_PAGES), "huge pages"));
}

static void managed_memory_scales_with_the_slice(void **state)
{
    (void)state;
    assert_null(refusal(mig_slice(), "managed", 2 * GIB, 500 * GIB));
    assert_true(mentions(refusal(mig_slice(), "managed", 3 * GIB, 500 * GIB), "quarter"));
    assert_null(refusal(server_gpu(0), "managed", 3 * GIB, 500 * GIB));
}

static void a_t4_has_no_l2_control(void **state)
{
    const struct gpu gpu = tesla_t4();

    (void)state;
    assert_true(mentions(lacks(gpu, NEEDS_CACHE_HINTS), "8.0"));
    assert_true(mentions(lacks(gpu, NEEDS_WINDOW), "8.0"));
    assert_true(mentions(lacks(gpu, NEEDS_SET_ASIDE), "8.0"));
    assert_true(mentions(lacks(gpu, NEEDS_CLUSTERS), "9.0"));
    assert_true(mentions(lacks(gpu, NEEDS_BULK), "9.0"));
    assert_unreachable(gpu, "compressible managed-pool host-vmm host-pool pageable peer cluster ");
    assert_int_equal((int)gpu_peak_bandwidth(&gpu), 320);
}

static void an_integrated_gpu_spends_host_memory(void **state)
{
    const struct gpu gpu = jetson_orin();

    (void)state;
    assert_unreachable(gpu, "compressible ipc managed-host managed-pool host-vmm host-pool pageable peer cluster ");
    assert_true(gpu_peak_bandwidth(&gpu) == 0);
    assert_true(mentions(refusal(gpu, "device", 8 * GIB, 12 * GIB), "host memory"));
    assert_null(refusal(tesla_t4(), "device", 8 * GIB, 12 * GIB));
}

static void an_unusable_gpu_gives_its_own_reason(void **state)
{
    struct gpu gpu = {.state = GPU_UNUSABLE, .reason = "cuInit failed"};

    (void)state;
    assert_string_equal(lacks(gpu, NEEDS_WINDOW), "cuInit failed");
    assert_null(lacks(gpu, NEEDS_FRESH_PROCESS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grace_hopper_reaches_malloc_memory),
        cmocka_unit_test(a_server_has_peers),
        cmocka_unit_test(mig_and_mps_take_the_set_aside_and_leave_the_hints),
        cmocka_unit_test(an_exclusive_gpu_has_no_second_process),
        cmocka_unit_test(managed_memory_scales_with_the_slice),
        cmocka_unit_test(a_t4_has_no_l2_control),
        cmocka_unit_test(an_integrated_gpu_spends_host_memory),
        cmocka_unit_test(an_unusable_gpu_gives_its_own_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
