/* Measurements as the lines that ctest takes from a test's output and hands to CDash. */
#include <math.h>

#include "base/support/markup.h"
#include "base/table/writer.h"

static void add_row(struct writing *writing, const struct row *row, const char *accepted)
{
    char name[512];

    (void)accepted;
    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS || !isfinite(row->value) ||
        list_contains(row->flags, ' ', "emulated"))
        return;
    FORMAT_STRING(name, "%s %s (%s)", row->case_id, row->metric, row->unit);
    text_append(&writing->piece, "<CTestMeasurement type=\"numeric/double\"");
    markup_attribute(&writing->piece, "name", name);
    text_printf(&writing->piece, ">%.6g</CTestMeasurement>\n", row->value);
}

const struct writer cdash_writer = {"cdash", .one_run = true, .row = add_row};
