#include "analysis/binaries/words.h"

#include <stdlib.h>
#include <string.h>

char *next_word(char **cursor, const char *separators)
{
    char *word = *cursor + strspn(*cursor, separators), *end = word + strcspn(word, separators);

    *cursor = end + (*end != '\0');
    *end = '\0';
    return word;
}

char *next_quoted(char **cursor)
{
    char *at = strchrnul(*cursor, '"'), *start = at + (*at != '\0'), *end = start;

    for (at = start; *at && *at != '"';) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *end++ = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            at += 4;
        } else {
            at += starts_with(at, "\\\\") || starts_with(at, "\\\"");
            *end++ = *at++;
        }
    }
    *cursor = at + (*at != '\0');
    *end = '\0';
    return start;
}

static char *next_operand(char **cursor)
{
    char *start = *cursor + strspn(*cursor, BLANKS), *end = start;

    for (size_t depth = 0; *(end += strcspn(end, ",[]{}()")) && (depth || *end != ','); end++) {
        if (strchr("[{(", *end))
            depth++;
        else if (*end != ',' && depth)
            depth--;
    }
    *cursor = end + (*end != '\0');
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return start;
}

struct instruction instruction_from(char *text)
{
    struct instruction instruction = {.guard = ""};
    char *end = strchr(text, '\0'), *opcode;

    text += strspn(text, BLANKS);
    if (*text == '@') {
        size_t marks = strspn(text, "@!" BLANKS);
        bool negated = memchr(text, '!', marks) != NULL;

        /* Blanks may follow the marks. It moves back as the opcode will, which would overwrite its NUL. */
        text += marks - 1 - negated;
        memcpy(text, "@!", 1U + negated);

        char *guard = next_word(&text, BLANKS);

        instruction.guard = memmove(guard - 1, guard, strlen(guard) + 1);
    }
    opcode = text + strspn(text, BLANKS);
    text = opcode + strcspn(opcode, BLANKS "[{(%");

    /* An operand may follow without a blank, and the opcode then moves back to make room for its NUL. */
    opcode = memmove(opcode - 1, opcode, (size_t)(text - opcode));
    text[-1] = '\0';
    instruction.opcode = next_word(&opcode, ".");
    instruction.modifiers = opcode;
    for (size_t i = 0; i < OPERANDS_MOST; i++)
        instruction.operands[i] = end;
    while (text[strspn(text, BLANKS)]) {
        instruction.operand_count += instruction.operand_count < OPERANDS_MOST;
        instruction.operands[instruction.operand_count - 1] = next_operand(&text);
    }
    return instruction;
}

struct guard guard_from(const struct instruction *instruction, size_t predicate)
{
    if (!*instruction->guard)
        return (struct guard){0};
    return (struct guard){instruction->guard[1] == '!' ? GUARD_UNLESS : GUARD_IF, predicate};
}

const char *predicate_name(const struct instruction *instruction)
{
    return instruction->guard + strspn(instruction->guard, "@!");
}

bool has_modifier(const struct instruction *instruction, const char *modifier)
{
    return list_contains(instruction->modifiers, '.', modifier);
}

char *address_in(const struct instruction *instruction, bool second)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        char *bracket = strrchr(instruction->operands[i], '[');

        if (bracket && !second)
            return bracket + 1;
        second &= !bracket;
    }
    return strchr(instruction->operands[0], '\0');
}

const struct qualifier *qualifier_of(const struct instruction *instruction, const struct qualifier *table)
{
    while (table->word && !has_modifier(instruction, table->word))
        table++;
    return table;
}

struct operand number_operand(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 0);

    return end > text && (!*end || same_string(end, "U")) ? NUMBER(number) : (struct operand){0};
}
