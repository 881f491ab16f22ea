/* Which answers CUDA's documents promise for each kind of address, and the rows that compare them. */

#include "suite/classify/pointer_answers.h"
#include "suite/common/check_support.h"

#define DRIVER_NAMES(first, query)                                                                                     \
    [(first) + DRIVER_KIND] = #query, [(first) + DRIVER_MEMORY_TYPE] = #query " memory type",                          \
               [(first) + DRIVER_DEVICE] = #query " device",                                                           \
               [(first) + DRIVER_DEVICE_POINTER] = #query " device pointer",                                           \
               [(first) + DRIVER_HOST_POINTER] = #query " host pointer",                                               \
               [(first) + DRIVER_CONTEXT] = #query " context", [(first) + DRIVER_POOL] = #query " pool",               \
               [(first) + DRIVER_RANGE] = #query " range", [(first) + DRIVER_MAPPED] = #query " mapped"

static const char *const question_names[QUESTION_COUNT] = {
    [ASK_RUNTIME] = "runtime",
    [ASK_RUNTIME_DEVICE] = "runtime device",
    [ASK_RUNTIME_DEVICE_POINTER] = "runtime device pointer",
    [ASK_RUNTIME_HOST_POINTER] = "runtime host pointer",
    DRIVER_NAMES(ASK_SINGULAR, singular),
    DRIVER_NAMES(ASK_PLURAL, plural),
    [ASK_MEMLENS] = "memlens",
    [ASK_MEMLENS_DEVICE] = "memlens device",
    [ASK_MEMLENS_RANGE] = "memlens range",
    [ASK_MEMLENS_ALLOCATOR] = "memlens allocator",
    [ASK_MEMLENS_HOST_ACCESS] = "memlens host access",
    [ASK_MEMLENS_DEVICE_ACCESS] = "memlens device access",
};

static void expect_of_both(struct answers *expected, enum driver_question question, const char *word)
{
    expected->to[ASK_SINGULAR + question] = expected->to[ASK_PLURAL + question] = word;
}

static void expect_nothing_there(struct answers *expected)
{
    expected->to[ASK_MEMLENS] = "pageable";
    expected->to[ASK_MEMLENS_DEVICE] = "negative";
    expected->to[ASK_MEMLENS_RANGE] = "zero";
}

static void expect_reservation(struct answers *expected)
{
    expect_nothing_there(expected);
    expected->to[ASK_PLURAL + DRIVER_RANGE] = "allocation";
    expected->to[ASK_PLURAL + DRIVER_MAPPED] = "no";
    expected->to[ASK_MEMLENS_HOST_ACCESS] = expected->to[ASK_MEMLENS_DEVICE_ACCESS] = "no";
}

/* With ATS or HMM such memory is no longer foreign to the GPU, and the documents do not say what the driver answers. */
static void expect_foreign(const struct gpu *gpu, const struct subject *subject, struct answers *expected)
{
    expect_nothing_there(expected);
    expected->to[ASK_MEMLENS_HOST_ACCESS] = "if-mapped";
    expected->to[ASK_MEMLENS_DEVICE_ACCESS] = gpu->pageable_access ? "if-mapped" : "no";
    if (!subject->address)
        return;
    expected->to[ASK_RUNTIME] = expected->to[ASK_PLURAL + DRIVER_KIND] = "unregistered";
    if (gpu->pageable_access)
        return;
    expected->to[ASK_RUNTIME_DEVICE_POINTER] = "zero";
    expected->to[ASK_SINGULAR + DRIVER_KIND] = expected->to[ASK_SINGULAR + DRIVER_MEMORY_TYPE] = "invalid-value";
    expected->to[ASK_SINGULAR + DRIVER_CONTEXT] = expected->to[ASK_SINGULAR + DRIVER_DEVICE_POINTER] = "invalid-value";
}

static void expect_aliases(const struct gpu *gpu, const struct subject *subject, struct answers *expected)
{
    expected->to[ASK_RUNTIME_DEVICE_POINTER] = subject->device ? "same" : "zero";
    expected->to[ASK_PLURAL + DRIVER_DEVICE_POINTER] = subject->device ? "same" : NULL;
    expected->to[ASK_SINGULAR + DRIVER_DEVICE_POINTER] = subject->device ? "same" : "invalid-value";
    expected->to[ASK_MEMLENS_DEVICE_ACCESS] = yes_or_no(subject->device);
    expected->to[ASK_MEMLENS_HOST_ACCESS] = yes_or_no(subject->host);
    if (!subject->host && gpu->integrated) /* its device memory is the host's, and may well be mapped */
        return;
    expected->to[ASK_RUNTIME_HOST_POINTER] = subject->host ? "same" : "zero";
    expected->to[ASK_PLURAL + DRIVER_HOST_POINTER] = subject->host ? "same" : NULL;
    expected->to[ASK_SINGULAR + DRIVER_HOST_POINTER] = subject->host ? "same" : "invalid-value";
}

static void expect_allocation(const struct gpu *gpu, const struct subject *subject, struct answers *expected)
{
    bool plain = subject->allocator == MEMLENS_ALLOCATOR_PLAIN;
    bool two_addresses = subject->host && subject->device && subject->host != subject->device;

    expected->to[ASK_RUNTIME] = cuda_kind_word(subject->kind);
    expected->to[ASK_MEMLENS] = kind_word(subject->kind);
    expected->to[ASK_MEMLENS_ALLOCATOR] = allocator_word(subject->allocator);
    expect_of_both(expected, DRIVER_KIND, cuda_kind_word(subject->kind));
    expect_of_both(expected, DRIVER_MAPPED, "yes");
    expect_of_both(expected, DRIVER_POOL, subject->pool ? "same" : "zero");
    expect_aliases(gpu, subject, expected);
    /* Pools and mappings of host or managed memory are made for a location, not for the current device. */
    if (plain || subject->kind == MEMLENS_KIND_DEVICE) {
        expected->to[ASK_RUNTIME_DEVICE] = expected->to[ASK_MEMLENS_DEVICE] = "same";
        expect_of_both(expected, DRIVER_DEVICE, "same");
    }
    if (plain)
        expect_of_both(expected, DRIVER_CONTEXT, subject->context ? "same" : "other");
    else if (subject->pool && subject->kind == MEMLENS_KIND_DEVICE)
        expect_of_both(expected, DRIVER_CONTEXT, "zero");
    /* The range is documented for device pointers. For a host pool's memory drivers give an offset as the start. */
    if (!two_addresses && !(subject->pool && subject->kind == MEMLENS_KIND_PINNED)) {
        expect_of_both(expected, DRIVER_RANGE, "allocation");
        expected->to[ASK_MEMLENS_RANGE] = "allocation";
    }
}

struct answers expected_answers(const struct gpu *gpu, const struct subject *subject)
{
    struct answers expected = {0};

    if (subject->kind == MEMLENS_KIND_UNKNOWN)
        return expected;
    if (subject->kind != MEMLENS_KIND_PAGEABLE)
        expect_allocation(gpu, subject, &expected);
    else if (subject->allocator == MEMLENS_ALLOCATOR_VMM)
        expect_reservation(&expected);
    else
        expect_foreign(gpu, subject, &expected);
    return expected;
}

/* Different answers to one question are joined, so that none hides another. */
static void record(struct trial *t, const char *what, const char *word)
{
    const struct finding *so_far = t->ended ? NULL : outcome_finding(t->outcome, what, CLASS_OBSERVATION);
    char joined[sizeof so_far->text];

    if (so_far && list_contains(so_far->text, '/', word))
        return;
    FORMAT_STRING(joined, "%s%s%s", so_far ? so_far->text : "", so_far && *so_far->text ? "/" : "", word);
    observe_text(t, what, "%s", joined);
}

void examine_subject(struct trial *t, const struct subject *subject)
{
    const size_t offsets[] = {0, subject->bytes / 2, subject->bytes - 1};
    struct answers expected = expected_answers(&t->machine->gpu, subject), got;

    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        ask_runtime(subject, offsets[i], &got);
        ask_driver(subject, offsets[i], &got);
        ask_memlens(subject, offsets[i], &got);
        for (size_t question = 0; question < QUESTION_COUNT; question++) {
            if (expected.to[question])
                expect_text(t, question_names[question], got.to[question], expected.to[question]);
            else
                record(t, question_names[question], got.to[question]);
        }
    }
}
