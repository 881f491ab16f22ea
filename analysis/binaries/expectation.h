/* KERNEL_PATTERN=HINT: every kernel that matches has an access with that hint, and at least one matches. */
#ifndef BINARIES_EXPECTATION_H
#define BINARIES_EXPECTATION_H

#include "analysis/binaries/inventory.h"

struct expectation {
    const char *spelling;
    char *pattern;
    enum hint hint;
    size_t matching, lacking; /* kernels */
};

/* The pattern is the caller's to free. */
int expectation_parse(struct expectation *expectation, const char *spelling, struct error *error);

void expectation_judge(struct expectation *expectation, const struct inventory *inventory);
bool expectation_is_met(const struct expectation *expectation);

/* Whether the kernel matches and has no access with the hint. */
bool kernel_falls_short(const struct kernel_code *kernel, const struct expectation *expectation);

/* "found in 2 of 5 kernels" */
void describe_outcome(const struct expectation *expectation, struct text *out);
/* A kernel that falls short, and what it has instead. */
void describe_shortfall(const struct kernel_code *kernel, struct text *out);

#endif
