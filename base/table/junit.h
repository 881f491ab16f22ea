/* A suite of test cases as JUnit XML. */
#ifndef TABLE_JUNIT_H
#define TABLE_JUNIT_H

#include "base/support/text.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
#define JUNIT_END "</testsuites>\n"

/* From best to worst. */
enum junit_result { JUNIT_PASSED, JUNIT_SKIPPED, JUNIT_ERROR, JUNIT_FAILURE, JUNIT_RESULT_COUNT };

/* Starts as {0}. The cases are collected here, because the file must state their counts first. */
struct junit_suite {
    struct text cases;
    size_t counts[JUNIT_RESULT_COUNT];
};

struct junit_case {
    const char *class_name, *name;
    enum junit_result result;
    const char *message; /* one line on a case that did not pass */
    const char *lines;   /* all that there is to say, each line with its line end */
};

void junit_add_case(struct junit_suite *suite, struct junit_case test);
/* Appends the suite and leaves it empty. */
void junit_end_suite(struct junit_suite *suite, const char *name, struct text *out);

#endif
