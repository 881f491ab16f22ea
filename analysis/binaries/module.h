/* The functions of one PTX file or cubin while it is read, and how they become kernels of the inventory. */
#ifndef BINARIES_MODULE_H
#define BINARIES_MODULE_H

#include "analysis/binaries/code.h"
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
    bool is_ptx;

    struct names symbols;
    struct function *functions; /* by symbol */
    struct names file_keys;
    const char **files; /* by key */

    /* The function being read. Its reader keeps the place up to date. */
    struct code code;
    const char *file_key, *subroutine;
    unsigned line;
    struct sighting *sightings;
    size_t sighting_count;
};

/* Each reads the lines to their end. */
int ptx_read(struct module *module, struct lines *lines, struct error *error);
int machine_code_read(struct module *module, struct lines *lines, struct error *error);

/*
 * Adds the kernels in a file of PTX, or of nvdisasm's output. `origin` says which it is, what the user knows the file
 * as, and the architecture for a file that names none.
 */
int module_read(struct inventory *inventory, FILE *file, struct kernel_code origin, struct error *error);

/* The inventory's copy of a text; empty when out of memory. */
const char *module_keep(struct module *module, const char *text);

/* PTX refers to source files by numbers, and says at its end what they stand for. */
void module_name_file(struct module *module, const char *key, const char *file);

/* `policy` computes the high half of the access's policy, and is NULL if it has none. */
void module_add_access(struct module *module, enum access_sort sort, const struct qualifier *qualifier,
                       const struct step *policy);

/* Files what was added since the last call under that symbol. */
void module_end_function(struct module *module, const char *symbol, bool is_kernel);

#endif
