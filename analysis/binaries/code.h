/*
 * One function, of PTX or of machine code, cut down to what decides its policies and addresses: assignments and
 * jumps. Its reader adds the steps in order, and then asks what the marked ones give.
 */
#ifndef BINARIES_CODE_H
#define BINARIES_CODE_H

#include "analysis/binaries/origins.h"
#include "analysis/binaries/values.h"
#include "base/support/store.h"

struct operand {
    enum { OPERAND_UNKNOWN, OPERAND_NUMBER, OPERAND_REGISTER, OPERAND_DEFAULT_DESCRIPTOR, OPERAND_POINTER } sort;
    uint64_t number;
};

#define NUMBER(value) ((struct operand){OPERAND_NUMBER, (uint64_t)(value)})
#define POINTER(pointer) ((struct operand){OPERAND_POINTER, (pointer)})

enum step_sort {
    STEP_ASSIGN,
    STEP_ASK_POLICY, /* these two compute like an assignment, for the caller of code_answer */
    STEP_ASK_ADDRESS,
    STEP_LABEL,
    STEP_JUMP, /* goes to the label or on; STEP_STOP follows one that always goes */
    STEP_CALL,
    STEP_STOP,
    STEP_SUBROUTINE, /* starts one of the callees that machine code keeps after their kernel */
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

/* What the step computes, given the origins of those of its operands that are registers. */
struct origin origin_of_step(const struct step *step, const struct origin registers[3]);

/* Starts as {0}. Running out of memory sets `failed`. */
struct code {
    struct step *steps;
    size_t count;
    struct names labels;
    size_t subroutines;               /* the first STEP_SUBROUTINE, or 0 */
    bool (*calls_change)(size_t reg); /* whether a call to other code may; NULL if none does */
    bool failed;
};

void code_add(struct code *code, struct step step);
/* Labels of one name in different scopes are different labels. */
void code_add_flow(struct code *code, enum step_sort sort, const char *label, const char *scope);

/* Whether each label, by its number, stands in the code. To be freed; NULL when out of memory. */
bool *code_find_labels(const struct code *code);

/* One for each step that asks, in order. */
struct answers {
    struct value *policies;
    struct origin *addresses;
};

/*
 * Both arrays are to be freed, and one is NULL when out of memory. The work is in proportion to the code, and what
 * would take more is unknown.
 */
struct answers code_answer(const struct code *code, const bool *label_stands);

void code_free(struct code *code);

#endif
