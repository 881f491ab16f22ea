/* How the suite declares cases, and the cell that stands for one of them. */
#ifndef HARNESS_MATRIX_CELL_H
#define HARNESS_MATRIX_CELL_H

#include "harness/matrix/axis.h"
#include "harness/memory/kind.h"
#include "table/row.h"

struct trial;

enum preset { PRESET_QUICK, PRESET_DEFAULT, PRESET_FULL, PRESET_COUNT };

/* The first member of each element of a check's table. */
struct input {
    const char *name;
    unsigned needs;
};

#define INPUTS(table) .inputs = &(table)[0].input, .input_count = COUNT_OF(table), .input_bytes = sizeof((table)[0])

/* A case without axes. With a table it is one case for each element, named id/name. Every preset has it. */
struct check {
    const char *id;
    const char *claim;       /* one sentence */
    const char *source;      /* where that is documented */
    enum row_class strength; /* a check unless set */
    int revision;            /* 1 unless set; raise it when the method changes */
    unsigned needs;
    void (*run)(struct trial *t);

    const struct input *inputs; /* set these three with INPUTS */
    size_t input_count, input_bytes;
    bool each_memory_kind; /* instead of a table: id/memory=KIND for each kind that can be allocated */
};

/* A comma list of values for each axis; the cells are their product. An axis left out takes its first default. */
struct slice {
    enum preset from; /* the smallest preset that has it */
    const char *values[AXIS_COUNT];
};

#define SLICES(table) .slices = (table), .slice_count = COUNT_OF(table)

struct cell;

struct benchmark {
    const char *id; /* the start of its cells' ids */
    const char *claim;
    int revision;
    const struct slice *slices;
    size_t slice_count;
    /* For each of its axes, the values to try in turn when flags ask for a cell that no slice has. */
    const char *defaults[AXIS_COUNT];
    bool implies_default_set_aside; /* ids then name only other set-asides */
    /* Clears the axes that do not apply, resolves "auto" and sets the needs. False if there is no such cell. */
    bool (*shape)(struct cell *cell);
    void (*run)(struct trial *t);
};

/* Both lists end with NULL. */
struct suite {
    const struct check *const *checks;
    const struct benchmark *const *benchmarks;
};

enum { CASE_ID_BYTES = 256 };

struct cell {
    char id[CASE_ID_BYTES];
    char axes[AXIS_COUNT][AXIS_VALUE_BYTES]; /* empty where one does not apply */
    const char *claim, *source;
    enum row_class row_class;
    int revision;
    unsigned needs;
    const struct input *input;
    void (*run)(struct trial *t);
};

bool cell_is(const struct cell *cell, enum axis axis, const char *value);

/* True if its value is in the comma list. */
bool cell_is_one_of(const struct cell *cell, enum axis axis, const char *list);

/* The index of its value among `names`, or 0. */
unsigned cell_choice(const struct cell *cell, enum axis axis, const char *const *names, unsigned count);

void cell_set(struct cell *cell, enum axis axis, const char *value);

/* NULL if it has none. */
const struct memory_kind *cell_memory(const struct cell *cell);

size_t check_cell_count(const struct check *check);

/* False for an index that stands for no case. */
bool cell_from_check(const struct check *check, size_t index, struct cell *cell);

/* Completes a cell of which only the axes are set. False if the benchmark has no such cell. */
bool cell_from_axes(const struct benchmark *benchmark, struct cell *cell);

/* Finds any case, whether or not a preset has it. */
bool cell_from_id(const struct suite *suite, const char *id, struct cell *cell);

#endif
