/* A row's place in the suite, as one label on each axis. Its id and params are taken apart here, once. */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "base/support/store.h"
#include "base/table/row.h"

/* Those before AXIS_METRIC tell one case from another, and order the lines of a sweep. */
enum label_axis {
    /* clang-format off */
    AXIS_KERNEL, AXIS_MEMORY, AXIS_FROM, AXIS_TO, AXIS_WAY, AXIS_METHOD, AXIS_CALL, AXIS_MOVE, AXIS_ADVICE, AXIS_HINT,
    AXIS_ROUTE, AXIS_AGENT, AXIS_SIZE, AXIS_SET_ASIDE, AXIS_ON, AXIS_PROPERTY, AXIS_SHARE, AXIS_NODE, AXIS_THREADS,
    AXIS_CACHE, AXIS_L1, AXIS_DATA, AXIS_SIDE, AXIS_POOL, AXIS_ROUND, AXIS_FLOWS, AXIS_FROM_NODE, AXIS_TO_NODE,
    AXIS_FROM_GPU, AXIS_TO_GPU, AXIS_FROM_DEVICE, AXIS_TO_DEVICE,
    /* clang-format on */
    AXIS_GROUP,   /* the first part of the id */
    AXIS_TOPIC,   /* the second */
    AXIS_SUBJECT, /* its other parts, except those that are an axis above */
    AXIS_METRIC,
    AXIS_DETAIL,
    AXIS_TRUST,
    AXIS_COUNT
};

/* A value of one axis: its number times AXIS_ROOM, plus the axis. Never 0, which ends a list. */
typedef uint32_t label;

enum { AXIS_ROOM = 64 };

enum {
    NUMBER_OF_ABSENT = 1,
#define LABEL(id, ...) NUMBER_OF_##id,
#include "analysis/report/labels.def"
#undef LABEL
};

enum {
#define LABEL(id, axis, ...) id = NUMBER_OF_##id * AXIS_ROOM + AXIS_##axis,
#include "analysis/report/labels.def"
#undef LABEL
};

/* The label of a row that lacks the axis. */
#define NO(axis) (NUMBER_OF_ABSENT * AXIS_ROOM + AXIS_##axis)

#define ANY_HINT GLOBAL_HINT, NORMAL_HINT, STREAMING_HINT, PERSISTING_HINT
/* Only an end on a GPU has an ordinal. */
#define FROM_HOST NO(FROM_GPU)
#define TO_HOST NO(TO_GPU)

/* Fills in every axis; the trust is absent. `known` numbers the values, and starts as {0}. False when out of memory. */
bool labels_of_row(struct names *known, const struct row *row, label labels[AXIS_COUNT]);

/* Its name in ids and params. */
const char *axis_key(enum label_axis axis);

/* Whether a case's id or options set it; the machine sets the others. */
bool axis_is_chosen(enum label_axis axis);

/* The words in labels.def for a value on the axis with that key, or "". */
const char *words_for_value(const char *key, const char *value);

/* As in the file, or "". */
const char *label_value(const struct names *known, label which);

/* Its words in labels.def, or NULL. */
const char *label_words(label which);

/* Its place among those of its axis when they are shown. Labels that have no set place share the last. */
size_t label_rank(const struct names *known, label which);

#endif
