/* The classify group fails on the right rows when CUDA answers wrongly, and expects what each platform documents. */
#include "checks/fake_pointers.h"
#include "checks/stage.h"
#include "machines/described.h"
#include "suite/classify/pointer_answers.h"
#include "unit.h"

static void run_with(const char *name, struct gpu gpu, struct pointer_faults faults)
{
    char id[CASE_ID_BYTES];

    FORMAT_STRING(id, "classify/pointer/%s", name);
    fake_reset(faults);
    fake.pageable_access = gpu.pageable_access;
    stage_case(id, gpu);
}

static void right_answers_pass(void **state)
{
    static const char *const names[] = {
        "memory=device",   "memory=pool",  "memory=vmm", "memory=managed", "memory=pinned",
        "memory=host-vmm", "stack",        "static",     "malloc",         "mmap",
        "prot-none",       "null-pointer", "wild"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        run_with(names[i], server_gpu(3), (struct pointer_faults){0});
        assert_all_pass();
        run_with(names[i], grace_hopper_gpu(), (struct pointer_faults){0});
        assert_all_pass();
    }
}

static void the_four_answers_are_short_words(void **state)
{
    (void)state;
    run_with("malloc", server_gpu(0), (struct pointer_faults){0});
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
         "singular,plural,memlens,memlens host access,no context: memlens"},
        {"memory=managed",
         {.managed_flag_lost = true},
         "singular,plural,memlens,memlens host access,no context: memlens"},
        {"memory=device", {.ordinal_error = -3}, "runtime device,singular device,plural device,memlens device"},
        {"memory=pinned", {.ordinal_error = 1}, "runtime device,singular device,plural device,memlens device"},
        {"memory=device", {.size_error = 1}, "singular range,plural range,memlens range"},
        {"memory=pool", {.kernel_reads_wrongly = true}, "kernel reads it"},
        {"malloc", {.foreign_is_an_error = true}, "runtime,runtime device pointer"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        run_with(table[i].name, server_gpu(3), table[i].faults);
        assert_rows(STATUS_FAIL, table[i].failing);
    }
}

static void a_failure_says_expected_got_and_source(void **state)
{
    (void)state;
    run_with("memory=device", server_gpu(0), (struct pointer_faults){.last_byte_unknown = true});
    assert_int_equal(stage_row("runtime")->status, STATUS_FAIL);
    assert_true(starts_with(stage_row("runtime")->detail,
                            "expected device, got unregistered; source: cudaPointerGetAttributes"));
    assert_string_equal(stage_row("plural memory type")->text, "device/unregistered");
}

static void a_missing_alias_for_reachable_memory_warns(void **state)
{
    (void)state;
    run_with("malloc", grace_hopper_gpu(), (struct pointer_faults){.no_alias_for_pageable = true});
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
