#include "harness/trial/outcome.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void conditions_add_param(struct conditions *conditions, const char *key, const char *value)
{
    size_t length = strlen(conditions->params);

    snprintf(conditions->params + length, sizeof conditions->params - length, "%s%s=%s", length ? " " : "", key, value);
}

void conditions_add_count(struct conditions *conditions, const char *key, size_t count)
{
    char number[24];

    FORMAT_STRING(number, "%zu", count);
    conditions_add_param(conditions, key, number);
}

void conditions_add_flag(struct conditions *conditions, const char *flag)
{
    size_t length = strlen(conditions->flags);

    if (!list_contains(conditions->flags, ' ', flag))
        snprintf(conditions->flags + length, sizeof conditions->flags - length, "%s%s", length ? " " : "", flag);
}

void outcome_start(struct outcome *outcome, const struct cell *cell)
{
    *outcome = (struct outcome){.conditions = {.bytes = NAN, .set_aside = NAN, .traits = cell->traits}};
    for (const struct coordinate *at = cell->coordinates; at < cell->coordinates + cell->coordinate_count; at++)
        if (*at->value && !at->axis->has_column)
            conditions_add_param(&outcome->conditions, at->axis->name, at->value);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->findings);
    text_free(&outcome->benchmark_json);
    outcome->findings = NULL;
    outcome->count = 0;
}

struct finding *outcome_finding(struct outcome *outcome, const char *metric, enum row_class row_class)
{
    struct finding added = {.row_class = row_class, .value = NAN, .low = NAN, .high = NAN};

    SET_STRING(added.metric.name, metric);
    for (size_t i = 0; i < outcome->count; i++)
        if (same_string(outcome->findings[i].metric.name, added.metric.name))
            return &outcome->findings[i];

    struct finding *findings = realloc(outcome->findings, (outcome->count + 1) * sizeof *findings);

    if (!findings)
        return NULL;
    outcome->findings = findings;
    findings[outcome->count] = added;
    return &findings[outcome->count++];
}

void outcome_replace(struct outcome *outcome, const struct cell *cell, enum status status, const char *detail)
{
    size_t kept = 0;

    for (size_t i = 0; status == STATUS_ERROR && i < outcome->count; i++)
        if (outcome->findings[i].status == STATUS_FAIL)
            outcome->findings[kept++] = outcome->findings[i];
    outcome->count = kept;
    text_free(&outcome->benchmark_json);

    struct finding *finding = outcome_finding(outcome, "result", cell->row_class);

    if (finding && finding->status != STATUS_FAIL) {
        finding->status = status;
        SET_STRING(finding->detail, detail);
    }
}

void outcome_write_traits(struct outcome *outcome, const struct gpu *gpu)
{
    struct conditions *conditions = &outcome->conditions;
    bool beyond_l2 = conditions->bytes >= fmax((double)(256 * MIB), 4 * (double)gpu->l2_bytes);
    struct text params = {0};

    if ((conditions->traits.bound == BOUND_DRAM || conditions->traits.bound == BOUND_COPY) && !beyond_l2)
        conditions->traits.bound = BOUND_L2;
    text_append(&params, conditions->params);
    traits_append(&conditions->traits, &params);
    if (!params.failed)
        SET_STRING(conditions->params, params.data);
    text_free(&params);
}

bool outcome_has(const struct outcome *outcome, enum status status)
{
    for (size_t i = 0; i < outcome->count; i++)
        if (outcome->findings[i].status == status)
            return true;
    return false;
}

enum status outcome_status(const struct outcome *outcome)
{
    static const enum status ranks[] = {STATUS_FAIL, STATUS_ERROR, STATUS_WARN, STATUS_KNOWN, STATUS_PASS, STATUS_SKIP};

    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (outcome_has(outcome, ranks[i]))
            return ranks[i];
    return STATUS_ERROR;
}

struct row outcome_row(const struct outcome *outcome, const struct cell *cell, size_t index)
{
    const struct finding *finding = &outcome->findings[index];
    struct row row = row_empty();

    row.case_id = cell->id;
    row.revision = cell->revision + outcome->conditions.held;
    row.row_class = finding->row_class;
    row.agent = cell_value(cell, &axis_agent);
    row.kernel = cell_value(cell, &axis_kernel);
    row.memory = cell_value(cell, &axis_memory);
    row.hint = cell_value(cell, &axis_hint);
    row.route = cell_value(cell, &axis_route);
    row.bytes = outcome->conditions.bytes;
    row.set_aside = outcome->conditions.set_aside;
    row.params = outcome->conditions.params;
    row.flags = outcome->conditions.flags;
    row.metric = finding->metric.name;
    row.unit = finding->metric.unit;
    row.better = finding->metric.better;
    row.value = finding->value;
    row.low = finding->low;
    row.high = finding->high;
    row.samples = finding->samples;
    row.sample_count = finding->sample_count;
    row.text = finding->text;
    row.status = finding->status;
    row.detail = finding->detail;
    return row;
}
