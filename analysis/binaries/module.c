#include "analysis/binaries/module.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/utf8.h"

/* Locations are numbered from 1, and each comes after its caller. */
struct location {
    uint32_t file, line;
    uint32_t caller;
    uint32_t outermost, innermost; /* the second outside the toolkit's headers, or 0; once the files have their names */
};

/*
 * One instruction. Its hint is its opcode's until its function ends, and its origin, among that function's own
 * parameters, is found then. One that passes a parameter has the origin alone.
 */
struct sighting {
    enum access_sort sort;
    enum hint hint;
    enum defect defect;
    bool has_policy;
    const char *callee, *detail;
    struct origin origin;
    size_t location;
    size_t parameter; /* one more than its number, or 0 */
};

struct function {
    const char *symbol; /* the inventory's copy, once the module has been read */
    bool has_code, is_kernel;
    struct sighting *sightings;
    size_t sighting_count;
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
    struct text valid = {0};

    utf8_append_valid(&valid, file, strlen(file));
    if (number != NO_NAME)
        module->files[number] = module_keep(module, text_string(&valid));
    module->code.failed |= valid.failed;
    text_free(&valid);
}

size_t module_add_location(struct module *module, const char *file_key, unsigned line, size_t caller)
{
    size_t file = file_number(module, file_key);

    module->code.failed |= !MAKE_ROOM(module->locations, module->location_count);
    if (module->code.failed)
        return 0;
    module->locations[module->location_count] = (struct location){(uint32_t)file, line, .caller = (uint32_t)caller};
    return ++module->location_count;
}

void module_add_access(struct module *module, enum access_sort sort, const struct qualifier *qualifier,
                       const struct step *policy, struct step address)
{
    if (!MAKE_ROOM(module->sightings, module->sighting_count)) {
        module->code.failed = true;
        return;
    }
    /* The only priority that a line can be changed to is the normal one. */
    module->sightings[module->sighting_count++] =
        (struct sighting){sort,
                          sort == ACCESS_PRIORITY ? HINT_NORMAL : qualifier->hint,
                          NO_DEFECT,
                          policy != NULL,
                          module->subroutine,
                          qualifier->detail,
                          .location = module->location};
    if (policy)
        code_add(&module->code, *policy);
    code_add(&module->code, address);
}

struct pointer_name {
    char text[16];
};

static struct pointer_name name_of_pointer(uint32_t pointer)
{
    struct pointer_name name;

    FORMAT_STRING(name.text, "%u", pointer);
    return name;
}

void module_add_passing(struct module *module, const char *callee, uint32_t pointer, struct step address)
{
    size_t number =
        MAKE_ROOM(module->sightings, module->sighting_count) && MAKE_ROOM(module->passed, module->parameters.count)
            ? names_add_pair(&module->parameters, callee, name_of_pointer(pointer).text)
            : NO_NAME;

    module->code.failed |= number == NO_NAME;
    if (number != NO_NAME)
        module->sightings[module->sighting_count++] = (struct sighting){.parameter = number + 1};
    code_add(&module->code, address);
}

/* A policy that leaves the priority alone leaves it to the opcode. */
static void apply_policy(struct module *module, struct sighting *sighting, const struct value *high)
{
    struct policy policy = policy_of(high);

    sighting->defect = policy.defect;
    if (*policy.detail || (policy.hint != HINT_NONE && (policy.hint != HINT_GLOBAL || sighting->hint == HINT_NONE))) {
        sighting->hint = policy.hint;
        sighting->detail = module_keep(module, policy.detail);
    }
}

static void file_sightings(struct module *module, struct function *function, struct answers answers)
{
    FOR_EACH (struct sighting, one, module->sightings, module->sighting_count) {
        if (one->has_policy)
            apply_policy(module, one, answers.policies++);
        one->origin = *answers.addresses++;
        if (MAKE_ROOM(function->sightings, function->sighting_count))
            function->sightings[function->sighting_count++] = *one;
        else
            module->code.failed = true;
    }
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
    module->subroutine = "";
    module->location = 0;
}

void module_end_function(struct module *module, const char *symbol, bool is_kernel)
{
    size_t number = function_number(module, symbol);
    bool *label_stands = module->code.failed ? NULL : code_find_labels(&module->code);
    struct answers answers = label_stands ? code_answer(&module->code, label_stands) : (struct answers){0};
    bool filed = answers.policies && answers.addresses && file_callees(module, number, label_stands);

    if (filed) {
        file_sightings(module, &module->functions[number], answers);
        module->functions[number].has_code = true;
        module->functions[number].is_kernel = is_kernel;
    }
    filed &= !module->code.failed;
    free(label_stands);
    free(answers.policies);
    free(answers.addresses);
    forget_function(module);
    module->code.failed = !filed;
}

/* With an empty file if either is not known. */
static struct place place_of(const struct module *module, size_t number)
{
    const struct location *location = number ? &module->locations[number - 1] : NULL;

    return location && location->line && module->files[location->file]
               ? (struct place){module->files[location->file], location->line}
               : (struct place){"", 0};
}

/* A line of __ldcs or of annotated_ptr tells a user nothing. nvcc finds such headers from its own folder. */
static bool is_toolkit_header(const char *file)
{
    return strstr(file, "/bin/../") || strstr(file, "-linux/include/") || strstr(file, "/cuda/include/") ||
           starts_with(file, "/usr/include/");
}

static void resolve_locations(struct module *module)
{
    for (uint32_t number = 1; number <= module->location_count; number++) {
        struct location *location = &module->locations[number - 1];
        const struct location *caller = location->caller ? &module->locations[location->caller - 1] : NULL;
        struct place place = place_of(module, number);

        location->outermost = caller ? caller->outermost : number;
        location->innermost = !caller ? 0 : place.line && !is_toolkit_header(place.file) ? number : caller->innermost;
    }
}

static void add_access(struct module *module, struct kernel_code *kernel, struct sighting seen)
{
    struct location location = seen.location ? module->locations[seen.location - 1] : (struct location){0};

    if (MAKE_ROOM(kernel->accesses, kernel->access_count))
        kernel->accesses[kernel->access_count++] = (struct access){seen.sort,
                                                                   seen.hint,
                                                                   seen.defect,
                                                                   1,
                                                                   seen.callee,
                                                                   seen.detail,
                                                                   seen.origin,
                                                                   place_of(module, location.outermost),
                                                                   place_of(module, location.innermost)};
    else
        module->code.failed = true;
}

/* Puts what the kernel's calls pass in place of a callee's parameters. */
static struct origin in_kernel(const struct module *module, const struct function *function, struct origin own)
{
    struct origin origin = own;

    if (function->is_kernel)
        return origin;
    memset(origin.pointers, 0, sizeof origin.pointers);
    for (const uint32_t *pointer = own.pointers; pointer < own.pointers + POINTERS_MOST && *pointer; pointer++) {
        size_t number = names_find_pair(&module->parameters, function->symbol, name_of_pointer(*pointer).text);

        if (*pointer == POINTER_TO_VARIABLE)
            origin_include(&origin, (struct origin){.pointers = {*pointer}});
        else
            origin_include(&origin, number == NO_NAME ? ORIGIN_UNKNOWN : module->passed[number]);
    }
    return origin;
}

/* One round over the calls of these functions, which adds what they pass, or clears it. True if it added any. */
static bool pass_parameters(struct module *module, const size_t *functions, size_t count, bool clear)
{
    bool grew = false;

    for (size_t i = 0; i < count; i++) {
        const struct function *function = &module->functions[functions[i]];

        FOR_EACH (const struct sighting, one, function->sightings, function->sighting_count) {
            if (one->parameter && clear)
                module->passed[one->parameter - 1] = (struct origin){0};
            else if (one->parameter)
                grew |= origin_include(&module->passed[one->parameter - 1], in_kernel(module, function, one->origin));
        }
    }
    return grew;
}

/* A function without code gets the one access that says so. */
static void add_accesses_of(struct module *module, size_t number, struct kernel_code *kernel)
{
    const struct function *function = &module->functions[number];

    FOR_EACH (const struct sighting, one, function->sightings, function->sighting_count) {
        struct sighting seen = *one;

        if (seen.parameter)
            continue;
        seen.origin = origin_of_address(in_kernel(module, function, seen.origin));
        seen.callee = function->is_kernel || *seen.callee ? seen.callee : function->symbol;
        add_access(module, kernel, seen);
    }
    if (!function->has_code)
        add_access(module, kernel,
                   (struct sighting){ACCESS_CALL, HINT_UNKNOWN, NO_DEFECT, false, function->symbol,
                                     "its code is elsewhere", .origin = ORIGIN_UNKNOWN});
}

/* The kernel's accesses are those of every function that it can reach. `queue` has room for all functions. */
static bool add_kernel(struct module *module, size_t number, size_t *queue)
{
    struct kernel_code kernel = {module->path, module->architecture, module->functions[number].symbol,
                                 .is_ptx = !module->cubin};
    size_t queued = 0, *seen = &module->inventory->accesses_seen, seen_before = *seen;

    queue[queued++] = number;
    module->functions[number].reached_from = number + 1;
    for (size_t next = 0; next < queued; next++) {
        const struct function *function = &module->functions[queue[next]];

        *seen += function->sighting_count + !function->has_code + function->callee_count;
        for (size_t i = 0; i < function->callee_count; i++) {
            struct function *callee = &module->functions[function->callees[i]];

            if (callee->reached_from != number + 1)
                queue[queued++] = function->callees[i];
            callee->reached_from = number + 1;
        }
    }
    /* Each further round counts against the limit too, which bounds the work. */
    for (size_t round = *seen - seen_before; *seen <= ACCESSES_MOST && pass_parameters(module, queue, queued, false);)
        *seen += round;
    for (size_t i = 0; i < queued; i++)
        add_accesses_of(module, queue[i], &kernel);
    pass_parameters(module, queue, queued, true);
    return inventory_add(module->inventory, kernel);
}

static int add_kernels(struct module *module, struct error *error)
{
    size_t *queue = calloc(module->symbols.count + 1, sizeof *queue), *seen = &module->inventory->accesses_seen;

    for (size_t i = 0; i < module->symbols.count; i++)
        module->functions[i].symbol = module_keep(module, module->symbols.strings[i]);
    resolve_locations(module);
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

int module_read(struct inventory *inventory, FILE *file, const struct cubin *cubin, const char *path,
                const char *architecture, struct error *error)
{
    struct module module = {inventory, .cubin = cubin, .subroutine = ""};
    struct lines lines = {file, .path = path, .line_most = CODE_LINE_MOST, .may_end_in_nul = true};

    module.path = module_keep(&module, path);
    module.architecture = module_keep(&module, architecture);

    int status = (cubin ? machine_code_read : ptx_read)(&module, &lines, error);

    if (module.code.failed)
        status = error_no_memory(error);
    if (status == 0 && inventory_wants(inventory, module.architecture))
        status = add_kernels(&module, error);
    for (size_t i = 0; i < module.symbols.count; i++) {
        free(module.functions[i].sightings);
        free(module.functions[i].callees);
    }
    forget_function(&module);
    free(module.functions);
    free((void *)module.files);
    free(module.locations);
    free(module.passed);
    names_free(&module.parameters);
    names_free(&module.symbols);
    names_free(&module.file_keys);
    lines_free(&lines);
    return status;
}
