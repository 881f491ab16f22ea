/* The classify group fails on the right rows when CUDA answers wrongly, and expects what each platform documents. */
#include "checks/stage_node.h"
#include "driver/wrapper.h"
#include "kernels/checks/work.h"
#include "machines/described.h"
#include "simulated/blocks.h"
#include "suite/classify/pointer_answers.h"
#include "unit.h"

#define SERVER "gpus=8"
#define GRACE_HOPPER "gpus=4 ats=1"

/* All zeros is a correct CUDA. The runtime asks the driver, so a fault of the driver's shows in both. */
static struct pointer_faults {
    bool runtime_says_host, driver_says_host, managed_flag_lost, foreign_is_an_error, last_byte_unknown;
    bool kernel_reads_wrongly, no_alias_for_pageable;
    int ordinal_error;
    size_t size_error;
} faults;

static CUdeviceptr as_understood(CUdeviceptr address)
{
    return faults.last_byte_unknown && !block_at((char *)address + 1) ? address + 1 : address;
}

static void spoil(CUpointer_attribute attribute, void *answer)
{
    if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE && faults.driver_says_host)
        *(unsigned *)answer = CU_MEMORYTYPE_HOST;
    if (attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED && faults.managed_flag_lost)
        *(unsigned *)answer = 0;
    if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *(int *)answer += faults.ordinal_error;
    if (attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
        *(size_t *)answer -= faults.size_error;
}

HOOK(cuPointerGetAttribute, 0, void *answer, CUpointer_attribute attribute, CUdeviceptr address)
{
    CUresult result = real_cuPointerGetAttribute(answer, attribute, as_understood(address));

    spoil(attribute, answer);
    return result;
}

HOOK(cuPointerGetAttributes, 0, unsigned count, CUpointer_attribute *attributes, void **answers, CUdeviceptr address)
{
    CUresult result = real_cuPointerGetAttributes(count, attributes, answers, as_understood(address));

    for (unsigned i = 0; i < count; i++)
        spoil(attributes[i], answers[i]);
    return result;
}

REAL(cudaPointerGetAttributes);
FAKE(cudaPointerGetAttributes);
cudaError_t __wrap_cudaPointerGetAttributes(struct cudaPointerAttributes *answer, const void *pointer)
{
    cudaError_t result = __real_cudaPointerGetAttributes(answer, pointer);
    bool foreign = answer->type == cudaMemoryTypeUnregistered;

    if (faults.runtime_says_host)
        answer->type = cudaMemoryTypeHost;
    if (foreign && faults.no_alias_for_pageable)
        answer->devicePointer = NULL;
    return foreign && faults.foreign_is_an_error ? cudaErrorInvalidValue : result;
}

REAL(work_peek);
FAKE(work_peek);
cudaError_t __wrap_work_peek(void *scratch, uintptr_t address, struct peek *peek)
{
    cudaError_t result = __real_work_peek(scratch, address, peek);

    peek->byte += faults.kernel_reads_wrongly;
    return result;
}

static void run_with(const char *name, const char *node, struct pointer_faults wanted)
{
    char id[CASE_ID_BYTES];

    FORMAT_STRING(id, "classify/pointer/%s", name);
    stage_node(node, 3);
    faults = wanted;
    stage_run(id);
    faults = (struct pointer_faults){0};
}

static void right_answers_pass(void **state)
{
    static const char *const names[] = {
        "memory=device",   "memory=pool",  "memory=vmm", "memory=managed", "memory=pinned",
        "memory=host-vmm", "stack",        "static",     "malloc",         "mmap",
        "prot-none",       "null-pointer", "wild"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        run_with(names[i], SERVER, (struct pointer_faults){0});
        assert_all_pass();
        run_with(names[i], GRACE_HOPPER, (struct pointer_faults){0});
        assert_all_pass();
    }
}

static void the_four_answers_are_short_words(void **state)
{
    (void)state;
    run_with("malloc", SERVER, (struct pointer_faults){0});
    assert_string_equal(stage_row("runtime")->text, "unregistered");
    assert_string_equal(stage_row("singular")->text, "invalid-value");
    assert_string_equal(stage_row("plural")->text, "unregistered");
    assert_string_equal(stage_row("memlens")->text, "pageable");
}

static void wrong_answers_fail_their_rows(void **state)
{
    static const struct {
        const char *name;
        struct pointer_faults faults;
        const char *failing;
    } table[] = {
        {"memory=device", {.runtime_says_host = true}, "runtime"},
        {"memory=device",
         {.driver_says_host = true},
         "runtime,singular,plural,memlens,memlens host access,no context: memlens"},
        {"memory=managed",
         {.managed_flag_lost = true},
         "runtime,singular,plural,memlens,memlens host access,no context: memlens"},
        {"memory=device", {.ordinal_error = -3}, "runtime device,singular device,plural device,memlens device"},
        {"memory=pinned", {.ordinal_error = 1}, "runtime device,singular device,plural device,memlens device"},
        {"memory=device", {.size_error = 1}, "singular range,plural range,memlens range"},
        {"memory=pool", {.kernel_reads_wrongly = true}, "kernel reads it"},
        {"malloc", {.foreign_is_an_error = true}, "runtime,runtime device pointer"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        run_with(table[i].name, SERVER, table[i].faults);
        assert_rows(STATUS_FAIL, table[i].failing);
    }
}

static void a_failure_says_expected_got_and_source(void **state)
{
    (void)state;
    run_with("memory=device", SERVER, (struct pointer_faults){.last_byte_unknown = true});
    assert_int_equal(stage_row("runtime")->status, STATUS_FAIL);
    assert_true(starts_with(stage_row("runtime")->detail,
                            "expected device, got unregistered; source: cudaPointerGetAttributes"));
    assert_string_equal(stage_row("plural memory type")->text, "device/unregistered");
}

static void a_missing_alias_for_reachable_memory_warns(void **state)
{
    (void)state;
    run_with("malloc", GRACE_HOPPER, (struct pointer_faults){.no_alias_for_pageable = true});
    assert_rows(STATUS_WARN, "device pointer is offered");
}

static void expectations_follow_the_platform(void **state)
{
    char byte = 0, alias = 0;
    const struct subject heap = {&byte, 1, .kind = MEMLENS_KIND_PAGEABLE, .host = &byte};
    const struct subject device = {&byte, 1, .kind = MEMLENS_KIND_DEVICE, .device = &byte};
    const struct subject aliased = {&byte, 1, .kind = MEMLENS_KIND_PINNED, .host = &byte, .device = &alias};
    const struct gpu t4 = tesla_t4(), grace = grace_hopper_gpu(), orin = jetson_orin();

    (void)state;
    assert_string_equal(expected_answers(&t4, &heap).to[ASK_RUNTIME_DEVICE_POINTER], "zero");
    assert_string_equal(expected_answers(&t4, &heap).to[ASK_MEMLENS_DEVICE_ACCESS], "no");
    assert_string_equal(expected_answers(&grace, &heap).to[ASK_RUNTIME], "unregistered");
    assert_string_equal(expected_answers(&grace, &heap).to[ASK_MEMLENS_DEVICE_ACCESS], "if-mapped");
    assert_null(expected_answers(&grace, &heap).to[ASK_RUNTIME_DEVICE_POINTER]);
    assert_null(expected_answers(&grace, &heap).to[ASK_SINGULAR]);
    assert_string_equal(expected_answers(&t4, &device).to[ASK_RUNTIME_HOST_POINTER], "zero");
    assert_null(expected_answers(&orin, &device).to[ASK_RUNTIME_HOST_POINTER]);
    assert_null(expected_answers(&t4, &aliased).to[ASK_MEMLENS_RANGE]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_pass),
        cmocka_unit_test(the_four_answers_are_short_words),
        cmocka_unit_test(wrong_answers_fail_their_rows),
        cmocka_unit_test(a_failure_says_expected_got_and_source),
        cmocka_unit_test(a_missing_alias_for_reachable_memory_warns),
        cmocka_unit_test(expectations_follow_the_platform),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
