/* Holds the rows of one real case, for a test that feeds the case wrong answers. */
#ifndef TESTS_CHECKS_STAGE_H
#define TESTS_CHECKS_STAGE_H

#include "harness/trial/trial.h"
#include "unit.h"

/* A trial of that case, for calling a judging function directly. It lasts until the next one. */
struct trial *stage_begin(const char *id, struct gpu gpu);

/* The row must exist. */
const struct finding *stage_row(const char *metric);

/* Exactly the rows in the comma list have this status, and all others, of which there may be none, pass. */
#define assert_rows(status, metrics) assert_string_equal(stage_rows_with(status), metrics)
#define assert_all_pass() assert_rows(STATUS_FAIL, "")

/* A row with any other status but pass is listed too, marked so that no expected list matches. */
const char *stage_rows_with(enum status status);

#endif
