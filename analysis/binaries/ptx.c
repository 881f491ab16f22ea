/* PTX as statements, functions and blocks. */
#include "analysis/binaries/ptx.h"

#include <stdlib.h>
#include <string.h>

struct reader {
    struct module *module;
    struct lines *lines;
    struct text statement; /* so far, after one blank and without comments */
    bool has_version, in_comment;
    bool in_data;                 /* an initialiser or a debug section, none of which is kept */
    size_t data_depth;            /* in braces */
    const char *symbol;           /* of the last function's heading */
    struct ptx_function function; /* its depth is 0 between functions */
    struct names places;          /* of the function's .loc lines */
    size_t *locations;            /* the latest for each of those */
};

static int damaged(const struct reader *reader, const char *cause, struct error *error)
{
    return error_at(error, reader->lines->path, reader->lines->number, "%s", cause);
}

static int not_ptx(const struct reader *reader, struct error *error)
{
    if (!reader->lines->total_bytes)
        return error_set(error, "%s is empty", reader->lines->path);
    return error_set(
        error,
        "%s is not PTX, which starts with .version, nor a cubin, a fatbin, an object, a library or an executable",
        reader->lines->path);
}

static void start_statement(struct reader *reader)
{
    text_clear(&reader->statement);
    text_append(&reader->statement, " ");
    reader->module->code.failed |= reader->statement.failed;
}

static bool statement_is_empty(const struct reader *reader)
{
    return reader->statement.length <= 1;
}

static bool starts_with_word(const char *text, const char *word)
{
    return starts_with(text, word) && strchr(BLANKS ".", text[strlen(word)]);
}

/* Makes FILE LINE COLUMN the module's location: a new one inside the present one, or else the latest of that place. */
static void take_place(struct reader *reader, char *text, bool anew)
{
    struct module *module = reader->module;
    unsigned long file = strtoul(text, &text, 10), line = strtoul(text, &text, 10);
    char key[64];

    FORMAT_STRING(key, "%lu %lu %lu", file, line, strtoul(text, NULL, 10));

    size_t place = MAKE_ROOM(reader->locations, reader->places.count) ? names_add(&reader->places, key) : NO_NAME;

    module->code.failed |= place == NO_NAME;
    if (place == NO_NAME)
        return;
    *strchrnul(key, ' ') = '\0';
    if (anew || !reader->locations[place])
        reader->locations[place] = module_add_location(module, key, (unsigned)line, module->location);
    module->location = reader->locations[place];
}

/* FILE LINE COLUMN, and for inlined code `, function_name LABEL, inlined_at FILE LINE COLUMN`. */
static void take_location(struct reader *reader, char *text)
{
    struct module *module = reader->module;
    char *caller = strstr(text, "inlined_at");

    module->location = 0;
    if (caller)
        take_place(reader, caller + strlen("inlined_at"), false);
    take_place(reader, text, true);
}

/* These end with their line. False if the statement is none of them. */
static bool take_line_directive(struct reader *reader)
{
    struct module *module = reader->module;
    char *text = reader->statement.data + 1;

    if (starts_with_word(text, ".loc")) {
        take_location(reader, text + strlen(".loc"));
    } else if (starts_with_word(text, ".file")) {
        text += strlen(".file");

        const char *key = next_word(&text, BLANKS);

        module_name_file(module, key, next_quoted(&text));
    } else if (starts_with_word(text, ".target")) {
        text += strlen(".target");
        module->architecture = module_keep(module, next_word(&text, BLANKS ","));
    } else {
        return starts_with_word(text, ".version") || starts_with_word(text, ".address_size");
    }
    return true;
}

/*
 * The name follows .entry or .func, after any attributes and results, which are in parentheses. So are
 * the parameters, after it.
 */
static void take_heading(struct reader *reader)
{
    char *entry = strstr(reader->statement.data, ".entry"),
         *at = entry ? entry : strstr(reader->statement.data, ".func");

    if (!at)
        return;
    for (size_t depth = 0; *at && (depth || strchr(BLANKS ".(", *at));) {
        depth += *at == '(';
        depth -= *at == ')';
        at += *at == '.' ? strcspn(at, BLANKS "()") : 1;
    }
    reader->symbol = module_keep(reader->module, next_word(&at, BLANKS "("));
    reader->function.is_kernel = entry != NULL;
    names_free(&reader->function.parameters);
    *strchrnul(at, ')') = '\0';
    for (const char *word; *(word = next_word(&at, BLANKS "(,[]"));)
        if (!strchr(".0123456789", *word))
            reader->module->code.failed |= names_add(&reader->function.parameters, word) == NO_NAME;
}

static void end_statement(struct reader *reader)
{
    struct ptx_function *function = &reader->function;
    char *text = reader->statement.data + 1;

    if (!function->depth) {
        take_heading(reader); /* a .pragma can end one before its brace */
    } else if (starts_with_word(text, ".reg")) {
        ptx_declare_registers(function, text);
    } else if (starts_with_word(text, ".branchtargets")) {
        text += strlen(".branchtargets");
        for (const char *label; *(label = next_word(&text, BLANKS ","));)
            code_add_flow(&reader->module->code, STEP_JUMP, label, name_of_scope(function->scope).text);
    } else if (*text && *text != '.') {
        ptx_take_instruction(function, reader->statement.data);
    }
}

static int open_block(struct reader *reader, struct error *error)
{
    struct ptx_function *function = &reader->function;

    if (!function->depth)
        take_heading(reader);
    if (!reader->symbol)
        return damaged(reader, "a brace outside any function", error);
    if (function->depth == SCOPE_DEPTH_MOST)
        return error_at(error, reader->lines->path, reader->lines->number,
                        "blocks are nested over the limit of %d deep", SCOPE_DEPTH_MOST);
    if (!MAKE_ROOM(function->scopes, function->scope_count))
        return error_no_memory(error);
    function->scopes[function->scope_count].outer = function->scope;
    function->scope = function->scope_count++;
    function->depth++;
    return 0;
}

/* A jump can come before its label, so only now is it clear which scope's label it means. */
static void aim_jumps(struct reader *reader)
{
    struct code *code = &reader->module->code;
    bool *stands = code->failed ? NULL : code_find_labels(code);

    code->failed |= !stands;
    for (size_t i = 0; stands && i < code->count; i++) {
        struct step *jump = &code->steps[i];

        if (jump->sort != STEP_JUMP)
            continue;
        for (size_t scope = strtoul(names_second(&code->labels, jump->target), NULL, 10);
             scope && !stands[jump->target];) {
            scope = reader->function.scopes[scope].outer;

            size_t label =
                names_find_pair(&code->labels, code->labels.strings[jump->target], name_of_scope(scope).text);

            jump->target = label == NO_NAME ? jump->target : label;
        }
    }
    free(stands);
}

static void forget_function(struct reader *reader)
{
    free(reader->function.scopes);
    names_free(&reader->function.registers);
    names_free(&reader->function.families);
    free(reader->function.family_sizes);
    names_free(&reader->places);
    names_free(&reader->function.parameters);
    free(reader->locations);
    reader->locations = NULL;
    reader->function = (struct ptx_function){.module = reader->module};
    reader->symbol = NULL;
}

static int close_block(struct reader *reader, struct error *error)
{
    struct ptx_function *function = &reader->function;

    if (!function->depth)
        return damaged(reader, "a brace closes nothing", error);
    function->scope = function->scopes[function->scope].outer;
    if (--function->depth)
        return 0;
    aim_jumps(reader);
    module_end_function(reader->module, reader->symbol, reader->function.is_kernel);
    forget_function(reader);
    return 0;
}

/* Takes one of the characters that can end a statement. */
static int take_mark(struct reader *reader, char mark, struct error *error)
{
    char *text = reader->statement.data + 1;
    bool inside = reader->function.depth > 0;
    int status = 0;

    if (reader->in_data) {
        reader->data_depth += mark == '{';
        reader->data_depth -= mark == '}' && reader->data_depth;
        reader->in_data = reader->data_depth || (mark != ';' && mark != '}');
    } else if (mark == '=' || (mark == '{' && starts_with_word(text, ".section"))) {
        reader->in_data = true;
        reader->data_depth = mark == '{';
    } else if (mark == ';') {
        end_statement(reader);
    } else if (mark == ':') {
        if (inside)
            code_add_flow(&reader->module->code, STEP_LABEL, next_word(&text, BLANKS),
                          name_of_scope(reader->function.scope).text);
    } else if (inside && !statement_is_empty(reader)) {
        text_append_bytes(&reader->statement, &mark, 1); /* the braces of a vector */
        return 0;
    } else {
        status = mark == '{' ? open_block(reader, error) : close_block(reader, error);
    }
    start_statement(reader);
    return status;
}

static void keep(struct reader *reader, const char *text, size_t length)
{
    size_t blanks = statement_is_empty(reader) ? strspn(text, BLANKS) : 0;

    if (!reader->in_data && blanks < length)
        text_append_bytes(&reader->statement, text + blanks, length - blanks);
}

/* Takes the next piece of a line: a comment, a string, a mark, or plain text. Returns its length. */
static size_t take_piece(struct reader *reader, const char *at, int *status, struct error *error)
{
    size_t length = strcspn(at, "/\";:{}=");

    if (reader->in_comment) {
        const char *end = strstr(at, "*/");

        reader->in_comment = !end;
        keep(reader, " ", 1);
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    if (starts_with(at, "//"))
        return strlen(at);
    if (starts_with(at, "/*")) {
        reader->in_comment = true;
        return 2;
    }
    if (*at == '"') {
        for (length = 1; at[length] && at[length] != '"'; length++)
            length += at[length] == '\\' && at[length + 1];
        length += at[length] != '\0';
    } else if (*at == '/' || starts_with(at, "::")) {
        length = *at == '/' ? 1 : 2;
    }
    if (!reader->has_version && strspn(at, BLANKS) < (length ? length : 1)) {
        reader->has_version = starts_with(at + strspn(at, BLANKS), ".version");
        *status = reader->has_version ? 0 : not_ptx(reader, error);
    }
    if (length)
        keep(reader, at, length);
    else if (*status == 0)
        *status = take_mark(reader, *at, error);
    return length ? length : 1;
}

static int take_line(struct reader *reader, struct error *error)
{
    int status = 0;

    for (const char *at = text_string(&reader->lines->line); *at && status == 0 && !reader->module->code.failed;)
        at += take_piece(reader, at, &status, error);
    if (reader->module->code.failed || reader->statement.failed)
        return error_no_memory(error);
    if (take_line_directive(reader))
        start_statement(reader);
    keep(reader, " ", 1);
    return status;
}

int ptx_read(struct module *module, struct lines *lines, struct error *error)
{
    struct reader reader = {module, lines, .function.module = module};
    int status;

    start_statement(&reader);
    while ((status = lines_next(lines, error)) > 0 && (status = take_line(&reader, error)) == 0)
        continue;
    if (!reader.has_version && (status == 0 || (!lines->number && !ferror(lines->file) && !error->no_memory)))
        status = not_ptx(&reader, error);
    if (status == 0 && (reader.function.depth || reader.in_comment || reader.in_data || !statement_is_empty(&reader)))
        status = damaged(&reader, "the file is cut short: it ends inside a function, a statement or a comment", error);
    forget_function(&reader);
    text_free(&reader.statement);
    return status;
}
