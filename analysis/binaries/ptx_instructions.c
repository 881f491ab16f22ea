/* What each PTX instruction does to registers, to the flow of control and to global memory. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/binaries/ptx.h"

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

/* Those of the function's own scope need no keeping. */
void ptx_declare_registers(struct ptx_function *function, char *declaration)
{
    for (char *word; function->scope && *(word = next_word(&declaration, BLANKS ","));) {
        const char *name = next_word(&word, "<");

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

static size_t register_named(struct ptx_function *function, const char *name)
{
    size_t scope = function->scope;

    while (scope && !(function->scopes[scope].has_registers && is_declared_in(function, name, scope)))
        scope = function->scopes[scope].outer;
    return add_register(function, name, scope);
}

static struct guard guard_of(struct ptx_function *function, const struct instruction *instruction)
{
    return guard_from(instruction, *instruction->guard ? register_named(function, predicate_name(instruction)) : 0);
}

/* Anything else that has a name, such as a variable, is as a register that nothing assigns. A vector's part is unknown.
 */
static struct operand operand_from(struct ptx_function *function, const char *text)
{
    if (!*text)
        return (struct operand){0};
    if (text[0] == '0' && tolower((unsigned char)text[1]) == 'f')
        return NUMBER(strtoul(text + 2, NULL, 16));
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

/* Those of the PTX manual that say what L2 keeps. A load marked for L1 alone was measured to leave L2 early too. */
static const struct qualifier qualifiers[] = {
    {"L2::evict_last", HINT_PERSISTING, ""},
    {"L2::evict_first", HINT_STREAMING, ""},
    {"L2::evict_normal", HINT_NORMAL, ""},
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
    struct step policy = {
        STEP_ASK, {OP_SHIFT_RIGHT, 64, 0}, guard_of(function, instruction), .operands[1] = NUMBER(32)};
    bool has_policy = has_modifier(instruction, "L2::cache_hint") && instruction->operand_count;

    if (has_policy)
        policy.operands[0] = operand_from(function, instruction->operands[instruction->operand_count - 1]);
    module_add_access(function->module, sort, qualifier_of(instruction, qualifiers), has_policy ? &policy : NULL);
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
        step->formula = (struct formula){OP_LOGIC, 64, TABLE_A | (TABLE_B & TABLE_C)};
        step->operands[1] = (struct operand){0};
        step->operands[2] = NUMBER((uint64_t)POLICY_RANGE_FIELDS << 32);
    } else {
        step->formula = (struct formula){OP_ADD_SHARE, 64, 0};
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
        {"mov", "*", {OP_MOVE, 0, 0}},
        {"mov", "f32", {OP_MOVE, 32, 0}},
        {"cvt", "u64.u32", {OP_MOVE, 32, 0}},
        {"cvt", "u32.u64", {OP_MOVE, 32, 0}},
        {"cvt", "rzi.u32.f32", {OP_TRUNCATE, 32, 0}},
        {"cvt", "rzi.ftz.u32.f32", {OP_TRUNCATE, 32, 0}},
        {"createpolicy", "cvt.L2.b64", {OP_MOVE, 64, 0}},
        {"selp", "*", {OP_SELECT, 0, 0}},
        {"and", "*", {OP_LOGIC, 0, TABLE_A & TABLE_B}},
        {"or", "*", {OP_LOGIC, 0, TABLE_A | TABLE_B}},
        {"xor", "*", {OP_LOGIC, 0, TABLE_A ^ TABLE_B}},
        {"shl", "*", {OP_SHIFT_LEFT, 0, 0}},
        {"shr", "u32", {OP_SHIFT_RIGHT, 32, 0}},
        {"shr", "u64", {OP_SHIFT_RIGHT, 64, 0}},
        {"setp", "eq.*", {OP_EQUAL, 0, 0}},
        {"setp", "ne.*", {OP_UNEQUAL, 0, 0}},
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

/* The first operand is what an instruction writes, unless it is an address. It may name several registers. */
static void take_assignment(struct ptx_function *function, struct instruction *instruction)
{
    static const char separators[] = BLANKS "{}(),|";
    struct step step = {STEP_ASSIGN, formula_of(instruction), .guard = guard_of(function, instruction)};
    bool makes_policy = !step.formula.width && same_string(instruction->opcode, "createpolicy");
    char *targets = instruction->operands[0], *pair = instruction->operands[1];

    if (*targets == '[')
        return;
    if (step.formula.operation == OP_MOVE && step.formula.width == 64 && *pair == '{') {
        step.operands[0] = operand_from(function, next_word(&pair, separators));
        step.operands[1] = operand_from(function, next_word(&pair, separators));
        step.formula.operation = *next_word(&pair, separators) ? OP_UNKNOWN : OP_PACK;
    } else if (step.formula.width || makes_policy) {
        for (size_t i = 0; i < 3; i++)
            step.operands[i] = operand_from(function, instruction->operands[i + 1]);
    }
    if (makes_policy)
        build_policy(&step, instruction);
    if (!step.formula.width || strpbrk(targets, separators))
        step = (struct step){STEP_ASSIGN, .formula = {OP_UNKNOWN, 64, 0}};
    for (const char *name; *(name = next_word(&targets, separators));) {
        step.target = register_named(function, name);
        code_add(&function->module->code, step);
    }
}

void ptx_take_instruction(struct ptx_function *function, char *text)
{
    struct instruction instruction = instruction_from(text);
    struct code *code = &function->module->code;
    enum access_sort sort = sort_of(&instruction);
    bool by_table = same_string(instruction.opcode, "brx"), jumps = by_table || same_string(instruction.opcode, "bra");
    bool has_result = *instruction.operands[0] == '(';

    if (sort != ACCESS_SORT_COUNT)
        take_access(function, &instruction, sort);
    if (jumps)
        code_add_flow(code, STEP_JUMP, instruction.operands[by_table], name_of_scope(function->scope).text);
    if (same_string(instruction.opcode, "call")) {
        /* Only a call through a pointer ends with a prototype or a list of targets, and not with its arguments. */
        bool by_pointer =
            instruction.operand_count > 1U + has_result && *instruction.operands[instruction.operand_count - 1] != '(';

        code_add_flow(code, STEP_CALL, by_pointer ? ANY_CALLEE : instruction.operands[has_result], "");
        if (has_result)
            take_assignment(function, &instruction);
    } else if (!jumps && !list_contains("ret exit trap", ' ', instruction.opcode)) {
        take_assignment(function, &instruction);
    } else if (!*instruction.guard) {
        code_add(code, (struct step){.sort = STEP_STOP});
    }
}
