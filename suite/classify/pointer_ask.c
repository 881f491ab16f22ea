/* Puts the questions, and turns the answers into words that hold no address. */
#include "suite/classify/pointer_answers.h"
#include "suite/common/check_support.h"

#define WORD_FROM(words, index) ((size_t)(index) < COUNT_OF(words) ? (words)[index] : "other")

const char *kind_word(enum memlens_kind kind)
{
    static const char *const words[] = {"unknown", "pageable", "pinned", "device", "managed"};

    return WORD_FROM(words, kind);
}

const char *cuda_kind_word(enum memlens_kind kind)
{
    static const char *const words[] = {"unknown", "unregistered", "host", "device", "managed"};

    return WORD_FROM(words, kind);
}

const char *allocator_word(enum memlens_allocator allocator)
{
    static const char *const words[] = {"unknown", "plain", "pool", "vmm"};

    return WORD_FROM(words, allocator);
}

const char *access_word(enum memlens_access access)
{
    static const char *const words[] = {"unknown", "no", "yes", "if-mapped"};

    return WORD_FROM(words, access);
}

static const char *ordinal_word(const struct subject *subject, int ordinal)
{
    return ordinal < 0 ? "negative" : ordinal == subject->ordinal ? "same" : "other";
}

/* "same" is the address that this side was given for the byte, or else the one asked about. */
static const char *alias_word(const struct subject *subject, size_t offset, const char *side, uint64_t alias)
{
    return address_word((void *)alias, (void *)((uintptr_t)(side ? side : subject->address) + offset));
}

static const char *range_word(const struct subject *subject, uint64_t start, uint64_t bytes)
{
    if (!start && !bytes)
        return "zero";
    if (start != (uintptr_t)subject->address - subject->range_offset)
        return "other-start";
    return bytes >= subject->range_offset + subject->bytes && bytes <= subject->range_bytes_most ? "allocation"
                                                                                                 : "other-size";
}

static void *byte_of(const struct subject *subject, size_t offset)
{
    return (void *)((uintptr_t)subject->address + offset);
}

void ask_runtime(const struct subject *subject, size_t offset, struct answers *answers)
{
    static const char *const types[] = {"unregistered", "host", "device", "managed"};
    /* Starts with a wrong answer in each field, in case one is not written. */
    struct cudaPointerAttributes got = {(enum cudaMemoryType)COUNT_OF(types), INT32_MAX, .devicePointer = &got,
                                        .hostPointer = &got};
    cudaError_t result = cudaPointerGetAttributes(&got, byte_of(subject, offset));

    answers->to[ASK_RUNTIME] = WORD_FROM(types, got.type);
    answers->to[ASK_RUNTIME_DEVICE] = ordinal_word(subject, got.device);
    answers->to[ASK_RUNTIME_DEVICE_POINTER] =
        alias_word(subject, offset, subject->device, (uintptr_t)got.devicePointer);
    answers->to[ASK_RUNTIME_HOST_POINTER] = alias_word(subject, offset, subject->host, (uintptr_t)got.hostPointer);
    for (int question = ASK_RUNTIME; result != cudaSuccess && question < ASK_SINGULAR; question++)
        answers->to[question] = runtime_word(result);
}

enum slot { TYPE, MANAGED, ORDINAL, DEVICE_POINTER, HOST_POINTER, CONTEXT, POOL, START, SIZE, MAPPED, SLOT_COUNT };

/* Both platforms are little-endian, so a narrower answer in a zeroed slot reads as itself. */
struct reply {
    CUresult status[SLOT_COUNT];
    uint64_t value[SLOT_COUNT];
};

static const char *unless_failed(const struct reply *reply, enum slot slot, const char *word)
{
    return reply->status[slot] == CUDA_SUCCESS ? word : driver_word(reply->status[slot]);
}

static void word_reply(const struct subject *subject, size_t offset, const struct reply *reply, const char **to)
{
    static const char *const types[] = {"unregistered", "host", "device", "array", "unified"};
    const uint64_t *value = reply->value;
    const char *type = unless_failed(reply, TYPE, WORD_FROM(types, value[TYPE]));
    const char *range = unless_failed(reply, SIZE, range_word(subject, value[START], value[SIZE]));

    to[DRIVER_KIND] = unless_failed(reply, MANAGED, value[MANAGED] ? "managed" : type);
    to[DRIVER_MEMORY_TYPE] = type;
    to[DRIVER_DEVICE] = unless_failed(reply, ORDINAL, ordinal_word(subject, (int)value[ORDINAL]));
    to[DRIVER_DEVICE_POINTER] =
        unless_failed(reply, DEVICE_POINTER, alias_word(subject, offset, subject->device, value[DEVICE_POINTER]));
    to[DRIVER_HOST_POINTER] =
        unless_failed(reply, HOST_POINTER, alias_word(subject, offset, subject->host, value[HOST_POINTER]));
    to[DRIVER_CONTEXT] = unless_failed(reply, CONTEXT, address_word((void *)value[CONTEXT], subject->context));
    to[DRIVER_POOL] = unless_failed(reply, POOL, address_word((void *)value[POOL], subject->pool));
    to[DRIVER_RANGE] = unless_failed(reply, START, range);
    to[DRIVER_MAPPED] = unless_failed(reply, MAPPED, yes_or_no(value[MAPPED]));
}

void ask_driver(const struct subject *subject, size_t offset, struct answers *answers)
{
    CUpointer_attribute attributes[SLOT_COUNT] = {
        [TYPE] = CU_POINTER_ATTRIBUTE_MEMORY_TYPE,          [MANAGED] = CU_POINTER_ATTRIBUTE_IS_MANAGED,
        [ORDINAL] = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,    [DEVICE_POINTER] = CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        [HOST_POINTER] = CU_POINTER_ATTRIBUTE_HOST_POINTER, [CONTEXT] = CU_POINTER_ATTRIBUTE_CONTEXT,
        [POOL] = CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,       [START] = CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        [SIZE] = CU_POINTER_ATTRIBUTE_RANGE_SIZE,           [MAPPED] = CU_POINTER_ATTRIBUTE_MAPPED,
    };
    const struct driver *driver = driver_open();
    CUdeviceptr address = (CUdeviceptr)byte_of(subject, offset);
    struct reply singular = {0}, plural = {0};
    void *slots[SLOT_COUNT];

    for (size_t i = 0; i < SLOT_COUNT; i++) {
        singular.status[i] = driver->cuPointerGetAttribute(&singular.value[i], attributes[i], address);
        slots[i] = &plural.value[i];
    }

    CUresult result = driver->cuPointerGetAttributes(SLOT_COUNT, attributes, slots, address);

    for (size_t i = 0; i < SLOT_COUNT; i++)
        plural.status[i] = result;
    word_reply(subject, offset, &singular, &answers->to[ASK_SINGULAR]);
    word_reply(subject, offset, &plural, &answers->to[ASK_PLURAL]);
}

static const char *reach_word(const struct subject *subject, size_t offset, const char *side,
                              enum memlens_access access, const void *alias)
{
    bool usable = same_string(alias_word(subject, offset, side, (uintptr_t)alias), "same");

    return access == MEMLENS_ACCESS_YES && !usable ? "yes-at-a-wrong-address" : access_word(access);
}

void ask_memlens(const struct subject *subject, size_t offset, struct answers *answers)
{
    struct memlens_pointer pointer;
    struct memlens_pointer_details details;

    if (memlens_classify(byte_of(subject, offset), &pointer) != MEMLENS_OK ||
        memlens_inspect(byte_of(subject, offset), &details) != MEMLENS_OK) {
        for (int question = ASK_MEMLENS; question < QUESTION_COUNT; question++)
            answers->to[question] = "error";
        return;
    }
    answers->to[ASK_MEMLENS] = kind_word(pointer.kind);
    answers->to[ASK_MEMLENS_DEVICE] = ordinal_word(subject, pointer.device);
    answers->to[ASK_MEMLENS_RANGE] = range_word(subject, (uintptr_t)pointer.base, pointer.size);
    answers->to[ASK_MEMLENS_ALLOCATOR] = allocator_word(details.allocator);
    answers->to[ASK_MEMLENS_HOST_ACCESS] =
        reach_word(subject, offset, subject->host, details.host_access, details.host_address);
    answers->to[ASK_MEMLENS_DEVICE_ACCESS] =
        reach_word(subject, offset, subject->device, details.device_access, details.device_address);
}
