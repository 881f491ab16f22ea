/* What each PTX instruction does to registers, to the flow of control and to global memory. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/binaries/ptx.h"

/* What can follow the register or the name that an address starts with. */
#define AFTER_BASE BLANKS "+-,]"

struct scope_name name_of_scope(size_t scope)
{
    struct scope_name name = {""};

    if (scope)
        FORMAT_STRING(name.text, "%zu", scope);
    return name;
}

static size_t add_register(struct ptx_function *function, const char *name, size_t scope)
{
    size_t number = names_add_pair(&function->registers, name, name_of_scope(scope).text);

    function->module->code.failed |= number == NO_NAME;
    return number;
}

static void add_family(struct ptx_function *function, const char *stem, size_t size)
{
    size_t number = MAKE_ROOM(function->family_sizes, function->families.count)
                        ? names_add_pair(&function->families, stem, name_of_scope(function->scope).text)
                        : NO_NAME;

    function->module->code.failed |= number == NO_NAME;
    if (number != NO_NAME)
        function->family_sizes[number] = size;
}

/* Those of the function's own scope need keeping only if no % tells them from variables. */
void ptx_declare_registers(struct ptx_function *function, char *declaration)
{
    for (char *word; *(word = next_word(&declaration, BLANKS ","));) {
        const char *name = next_word(&word, "<");

        if (*name == '.' || (*name == '%' && !function->scope))
            continue;
        if (*word)
            add_family(function, name, strtoul(word, NULL, 10));
        else
            add_register(function, name, function->scope);
        function->scopes[function->scope].has_registers = true;
    }
}

static bool is_declared_in(const struct ptx_function *function, const char *name, size_t scope)
{
    struct scope_name scope_name = name_of_scope(scope);
    size_t length = strlen(name);
    char stem[64];

    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    FORMAT_STRING(stem, "%.*s", (int)length, name);

    size_t family = name[length] ? names_find_pair(&function->families, stem, scope_name.text) : NO_NAME;

    return names_find_pair(&function->registers, name, scope_name.text) != NO_NAME ||
           (family != NO_NAME && strtoul(name + length, NULL, 10) < function->family_sizes[family]);
}

static size_t scope_of(const struct ptx_function *function, const char *name)
{
    size_t scope = function->scope;

    while (scope && !(function->scopes[scope].has_registers && is_declared_in(function, name, scope)))
        scope = function->scopes[scope].outer;
    return scope;
}

static size_t register_named(struct ptx_function *function, const char *name)
{
    return add_register(function, name, scope_of(function, name));
}

/* A variable or a parameter. */
static bool is_symbol(const struct ptx_function *function, const char *name)
{
    return (isalpha((unsigned char)*name) || strchr("_$", *name)) &&
           !is_declared_in(function, name, scope_of(function, name));
}

static struct guard guard_of(struct ptx_function *function, const struct instruction *instruction)
{
    return guard_from(instruction, *instruction->guard ? register_named(function, predicate_name(instruction)) : 0);
}

/* A special register is as a register that nothing assigns. A vector's part is unknown. */
static struct operand operand_from(struct ptx_function *function, const char *text)
{
    if (!*text)
        return (struct operand){0};
    if (text[0] == '0' && tolower((unsigned char)text[1]) == 'f')
        return NUMBER(strtoul(text + 2, NULL, 16));
    if (!strchr(text, '.') && is_symbol(function, text)) {
        size_t argument = names_find_pair(&function->parameters, text, "");

        return POINTER(argument == NO_NAME ? POINTER_TO_VARIABLE : place_of_argument(argument));
    }
    if (!isdigit((unsigned char)*text) && *text != '-')
        return strchr(text, '.') ? (struct operand){0}
                                 : (struct operand){OPERAND_REGISTER, register_named(function, text)};
    if (!strchr(text, '.'))
        return number_operand(text);

    float number = strtof(text, NULL);
    uint32_t word;

    memcpy(&word, &number, sizeof word);
    return NUMBER(word);
}

/*
 * Those of the PTX manual that say what L2 keeps. Accesses marked for L1 alone were measured to leave L2 early too.
 * L2::evict_normal is not here, since it gives the same machine code as no qualifier.
 */
static const struct qualifier qualifiers[] = {
    {"L2::evict_last", HINT_PERSISTING, ""},
    {"L2::evict_first", HINT_STREAMING, ""},
    {"cs", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"lu", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"L1::evict_first", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"L1::no_allocate", HINT_STREAMING, DETAIL_NO_ALLOCATE},
    {"L1::evict_last", HINT_NONE, DETAIL_L1_ONLY},
    {NULL, HINT_NONE, ""},
};

static bool names_another_space(const struct instruction *instruction)
{
    static const char *const spaces[] = {"shared", "local", "param", "const", "tensormap"};

    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (strstr(instruction->modifiers, spaces[i]))
            return true;
    return false;
}

static enum access_sort sort_of_copy(const struct instruction *instruction)
{
    const char *global = strstr(instruction->modifiers, "global"), *shared = strstr(instruction->modifiers, "shared");

    if (!global)
        return ACCESS_SORT_COUNT;
    if (!has_modifier(instruction, "bulk"))
        return ACCESS_ASYNC_COPY;
    return !shared ? ACCESS_PREFETCH : shared < global ? ACCESS_BULK_LOAD : ACCESS_BULK_STORE;
}

/* ACCESS_SORT_COUNT unless it is to global memory, or through a generic address, which may be. */
static enum access_sort sort_of(const struct instruction *instruction)
{
    static const struct {
        const char *opcode, *modifiers; /* the second is how they start */
        enum access_sort sort;
    } rows[] = {
        {"ld", "", ACCESS_LOAD},
        {"ldu", "", ACCESS_LOAD},
        {"wmma", "load", ACCESS_LOAD},
        {"multimem", "ld", ACCESS_LOAD},
        {"st", "bulk", ACCESS_SORT_COUNT},
        {"st", "", ACCESS_STORE},
        {"wmma", "store", ACCESS_STORE},
        {"multimem", "st", ACCESS_STORE},
        {"atom", "", ACCESS_ATOMIC},
        {"red", "", ACCESS_ATOMIC},
        {"multimem", "red", ACCESS_ATOMIC},
        {"prefetch", "L2", ACCESS_PREFETCH},
        {"prefetch", "global.L2", ACCESS_PREFETCH},
        {"applypriority", "", ACCESS_PRIORITY},
    };

    if (same_string(instruction->opcode, "cp"))
        return sort_of_copy(instruction);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (same_string(instruction->opcode, rows[i].opcode) && starts_with(instruction->modifiers, rows[i].modifiers))
            return names_another_space(instruction) || strstr(instruction->modifiers, "mbarrier") ? ACCESS_SORT_COUNT
                                                                                                  : rows[i].sort;
    return ACCESS_SORT_COUNT;
}

static void take_access(struct ptx_function *function, const struct instruction *instruction, enum access_sort sort)
{
    struct guard guard = guard_of(function, instruction);
    struct step policy = {STEP_ASK_POLICY, {OP_SHIFT_RIGHT, .width = 64}, guard, .operands[1] = NUMBER(32)};
    struct step address = {STEP_ASK_ADDRESS, {.width = 64, .terms = TERM_A}, .guard = guard};
    bool has_policy = has_modifier(instruction, "L2::cache_hint") && instruction->operand_count;

    if (has_policy)
        policy.operands[0] = operand_from(function, instruction->operands[instruction->operand_count - 1]);

    char *inside = address_in(instruction, sort == ACCESS_ASYNC_COPY || sort == ACCESS_BULK_LOAD);

    address.operands[0] = operand_from(function, next_word(&inside, AFTER_BASE));
    module_add_access(function->module, sort, qualifier_of(instruction, qualifiers), has_policy ? &policy : NULL,
                      address);
}

/* createpolicy.fractional or .range, with a priority for the part and perhaps one for the rest. */
static void build_policy(struct step *step, const struct instruction *instruction)
{
    static const char *const priorities[] = {"unchanged", "first", "last", "normal"};
    static const char mark[] = "L2::evict_";
    const char *part = strstr(instruction->modifiers, mark);
    bool by_range = has_modifier(instruction, "range");
    uint64_t priority = 0;

    while (part && priority < COUNT_OF(priorities) && !starts_with(part + strlen(mark), priorities[priority]))
        priority++;
    if (!part || priority == COUNT_OF(priorities))
        return;

    uint64_t high = priority << POLICY_PRIORITY_SHIFT | (by_range ? POLICY_BY_RANGE : POLICY_BY_SHARE) |
                    (strstr(part + 1, "L2::evict_first") ? POLICY_REST_STREAMS : 0);

    if (by_range) {
        step->formula = (struct formula){OP_LOGIC, 64, .table = TABLE_A | (TABLE_B & TABLE_C)};
        step->operands[1] = (struct operand){0};
        step->operands[2] = NUMBER((uint64_t)POLICY_RANGE_FIELDS << 32);
    } else {
        step->formula = (struct formula){OP_ADD_SHARE, .width = 64};
        step->operands[1] = instruction->operand_count > 1 ? step->operands[0] : NUMBER(0x3F800000); /* 1.0 */
    }
    step->operands[0] = NUMBER(high << 32);
}

/* The width is 0 unless the instruction is one of these, exactly. */
static struct formula formula_of(const struct instruction *instruction)
{
    static const struct {
        const char *opcode, *modifiers; /* the second with * for a type of whole numbers; see below */
        struct formula formula;         /* with a width of 0 for the type's */
    } rows[] = {
        {"mov", "*", {OP_MOVE, .width = 0}},
        {"mov", "f32", {OP_MOVE, .width = 32}},
        {"cvt", "u64.u32", {OP_MOVE, .width = 32}},
        {"cvt", "u32.u64", {OP_MOVE, .width = 32}},
        {"cvt", "rzi.u32.f32", {OP_TRUNCATE, .width = 32}},
        {"cvt", "rzi.ftz.u32.f32", {OP_TRUNCATE, .width = 32}},
        {"createpolicy", "cvt.L2.b64", {OP_MOVE, .width = 64}},
        {"selp", "*", {OP_SELECT, .width = 0}},
        {"and", "*", {OP_LOGIC, .table = TABLE_A & TABLE_B}},
        {"or", "*", {OP_LOGIC, .table = TABLE_A | TABLE_B}},
        {"xor", "*", {OP_LOGIC, .table = TABLE_A ^ TABLE_B}},
        {"shl", "*", {OP_SHIFT_LEFT, .width = 0}},
        {"shr", "u32", {OP_SHIFT_RIGHT, .width = 32}},
        {"shr", "u64", {OP_SHIFT_RIGHT, .width = 64}},
        {"setp", "eq.*", {OP_EQUAL, .width = 0}},
        {"setp", "ne.*", {OP_UNEQUAL, .width = 0}},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!same_string(instruction->opcode, rows[i].opcode))
            continue;

        size_t fixed = strcspn(rows[i].modifiers, "*");
        struct formula formula = rows[i].formula;

        if (strncmp(instruction->modifiers, rows[i].modifiers, fixed) != 0)
            continue;

        const char *type = instruction->modifiers + fixed;

        if (rows[i].modifiers[fixed] && *type && strchr("bus", *type))
            formula.width = same_string(type + 1, "64") ? 64 : same_string(type + 1, "32") ? 32 : 0;
        else if (*type)
            formula.width = 0;
        if (formula.width)
            return formula;
    }
    return (struct formula){0};
}

/* The last modifier is the type of what the instruction reads. Nothing narrower than 64 bits holds a pointer. */
static unsigned char terms_of(const struct instruction *instruction)
{
    static const struct {
        const char *opcodes;
        unsigned char terms;
    } rows[] = {
        {"add sub and or xor addc subc", TERM_A | TERM_B},
        {"mov cvta cvt neg not abs", TERM_A},
        {"shl mul shr div rem", TERM_OFFSET},
        {"mad", TERM_C | TERM_OFFSET},
        {"selp min max", TERM_A | TERM_B | ONE_OF_THE_TERMS},
    };
    const char *dot = strrchr(instruction->modifiers, '.'), *type = dot ? dot + 1 : instruction->modifiers;
    bool is_narrow =
        *type && (same_string(type + 1, "32") || same_string(type + 1, "16") || same_string(type + 1, "8"));

    if (is_narrow && !(same_string(instruction->opcode, "mad") && has_modifier(instruction, "wide")))
        return TERM_OFFSET;
    /* That puts together a pointer that came in halves. */
    if (same_string(instruction->opcode, "shl") && same_string(instruction->operands[2], "32"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (list_contains(rows[i].opcodes, ' ', instruction->opcode))
            return rows[i].terms;
    return 0;
}

/* The parameter that such an instruction loads or stores 64-bit words of, and from which byte on; or NULL. */
static const char *parameter_of(const struct instruction *instruction, const char *opcode, size_t *byte)
{
    if (!same_string(instruction->opcode, opcode) || !starts_with(instruction->modifiers, "param") ||
        !strstr(instruction->modifiers, "64"))
        return NULL;

    char *inside = address_in(instruction, false);
    const char *name = next_word(&inside, AFTER_BASE);

    *byte = strtoul(inside + strspn(inside, BLANKS "+"), NULL, 0);
    return name;
}

/* The first operand is what an instruction writes, unless it is an address. It may name several registers. */
static void take_assignment(struct ptx_function *function, struct instruction *instruction)
{
    static const char separators[] = BLANKS "{}(),|";
    char *targets = instruction->operands[0], *pair = instruction->operands[1];

    if (*targets == '[')
        return;

    struct step step = {STEP_ASSIGN, formula_of(instruction), .guard = guard_of(function, instruction)};
    bool makes_policy = !step.formula.width && same_string(instruction->opcode, "createpolicy");
    size_t byte = 0;
    const char *parameter = parameter_of(instruction, "ld", &byte);

    step.formula.terms = makes_policy ? 0 : terms_of(instruction);
    if (step.formula.operation == OP_MOVE && step.formula.width == 64 && *pair == '{') {
        step.operands[0] = operand_from(function, next_word(&pair, separators));
        step.operands[1] = operand_from(function, next_word(&pair, separators));
        step.formula = (struct formula){*next_word(&pair, separators) ? OP_UNKNOWN : OP_PACK, .width = 64};
    } else if (step.formula.width || makes_policy || step.formula.terms & ~TERM_OFFSET) {
        for (size_t i = 0; i < 3; i++)
            step.operands[i] = operand_from(function, instruction->operands[i + 1]);
    }
    if (same_string(instruction->opcode, "cvta") && starts_with(instruction->modifiers, "shared"))
        step.operands[0] = POINTER(POINTER_TO_VARIABLE);
    if (makes_policy)
        build_policy(&step, instruction);
    if (strpbrk(targets, separators))
        step.formula = (struct formula){.terms = step.formula.terms == TERM_OFFSET ? TERM_OFFSET : 0};
    step.formula.width = step.formula.width ? step.formula.width : 64;
    for (const char *name; *(name = next_word(&targets, separators)); byte += POINTER_BYTES) {
        if (parameter) {
            step.formula.terms = TERM_A | LOADED_FROM_A;
            step.operands[0] = operand_from(function, parameter);
            step.operands[1] = NUMBER(byte);
        }
        step.target = register_named(function, name);
        code_add(&function->module->code, step);
    }
}

/* Each word of a call's parameter is taken for a register. */
static size_t word_of_parameter(struct ptx_function *function, const char *parameter, size_t byte)
{
    char name[128];

    FORMAT_STRING(name, "%zu+%.100s", byte, parameter);
    return add_register(function, name, function->scope);
}

static void take_parameter(struct ptx_function *function, const struct instruction *instruction)
{
    enum { FOLLOWED_BYTES = 256 };
    size_t byte;
    const char *parameter = parameter_of(instruction, "st", &byte);
    char *values = instruction->operands[1];

    for (const char *value; parameter && byte < FOLLOWED_BYTES && *(value = next_word(&values, BLANKS "{},"));) {
        code_add(&function->module->code, (struct step){STEP_ASSIGN,
                                                        {.width = 64, .terms = TERM_A},
                                                        guard_of(function, instruction),
                                                        word_of_parameter(function, parameter, byte),
                                                        {operand_from(function, value)}});
        byte += POINTER_BYTES;
        function->passed_bytes = byte > function->passed_bytes ? byte : function->passed_bytes;
    }
}

/* call (RESULTS), CALLEE, (ARGUMENTS). Only one through a pointer goes on, with a prototype or a list of targets. */
static void take_call(struct ptx_function *function, struct instruction *instruction)
{
    size_t has_result = *instruction->operands[0] == '(', argument = 0;
    bool by_pointer =
        instruction->operand_count > 1 + has_result && *instruction->operands[instruction->operand_count - 1] != '(';
    const char *callee = by_pointer ? ANY_CALLEE : instruction->operands[has_result];
    char *arguments = instruction->operands[has_result + 1];
    struct step address = {STEP_ASK_ADDRESS, {.width = 64, .terms = TERM_A}, .operands[0].sort = OPERAND_REGISTER};

    for (const char *name; *(name = next_word(&arguments, BLANKS "(),")); argument++) {
        for (size_t byte = 0; !byte || byte < function->passed_bytes; byte += POINTER_BYTES) {
            address.operands[0].number = word_of_parameter(function, name, byte);
            module_add_passing(function->module, callee, pointer_at(argument, byte), address);
        }
    }
    function->passed_bytes = 0;
    if (!function_only_prints(callee))
        code_add_flow(&function->module->code, STEP_CALL, callee, "");
    if (has_result)
        take_assignment(function, instruction);
}

void ptx_take_instruction(struct ptx_function *function, char *text)
{
    struct instruction instruction = instruction_from(text);
    struct code *code = &function->module->code;
    enum access_sort sort = sort_of(&instruction);
    bool by_table = same_string(instruction.opcode, "brx"), jumps = by_table || same_string(instruction.opcode, "bra");

    if (sort != ACCESS_SORT_COUNT)
        take_access(function, &instruction, sort);
    if (jumps)
        code_add_flow(code, STEP_JUMP, instruction.operands[by_table], name_of_scope(function->scope).text);
    if (same_string(instruction.opcode, "call")) {
        take_call(function, &instruction);
    } else if (!jumps && !list_contains("ret exit trap", ' ', instruction.opcode)) {
        take_parameter(function, &instruction);
        take_assignment(function, &instruction);
    } else if (!*instruction.guard) {
        code_add(code, (struct step){.sort = STEP_STOP});
    }
}
