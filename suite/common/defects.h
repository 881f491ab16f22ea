/* Defects of shipping toolkits. Cases find them by behaviour; the table only says whether a finding is news. */
#ifndef SUITE_COMMON_DEFECTS_H
#define SUITE_COMMON_DEFECTS_H

#include "base/catalogue/defects.h"
#include "harness/trial/trial.h"
#include "kernels/toolkit.h"

/* Encodes one range at two addresses, into `words`, without running it. True if they got different policies. */
bool host_range_is_garbled(uint64_t words[2]);

/* Why no kernel may be given a range property built on the host, or NULL if it may. */
const char *host_range_hazard(void);

bool defect_is_listed(enum defect defect, struct version cccl);

/*
 * One row, with `what` as its metric. A defect that showed is `known` if it is listed for the CCCL in this build, and
 * otherwise `warn`. One that did not show passes, with a note if it is listed. NULL if the row was not kept.
 */
struct finding *report_defect(struct trial *t, const char *what, enum defect defect, bool showed, const char *evidence,
                              ...) PRINTF_LIKE(5);

#endif
