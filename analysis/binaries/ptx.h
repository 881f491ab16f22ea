/* Between the two halves of the PTX reader: that of statements and blocks, and that of instructions. */
#ifndef BINARIES_PTX_H
#define BINARIES_PTX_H

#include "analysis/binaries/words.h"

/* A pair of braces, whose registers and labels hide those of the same name outside. The function's own is the first. */
struct scope {
    size_t outer;
    bool has_registers;
};

enum { SCOPE_DEPTH_MOST = 64 };

struct ptx_function {
    struct module *module;
    struct scope *scopes;
    size_t scope_count, scope, depth;
    struct names registers; /* by name and scope */
    struct names families;  /* the same for %r<9>, which declares %r0 to %r8, as %r */
    size_t *family_sizes;
    struct names parameters; /* in the order of the heading */
    size_t passed_bytes;     /* how far the next call's parameters have been filled */
    bool is_kernel;
};

/* A scope's number as the second half of a name. */
struct scope_name {
    char text[24];
};

struct scope_name name_of_scope(size_t scope);

/* Takes what follows `.reg`. */
void ptx_declare_registers(struct ptx_function *function, char *declaration);

/* The text must start with a blank. */
void ptx_take_instruction(struct ptx_function *function, char *text);

#endif
