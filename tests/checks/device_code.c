/* The abi, space and hint groups fail on the right rows when a kernel or the toolkit gives a wrong result. */
#include <string.h>

#include "checks/stage.h"
#include "harness/trial/gpu.h"
#include "kernels/checks/layout.h"
#include "kernels/checks/properties.h"
#include "kernels/checks/spaces.h"
#include "kernels/pattern.h"
#include "machines/described.h"
#include "suite/abi/atomics.h"
#include "suite/common/defects.h"
#include "suite/hint/results.h"
#include "suite/hint/shapes.h"
#include "unit.h"

static struct {
    struct layout layout;
    struct space_answer space;
    struct property_words constant, run_time;
    struct version cccl;
} answers;

FAKE(trial_scratch);
void *__wrap_trial_scratch(const struct trial *t)
{
    static _Alignas(max_align_t) char scratch[TRIAL_SCRATCH_BYTES];

    (void)t;
    return scratch;
}

static void run_case(const char *id)
{
    struct trial *t = stage_begin(id, tesla_t4());

    t->cell->run(t);
    for (size_t i = t->cleanup_count; i > 0; i--)
        t->cleanups[i - 1].release(t->cleanups[i - 1].resource);
}

FAKE(layout_in_kernel);
cudaError_t __wrap_layout_in_kernel(void *scratch, struct layout *layout)
{
    (void)scratch;
    *layout = answers.layout;
    return cudaSuccess;
}

FAKE(spaces_ask);
cudaError_t __wrap_spaces_ask(void *scratch, const void *given, struct space_answers *all)
{
    (void)scratch;
    (void)given;
    *all = (struct space_answers){.of[OBJECT_SHARED] = answers.space};
    return cudaSuccess;
}

FAKE(property_constant_words);
struct property_words __wrap_property_constant_words(void)
{
    return answers.constant;
}

FAKE(property_run_time_words);
struct property_words __wrap_property_run_time_words(void)
{
    return answers.run_time;
}

FAKE(toolkit_cccl_version);
struct version __wrap_toolkit_cccl_version(void)
{
    return answers.cccl;
}

static void a_truncated_size(void **state)
{
    (void)state;
    answers.layout = layout_in_host_cpp();
    run_case("abi/layout/kernel");
    assert_all_pass();
    answers.layout.types[1].size = 4;
    run_case("abi/layout/kernel");
    assert_rows(STATUS_FAIL, "size_t");
    answers.layout = layout_in_host_cpp();
    answers.layout.types[0].alignment = 4;
    answers.layout.char_is_signed ^= 1;
    run_case("abi/layout/kernel");
    assert_rows(STATUS_FAIL, "void *,char");
}

static void a_broken_list(void **state)
{
    enum { NODES = 8 };
    static struct list list;
    struct trial *t = stage_begin("abi/atomic-list/device", tesla_t4());
    struct list_node *nodes = list.nodes;
    const struct {
        const char *what;
        struct list_node *after_the_fourth;
    } table[] = {
        {"whole", &nodes[4]},
        {"lost", &nodes[5]},
        {"cut", NULL},
        {"circle", &nodes[1]},
        {"beyond", &nodes[NODES]},
        {"truncated", (struct list_node *)((uintptr_t)&nodes[4] & UINT8_MAX)},
    };

    (void)state;
    list.head = &nodes[0];
    for (size_t i = 0; i + 1 < NODES; i++)
        nodes[i].next = &nodes[i + 1];
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        nodes[3].next = table[i].after_the_fourth;
        expect_whole_list(t, table[i].what, &list, &list, NODES);
    }
    assert_rows(STATUS_FAIL, "lost,cut,circle,beyond,truncated");
}

static void system_atomics_follow_the_platform(void **state)
{
    const struct gpu grace = grace_hopper_gpu(), server = server_gpu(0), orin = jetson_orin();

    (void)state;
    assert_null(system_atomics_lack(&grace, TYPE_PINNED));
    assert_null(system_atomics_lack(&grace, TYPE_PAGEABLE));
    assert_null(system_atomics_lack(&server, TYPE_MANAGED));
    assert_non_null(system_atomics_lack(&server, TYPE_PINNED));
    assert_non_null(system_atomics_lack(&server, TYPE_PAGEABLE));
    assert_non_null(system_atomics_lack(&orin, TYPE_MANAGED));
}

static void a_wrong_space(void **state)
{
    static const struct {
        struct space_answer answer;
        const char *failing;
    } table[] = {
        {{SPACE_SHARED, SPACE_SHARED, SPACE_SHARED, 1}, ""},
        {{0, SPACE_SHARED, SPACE_SHARED, 1}, "visible pointer"},
        {{SPACE_SHARED, SPACE_SHARED | SPACE_GLOBAL, SPACE_SHARED, 1}, "hidden pointer"},
        {{SPACE_SHARED, SPACE_SHARED, SPACE_LOCAL, 0}, "isspacep,converts to its space and back"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        answers.space = table[i].answer;
        run_case("space/object/shared");
        assert_rows(STATUS_FAIL, table[i].failing);
    }
}

static void a_changed_result(void **state)
{
    struct trial *t = stage_begin("hint/results/machine-code", tesla_t4());
    uint32_t out[100];

    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(out); i++)
        out[i] = pattern(5, i) + i;
    expect_hinted_output(t, "right", out, COUNT_OF(out), 5);
    expect_hinted_output(t, "stale", out, COUNT_OF(out), 6);
    out[COUNT_OF(out) - 1] ^= 1;
    expect_hinted_output(t, "last bit", out, COUNT_OF(out), 5);
    assert_rows(STATUS_FAIL, "stale,last bit");
}

static void a_discard_that_reaches_too_far(void **state)
{
    static const struct {
        const char *what;
        size_t changed;
        bool discarded, rewrite;
    } table[] = {
        {"first inside", 100, true, false}, {"last inside", 149, true, false}, {"before", 99, true, false},
        {"after", 150, true, false},        {"rewritten", 120, true, true},    {"applied", 120, false, false},
    };
    struct trial *t = stage_begin("hint/results/machine-code", tesla_t4());
    unsigned char bytes[300];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        struct span_job job = {bytes, sizeof bytes, 9, .offset = 100, .length = 50, .rewrite = table[i].rewrite};

        for (size_t byte = 0; byte < sizeof bytes; byte++)
            bytes[byte] = (unsigned char)(pattern(job.seed, byte) + (byte == table[i].changed));
        expect_span_output(t, table[i].what, bytes, &job, table[i].discarded);
    }
    assert_rows(STATUS_FAIL, "before,after,rewritten,applied");
}

static void hints_are_found_in_their_own_function(void **state)
{
    static const char ptx[] = ".extern .func (.param .b32 r) declared(\n.param .b64 p\n)\n;\n"
                              ".visible .entry plain(\n.param .u64 p\n)\n{\n\t{\n\tcall declared;\n\t}\n\tret;\n}\n"
                              ".visible .entry plain_hinted(\n)\n{\n\t{\n\t}\n\tld.global.L2::cache_hint.u32;\n}\n";

    (void)state;
    assert_int_equal(hint_fate_in(ptx, "plain"), HINT_LOST);
    assert_int_equal(hint_fate_in(ptx, "plain_hinted"), HINT_KEPT);
    assert_int_equal(hint_fate_in(ptx, "declared"), HINT_NO_FUNCTION);
    assert_int_equal(hint_fate_in(ptx, "hinted"), HINT_NO_FUNCTION);
}

static const struct property_words sound = {1, {1, 2, 3, 4}, {0, 2, 3, 4}, {5, 6, 7, 4}};

static void a_wrong_encoding(void **state)
{
    (void)state;
    answers.constant = sound;
    run_case("hint/encoding");
    assert_all_pass();
    answers.constant.tags[TAG_NORMAL] = sound.tags[TAG_GLOBAL];
    run_case("hint/encoding");
    assert_rows(STATUS_FAIL, "tags differ,normal is its fraction 1");
}

static void assert_verdict(const char *id, const char *metric, enum status status, const char *detail)
{
    run_case(id);
    assert_int_equal(stage_row(metric)->status, status);
    assert_true(*detail ? strstr(stage_row(metric)->detail, detail) != NULL : !*stage_row(metric)->detail);
}

/* The behaviour decides whether a defect shows, and the version only whether that is news. */
static void defects_are_found_apart_and_by_behaviour(void **state)
{
    static const struct {
        struct version cccl;
        bool fraction_shows, host_shows;
        enum status fraction, host;
        const char *fraction_detail, *host_detail;
    } table[] = {
        {{3, 0, 1}, true, false, STATUS_KNOWN, STATUS_PASS, "docs/defects/fraction_ignored.cu", ""},
        {{3, 2, 0}, false, true, STATUS_PASS, STATUS_KNOWN, "", "workaround: declare the property constexpr"},
        {{3, 0, 1}, false, true, STATUS_PASS, STATUS_WARN, "no longer shows", "not listed for CCCL 3.0.1"},
        {{9, 0, 0}, true, false, STATUS_WARN, STATUS_PASS, "not listed for CCCL 9.0.0", ""},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        answers.cccl = table[i].cccl;
        answers.constant = sound;
        if (table[i].fraction_shows)
            answers.constant.quarters[2] = sound.quarters[0];
        answers.run_time = table[i].host_shows ? (struct property_words){0} : answers.constant;
        assert_verdict("hint/fraction-is-encoded", "fractions differ", table[i].fraction, table[i].fraction_detail);
        assert_verdict("hint/built-on-host", "same as the constant", table[i].host, table[i].host_detail);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_truncated_size),
        cmocka_unit_test(a_broken_list),
        cmocka_unit_test(system_atomics_follow_the_platform),
        cmocka_unit_test(a_wrong_space),
        cmocka_unit_test(a_changed_result),
        cmocka_unit_test(a_discard_that_reaches_too_far),
        cmocka_unit_test(hints_are_found_in_their_own_function),
        cmocka_unit_test(a_wrong_encoding),
        cmocka_unit_test(defects_are_found_apart_and_by_behaviour),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
