/* The kernels in a user's files, and for each of their accesses its L2 policy and its pointer. */
#ifndef BINARIES_INVENTORY_H
#define BINARIES_INVENTORY_H

#include "analysis/binaries/origins.h"
#include "analysis/binaries/policy.h"
#include "base/support/error.h"
#include "base/support/store.h"
#include "base/support/text.h"

#define CODE_FILE_MOST (4 * GIB)
#define CODE_LINE_MOST (256 * MIB) /* a table's initialiser is one line of PTX */
enum { ACCESSES_MOST = 5000000 };  /* with a callee's, and its calls, counted again for each kernel */

enum access_sort {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_ATOMIC,
    ACCESS_ASYNC_COPY,
    ACCESS_BULK_LOAD,
    ACCESS_BULK_STORE,
    ACCESS_PREFETCH,
    ACCESS_PRIORITY,
    ACCESS_CALL, /* of code that is not there to read */
    ACCESS_SORT_COUNT
};

extern const char *const access_names[ACCESS_SORT_COUNT];

/* In the source. */
struct place {
    const char *file;
    unsigned line;
};

/* Instructions that are alike in all of this. The texts are empty where they do not apply or are not known. */
struct access {
    enum access_sort sort;
    enum hint hint;
    enum defect defect;
    unsigned count;
    const char *callee, *detail;
    struct origin origin;
    struct place place;   /* for inlined code, that of the outermost call */
    struct place inlined; /* and the innermost that is not in the toolkit's headers */
};

/* A kernel as compiled for one architecture. */
struct kernel_code {
    const char *path, *architecture;
    const char *symbol;
    const char *name; /* with its namespaces, and without template arguments or parameters */
    bool is_ptx;
    struct access *accesses; /* in the order of their origins, and then of their hints */
    size_t access_count;
};

/* Starts as {0}, or with an architecture. */
struct inventory {
    const char *architecture; /* such as sm_90: code for others is passed over */
    struct kernel_code *kernels;
    size_t kernel_count;
    size_t accesses_seen;
    struct names texts;
};

/* Adds the kernels of a file, or of a folder and those below it. It is an error if there are none. */
int inventory_read(struct inventory *inventory, const char *path, struct error *error);

/* Whether code for that architecture is to be read. sm_90 takes in sm_90a. */
bool inventory_wants(const struct inventory *inventory, const char *architecture);

/* Takes over the accesses, which it sorts and merges, and finds the name. False when out of memory. */
bool inventory_add(struct inventory *inventory, struct kernel_code kernel);

size_t count_with_hint(const struct kernel_code *kernel, enum hint hint);

/* By all that the accesses say but their origins and counts. */
int access_order(const struct access *a, const struct access *b);

/* "PTX" or "machine code" */
const char *form_of(const struct kernel_code *kernel);

void inventory_free(struct inventory *inventory);

#endif
