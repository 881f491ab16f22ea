/* How a trial reports. */
#include <stdarg.h>

#include "harness/trial/trial.h"

#define FORMAT_ARGUMENTS(array, format)                                                                                \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        vsnprintf(array, sizeof(array), format, arguments);                                                            \
        va_end(arguments);                                                                                             \
    } while (0)

enum { MESSAGE_BYTES = 1024 };

static bool end(struct trial *t, enum status status, const char *detail)
{
    /* A skip must not hide what has already gone wrong. */
    if (!t->ended && (status != STATUS_SKIP || !t->outcome->count || outcome_status(t->outcome) <= STATUS_SKIP))
        outcome_replace(t->outcome, t->cell, status, detail);
    t->ended = true;
    return false;
}

bool trial_skip(struct trial *t, const char *format, ...)
{
    char reason[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(reason, format);
    return end(t, STATUS_SKIP, reason);
}

bool trial_deny(struct trial *t, const char *format, ...)
{
    char reason[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(reason, format);
    t->outcome->conditions.denied = true;
    return end(t, STATUS_SKIP, reason);
}

bool trial_error(struct trial *t, const char *format, ...)
{
    char reason[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(reason, format);
    return end(t, STATUS_ERROR, reason);
}

bool trial_wrong_output(struct trial *t, const char *format, ...)
{
    char reason[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(reason, format);
    return end(t, STATUS_FAIL, reason);
}

bool trial_refused(struct trial *t, const char *format, ...)
{
    char reason[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(reason, format);
    return end(t, t->cell->row_class == CLASS_MEASUREMENT ? STATUS_ERROR : STATUS_FAIL, reason);
}

static struct finding *finding_for(struct trial *t, const char *what, enum row_class row_class)
{
    struct finding *finding = t->ended ? NULL : outcome_finding(t->outcome, what, row_class);

    if (!finding)
        trial_error(t, "out of memory");
    return finding;
}

struct finding *trial_report(struct trial *t, const char *what, enum status status, const char *format, ...)
{
    size_t count_before = t->outcome->count;
    struct finding *finding = finding_for(t, what, t->cell->row_class);

    if (!finding || (t->outcome->count == count_before && status <= finding->status))
        return NULL;
    finding->status = status;
    FORMAT_ARGUMENTS(finding->detail, format);
    return finding;
}

void trial_publish_failures(const struct trial *t)
{
    if (t->executor && t->executor->publish && outcome_has(t->outcome, STATUS_FAIL))
        t->executor->publish(t->outcome);
}

static struct finding *judge(struct trial *t, const char *what, bool met, const char *message)
{
    bool expectation = t->cell->row_class == CLASS_EXPECTATION;
    struct finding *finding;

    if (met)
        finding = trial_report(t, what, STATUS_PASS, "%s", "");
    else
        finding = trial_report(t, what, expectation ? STATUS_WARN : STATUS_FAIL, "%s%s%s", message,
                               *t->cell->source ? "; source: " : "", t->cell->source);
    if (finding && !expectation)
        finding->row_class = CLASS_CHECK;
    if (finding && !met)
        trial_publish_failures(t);
    return finding;
}

bool expect_that(struct trial *t, const char *what, bool met, const char *format, ...)
{
    char message[MESSAGE_BYTES];

    FORMAT_ARGUMENTS(message, format);
    judge(t, what, met, message);
    return met;
}

bool expect_equal(struct trial *t, const char *what, intmax_t got, intmax_t expected)
{
    return expect_that(t, what, got == expected, "expected %jd, got %jd", expected, got);
}

bool expect_text(struct trial *t, const char *what, const char *got, const char *expected)
{
    char message[MESSAGE_BYTES];
    bool met = same_string(got, expected);

    FORMAT_STRING(message, "expected %s, got %s", expected, got);

    struct finding *finding = judge(t, what, met, message);

    if (finding)
        SET_STRING(finding->text, got);
    return met;
}

void observe_text(struct trial *t, const char *what, const char *format, ...)
{
    struct finding *finding = finding_for(t, what, CLASS_OBSERVATION);

    if (finding)
        FORMAT_ARGUMENTS(finding->text, format);
}

void observe_number(struct trial *t, const char *what, double value, const char *unit)
{
    struct finding *finding = finding_for(t, what, CLASS_OBSERVATION);

    if (finding) {
        finding->value = value;
        SET_STRING(finding->metric.unit, unit);
    }
}
