/* A cell declares the traits that the reader gives its rows from release 0.1.0, or old runs would not compare. */
#include <string.h>

#include "base/table/read.h"
#include "harness/trial/outcome.h"
#include "suite/suite.h"
#include "unit.h"

static struct traits declared(const char *id, double bytes, size_t l2_bytes)
{
    struct outcome outcome;
    struct row row = row_empty();
    struct cell cell;

    assert_true(cell_from_id(&memlens_suite, id, &cell));
    outcome_start(&outcome, &cell);
    outcome.conditions.bytes = bytes;
    outcome_write_traits(&outcome, &(struct gpu){.l2_bytes = l2_bytes});
    row.params = outcome.conditions.params;
    return row_traits(&row);
}

/* Of the row as 0.1.0 would have written it, which is up to its noise. */
static struct traits migrated(struct row row)
{
    struct text params = {0}, storage = {0};

    text_append_bytes(&params, row.params, (size_t)(strstr(row.params, " bound=") - row.params));
    row.params = text_string(&params);
    assert_true(row_migrate(&row, &storage));

    struct traits traits = row_traits(&row);

    text_free(&params);
    text_free(&storage);
    return traits;
}

struct reading {
    size_t l2_bytes, compared;
};

static int compare_row(void *context, const struct row *row, const struct row_place *place, struct error *error)
{
    struct reading *reading = context;

    (void)place;
    if (same_string(row->case_id, "fact/l2_bytes"))
        reading->l2_bytes = (size_t)row->value;
    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS)
        return 0;

    struct traits ours = declared(row->case_id, row->bytes, reading->l2_bytes), stored = migrated(*row);

    reading->compared++;
    if (ours.bound == stored.bound && same_string(ours.family, stored.family) && ours.limit.base == stored.limit.base &&
        ours.limit.factor == stored.limit.factor)
        return 0;
    return error_set(error, "%s differs from what is inferred for it: %s", row->case_id, row->params);
}

static void stored_runs_have_the_declared_traits(void **state)
{
    const char *const path = *state;
    struct reading reading = {0};
    struct error error;

    if (results_read(&path, 1, compare_row, &reading, &error) != 0)
        fail_msg("%s", error.message);
    assert_true(reading.compared > 1000 && reading.l2_bytes >= 50 * MIB);
}

static void dram_bounds_only_what_is_far_beyond_l2(void **state)
{
    const char *id = "bandwidth/read/agent=gpu/memory=device/hint=none/size=256MiB";

    (void)state;
    assert_int_equal(declared(id, (double)(256 * MIB), 64 * MIB).bound, BOUND_DRAM);
    assert_int_equal(declared(id, (double)(256 * MIB), 65 * MIB).bound, BOUND_L2);
}

/* An argument names other results to test, such as a full run of the simulated node. */
int main(int argc, char **argv)
{
    char references[] = TESTS_DIR "/harness/0.1.0";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(stored_runs_have_the_declared_traits, argc > 1 ? argv[1] : references),
        cmocka_unit_test(dram_bounds_only_what_is_far_beyond_l2),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
