#include "base/table/runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/text.h"
#include "base/table/read.h"

static bool keep_row(struct runs *runs, struct run *run, const struct row *row)
{
    if (!MAKE_ROOM(run->rows, run->row_count))
        return false;

    struct row *kept = &run->rows[run->row_count++];

    *kept = *row;
    kept->origin = run->origin;
    for (enum column column = COLUMN_CASE; column < COLUMN_COUNT; column++) {
        const char **string = row_string(kept, column);

        if (!string)
            continue;

        /* Most columns repeat the row before, and comparing is cheaper than hashing. */
        const char *before = kept > run->rows ? *row_string(kept - 1, column) : NULL;

        *string = before && strcmp(before, *string) == 0 ? before : names_keep(&runs->strings, *string);
        if (!*string)
            return false;
    }
    kept->samples = arena_copy(&runs->samples, row->samples, row->sample_count * sizeof *row->samples);
    return kept->samples != NULL;
}

static bool start_run(struct runs *runs, const struct row *row, const char *path)
{
    if (!MAKE_ROOM(runs->items, runs->count))
        return false;

    struct run *run = &runs->items[runs->count++];

    run->origin = row->origin;
    run->path = names_keep(&runs->strings, path);
    return run->path && origin_keep(&run->origin, &runs->strings);
}

bool runs_add_row(struct runs *runs, size_t number, const struct row *row, const char *path)
{
    return (number < runs->count || start_run(runs, row, path)) && keep_row(runs, &runs->items[number], row);
}

static int add_row(void *runs, const struct row *row, const struct row_place *place, struct error *error)
{
    if (!runs_add_row(runs, place->run_number, row, place->path))
        return error_no_memory(error);
    return 0;
}

static int by_case_and_metric(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = strcmp(a->case_id, b->case_id);

    return order ? order : strcmp(a->metric, b->metric);
}

void runs_sort_rows(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        qsort(runs->items[i].rows, runs->items[i].row_count, sizeof(struct row), by_case_and_metric);
}

int runs_load(struct runs *runs, const char *const *paths, size_t path_count, struct error *error)
{
    *runs = (struct runs){0};
    if (results_read(paths, path_count, add_row, runs, error) != 0) {
        runs_free(runs);
        return -1;
    }
    runs_sort_rows(runs);
    return runs->count ? 0 : error_set(error, "no results file was given");
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        free(runs->items[i].rows);
    free(runs->items);
    names_free(&runs->strings);
    arena_free(&runs->samples);
    *runs = (struct runs){0};
}

const struct row *run_find(const struct run *run, const char *case_id, const char *metric)
{
    struct row wanted = {.case_id = case_id, .metric = metric};

    return bsearch(&wanted, run->rows, run->row_count, sizeof wanted, by_case_and_metric);
}

const struct row *run_fact(const struct run *run, const char *name)
{
    char case_id[128];

    FORMAT_STRING(case_id, "fact/%s", name);

    const struct row *row = run_find(run, case_id, "value");

    return row && row->status == STATUS_PASS ? row : NULL;
}
