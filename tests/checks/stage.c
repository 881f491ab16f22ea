#include "checks/stage.h"

#include "suite/suite.h"
#include "unit.h"

static struct {
    struct cell cell;
    struct machine machine;
    struct outcome outcome;
    struct trial trial;
    char rows[1024];
} stage;

struct trial *stage_begin(const char *id, struct gpu gpu)
{
    outcome_free(&stage.outcome);
    assert_true(cell_from_id(&memlens_suite, id, &stage.cell));
    outcome_start(&stage.outcome, &stage.cell);
    stage.machine.gpu = gpu;
    stage.trial = (struct trial){.cell = &stage.cell, .machine = &stage.machine, .outcome = &stage.outcome};
    return &stage.trial;
}

const struct finding *stage_row(const char *metric)
{
    size_t count = stage.outcome.count;
    const struct finding *finding = outcome_finding(&stage.outcome, metric, CLASS_CHECK);

    assert_int_equal(stage.outcome.count, count);
    return finding;
}

const char *stage_rows_with(enum status status)
{
    struct text rows = {0};

    assert_true(stage.outcome.count > 0);
    for (size_t i = 0; i < stage.outcome.count; i++) {
        const struct finding *finding = &stage.outcome.findings[i];

        if (finding->status == STATUS_PASS)
            continue;
        text_printf(&rows, "%s%s", rows.length ? "," : "", finding->metric.name);
        if (finding->status != status)
            text_printf(&rows, " (%s: %s)", status_names[finding->status], finding->detail);
    }
    SET_STRING(stage.rows, text_string(&rows));
    text_free(&rows);
    return stage.rows;
}
