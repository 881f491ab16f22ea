/* What can be told of a register without running the code, and how instructions change that. */
#ifndef BINARIES_VALUES_H
#define BINARIES_VALUES_H

#include <stdbool.h>
#include <stdint.h>

/* A number of which some bits are known. Those of them that are 1 are in `ones`. */
struct bits {
    uint64_t known, ones;
};

enum { ALTERNATIVES_MOST = 4 };

/* One of these, whichever way the code was reached. {0} says that no way to reach it has been found. */
struct value {
    struct bits alternatives[ALTERNATIVES_MOST];
    unsigned char count;
    bool may_be_default; /* the descriptor that the driver passes for accesses without a policy */
};

#define VALUE_UNKNOWN ((struct value){.count = 1})

/* Only what compilers build policies with. The inputs are a, b and c. */
enum operation {
    OP_UNKNOWN,
    OP_MOVE,
    OP_SELECT, /* c ? a : b */
    OP_LOGIC,  /* bit by bit, from a truth table */
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_MULTIPLY_ADD, /* a * b + c */
    OP_PACK,         /* a is the low half and b the high one */
    OP_EQUAL,
    OP_UNEQUAL,
    OP_TRUNCATE,  /* the float a as a whole number */
    OP_ADD_SHARE, /* the policy a, for the share b of accesses, a float */
};

/* A truth table is an expression in these. */
enum { TABLE_A = 0xF0, TABLE_B = 0xCC, TABLE_C = 0xAA };

struct formula {
    unsigned char operation;
    unsigned char width; /* of the result, in bits */
    unsigned char table;
    unsigned char terms; /* what it makes of addresses: see origins.h */
};

struct value value_of_formula(struct formula formula, const struct value inputs[3]);

/* Adds the other's alternatives. False if they were all there. */
bool value_include(struct value *value, const struct value *other);

#endif
