#include "analysis/binaries/module.h"

#include <stdlib.h>

struct sighting {
    struct access access; /* as if it had no policy, and with the file's key for the file */
    bool has_policy;
};

struct function {
    bool has_code, is_kernel;
    struct access *accesses;
    size_t access_count;
    size_t *callees;
    size_t callee_count;
    size_t reached_from; /* the last kernel that did, plus one */
};

const char *module_keep(struct module *module, const char *text)
{
    const char *kept = names_keep(&module->inventory->texts, text);

    module->code.failed |= !kept;
    return kept ? kept : "";
}

/* The name's number, with room for it in the array that runs beside the names. NO_NAME when out of memory. */
static size_t number_in(struct module *module, struct names *names, void *array, size_t item_bytes, const char *name)
{
    size_t number = array_make_room(array, names->count, item_bytes) ? names_add(names, name) : NO_NAME;

    module->code.failed |= number == NO_NAME;
    return number;
}

static size_t function_number(struct module *module, const char *symbol)
{
    return number_in(module, &module->symbols, (void *)&module->functions, sizeof *module->functions, symbol);
}

static size_t file_number(struct module *module, const char *key)
{
    return number_in(module, &module->file_keys, (void *)&module->files, sizeof *module->files, key);
}

void module_name_file(struct module *module, const char *key, const char *file)
{
    size_t number = file_number(module, key);

    if (number != NO_NAME)
        module->files[number] = module_keep(module, file);
}

void module_add_access(struct module *module, enum access_sort sort, const struct qualifier *qualifier,
                       const struct step *policy)
{
    struct access access = {
        sort, qualifier->hint, NO_DEFECT, module->line, module->file_key, module->subroutine, qualifier->detail, 1};

    if (sort != ACCESS_LOAD && same_string(access.detail, DETAIL_NO_ALLOCATE)) {
        access.hint = HINT_UNKNOWN;
        access.detail = "what L1::no_allocate does to L2 is known only for loads";
    }
    if (!MAKE_ROOM(module->sightings, module->sighting_count)) {
        module->code.failed = true;
        return;
    }
    module->sightings[module->sighting_count++] = (struct sighting){access, policy != NULL};
    if (policy)
        code_add(&module->code, *policy);
}

/* A policy that leaves the priority alone leaves it to the opcode. */
static void apply_policy(struct module *module, struct access *access, const struct value *high)
{
    struct policy policy = policy_of(high);

    access->defect = policy.defect;
    if (*policy.detail || (policy.hint != HINT_NONE && (policy.hint != HINT_GLOBAL || access->hint == HINT_NONE))) {
        access->hint = policy.hint;
        access->detail = module_keep(module, policy.detail);
    }
}

static bool add_access(struct access **accesses, size_t *count, struct access access)
{
    if (!MAKE_ROOM(*accesses, *count))
        return false;
    (*accesses)[(*count)++] = access;
    return true;
}

static bool file_accesses(struct module *module, struct function *function, const struct value *answers)
{
    FOR_EACH (struct sighting, one, module->sightings, module->sighting_count) {
        if (one->has_policy)
            apply_policy(module, &one->access, answers++);
        if (!add_access(&function->accesses, &function->access_count, one->access))
            return false;
    }
    return true;
}

/* Whatever the code jumps to or calls and does not hold is another function. */
static bool file_callees(struct module *module, size_t caller, bool *label_stands)
{
    const struct code *code = &module->code;

    FOR_EACH (const struct step, step, code->steps, code->count) {
        if ((step->sort != STEP_CALL && step->sort != STEP_JUMP) || label_stands[step->target])
            continue;

        size_t callee = function_number(module, code->labels.strings[step->target]);

        if (callee == NO_NAME || !MAKE_ROOM(module->functions[caller].callees, module->functions[caller].callee_count))
            return false;
        module->functions[caller].callees[module->functions[caller].callee_count++] = callee;
        label_stands[step->target] = true; /* once is enough */
    }
    return true;
}

static void forget_function(struct module *module)
{
    code_free(&module->code);
    free(module->sightings);
    module->sightings = NULL;
    module->sighting_count = 0;
    module->file_key = module->subroutine = "";
    module->line = 0;
}

void module_end_function(struct module *module, const char *symbol, bool is_kernel)
{
    size_t number = function_number(module, symbol);
    bool *label_stands = module->code.failed ? NULL : code_find_labels(&module->code);
    struct value *answers = label_stands ? code_answer(&module->code, label_stands) : NULL;
    bool filed = answers && (!module->sighting_count || file_accesses(module, &module->functions[number], answers)) &&
                 (!module->code.count || file_callees(module, number, label_stands)) && !module->code.failed;

    if (filed) {
        module->functions[number].has_code = true;
        module->functions[number].is_kernel = is_kernel;
    }
    free(label_stands);
    free(answers);
    forget_function(module);
    module->code.failed = !filed;
}

/* Gives each access its file, and a function without code the one access that says so. */
static void complete(struct module *module, size_t number)
{
    struct function *function = &module->functions[number];
    const char *symbol = module_keep(module, module->symbols.strings[number]);

    for (size_t i = 0; i < function->access_count; i++) {
        struct access *access = &function->accesses[i];
        size_t file = file_number(module, access->file);

        access->file = file != NO_NAME && module->files[file] && access->line ? module->files[file] : "";
        access->line = *access->file ? access->line : 0;
        access->callee = function->is_kernel || *access->callee ? access->callee : symbol;
    }
    if (!function->has_code)
        module->code.failed |= !add_access(
            &function->accesses, &function->access_count,
            (struct access){ACCESS_CALL, HINT_UNKNOWN, NO_DEFECT, 0, "", symbol, "its code is elsewhere", 1});
}

/* The kernel's accesses are those of every function that it can reach. `queue` has room for all functions. */
static bool add_kernel(struct module *module, size_t number, size_t *queue)
{
    struct kernel_code kernel = {module->path, module->architecture,
                                 module_keep(module, module->symbols.strings[number]), .is_ptx = module->is_ptx};
    size_t queued = 0;

    queue[queued++] = number;
    module->functions[number].reached_from = number + 1;
    for (size_t next = 0; next < queued; next++) {
        const struct function *function = &module->functions[queue[next]];

        module->inventory->accesses_seen += function->access_count + function->callee_count;
        for (size_t i = 0; i < function->access_count; i++)
            module->code.failed |= !add_access(&kernel.accesses, &kernel.access_count, function->accesses[i]);
        for (size_t i = 0; i < function->callee_count; i++) {
            struct function *callee = &module->functions[function->callees[i]];

            if (callee->reached_from != number + 1)
                queue[queued++] = function->callees[i];
            callee->reached_from = number + 1;
        }
    }
    return inventory_add(module->inventory, kernel);
}

static int add_kernels(struct module *module, struct error *error)
{
    size_t *queue = calloc(module->symbols.count + 1, sizeof *queue), *seen = &module->inventory->accesses_seen;

    for (size_t i = 0; i < module->symbols.count; i++)
        complete(module, i);
    module->code.failed |= !queue;
    for (size_t i = 0; i < module->symbols.count && !module->code.failed && *seen <= ACCESSES_MOST; i++)
        if (module->functions[i].is_kernel)
            module->code.failed |= !add_kernel(module, i, queue);
    free(queue);
    if (*seen > ACCESSES_MOST)
        return error_set(error, "%s: the kernels have over the limit of %d accesses; give fewer files, or --arch",
                         module->path, ACCESSES_MOST);
    return module->code.failed ? error_no_memory(error) : 0;
}

int module_read(struct inventory *inventory, FILE *file, struct kernel_code origin, struct error *error)
{
    struct module module = {inventory, .is_ptx = origin.is_ptx, .file_key = "", .subroutine = ""};
    struct lines lines = {file, .path = origin.path, .line_most = CODE_LINE_MOST, .may_end_in_nul = true};

    module.path = module_keep(&module, origin.path);
    module.architecture = module_keep(&module, origin.architecture);

    int status = (origin.is_ptx ? ptx_read : machine_code_read)(&module, &lines, error);

    if (module.code.failed)
        status = error_no_memory(error);
    if (status == 0 && inventory_wants(inventory, module.architecture))
        status = add_kernels(&module, error);
    for (size_t i = 0; i < module.symbols.count; i++) {
        free(module.functions[i].accesses);
        free(module.functions[i].callees);
    }
    forget_function(&module);
    free(module.functions);
    free((void *)module.files);
    names_free(&module.symbols);
    names_free(&module.file_keys);
    lines_free(&lines);
    return status;
}
