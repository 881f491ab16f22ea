#include "base/table/junit.h"

#include "base/support/markup.h"

static void append_lines(struct text *out, const char *lines)
{
    char line[2048];

    while (lines && *lines && list_next(&lines, '\n', line, sizeof line)) {
        markup_append(out, line);
        text_append(out, "\n");
    }
}

void junit_add_case(struct junit_suite *suite, struct junit_case test)
{
    static const char *const tags[JUNIT_RESULT_COUNT] = {"system-out", "skipped", "error", "failure"};
    struct text *out = &suite->cases;

    suite->counts[test.result]++;
    text_append(out, "<testcase");
    markup_attribute(out, "classname", test.class_name);
    markup_attribute(out, "name", test.name);
    text_append(out, ">");
    if (test.result != JUNIT_PASSED || *test.lines) {
        text_printf(out, "<%s", tags[test.result]);
        if (test.result != JUNIT_PASSED)
            markup_attribute(out, "message", test.message);
        text_append(out, ">");
        append_lines(out, test.lines);
        text_printf(out, "</%s>", tags[test.result]);
    }
    text_append(out, "</testcase>\n");
}

void junit_end_suite(struct junit_suite *suite, const char *name, struct text *out)
{
    const size_t *counts = suite->counts;

    text_append(out, "<testsuite");
    markup_attribute(out, "name", name);
    text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s</testsuite>\n",
                counts[JUNIT_PASSED] + counts[JUNIT_SKIPPED] + counts[JUNIT_ERROR] + counts[JUNIT_FAILURE],
                counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED], text_string(&suite->cases));
    out->failed |= suite->cases.failed;
    text_free(&suite->cases);
    *suite = (struct junit_suite){0};
}
