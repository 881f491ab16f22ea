/* The axes of the matrix. Each is a flag of `run` and a `name=value` part of case ids, in this order. */
#ifndef HARNESS_MATRIX_AXIS_H
#define HARNESS_MATRIX_AXIS_H

#include "support/error.h"

enum axis {
    AXIS_KERNEL, /* stands in an id without its name */
    AXIS_AGENT,
    AXIS_MEMORY,
    AXIS_HINT,
    AXIS_ROUTE,
    AXIS_SIZE,
    AXIS_SET_ASIDE,
    AXIS_NODE, /* this one and those below go to the `params` column */
    AXIS_THREADS,
    AXIS_CACHE,
    AXIS_L1,
    AXIS_ON,
    AXIS_PROPERTY,
    AXIS_SHARE,
    AXIS_COUNT
};

enum { AXIS_VALUE_BYTES = 24 };

const char *axis_name(enum axis axis);

/* The value that ids leave out, or NULL. */
const char *axis_implied_value(enum axis axis);

/* The axis whose value decides whether this one applies (hint for route, memory for node), or AXIS_COUNT. */
enum axis axis_decided_by(enum axis axis);

/* Writes the spelling that ids use. The error lists the valid choices. */
int axis_parse(enum axis axis, const char *text, char value[AXIS_VALUE_BYTES], struct error *error);

#endif
