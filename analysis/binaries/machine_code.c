/*
 * Machine code, as `nvdisasm --print-code --print-line-info-inline` lists it. An access names a descriptor, desc[URn],
 * which is a pair of registers that holds either a policy or what the driver passes for accesses without one.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/binaries/words.h"

/* R0 is register 0, UR0 is UNIFORM, P0 is PREDICATES, and UP0 comes after the last of those. */
enum { UNIFORM = 256, PREDICATES = 2 * UNIFORM, PREDICATE_COUNT = 32, NOT_A_REGISTER = PREDICATES + PREDICATE_COUNT };

struct reader {
    struct module *module;
    unsigned long default_descriptor; /* its offset in constant bank 0, or 0 if that is not known */
    const char *symbol;               /* of the function being read, or NULL */
    bool is_kernel;
    bool in_code; /* and not in the list of symbols that are elsewhere */
};

static unsigned long default_descriptor_of(const char *architecture)
{
    unsigned long number = starts_with(architecture, "sm_") ? strtoul(architecture + 3, NULL, 10) : 0;

    return number < 80 || number > 121 ? 0 : number < 90 ? 0x118 : number < 100 ? 0x208 : 0x358;
}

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
static struct operand operand_from(const struct reader *reader, const char *text, unsigned word)
{
    static const char bank[] = "c[0x0][0x";
    const char *suffix = strchrnul(text, '.');
    struct operand number = number_operand(text);

    if (starts_with(text, "RZ") || starts_with(text, "URZ") || starts_with(text, "SRZ"))
        return NUMBER(0);
    if (register_in(text) != NOT_A_REGISTER && (!*suffix || same_string(suffix, ".reuse")))
        return (struct operand){OPERAND_REGISTER, register_in(text) + word};
    if (starts_with(text, bank) && reader->default_descriptor &&
        strtoul(text + strlen(bank), NULL, 16) + 4UL * word == reader->default_descriptor + 4)
        return (struct operand){.sort = OPERAND_DEFAULT_DESCRIPTOR};
    number.number = word < 2 ? (uint32_t)(number.number >> 32 * word) : 0;
    return number;
}

static const struct qualifier qualifiers[] = {
    {"ELL2", HINT_PERSISTING, ""},
    {"PML2", HINT_PERSISTING, ""},
    {"EFL2", HINT_STREAMING, ""},
    {"DML2", HINT_NORMAL, ""},
    {"EF", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"LU", HINT_STREAMING, DETAIL_CACHE_OPERATOR},
    {"NA", HINT_STREAMING, DETAIL_NO_ALLOCATE},
    {"EL", HINT_NONE, DETAIL_L1_ONLY},
    {NULL, HINT_NONE, ""},
};

static void take_access(struct reader *reader, const struct instruction *instruction)
{
    static const struct {
        const char *opcodes, *modifiers; /* the second is how they start */
        enum access_sort sort;
    } rows[] = {
        {"LDG LD LDGMC", "", ACCESS_LOAD},           {"STG ST", "", ACCESS_STORE},
        {"ATOMG ATOM REDG RED", "", ACCESS_ATOMIC},  {"LDGSTS", "", ACCESS_ASYNC_COPY},
        {"UTMALDG", "", ACCESS_BULK_LOAD},           {"UBLKCP", "S.G", ACCESS_BULK_LOAD},
        {"UTMASTG UTMAREDG", "", ACCESS_BULK_STORE}, {"UBLKCP UBLKRED", "G.S", ACCESS_BULK_STORE},
        {"UTMAPF UBLKPF", "", ACCESS_PREFETCH},      {"CCTL", "E.PF2", ACCESS_PREFETCH},
        {"CCTL", "E.PML2", ACCESS_PREFETCH},         {"CCTL", "E.DML2", ACCESS_PRIORITY},
    };
    struct step policy = {STEP_ASK, {OP_MOVE, 32, 0}, .guard = guard_of(instruction)};
    size_t row = 0, i = 0;

    while (row < COUNT_OF(rows) && !(list_contains(rows[row].opcodes, ' ', instruction->opcode) &&
                                     starts_with(instruction->modifiers, rows[row].modifiers)))
        row++;
    if (row == COUNT_OF(rows))
        return;
    while (i < instruction->operand_count && !starts_with(instruction->operands[i], "desc["))
        i++;
    if (i < instruction->operand_count) {
        char *pair = instruction->operands[i] + strlen("desc[");
        const char *name = next_word(&pair, "]");

        /* An async copy may keep an address in the pair's low half, and then names the high half itself. */
        policy.operands[0] = operand_from(reader, name, register_in(name) % 2 == 0);
    }
    module_add_access(reader->module, rows[row].sort, qualifier_of(instruction, qualifiers),
                      i < instruction->operand_count ? &policy : NULL);
}

/* How many registers an instruction writes from its first. Too many would only make a policy unknown. */
static unsigned words_written(const struct instruction *instruction)
{
    const char *opcode = instruction->opcode, *modifiers = instruction->modifiers;

    if (strstr(modifiers, "128") || strstr(modifiers, "256") || strstr(opcode, "MMA") ||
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

static const struct recipe {
    const char *opcodes;
    const char *modifiers; /* any of these, with - for none */
    enum operation operation;
    unsigned char inputs[3];
} recipes[] = {
    {"MOV UMOV LDC ULDC LDCU CS2R", "- 64 128", OP_MOVE, {1}},
    {"R2UR", "- BROADCAST", OP_MOVE, {1}},
    {"SEL USEL", "-", OP_SELECT, {1, 2}},
    {"LOP3 ULOP3", "LUT", OP_LOGIC, {1, 2, 3}},
    {"SHF USHF", "L.U32", OP_SHIFT_LEFT, {1, 2}},
    {"SHF USHF", "R.U32.HI", OP_SHIFT_RIGHT, {3, 2}},
    {"USHF", "R.U32", OP_SHIFT_RIGHT, {1, 2}},
    {"IMAD UIMAD", "- U32 MOV MOV.U32 SHL SHL.U32 IADD", OP_MULTIPLY_ADD, {1, 2, 3}},
    {"VIADD", "-", OP_MULTIPLY_ADD, {1, ONE, 2}},
};

static const struct recipe *recipe_of(const struct instruction *instruction, char *const *sources)
{
    /* It shifts in the bits of its third source. */
    if (same_string(instruction->modifiers, "R.U32") && !same_string(sources[3], "URZ"))
        return NULL;
    for (const struct recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++)
        if (list_contains(recipe->opcodes, ' ', instruction->opcode) &&
            list_contains(recipe->modifiers, ' ', *instruction->modifiers ? instruction->modifiers : "-"))
            return recipe;
    return NULL;
}

static struct step step_of(const struct reader *reader, const struct instruction *instruction, char *const *sources,
                           unsigned word)
{
    const struct recipe *recipe = recipe_of(instruction, sources);
    struct step step = {STEP_ASSIGN, .formula = {OP_UNKNOWN, 32, 0}};

    if (!recipe)
        return step;
    step.guard = guard_of(instruction);
    step.formula =
        (struct formula){(unsigned char)recipe->operation, 32, (unsigned char)number_operand(sources[4]).number};
    for (size_t i = 0; i < 3 && recipe->inputs[i]; i++)
        step.operands[i] =
            recipe->inputs[i] == ONE ? NUMBER(1) : operand_from(reader, sources[recipe->inputs[i]], word);

    /* A move in all but name, which must pass on the default descriptor too. */
    if (recipe->operation == OP_MULTIPLY_ADD && same_string(sources[1], "RZ") && same_string(sources[2], "RZ"))
        return (struct step){STEP_ASSIGN, {OP_MOVE, 32, 0}, step.guard, .operands = {step.operands[2]}};
    return step;
}

static bool is_predicate(const char *text)
{
    return *text == 'P' || starts_with(text, "UP");
}

/* An instruction writes its first operand that is no predicate, and a few write the next as well. */
static void take_assignment(struct reader *reader, const struct instruction *instruction)
{
    char *const *operands = instruction->operands;
    unsigned words = words_written(instruction);

    if (strstr(instruction->opcode, "SETP"))
        return;
    for (int predicates = 0; predicates < 2 && is_predicate(*operands); predicates++)
        operands++;
    for (int i = 0; i < (words == 4 && !strstr(instruction->modifiers, "128") ? 2 : 1); i++) {
        size_t first = register_in(operands[i]);

        for (unsigned word = 0; first != NOT_A_REGISTER && word < words; word++) {
            struct step step = step_of(reader, instruction, operands, word);

            step.target = first + word;
            code_add(&reader->module->code, step);
        }
    }
}

/* Any predicate that an instruction names may be one that it writes. PR and UPR are all of them. */
static void take_predicates(struct code *code, const struct instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        bool all = list_contains("PR UPR", ' ', instruction->operands[i]);
        size_t first = all ? PREDICATES : predicate_in(instruction->operands[i]);

        for (size_t predicate = first; predicate < NOT_A_REGISTER && (all || predicate == first); predicate++)
            code_add(code, (struct step){STEP_ASSIGN, {OP_UNKNOWN, 32, 0}, .target = predicate});
    }
}

/* A label is written `(NAME), and the targets of a computed jump (*"BRANCH_TARGETS A,B"*). False for other opcodes. */
static bool take_flow(struct reader *reader, struct instruction *instruction)
{
    struct code *code = &reader->module->code;
    char *last = instruction->operands[instruction->operand_count - (instruction->operand_count > 0)];
    char *table = strstr(last, "BRANCH_TARGETS");
    bool calls = same_string(instruction->opcode, "CALL"),
         jumps = list_contains("BRA JMP BRX BRXU JMX JMXU", ' ', instruction->opcode);
    bool by_name = *last == '`', always = !*instruction->guard;

    if (!calls && !jumps && !list_contains("EXIT RET BPT WARPSYNC", ' ', instruction->opcode))
        return false;
    if (table) {
        table += strlen("BRANCH_TARGETS");
        for (const char *label; *(label = next_word(&table, " ,\"*)"));)
            code_add_flow(code, calls ? STEP_CALL : STEP_JUMP, label, "");
    } else if (by_name || calls || jumps) {
        code_add_flow(code, calls ? STEP_CALL : STEP_JUMP, by_name ? next_word(&last, "`()") : ANY_CALLEE, "");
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

static void take_instruction(struct reader *reader, char *text)
{
    *strchrnul(text, ';') = '\0';

    struct instruction instruction = instruction_from(text);

    if (list_contains("@!PT @!UPT", ' ', instruction.guard) || take_flow(reader, &instruction))
        return;
    take_access(reader, &instruction);
    take_assignment(reader, &instruction);
    take_predicates(&reader->module->code, &instruction);
}

/* A call or jump to an address that is not known may reach any label, with anything in the registers. */
static void open_labels_to_pointers(struct code *code)
{
    size_t pointer = names_find_pair(&code->labels, ANY_CALLEE, ""), count = code->count;
    bool by_jump = false;

    for (size_t i = 0; i < count; i++)
        by_jump |= code->steps[i].sort == STEP_JUMP && code->steps[i].target == pointer;
    if (pointer == NO_NAME || (!by_jump && !code->subroutines))
        return;
    code_add(code, (struct step){.sort = STEP_STOP});
    for (size_t i = 0; i < PREDICATES; i++)
        code_add(code, (struct step){STEP_ASSIGN, {OP_UNKNOWN, 32, 0}, .target = i});
    for (size_t i = by_jump ? 0 : code->subroutines; i < count; i++)
        if (code->steps[i].sort == STEP_LABEL && (by_jump || *code->labels.strings[code->steps[i].target] != '.'))
            code_add(code, (struct step){STEP_JUMP, .target = code->steps[i].target});
}

static void end_function(struct reader *reader)
{
    if (reader->symbol) {
        reader->module->code.call_registers = UNIFORM; /* no result comes back in a uniform register */
        open_labels_to_pointers(&reader->module->code);
        module_end_function(reader->module, reader->symbol, reader->is_kernel);
    }
    reader->symbol = NULL;
    reader->is_kernel = false;
}

/* A section's first function is its own. The rest are copies of its callees, named $CALLER$CALLEE. */
static void start_function(struct reader *reader, const char *symbol)
{
    struct module *module = reader->module;
    const char *callee = strrchr(symbol, '$');

    if (!reader->symbol) {
        reader->symbol = module_keep(module, symbol);
        return;
    }
    if (!module->code.subroutines)
        module->code.subroutines = module->code.count;
    module->subroutine = module_keep(module, callee ? callee + 1 : symbol);
}

/* Of several such lines in a row, the last is the place that the others were inlined at. */
static void take_location(struct module *module, char *text)
{
    module->file_key = module_keep(module, next_quoted(&text));
    module_name_file(module, module->file_key, module->file_key);
    module->line = (unsigned)strtoul(text + strcspn(text, "0123456789"), NULL, 10);
}

static void take_line(struct reader *reader, char *text)
{
    struct module *module = reader->module;
    char *first = next_word(&text, BLANKS);
    size_t length = strlen(first);

    if (starts_with(first, "/*") && *text && reader->symbol) {
        *--text = ' ';
        take_instruction(reader, text);
    } else if (same_string(first, "//##")) {
        take_location(module, text);
    } else if (same_string(first, ".target")) {
        module->architecture = module_keep(module, next_word(&text, BLANKS));
    } else if (same_string(first, ".section") || starts_with(first, "//--")) {
        end_function(reader);
        reader->in_code = strstr(text, ".text.") != NULL;
    } else if (same_string(first, ".type") && strstr(text, "@function") && reader->in_code) {
        start_function(reader, next_word(&text, BLANKS ","));
    } else if (same_string(first, ".other")) {
        reader->is_kernel |= strstr(text, "STO_CUDA_ENTRY") != NULL;
    } else if (length && first[length - 1] == ':' && reader->symbol) {
        code_add_flow(&module->code, STEP_LABEL, next_word(&first, ":"), "");
    }
}

int machine_code_read(struct module *module, struct lines *lines, struct error *error)
{
    struct reader reader = {module, .default_descriptor = default_descriptor_of(module->architecture)};
    int status;

    while ((status = lines_next(lines, error)) > 0 && !module->code.failed)
        if (lines->line.length)
            take_line(&reader, lines->line.data);
    end_function(&reader);
    return status < 0 ? -1 : 0;
}
