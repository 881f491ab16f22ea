/*
 * An axis is something that a benchmark's cells differ in: a flag of `run`, and a `name=value` part of case ids. These
 * are the ones that the harness acts on or the results have a column for. The suite declares the rest.
 */
#ifndef HARNESS_MATRIX_AXIS_H
#define HARNESS_MATRIX_AXIS_H

#include "base/catalogue/catalogue.h"
#include "base/support/error.h"

enum { AXIS_VALUE_BYTES = 24, AXES_MOST = 32 };

typedef bool value_parser(const char *text, char value[AXIS_VALUE_BYTES]);

struct axis {
    const char *name;
    const char *help;                    /* by default its values */
    const struct vocabulary *vocabulary; /* its values are those of this table, */
    const char *words;                   /* or these, separated by commas, */
    value_parser *parse;                 /* or what this takes and respells */
    const char *forms;                   /* what `parse` takes, in words */
    const char *placeholder;             /* a value that only slices have, and that `shape` replaces */
    const char *implied;                 /* the value that ids leave out */
    const struct axis *decided_by;       /* the axis whose value decides whether this one applies */
    bool bare;                           /* it stands in an id without its name */
    bool has_column;                     /* otherwise it goes to `params` */
};

extern const struct axis axis_kernel, axis_agent, axis_memory, axis_hint, axis_route, axis_size, axis_set_aside,
    axis_node;

/* For a cell with two ends, in place of memory and node. A device is counted on from the run's own, which is 0. */
extern const struct axis axis_from, axis_from_device, axis_from_node, axis_to, axis_to_device, axis_to_node;

/* A `parse` for whole numbers from 0. */
bool axis_parse_index(const char *text, char value[AXIS_VALUE_BYTES]);

/* Writes the spelling that ids use. The error lists the valid choices. */
int axis_parse(const struct axis *axis, const char *text, char value[AXIS_VALUE_BYTES], struct error *error);
/* Appends those choices. */
void axis_describe(const struct axis *axis, struct text *out);

/* For values that the code names: anything but "", the placeholder or a value as ids spell it is a bug. */
void axis_check(const struct axis *axis, const char *value);
/* Checks such a comma list, and writes it with each @TAG replaced by its values. */
void axis_expand(const struct axis *axis, const char *list, struct text *expanded);

#endif
