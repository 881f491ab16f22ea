/* Seeded properties of the reader: what is written is read back, and no damage gets past it unexplained. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/table/csv.h"
#include "base/table/read_table.h"
#include "unit.h"

enum { ROWS = 6 };

/* Each with no space at either end and no carriage return, which the reader normalises. */
static void make_words(uint64_t *seed, char *words, size_t capacity)
{
    static const char *const pieces[] = {"a", "\"",  "\"\"", ",", ";",   "x\ty", "\n", "=", "'",          "-1",
                                         "@", "a b", "µ",    "😀", "NA.", "|",    "\\", "#", "schema,run", "metric"};
    struct text text = {0};

    for (uint64_t count = random_next(seed) % 5; count > 0; count--)
        text_append(&text, pieces[random_next(seed) % COUNT_OF(pieces)]);
    snprintf(words, capacity, "%s", text_string(&text));
    text_free(&text);
}

static double make_number(uint64_t *seed)
{
    double number = (random_share(seed) - 0.2) * pow(10, (double)(random_next(seed) % 30) - 12);
    char written[32]; /* six digits are all that the file keeps */

    FORMAT_STRING(written, "%.6g", random_next(seed) % 4 ? number : floor(number) + 0.0);
    return strtod(written, NULL);
}

static void write_table(uint64_t *seed, struct text *out)
{
    csv_append_header(out);
    for (int i = 0; i < ROWS; i++) {
        struct row row = row_empty();
        char words[COLUMN_COUNT][64];
        double samples[] = {make_number(seed), make_number(seed), make_number(seed)};

        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            make_words(seed, words[column], sizeof words[column]);
            if (row_string(&row, column))
                *row_string(&row, column) = words[column];
            else if (row_number(&row, column) && *words[column])
                *row_number(&row, column) = make_number(seed);
        }
        row.origin.run = row.case_id = row.metric = "id";
        row.revision = (int)(random_next(seed) % 100);
        row.row_class = (enum row_class)(random_next(seed) % CLASS_COUNT);
        row.status = (enum status)(random_next(seed) % STATUS_COUNT);
        row.better = (enum better)(random_next(seed) % BETTER_COUNT);
        row.samples = samples;
        row.sample_count = random_next(seed) % 4;
        csv_append_row(out, &row);
    }
}

static int write_again(void *context, const struct row *row, size_t line, struct error *error)
{
    (void)line;
    (void)error;
    csv_append_row(context, row);
    return 0;
}

static int read_back(char *bytes, size_t length, struct text *out, struct error *error)
{
    FILE *file = fmemopen(bytes, length, "rb");

    assert_non_null(file);
    csv_append_header(out);

    int failed = table_read(file, "table", write_again, out, error);

    fclose(file);
    return failed;
}

static void written_rows_come_back(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 1000; trial++) {
        struct text written = {0}, again = {0};
        struct error error;
        uint64_t seed = trial;

        write_table(&seed, &written);
        if (read_back(written.data, written.length, &again, &error) != 0)
            fail_msg("seed %d: %s", (int)trial, error.message);
        assert_string_equal(again.data, written.data);
        text_free(&written);
        text_free(&again);
    }
}

/* The reader takes its input in blocks, so a line end or a character must survive falling across two. */
static void block_edges_do_not_matter(void **state)
{
    struct text table = {0};
    struct row row = row_empty();

    (void)state;
    row.origin.run = row.case_id = row.metric = "id";
    row.detail = "😀\nµ";
    csv_append_header(&table);
    csv_append_row(&table, &row);
    for (size_t shift = 0; shift < table.length + 4; shift++) {
        struct text padded = {0}, again = {0};
        struct error error;

        text_printf(&padded, "%*s\r\n", (int)(32 * KIB - shift), "");
        for (const char *c = table.data; *c; c++)
            text_printf(&padded, *c == '\n' ? "\r%c" : "%c", *c);
        assert_int_equal(read_back(padded.data, padded.length, &again, &error), 0);
        assert_string_equal(again.data, table.data);
        text_free(&padded);
        text_free(&again);
    }
    text_free(&table);
}

static void damage_is_read_or_refused_with_a_line(void **state)
{
    int refused = 0;

    (void)state;
    for (uint64_t trial = 0; trial < 3000; trial++) {
        struct text written = {0}, again = {0};
        struct error error;
        uint64_t seed = trial;

        write_table(&seed, &written);
        written.data[random_next(&seed) % written.length] = "\",;\n\r\0\xFF"
                                                            "9"[random_next(&seed) % 8];
        if (trial % 4 == 0)
            written.length = 1 + random_next(&seed) % written.length;
        if (read_back(written.data, written.length, &again, &error) != 0) {
            assert_true(starts_with(error.message, "table:") && strspn(error.message + 6, "123456789") > 0);
            assert_null(strpbrk(error.message, "\r\n\xFF"));
            refused++;
        }
        text_free(&written);
        text_free(&again);
    }
    assert_in_range(refused, 1000, 2900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_rows_come_back),
        cmocka_unit_test(block_edges_do_not_matter),
        cmocka_unit_test(damage_is_read_or_refused_with_a_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
