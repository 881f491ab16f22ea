/* What no figure can exceed. `run` and every verdict use this one rule. */
#ifndef VERDICTS_PHYSICS_H
#define VERDICTS_PHYSICS_H

#include "base/support/error.h"
#include "base/table/traits.h"

/* A link such as "gen5 x16". Both numbers are 0 if it is unknown. */
struct link {
    unsigned lanes;
    double rate; /* GB/s each way, after the line code */
};

struct link link_of(const char *answer);

/* NAN where unknown. */
struct physics {
    double pin_rate, link_rate, l2_bytes;
};

/* From the facts peak_bandwidth, l2_bytes, pci_link and addressing_mode. */
struct physics physics_of(double pin_rate, double l2_bytes, const char *link, const char *addressing_mode);

/* What a bandwidth's limit needs besides the machine. */
struct load {
    struct limit limit;
    const struct kernel_row *kernel; /* or NULL */
    double bytes;                    /* of one array */
};

/* Writes why a bandwidth in GB/s cannot be true, or returns false. */
bool is_beyond_physics(double value, struct load load, const struct physics *physics, struct error *why);

/*
 * The same for a row of any class, which may also be out of its metric's range or have passed without a value. Only
 * those two are tested if `physics` is NULL.
 */
bool row_is_impossible(const struct row *row, const struct physics *physics, struct error *why);

#endif
