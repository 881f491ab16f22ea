/* The pointer queries, as a list of questions whose answers are short words. Asking and expecting are kept apart. */
#ifndef SUITE_CLASSIFY_POINTER_ANSWERS_H
#define SUITE_CLASSIFY_POINTER_ANSWERS_H

#include "harness/trial/trial.h"
#include "memlens.h"

/* What is at a range of addresses, known from how it was made. */
struct subject {
    char *address;
    size_t bytes;
    size_t range_offset;     /* of `address` in its allocation or reservation */
    size_t range_bytes_most; /* allocators may round the size up this far */
    enum memlens_kind kind;  /* unknown where CUDA's documents say nothing, so that answers are only recorded */
    enum memlens_allocator allocator;
    int ordinal;
    char *host, *device; /* each side's address of the first byte; NULL where that side has no access */
    void *context;       /* the one it was made in; NULL if that is not the current one */
    void *pool;
};

/* What both the singular and the plural driver query are asked. */
enum driver_question {
    DRIVER_KIND,
    DRIVER_MEMORY_TYPE,
    DRIVER_DEVICE,
    DRIVER_DEVICE_POINTER,
    DRIVER_HOST_POINTER,
    DRIVER_CONTEXT,
    DRIVER_POOL,
    DRIVER_RANGE,
    DRIVER_MAPPED,
    DRIVER_QUESTIONS
};

enum question {
    ASK_RUNTIME,
    ASK_RUNTIME_DEVICE,
    ASK_RUNTIME_DEVICE_POINTER,
    ASK_RUNTIME_HOST_POINTER,
    ASK_SINGULAR, /* plus a driver_question */
    ASK_PLURAL = ASK_SINGULAR + DRIVER_QUESTIONS,
    ASK_MEMLENS = ASK_PLURAL + DRIVER_QUESTIONS,
    ASK_MEMLENS_DEVICE,
    ASK_MEMLENS_RANGE,
    ASK_MEMLENS_ALLOCATOR,
    ASK_MEMLENS_HOST_ACCESS,
    ASK_MEMLENS_DEVICE_ACCESS,
    QUESTION_COUNT
};

/* The words are static. Among expected answers, NULL stands for one that is not documented. */
struct answers {
    const char *to[QUESTION_COUNT];
};

const char *kind_word(enum memlens_kind kind);
const char *allocator_word(enum memlens_allocator allocator);
const char *access_word(enum memlens_access access);

/* The runtime's and the driver's word for a kind: "unregistered", "host", "device" or "managed". */
const char *cuda_kind_word(enum memlens_kind kind);

/* Each fills in its own questions for the byte at `offset`. Only the first makes a context current. */
void ask_runtime(const struct subject *subject, size_t offset, struct answers *answers);
void ask_driver(const struct subject *subject, size_t offset, struct answers *answers);
void ask_memlens(const struct subject *subject, size_t offset, struct answers *answers);

/* From a thread on which this GPU's context is current. */
struct answers expected_answers(const struct gpu *gpu, const struct subject *subject);

/* Asks everything about the first, middle and last byte, with one row a question. It may be called again. */
void examine_subject(struct trial *t, const struct subject *subject);

#endif
