/* The functions of one PTX file or cubin while it is read, and how they become kernels of the inventory. */
#ifndef BINARIES_MODULE_H
#define BINARIES_MODULE_H

#include "analysis/binaries/code.h"
#include "analysis/binaries/cubin.h"
#include "analysis/binaries/inventory.h"
#include "base/table/read_lines.h"

/* What an instruction says about caching besides its policy. */
struct qualifier {
    const char *word; /* in the opcode */
    enum hint hint;
    const char *detail;
};

#define DETAIL_CACHE_OPERATOR "by a cache operator"
#define DETAIL_NO_ALLOCATE "by L1::no_allocate"
#define DETAIL_L1_ONLY "L1::evict_last does not reach L2"

/* Stands for the callee of a call through a pointer. */
#define ANY_CALLEE "a function pointer"

/* Running out of memory sets `code.failed`. */
struct module {
    struct inventory *inventory;
    const char *path, *architecture;
    const struct cubin *cubin; /* NULL for PTX */

    struct names symbols;
    struct function *functions; /* by symbol */
    struct names file_keys;
    const char **files; /* by key */
    struct location *locations;
    size_t location_count;
    struct names parameters; /* by symbol and pointer: those that calls pass something in */
    struct origin *passed;   /* by parameter, while a kernel is added */

    /* The function being read. Its reader keeps the location and the subroutine up to date. */
    struct code code;
    size_t location; /* as module_add_location gave it, or 0 */
    const char *subroutine;
    struct sighting *sightings;
    size_t sighting_count;
};

/* Each reads the lines to their end. */
int ptx_read(struct module *module, struct lines *lines, struct error *error);
int machine_code_read(struct module *module, struct lines *lines, struct error *error);

/*
 * Adds the kernels in a file of PTX, or in nvdisasm's listing of the cubin. `path` is what the user knows the file as,
 * and `architecture` is for one that names none.
 */
int module_read(struct inventory *inventory, FILE *file, const struct cubin *cubin, const char *path,
                const char *architecture, struct error *error);

/* The inventory's copy of a text; empty when out of memory. */
const char *module_keep(struct module *module, const char *text);

/* PTX refers to source files by numbers, and says at its end what they stand for. */
void module_name_file(struct module *module, const char *key, const char *file);

/* A line of the source, and the location that it was inlined at, or 0. Returns its number, which is 0 when out of
 * memory. */
size_t module_add_location(struct module *module, const char *file_key, unsigned line, size_t caller);

/* `policy` computes the high half of the access's policy, and is NULL if it has none. */
void module_add_access(struct module *module, enum access_sort sort, const struct qualifier *qualifier,
                       const struct step *policy, struct step address);

/* `address` computes what a call passes in the callee's parameter, which is a pointer as pointer_at gives it. */
void module_add_passing(struct module *module, const char *callee, uint32_t pointer, struct step address);

/* Files what was added since the last call under that symbol. */
void module_end_function(struct module *module, const char *symbol, bool is_kernel);

#endif
