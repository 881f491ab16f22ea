#include <string.h>

#include "harness/matrix/quantity.h"
#include "unit.h"

static void means_what_users_expect(void **state)
{
    static const struct {
        const char *text, *spelling;
        size_t bytes;
    } table[] = {
        {"4097", "4097B", 4097},
        {"1024KiB", "1MiB", 1 << 20},
        {"1.5g", "1536MiB", 3 << 29},
        {"2GB", "1953125KiB", 2000000000},
        {"1TiB", "1TiB", (size_t)1 << 40},
        {".5L2", "0.5L2", 25 << 20},
        {"L2", "1L2", 50 << 20},
        {"0.3max", "0.3max", 9830400},
        {"0.7max", "0.7max", 22937600},
        {"1max", "max", 32768000},
        {"0max", "0", 0},
        {"default", "default", 9830400},
    };
    const struct gpu gpu = {.l2_bytes = 50 << 20, .set_aside_max = 32768000, .set_aside_default = 9830400};

    (void)state;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        struct quantity quantity;
        char spelling[24];

        assert_true(quantity_parse(table[i].text, &quantity));
        quantity_format(quantity, spelling, sizeof spelling);
        assert_string_equal(spelling, table[i].spelling);
        assert_int_equal(quantity_bytes(quantity, &gpu), table[i].bytes);
    }
}

/* Workers find a case from its id, so a spelling must read back as the same quantity. */
static void what_parses_survives_its_spelling(void **state)
{
    static const char *const pieces[] = {"0",   "1",   "7",  "25", "999", ".", ".", "L2",
                                         "max", "MiB", "kB", "B",  "e",   "-", " "};
    uint64_t seed = 1;
    int parsed = 0;

    (void)state;
    for (int trial = 0; trial < 100000; trial++) {
        char text[32] = "", spelling[24], *end = text;
        struct quantity first, second;

        for (uint64_t count = random_next(&seed) % 7; count; count--)
            end = stpcpy(end, pieces[random_next(&seed) % (sizeof pieces / sizeof *pieces)]);
        if (!quantity_parse(text, &first))
            continue;
        parsed++;
        assert_null(strpbrk(text, "e- "));
        quantity_format(first, spelling, sizeof spelling);
        assert_true(quantity_parse(spelling, &second));
        assert_true(first.base == second.base && first.factor == second.factor);
    }
    assert_true(parsed > 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_what_users_expect),
        cmocka_unit_test(what_parses_survives_its_spelling),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
