/*
 * One function, of PTX or of machine code, cut down to what decides its policies: assignments and jumps. Its reader
 * adds the steps in order, and then asks what the marked ones give.
 */
#ifndef BINARIES_CODE_H
#define BINARIES_CODE_H

#include "analysis/binaries/values.h"
#include "base/support/store.h"

struct operand {
    enum { OPERAND_UNKNOWN, OPERAND_NUMBER, OPERAND_REGISTER, OPERAND_DEFAULT_DESCRIPTOR } sort;
    uint64_t number;
};

#define NUMBER(value) ((struct operand){OPERAND_NUMBER, (uint64_t)(value)})

enum step_sort {
    STEP_ASSIGN,
    STEP_ASK, /* computes like an assignment, for the caller of code_answer */
    STEP_LABEL,
    STEP_JUMP, /* goes to the label or on; STEP_STOP follows one that always goes */
    STEP_CALL,
    STEP_STOP,
};

/* The register that decides whether an instruction runs. {0} for one that always does. */
struct guard {
    enum { GUARD_NONE, GUARD_IF, GUARD_UNLESS } sense;
    size_t predicate;
};

struct step {
    enum step_sort sort;
    struct formula formula;
    struct guard guard;
    size_t target; /* the register or the label */
    struct operand operands[3];
};

/* Starts as {0}. Running out of memory sets `failed`. */
struct code {
    struct step *steps;
    size_t count;
    struct names labels;
    size_t subroutines;    /* the first step of the callees that machine code keeps with their kernel, or 0 */
    size_t call_registers; /* a call to other code may change the registers below this number */
    bool failed;
};

void code_add(struct code *code, struct step step);
/* Labels of one name in different scopes are different labels. */
void code_add_flow(struct code *code, enum step_sort sort, const char *label, const char *scope);

/* Whether each label, by its number, stands in the code. To be freed; NULL when out of memory. */
bool *code_find_labels(const struct code *code);

/*
 * The value of each STEP_ASK, in order. To be freed; NULL when out of memory. The work is in proportion to the code,
 * and what would take more is unknown.
 */
struct value *code_answer(const struct code *code, const bool *label_stands);

void code_free(struct code *code);

#endif
