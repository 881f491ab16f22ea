/*
 * KERNEL[:ARGUMENT]=HINT: at least one kernel matches, and each that does has an access with the hint. With an
 * argument, that access leads back to it, and none without the hint may. Without, no pointer has the hint in part.
 */
#ifndef BINARIES_EXPECTATION_H
#define BINARIES_EXPECTATION_H

#include "analysis/binaries/inventory.h"

struct expectation {
    const char *spelling;
    char *pattern;
    int argument; /* or NO_ARGUMENT */
    int byte;     /* of one pointer in a struct, or ANY_BYTE */
    enum hint hint;
    size_t matching, lacking; /* kernels */
};

/* The pattern is the caller's to free. */
int expectation_parse(struct expectation *expectation, const char *spelling, struct error *error);

void expectation_judge(struct expectation *expectation, const struct inventory *inventory);
bool expectation_is_met(const struct expectation *expectation);

/* Whether the kernel matches and does not meet the expectation. */
bool kernel_falls_short(const struct kernel_code *kernel, const struct expectation *expectation);

/* "0", or "0+16" with a byte */
void describe_argument(const struct expectation *expectation, struct text *out);
/* "found in 2 of 5 kernels" */
void describe_outcome(const struct expectation *expectation, struct text *out);
/* A kernel that falls short, and what it has instead. */
void describe_shortfall(const struct kernel_code *kernel, const struct expectation *expectation, struct text *out);

#endif
