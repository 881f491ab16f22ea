/*
 * What each instruction of machine code does to registers, to the flow of control and to global memory. An access names
 * a descriptor, desc[URn], which is a pair of registers that holds either a policy or what the driver passes for
 * accesses without one. Of a policy and of an address, only the high half is followed.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/binaries/machine_code.h"

/* R7 and UR7, also with a suffix such as .reuse. */
static size_t register_in(const char *text)
{
    bool uniform = *text == 'U';

    text += uniform;
    if (text[0] != 'R' || text[1] < '0' || text[1] > '9')
        return NOT_A_REGISTER;

    unsigned long number = strtoul(text + 1, NULL, 10);

    return number < UNIFORM ? number + (uniform ? UNIFORM : 0) : NOT_A_REGISTER;
}

static size_t predicate_in(const char *text)
{
    bool uniform = *text == 'U';

    text += uniform;
    if (text[0] != 'P' || text[1] < '0' || text[1] > '9')
        return NOT_A_REGISTER;
    return PREDICATES + (size_t)(text[1] - '0') + (uniform ? PREDICATE_COUNT / 2 : 0);
}

static struct guard guard_of(const struct instruction *instruction)
{
    return guard_from(instruction, predicate_in(predicate_name(instruction)));
}

/* `word` counts the 32-bit words of an operand that has several. */
static struct operand operand_from(const struct machine_function *function, const char *text, unsigned word)
{
    static const char bank[] = "c[0x0][0x";
    const char *suffix = strchrnul(text, '.');
    struct operand number = number_operand(text);

    if (starts_with(text, "RZ") || starts_with(text, "URZ") || starts_with(text, "SRZ"))
        return NUMBER(0);
    if (register_in(text) != NOT_A_REGISTER && (!*suffix || same_string(suffix, ".reuse")))
        return (struct operand){OPERAND_REGISTER, register_in(text) + word};
    if (starts_with(text, bank)) {
        size_t byte = strtoul(text + strlen(bank), NULL, 16) + 4UL * word;

        return function->default_descriptor && byte == function->default_descriptor + 4
                   ? (struct operand){.sort = OPERAND_DEFAULT_DESCRIPTOR}
                   : POINTER(pointer_ending_at(&function->facts, byte));
    }
    /* Bank 4 has the addresses of variables, unless the linker is still to fill them in. SWIN is shared memory. */
    if (starts_with(text, "c[0x4][") || starts_with(text, "32@hi(") || same_string(text, "SR_SWINHI"))
        return POINTER(POINTER_TO_VARIABLE);
    number.number = word < 2 ? (uint32_t)(number.number >> 32 * word) : 0;
    return number;
}

static const struct qualifier qualifiers[] = {
    {"ELL2", HINT_PERSISTING, ""},
    {"PML2", HINT_PERSISTING, ""},
    {"EFL2", HINT_STREAMING, ""},
    {"EF", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"LU", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"NA", HINT_STREAMING, DETAIL_NO_ALLOCATE},
    {"EL", HINT_NONE, DETAIL_L1_ONLY},
    {NULL, HINT_NONE, ""},
};

/* [R2.64+0x10], [UR4] or [R2.U32+UR4]: a sum of constants and of at most two registers, pairs unless they say U32. */
static struct step address_step(const struct machine_function *function, char *inside, struct guard guard)
{
    struct step step = {STEP_ASK_ADDRESS, {.width = 32}, .guard = guard};

    for (int i = 0; i < 2; i++) {
        char *term = next_word(&inside, "+]");
        const char *name = next_word(&term, ".");

        if (register_in(name) == NOT_A_REGISTER || starts_with(term, "U32"))
            continue;
        step.operands[i] = operand_from(function, name, 1);
        step.formula.terms |= (unsigned char)(TERM_A << i);
    }
    return step;
}

static void take_access(const struct machine_function *function, const struct instruction *instruction)
{
    static const struct {
        const char *opcodes, *modifiers; /* the second is how they start */
        enum access_sort sort;
        bool second; /* of its two addresses is the one in global memory, or of the tensor map */
    } rows[] = {
        {"LDG LD LDGMC", "", ACCESS_LOAD, false},
        {"STG ST", "", ACCESS_STORE, false},
        {"ATOMG ATOM REDG RED", "", ACCESS_ATOMIC, false},
        {"LDGSTS", "", ACCESS_ASYNC_COPY, true},
        {"UTMALDG", "", ACCESS_BULK_LOAD, true},
        {"UBLKCP", "S.G", ACCESS_BULK_LOAD, true},
        {"UTMASTG UTMAREDG", "", ACCESS_BULK_STORE, true},
        {"UBLKCP UBLKRED", "G.S", ACCESS_BULK_STORE, false},
        {"UTMAPF", "", ACCESS_PREFETCH, true},
        {"UBLKPF", "", ACCESS_PREFETCH, false},
        {"CCTL", "E.PF2", ACCESS_PREFETCH, false},
        {"CCTL", "E.PML2", ACCESS_PREFETCH, false},
        {"CCTL", "E.DML2", ACCESS_PRIORITY, false},
    };
    struct step policy = {STEP_ASK_POLICY, {OP_MOVE, .width = 32}, .guard = guard_of(instruction)};
    size_t row = 0, i = 0;

    while (row < COUNT_OF(rows) && !(list_contains(rows[row].opcodes, ' ', instruction->opcode) &&
                                     starts_with(instruction->modifiers, rows[row].modifiers)))
        row++;
    if (row == COUNT_OF(rows))
        return;

    struct step address = address_step(function, address_in(instruction, rows[row].second), policy.guard);

    while (i < instruction->operand_count && !starts_with(instruction->operands[i], "desc["))
        i++;
    if (i < instruction->operand_count) {
        char *pair = instruction->operands[i] + strlen("desc[");
        const char *name = next_word(&pair, "]");

        /* An async copy may keep an address in the pair's low half, and then names the high half itself. */
        policy.operands[0] = operand_from(function, name, register_in(name) % 2 == 0);
    }
    module_add_access(function->module, rows[row].sort, qualifier_of(instruction, qualifiers),
                      i < instruction->operand_count ? &policy : NULL, address);
}

/* How many registers an instruction writes from its first. Too many would only make a policy or an address unknown. */
static unsigned words_written(const struct instruction *instruction)
{
    const char *opcode = instruction->opcode, *modifiers = instruction->modifiers;

    if (has_modifier(instruction, "128") || has_modifier(instruction, "256") || strstr(opcode, "MMA") ||
        list_contains("TEX TLD TLD4 TXD SULD LDSM LDTM", ' ', opcode))
        return 4;
    if (strstr(opcode, "SHF"))
        return 1;
    return strstr(modifiers, "64") || strstr(modifiers, "WIDE") || *opcode == 'D' ||
                   (starts_with(opcode, "CS2") && !*modifiers)
               ? 2
               : 1;
}

/* Which of an instruction's sources, counted from 1, are the formula's inputs. ONE stands for that number. */
enum { ONE = OPERANDS_MOST };

/* The first that fits an instruction counts. */
static const struct recipe {
    const char *opcodes;
    const char *modifiers; /* any of these, with - for none; NULL for all */
    enum operation operation;
    unsigned char terms;
    unsigned char inputs[3];
} recipes[] = {
    {"MOV UMOV LDC ULDC LDCU CS2R S2R S2UR", "- 64 128", OP_MOVE, TERM_A, {1}},
    {"R2UR", "- BROADCAST", OP_MOVE, TERM_A, {1}},
    {"SEL USEL", "- 64", OP_SELECT, TERM_A | TERM_B | ONE_OF_THE_TERMS, {1, 2}},
    {"LOP3 ULOP3", "LUT", OP_LOGIC, TERM_A | TERM_B | TERM_C, {1, 2, 3}},
    {"SHF USHF", "L.U32", OP_SHIFT_LEFT, TERM_OFFSET, {1, 2}},
    {"SHF USHF", "R.U32.HI", OP_SHIFT_RIGHT, TERM_OFFSET, {3, 2}},
    {"USHF", "R.U32", OP_SHIFT_RIGHT, TERM_OFFSET, {1, 2}},
    {"SHF USHF", NULL, OP_UNKNOWN, TERM_OFFSET, {0}},
    {"IMAD UIMAD", "- U32 MOV MOV.U32 SHL SHL.U32 IADD", OP_MULTIPLY_ADD, TERM_C | TERM_OFFSET, {1, 2, 3}},
    {"IMAD UIMAD", NULL, OP_UNKNOWN, TERM_C | TERM_OFFSET, {1, 2, 3}},
    {"VIADD", "-", OP_MULTIPLY_ADD, TERM_A | TERM_C, {1, ONE, 2}},
    {"IADD3 UIADD3", NULL, OP_UNKNOWN, TERM_A | TERM_B | TERM_C, {1, 2, 3}},
    {"IADD UIADD", NULL, OP_UNKNOWN, TERM_A | TERM_B, {1, 2}},
    {"LEA ULEA", NULL, OP_UNKNOWN, TERM_B | TERM_OFFSET, {0, 2}},
};

static const struct recipe *recipe_of(const struct instruction *instruction, char *const *sources)
{
    const char *modifiers = *instruction->modifiers ? instruction->modifiers : "-";

    /* It shifts in the bits of its third source. */
    if (same_string(modifiers, "R.U32") && !same_string(sources[3], "URZ"))
        modifiers = "other";
    for (const struct recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++)
        if (list_contains(recipe->opcodes, ' ', instruction->opcode) &&
            (!recipe->modifiers || list_contains(recipe->modifiers, ' ', modifiers)))
            return recipe;
    return NULL;
}

static bool is_zero(const char *text)
{
    return list_contains("RZ URZ -RZ 0", ' ', text);
}

/* ptxas also moves, adds and clears by multiplying, to keep more units busy. */
static void see_through_product(struct step *step, const struct instruction *instruction, char *const *sources)
{
    bool multiplies = strstr(instruction->opcode, "IMAD") != NULL;

    if (same_string(instruction->opcode, "HFMA2") && is_zero(sources[1]) && is_zero(sources[2]) &&
        same_string(sources[3], "0") && same_string(sources[4], "0")) {
        step->formula = (struct formula){OP_MOVE, 32, .terms = TERM_A};
        step->operands[0] = NUMBER(0);
    } else if (multiplies && is_zero(sources[1])) {
        /* As a move it passes on the default descriptor too. */
        step->formula = (struct formula){step->formula.operation ? OP_MOVE : OP_UNKNOWN, 32, .terms = TERM_A};
        step->operands[0] = step->operands[2];
    } else if (multiplies && same_string(sources[2], "0x1") && !has_modifier(instruction, "WIDE") &&
               !has_modifier(instruction, "HI")) {
        step->formula.terms = TERM_A | TERM_C;
    }
}

/* `sources` counts from 1. */
static struct step step_of(const struct machine_function *function, const struct instruction *instruction,
                           const struct recipe *recipe, char *const *sources, unsigned word)
{
    struct step step = {STEP_ASSIGN, {.width = 32}, .guard = guard_of(instruction)};

    if (recipe)
        step.formula = (struct formula){(unsigned char)recipe->operation, 32,
                                        (unsigned char)number_operand(sources[4]).number, recipe->terms};
    for (size_t i = 0; recipe && i < 3; i++) {
        const char *source = recipe->inputs[i] == ONE ? "1" : recipe->inputs[i] ? sources[recipe->inputs[i]] : "";

        /* A term that is taken away counts like one that is added, where its value is of no use. */
        source += recipe->operation == OP_UNKNOWN && (*source == '~' || (*source == '-' && source[1] != '0'));
        step.operands[i] = operand_from(function, source, word);
    }
    see_through_product(&step, instruction, sources);
    return step;
}

static bool is_predicate(const char *text)
{
    return *text == 'P' || starts_with(text, "UP");
}

/* An instruction writes at most two predicates, before or after its register. */
static char *const *after_predicates(char *const *operands)
{
    for (int predicates = 0; predicates < 2 && is_predicate(*operands); predicates++)
        operands++;
    return operands;
}

/* An instruction writes its first operand that is no predicate, and a few write the next as well. */
static void take_assignment(const struct machine_function *function, const struct instruction *instruction)
{
    if (strstr(instruction->opcode, "SETP"))
        return;

    char *const *targets = after_predicates(instruction->operands), *const *sources = after_predicates(targets + 1) - 1;
    const struct recipe *recipe = recipe_of(instruction, sources);
    unsigned words = words_written(instruction);

    for (int i = 0; i < (words == 4 && !has_modifier(instruction, "128") ? 2 : 1); i++) {
        size_t first = register_in(targets[i]);

        /* A pair starts at an even register. */
        for (unsigned word = 0; first != NOT_A_REGISTER && word < (first % 2 && words == 2 ? 1 : words); word++) {
            struct step step = step_of(function, instruction, recipe, sources, word);

            step.target = first + word;
            code_add(&function->module->code, step);
        }
    }
}

/* Any predicate among its first three operands may be one that an instruction writes. PR and UPR are all of them. */
static void take_predicates(struct code *code, const struct instruction *instruction)
{
    for (size_t i = 0; i < 3 && !same_string(instruction->opcode, "P2R"); i++) {
        bool all = list_contains("PR UPR", ' ', instruction->operands[i]);
        size_t first = all ? PREDICATES : predicate_in(instruction->operands[i]);

        for (size_t predicate = first; predicate < NOT_A_REGISTER && (all || predicate == first); predicate++)
            code_add(code, (struct step){STEP_ASSIGN, {.width = 32}, .target = predicate});
    }
}

enum { RESULT = 4, FIRST_PARAMETER = 4, PARAMETERS_END = 16 };

bool machine_calls_change(size_t reg)
{
    return reg < PARAMETERS_END || (reg >= 32 && reg < UNIFORM && reg % 8 < 4);
}

/* Only the callee and its callers need agree on a parameter's number, so its register serves. */
void machine_take_parameters(struct code *code)
{
    for (size_t high = FIRST_PARAMETER + 1; high < PARAMETERS_END; high += 2)
        code_add(code, (struct step){STEP_ASSIGN,
                                     {.width = 32, .terms = TERM_A},
                                     .target = high,
                                     .operands[0] = POINTER(pointer_at(high, 0))});
}

static void pass_parameters(struct module *module, const char *callee, struct guard guard)
{
    for (size_t high = FIRST_PARAMETER + 1; high < PARAMETERS_END; high += 2)
        module_add_passing(
            module, callee, pointer_at(high, 0),
            (struct step){
                STEP_ASK_ADDRESS, {.width = 32, .terms = TERM_A}, guard, .operands[0] = {OPERAND_REGISTER, high}});
}

/* A label is written `(NAME), and the targets of a computed jump (*"BRANCH_TARGETS A,B"*). False for other opcodes. */
static bool take_flow(const struct machine_function *function, struct instruction *instruction, size_t offset)
{
    struct code *code = &function->module->code;
    char *last = instruction->operands[instruction->operand_count - (instruction->operand_count > 0)];
    char *table = strstr(last, "BRANCH_TARGETS");
    bool calls = same_string(instruction->opcode, "CALL"),
         jumps = list_contains("BRA JMP BRX BRXU JMX JMXU", ' ', instruction->opcode);
    bool by_name = *last == '`', always = !*instruction->guard;

    if (!calls && !jumps && !list_contains("EXIT RET BPT WARPSYNC", ' ', instruction->opcode))
        return false;

    const char *name = by_name ? next_word(&last, "`()") : ANY_CALLEE;

    if (calls && (function_only_prints(name) || call_only_prints(&function->facts, offset))) {
        /* Whatever else the code reads after a call, the call has kept. */
        code_add(code, (struct step){STEP_ASSIGN, {.width = 32}, .target = RESULT});
    } else if (table) {
        table += strlen("BRANCH_TARGETS");
        for (const char *label; *(label = next_word(&table, " ,\"*)"));)
            code_add_flow(code, calls ? STEP_CALL : STEP_JUMP, label, "");
    } else if (by_name || calls || jumps) {
        /* Labels start with a dot, and the callees that are kept after their kernel with $. */
        if ((calls || jumps) && !strchr(".$", *name))
            pass_parameters(function->module, name, guard_of(instruction));
        code_add_flow(code, calls ? STEP_CALL : STEP_JUMP, name, "");
    }
    if (jumps)
        always &= instruction->operand_count == 1 &&
                  list_contains("- U", ' ', *instruction->modifiers ? instruction->modifiers : "-");
    else
        always &= same_string(instruction->opcode, "RET") || has_modifier(instruction, "TRAP") ||
                  (same_string(instruction->opcode, "EXIT") && !instruction->operand_count);
    if (always)
        code_add(code, (struct step){.sort = STEP_STOP});
    return true;
}

void machine_take_instruction(const struct machine_function *function, size_t offset, char *text)
{
    *strchrnul(text, ';') = '\0';

    struct instruction instruction = instruction_from(text);

    if (list_contains("@!PT @!UPT", ' ', instruction.guard) || take_flow(function, &instruction, offset))
        return;
    take_access(function, &instruction);
    take_assignment(function, &instruction);
    take_predicates(&function->module->code, &instruction);
}
