/*
 * Which pointer an address comes from. An address is taken to be one pointer plus offsets, and an offset to be a
 * product, a shifted or widened number, or a constant under 4 GiB. Nothing else is known to be one, so a sum of two
 * 64-bit arguments may come from either.
 */
#ifndef BINARIES_ORIGINS_H
#define BINARIES_ORIGINS_H

#include <stdint.h>

#include "base/support/text.h"

/* A pointer is a number that stands for a place in the kernel's arguments, or one of these. */
enum { NO_POINTER, POINTER_TO_VARIABLE };

enum {
    NO_ARGUMENT = -1,
    ANY_BYTE = -1,
    ARGUMENTS_MOST = 32768,
    ARGUMENT_BYTES_MOST = 32768,
    POINTER_BYTES = 8,
    POINTERS_MOST = 3
};

/* The pointer at that byte of an argument, which may be a struct. NO_POINTER if either number is too large. */
uint32_t pointer_at(size_t argument, size_t byte);

/* Where the argument itself lies, which PTX may copy among registers before it loads a pointer from there. */
uint32_t place_of_argument(size_t argument);

/* What a register may hold, whichever way the code was reached. {0} says that no way has been found. */
struct origin {
    uint32_t pointers[POINTERS_MOST]; /* in rising order, and then NO_POINTER */
    bool may_be_small;                /* a constant alone, such as a null pointer, through which nothing is accessed */
    bool may_be_offset;               /* offsets alone */
    bool may_be_other;                /* such as what was loaded from memory */
};

#define ORIGIN_UNKNOWN ((struct origin){.may_be_other = true})

/* How an instruction makes an address of its inputs a, b and c: it sums the terms named. With none it is unknown. */
enum {
    TERM_A = 1,
    TERM_B = 2,
    TERM_C = 4,
    TERM_OFFSET = 8,
    ONE_OF_THE_TERMS = 16, /* it chooses among them instead */
    LOADED_FROM_A = 32,    /* it loads from the place of an argument, at the byte that b gives */
};

struct origin origin_of_terms(unsigned terms, const struct origin inputs[3]);

/* What is loaded from that byte on of a place, and what any other use but a copy makes of one. */
struct origin origin_loaded_from(struct origin place, size_t byte);
struct origin origin_without_places(struct origin origin);

/* Adds what the other may be. False if that was all there. */
bool origin_include(struct origin *origin, struct origin other);

/* The origin of an address that is accessed: where it has no pointer, one has been lost track of. */
struct origin origin_of_address(struct origin origin);

/* The argument that all of an accessed address's pointers are in, or NO_ARGUMENT. */
int origin_argument(const struct origin *origin);

/* Whether one of its pointers is in the argument: at that byte, or with ANY_BYTE anywhere. */
bool origin_names(const struct origin *origin, int argument, int byte);

/* A pointer in the arguments that both have, or NO_POINTER. Variables are not told apart, so they do not count. */
uint32_t pointer_in_common(const struct origin *a, const struct origin *b);

int origin_order(const struct origin *a, const struct origin *b);

/* "0", "1+16" inside a struct, "0 or 2", "variable", "unknown" */
void describe_origin(const struct origin *origin, struct text *out);

#endif
