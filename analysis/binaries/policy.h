/* Which hint an L2 policy stands for. */
#ifndef BINARIES_POLICY_H
#define BINARIES_POLICY_H

#include "analysis/binaries/policy_bits.h"
#include "analysis/binaries/values.h"
#include "base/catalogue/defects.h"
#include "base/catalogue/ids.h"

#define HINT_UNKNOWN HINT_COUNT
#define NO_DEFECT DEFECT_COUNT

struct policy {
    enum hint hint;
    enum defect defect; /* whose encoding this is */
    char detail[64];
};

/* From the value of the high half. */
struct policy policy_of(const struct value *high);

const char *hint_name(enum hint hint);

#endif
