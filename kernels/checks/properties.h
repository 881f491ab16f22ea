/* What <cuda/annotated_ptr> does in host code. None of this needs a GPU. */
#ifndef KERNELS_CHECKS_PROPERTIES_H
#define KERNELS_CHECKS_PROPERTIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum property_tag { TAG_GLOBAL, TAG_NORMAL, TAG_STREAMING, TAG_PERSISTING, TAG_COUNT };
enum { PROPERTY_QUARTERS = 4 };

/* Properties converted to uint64_t. */
struct property_words {
    uint64_t by_default;
    uint64_t tags[TAG_COUNT];
    uint64_t whole[TAG_COUNT];            /* each tag with the fraction 1; `global` takes no fraction */
    uint64_t quarters[PROPERTY_QUARTERS]; /* persisting with the fractions 1/4 to 1 */
};

struct property_words property_constant_words(void);
struct property_words property_run_time_words(void);

/* A persisting range at an address that is not dereferenced. */
uint64_t property_range_word(uintptr_t address, size_t leading_bytes, size_t total_bytes);

struct property_traits {
    size_t static_pointer_bytes, shared_pointer_bytes, dynamic_pointer_bytes; /* of annotated_ptr */
    int enumerators[TAG_COUNT]; /* as cudaAccessProperty; none for `global` */
};

struct property_traits property_types(void);

/* What host code gets from an annotated_ptr to `words`, with a static or a run-time property. */
struct annotated_use {
    const void *default_pointer, *pointer, *converted, *element; /* the last is &pointer[index] */
    bool default_is_true, is_true;
    uint32_t first, indexed;
    ptrdiff_t difference; /* from words to words + index */
};

struct annotated_use property_use_annotated(uint32_t *words, ptrdiff_t index, bool dynamic);

const void *property_associate(uint32_t *words, enum property_tag tag);

/* Applies persisting and then normal. */
void property_apply(void *memory, size_t bytes);

/* The bytes of an annotated_ptr with a persisting range over all of the words. */
void property_annotate(uint32_t *words, size_t count, uint64_t bytes[2]);

#ifdef __cplusplus
}
#endif

#endif
