/* One metric of one case: a line of the results table. docs/results-format.md defines the columns. */
#ifndef TABLE_ROW_H
#define TABLE_ROW_H

#include <stddef.h>

#include "base/catalogue/catalogue.h"

enum { RESULTS_SCHEMA = 1 };

/* In the order written. */
enum column {
    COLUMN_SCHEMA,
    COLUMN_RUN,
    COLUMN_HOST,
    COLUMN_ARCH,
    COLUMN_GPU,
    COLUMN_GPU_UUID,
    COLUMN_DRIVER,
    COLUMN_TOOLKIT,
    COLUMN_CASE,
    COLUMN_REVISION,
    COLUMN_CLASS,
    COLUMN_AGENT,
    COLUMN_KERNEL,
    COLUMN_MEMORY,
    COLUMN_HINT,
    COLUMN_ROUTE,
    COLUMN_BYTES,
    COLUMN_SET_ASIDE,
    COLUMN_PARAMS,
    COLUMN_METRIC,
    COLUMN_UNIT,
    COLUMN_BETTER,
    COLUMN_VALUE,
    COLUMN_LOW,
    COLUMN_HIGH,
    COLUMN_SAMPLES,
    COLUMN_TEXT,
    COLUMN_FLAGS,
    COLUMN_STATUS,
    COLUMN_DETAIL,
    COLUMN_COUNT
};

enum row_class { CLASS_CHECK, CLASS_EXPECTATION, CLASS_OBSERVATION, CLASS_MEASUREMENT, CLASS_FACT, CLASS_COUNT };

/* From best to worst. */
enum status { STATUS_PASS, STATUS_SKIP, STATUS_KNOWN, STATUS_WARN, STATUS_FAIL, STATUS_ERROR, STATUS_COUNT };

extern const char *const column_names[COLUMN_COUNT];
extern const char *const class_names[CLASS_COUNT];
extern const char *const status_names[STATUS_COUNT];
extern const char *const better_names[BETTER_COUNT];

/* The columns that are the same on every row of a run. */
struct origin {
    const char *run, *host, *arch, *gpu, *gpu_uuid, *driver, *toolkit;
};

/* Owns nothing. An empty string column is "", never NULL, and an empty number is NAN. */
struct row {
    struct origin origin;
    const char *case_id;
    int revision;
    enum row_class row_class;
    const char *agent, *kernel, *memory, *hint, *route;
    double bytes, set_aside;
    const char *params;
    const char *metric, *unit;
    enum better better;
    double value, low, high;
    const double *samples;
    size_t sample_count;
    const char *text, *flags; /* flags are separated by spaces */
    enum status status;
    const char *detail;
};

/* A passing row of revision 1 with every other column empty. */
struct row row_empty(void);

/* Such a row for the fact with this id, which starts with FACT_PREFIX. */
#define FACT_PREFIX "fact/"
struct row fact_row(const char *id);

/* fact/complete, for a run that has `rows` rows with this one. */
struct row fact_complete(size_t rows);

/* Where the value of "key=value" starts, in a list such as params or a case id; NULL if the list lacks the key. */
const char *keyed_value(const char *list, char separator, const char *key);

/* Each offset is stored plus one, so that 0 can mean no member, although the run's name is at offset 0. */
#define AT(member) (offsetof(struct row, member) + 1)

static inline void *row_member(struct row *row, size_t at)
{
    return at ? (char *)row + at - 1 : NULL;
}

/* The member that holds a column of free text; NULL for the other columns. Inline, since every field is read by it. */
static inline const char **row_string(struct row *row, enum column column)
{
    static const size_t at[COLUMN_COUNT] = {
        [COLUMN_RUN] = AT(origin.run),
        [COLUMN_HOST] = AT(origin.host),
        [COLUMN_ARCH] = AT(origin.arch),
        [COLUMN_GPU] = AT(origin.gpu),
        [COLUMN_GPU_UUID] = AT(origin.gpu_uuid),
        [COLUMN_DRIVER] = AT(origin.driver),
        [COLUMN_TOOLKIT] = AT(origin.toolkit),
        [COLUMN_CASE] = AT(case_id),
        [COLUMN_AGENT] = AT(agent),
        [COLUMN_KERNEL] = AT(kernel),
        [COLUMN_MEMORY] = AT(memory),
        [COLUMN_HINT] = AT(hint),
        [COLUMN_ROUTE] = AT(route),
        [COLUMN_PARAMS] = AT(params),
        [COLUMN_METRIC] = AT(metric),
        [COLUMN_UNIT] = AT(unit),
        [COLUMN_TEXT] = AT(text),
        [COLUMN_FLAGS] = AT(flags),
        [COLUMN_DETAIL] = AT(detail),
    };

    return row_member(row, at[column]);
}

/* The member that holds a column of one real number; NULL for the other columns. */
static inline double *row_number(struct row *row, enum column column)
{
    static const size_t at[COLUMN_COUNT] = {
        [COLUMN_BYTES] = AT(bytes), [COLUMN_SET_ASIDE] = AT(set_aside), [COLUMN_VALUE] = AT(value),
        [COLUMN_LOW] = AT(low),     [COLUMN_HIGH] = AT(high),
    };

    return row_member(row, at[column]);
}

#undef AT

#endif
