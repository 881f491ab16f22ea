/* An instruction as text, which PTX and machine code spell much alike: @GUARD OPCODE.MODIFIER... OPERAND, ... */
#ifndef BINARIES_WORDS_H
#define BINARIES_WORDS_H

#include "analysis/binaries/module.h"

#define BLANKS " \t\n\f\v"

enum { OPERANDS_MOST = 12 };

struct instruction {
    const char *guard;              /* empty without one */
    const char *opcode, *modifiers; /* the second with dots between them */
    char *operands[OPERANDS_MOST];  /* the missing ones are empty, and the last place has the last of any more */
    size_t operand_count;
};

/* Cuts up the text, in place; it must start with a blank. Commas in brackets of any sort part no operands. */
struct instruction instruction_from(char *text);

/* `predicate` is the number of the register that the guard names. */
struct guard guard_from(const struct instruction *instruction, size_t predicate);
const char *predicate_name(const struct instruction *instruction);

bool has_modifier(const struct instruction *instruction, const char *modifier);

/* What is inside the brackets that end an operand, for the first or the second such operand. Empty without one. */
char *address_in(const struct instruction *instruction, bool second);

/* The first of a table, ended by a NULL word, that is among the modifiers; or else that last row. */
const struct qualifier *qualifier_of(const struct instruction *instruction, const struct qualifier *table);

/* Ends the next word at *cursor with a NUL, and moves on. Empty when there is none. */
char *next_word(char **cursor, const char *separators);

/* The same for the next text in double quotes, whose escapes it undoes: compilers write all but ASCII in octal. */
char *next_quoted(char **cursor);

/* A whole number as C spells it, or an unknown operand. */
struct operand number_operand(const char *text);

#endif
