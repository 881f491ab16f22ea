/* How the suite declares cases, and the cell that stands for one of them. */
#ifndef HARNESS_MATRIX_CELL_H
#define HARNESS_MATRIX_CELL_H

#include "base/table/traits.h"
#include "harness/matrix/axis.h"

struct trial;

enum preset { PRESET_QUICK, PRESET_DEFAULT, PRESET_FULL, PRESET_COUNT };

/* The first member of each element of a check's table. */
struct input {
    const char *name;
    unsigned needs;
};

#define INPUTS(table) .inputs = &(table)[0].input, .input_count = COUNT_OF(table), .input_bytes = sizeof((table)[0])

/* A case without axes. With a table it is one case for each element, named id/name. */
struct check {
    const char *id;
    const char *claim;       /* one sentence */
    const char *source;      /* where that is documented */
    enum row_class strength; /* a check unless set */
    int revision;            /* 1 unless set; raise it when the method changes */
    enum preset from;        /* the smallest preset that has it; every one unless set */
    unsigned needs;
    void (*run)(struct trial *t);
    const struct input *inputs; /* set these three with INPUTS */
    size_t input_count, input_bytes;
    bool each_memory_kind; /* instead of a table: id/memory=KIND for each kind that can be allocated */
};

/*
 * Terms such as "kernel=read,copy memory=@host", separated by spaces; the cells are the product of their lists. An axis
 * that is left out takes its first default.
 */
struct slice {
    enum preset from; /* the smallest preset that has it */
    const char *terms;
};

#define SLICES(table) .slices = (table), .slice_count = COUNT_OF(table)

/* An axis as one benchmark has it. */
struct dimension {
    const struct axis *axis;
    const char *defaults; /* the values to try in turn when flags ask for a cell that no slice has */
    const char *implied;  /* the value that its ids leave out, if not the axis's own */
};

#define DIMENSIONS(table) .dimensions = (table), .dimension_count = COUNT_OF(table)

/* What no other run on the node may use while a cell is timed. */
enum exclusive {
    EXCLUSIVE_GPU = 1,
    EXCLUSIVE_CPU = 2,
    EXCLUSIVE_HOST_LINK = 4, /* a cell also gets these two from its ends */
    EXCLUSIVE_PEER_LINK = 8, /* and a check gets this one if it needs another GPU */
};

struct cell;

/* A family of measurements. */
struct benchmark {
    const char *id; /* the start of its cells' ids */
    const char *claim;
    int revision;
    const struct dimension *dimensions; /* in the order of its ids */
    size_t dimension_count;
    const struct slice *slices;
    size_t slice_count;
    enum bound bound; /* if it is within the GPU, a cell with an end outside is bound by that link instead */
    unsigned exclusive;
    bool in_slice_order; /* otherwise cells of one memory run together, and share buffers */
    /*
     * Clears the axes that do not apply, replaces placeholders, and adds to the needs, locks and traits. What it
     * puts in the family comes after the start of the id. False if there is no such cell.
     */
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
    struct coordinate {
        const struct axis *axis;
        char value[AXIS_VALUE_BYTES]; /* empty where the axis does not apply */
    } coordinates[AXES_MOST];
    size_t coordinate_count;
    const char *claim, *source;
    enum row_class row_class;
    int revision;
    unsigned needs, exclusive;
    struct traits traits; /* of a benchmark's cell */
    bool in_slice_order;
    bool in_round; /* it is being measured as one of several rounds */
    const struct input *input;
    void (*run)(struct trial *t);
};

/* "" if it has none. */
const char *cell_value(const struct cell *cell, const struct axis *axis);
void cell_set(struct cell *cell, const struct axis *axis, const char *value);

/* A value or tag that the axis does not have is a bug. */
bool cell_is(const struct cell *cell, const struct axis *axis, const char *value);
bool cell_has_tag(const struct cell *cell, const struct axis *axis, const char *tag);
/* The place of its value in the axis's table or words. To have none is a bug. */
unsigned cell_choice(const struct cell *cell, const struct axis *axis);

/* NULL if it has none. */
const struct memory_kind *cell_memory(const struct cell *cell);

/* Where a cell reads, or where it writes. With one memory the two are the same. */
enum which_end { END_FROM, END_TO, END_COUNT };

struct end {
    const struct memory_kind *kind; /* NULL if it has none */
    int device_step;                /* how many GPUs on from the run's own */
    const struct axis *node;        /* the axis that names its NUMA node */
};

struct end cell_end(const struct cell *cell, enum which_end which);
/* The end that is further from the run's GPU, whose memory takes longer to allocate. */
enum which_end far_end_of(const struct end ends[END_COUNT]);

/* Whether it is a kernel with a hint on host memory, which is timed beside one without and so needs no rounds. */
bool cell_is_hinted_on_host(const struct cell *cell);

size_t check_cell_count(const struct check *check);

/* False for an index that stands for no case. */
bool cell_from_check(const struct check *check, size_t index, struct cell *cell);

/* Completes a cell that has only a value for each of the benchmark's dimensions. False if there is no such cell. */
bool cell_from_axes(const struct benchmark *benchmark, struct cell *cell);

/* Finds any case, whether or not a preset has it. */
bool cell_from_id(const struct suite *suite, const char *id, struct cell *cell);

#endif
