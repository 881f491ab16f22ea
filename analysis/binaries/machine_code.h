/* Between the two halves of the reader of machine code: that of the listing, and that of instructions. */
#ifndef BINARIES_MACHINE_CODE_H
#define BINARIES_MACHINE_CODE_H

#include "analysis/binaries/words.h"

/* R0 is register 0, UR0 is UNIFORM, P0 is PREDICATES, and UP0 comes after the last of those. */
enum { UNIFORM = 256, PREDICATES = 2 * UNIFORM, PREDICATE_COUNT = 32, NOT_A_REGISTER = PREDICATES + PREDICATE_COUNT };

struct machine_function {
    struct module *module;
    unsigned long default_descriptor; /* its offset in constant bank 0, or 0 if that is not known */
    struct function_facts facts;
};

/* A function takes its first parameters in the pairs from R4 to R15, and one that it is given there is followed. */
void machine_take_parameters(struct code *code);

/* The registers for parameters and results. The rest are kept, or the code does not read them after the call. */
bool machine_calls_change(size_t reg);

/* The text must start with a blank. `offset` is the instruction's in its section. */
void machine_take_instruction(const struct machine_function *function, size_t offset, char *text);

#endif
