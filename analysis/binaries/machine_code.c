/* Machine code, as `nvdisasm --print-code --print-line-info-inline` lists it: sections, functions and lines. */
#include "analysis/binaries/machine_code.h"

#include <stdlib.h>
#include <string.h>

enum { INSTRUCTION_BYTES = 16, INLINED_MOST = 64 };

struct reader {
    struct module *module;
    struct machine_function function;
    const char *symbol; /* of the function being read, or NULL */
    bool is_kernel;
    bool in_code;                         /* and not in the list of symbols that are elsewhere */
    size_t function_bytes, earlier_bytes; /* of the code listed so far */
    struct place inlined[INLINED_MOST];   /* the innermost first, until the outermost comes */
    size_t inlined_count;
};

static unsigned long default_descriptor_of(const char *architecture)
{
    unsigned long number = starts_with(architecture, "sm_") ? strtoul(architecture + 3, NULL, 10) : 0;

    return number < 80 || number > 121 ? 0 : number < 90 ? 0x118 : number < 100 ? 0x208 : 0x358;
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
        code_add(code, (struct step){STEP_ASSIGN, {.width = 32}, .target = i});
    for (size_t i = by_jump ? 0 : code->subroutines; i < count; i++)
        if (code->steps[i].sort == STEP_LABEL && (by_jump || *code->labels.strings[code->steps[i].target] != '.'))
            code_add(code, (struct step){STEP_JUMP, .target = code->steps[i].target});
}

static void end_function(struct reader *reader)
{
    if (reader->symbol) {
        reader->module->code.calls_change = machine_calls_change;
        open_labels_to_pointers(&reader->module->code);
        module_end_function(reader->module, reader->symbol, reader->is_kernel);
    }
    reader->earlier_bytes += reader->function_bytes;
    reader->function_bytes = 0;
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
        cubin_describe(module->cubin, symbol, &reader->function.facts);
        return;
    }
    if (!module->code.subroutines)
        module->code.subroutines = module->code.count;
    code_add(&module->code, (struct step){.sort = STEP_SUBROUTINE});
    module->subroutine = module_keep(module, callee ? callee + 1 : symbol);
}

/* Inlined code has several such lines in a row, and each but the last says that it was inlined at the next. */
static void take_location(struct reader *reader, char *text)
{
    struct module *module = reader->module;
    struct place place = {module_keep(module, next_quoted(&text)), 0};

    module_name_file(module, place.file, place.file);
    place.line = (unsigned)strtoul(text + strcspn(text, "0123456789"), NULL, 10);
    reader->inlined_count -= reader->inlined_count == INLINED_MOST;
    reader->inlined[reader->inlined_count++] = place;
}

static void take_instruction(struct reader *reader, size_t offset, char *text)
{
    struct module *module = reader->module;

    if (reader->inlined_count)
        module->location = 0;
    while (reader->inlined_count) {
        struct place place = reader->inlined[--reader->inlined_count];

        module->location = module_add_location(module, place.file, place.line, module->location);
    }
    reader->function_bytes = offset + INSTRUCTION_BYTES;
    machine_take_instruction(&reader->function, offset, text);
}

static void take_line(struct reader *reader, char *text)
{
    struct module *module = reader->module;
    char *first = next_word(&text, BLANKS);
    size_t length = strlen(first);

    if (starts_with(first, "/*") && *text && reader->symbol) {
        *--text = ' ';
        take_instruction(reader, strtoul(first + strlen("/*"), NULL, 16), text);
    } else if (same_string(first, "//##")) {
        take_location(reader, text);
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
        first[length - 1] = '\0';
        if (!reader->is_kernel && same_string(first, reader->symbol))
            machine_take_parameters(&module->code);
        code_add_flow(&module->code, STEP_LABEL, first, "");
    }
}

int machine_code_read(struct module *module, struct lines *lines, struct error *error)
{
    struct reader reader = {module,
                            .function = {module, .default_descriptor = default_descriptor_of(module->architecture)}};
    int status;

    while ((status = lines_next(lines, error)) > 0 && !module->code.failed)
        if (lines->line.length)
            take_line(&reader, lines->line.data);
    end_function(&reader);
    if (status == 0 && reader.earlier_bytes < module->cubin->code_bytes)
        return error_set(error, "%s: nvdisasm's listing is cut short: it has %zu of the %zu bytes of code",
                         module->path, reader.earlier_bytes, module->cubin->code_bytes);
    return status < 0 ? -1 : 0;
}
