#include "analysis/verdicts/digest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/verdicts/busy_host.h"
#include "analysis/verdicts/inference.h"
#include "base/table/csv.h"
#include "base/table/read.h"
#include "base/table/read_fields.h"
#include "base/table/read_table.h"
#include "libmemlens/src/statistics.h"

/* The error assumed of a cell so slow that it has too few samples to show its own. Only a gross change is beyond it. */
#define CAPPED_ERROR 0.05F

/* Whether the samples lie at two levels, with two of them at each at least. Sorts them. */
static bool has_two_levels(double *levels, size_t count)
{
    sort_numbers(levels, count);
    return count > 4 && levels[count - 2] - levels[1] > log(BUSY_CPU_FACTOR);
}

static void set_level(struct entry *entry, const struct row *row, enum noise_class noise)
{
    const struct metric *metric = metric_named(row->metric);
    double levels[READ_SAMPLES_MOST];
    size_t count = row->sample_count < COUNT_OF(levels) ? row->sample_count : COUNT_OF(levels);

    entry->level = isnan(row->value) ? NAN : level_of(noise, row->value);
    if (metric && same_string(row->unit, metric->unit) && (row->value < metric->least || row->value > metric->most))
        entry->marks |= MARK_OUT_OF_RANGE;
    if (row->high > row->low)
        entry->error = (float)((level_of(noise, row->high) - level_of(noise, row->low)) / (2 * 1.96));
    if (count >= 3) {
        /* A read that nearly fills L1 runs at one of two speeds, and the deviation sees only the commoner one. */
        float least = noise == NOISE_CACHE_BANDWIDTH ? entry->error : 0;

        for (size_t i = 0; i < count; i++)
            levels[i] = level_of(noise, row->samples[i]);
        if (noise == NOISE_CPU_LATENCY && has_two_levels(levels, count))
            entry->marks |= MARK_TWO_LEVELS;
        if (is_placed(
                noise_class_of(row))) { /* a mean, whose error is known as well as a median's from twice as many */
            entry->error = (float)(deviation_of(levels, count) / sqrt((double)count));
            entry->samples = (uint16_t)(2 * (count - 1));
        } else {
            entry->error = fmaxf(least, (float)median_error(robust_spread(levels, count).deviation, count));
            entry->samples = (uint16_t)count;
        }
    }
    if (count < 3 && list_contains(row->flags, ' ', "capped"))
        entry->error = fmaxf(entry->error, CAPPED_ERROR);
}

static const char *keep_answer(struct digest *digest, const struct row *row)
{
    if (isnan(row->value))
        return names_keep(&digest->strings, row->text);

    struct text answer = {0};

    text_printf(&answer, *row->text ? "%s (" : "%s", row->text);
    csv_append_number(&answer, row->value);
    text_append(&answer, *row->text ? ")" : "");

    const char *kept = answer.failed ? NULL : names_keep(&digest->strings, answer.data);

    text_free(&answer);
    return kept;
}

static size_t cell_of(struct digest *digest, const struct row *row)
{
    size_t number = names_add_pair(&digest->cell_names, row->case_id, row->metric);

    if (number != digest->cell_count)
        return number;
    if (!MAKE_ROOM(digest->cells, number) || !MAKE_ROOM(digest->wanted, number))
        return NO_NAME;
    digest->cells[number].case_id = digest->cell_names.strings[number];
    digest->cells[number].metric = names_second(&digest->cell_names, number);
    digest->wanted[number] = row->row_class == CLASS_FACT || filter_passes(digest->filter, row->case_id);
    return digest->cell_count++;
}

static bool describe_ends(struct digest *digest, struct digest_cell *cell, const struct row *row)
{
    const char *from = keyed_value(row->case_id, '/', "from"), *to = keyed_value(row->case_id, '/', "to");
    char kinds[2][32], ends[80];
    int in[PLACE_COUNT] = {0}; /* ends in each place */

    SET_STRING(kinds[0], row->memory);
    SET_STRING(kinds[1], row->memory);
    SET_STRING(ends, row->memory);

    bool two_ends = list_next(&from, '/', kinds[0], sizeof kinds[0]) && list_next(&to, '/', kinds[1], sizeof kinds[1]);

    if (two_ends)
        FORMAT_STRING(ends, "%s to %s", kinds[0], kinds[1]);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (memory_kind_named(kinds[i]))
            in[memory_kind_named(kinds[i])->place]++;
    cell->on_peer = strstr(row->case_id, "-device=") || in[PLACE_PEER] || (two_ends && in[PLACE_DEVICE] == 2);
    cell->crosses_link = in[PLACE_HOST] == 1 && in[PLACE_DEVICE] == 1 && !cell->on_peer &&
                         metric_named(row->metric) == &metrics[METRIC_BANDWIDTH];
    cell->memory = memory_kind_named(row->memory);
    cell->bytes = row->bytes;
    cell->unsteady = term_has_tag(&all_kernels, term_index(&all_kernels, row->kernel), "unsteady");
    if (cell->memory && !cell->memory->compressible && same_string(row->agent, "gpu") &&
        metric_named(row->metric) == &metrics[METRIC_BANDWIDTH] && !strstr(row->case_id, "L2"))
        cell->kernel = kernel_named(row->kernel);
    cell->ends = names_keep(&digest->strings, ends);
    return cell->ends != NULL;
}

/* A row that did not pass may lack its unit and size, so the first that did has the last word. */
static bool describe_cell(struct digest *digest, struct digest_cell *cell, const struct row *row)
{
    if (cell->unit && is_placed(cell->noise) && row->status == STATUS_PASS) /* one run of one placement widens it */
        cell->noise = noise_class_of(row);
    if (cell->unit)
        return true;
    cell->row_class = row->row_class;
    cell->better = row->better;
    cell->noise = noise_class_of(row);
    if (row->row_class == CLASS_MEASUREMENT && !describe_ends(digest, cell, row))
        return false;
    if (row->status == STATUS_PASS)
        cell->unit = names_keep(&digest->strings, row->unit);
    return cell->unit || row->status != STATUS_PASS;
}

static uint8_t marks_of(const struct row *row, const struct digest_cell *cell)
{
    unsigned marks = cell->unit && strcmp(cell->unit, row->unit) != 0 ? MARK_OTHER_UNIT : 0;

    if (*row->flags) {
        marks |= list_contains(row->flags, ' ', "throttled") ? MARK_THROTTLED : 0;
        marks |= list_contains(row->flags, ' ', "shared-gpu") ? MARK_SHARED : 0;
        marks |= list_contains(row->flags, ' ', "emulated") ? MARK_EMULATED : 0;
    }
    return (uint8_t)marks;
}

static bool add_row(struct digest *digest, struct digest_run *run, const struct row *row)
{
    size_t number = cell_of(digest, row);

    run->row_count++;
    if (strcmp(row->case_id, "fact/complete") == 0)
        run->promised_rows = row->value;
    if (number == NO_NAME || !digest->wanted[number])
        return number != NO_NAME;

    struct digest_cell *cell = &digest->cells[number];

    if (!describe_cell(digest, cell, row) || !MAKE_ROOM(run->entries, run->entry_count))
        return false;

    struct entry *entry = &run->entries[run->entry_count++];
    bool in_words = row->row_class == CLASS_FACT || row->row_class == CLASS_OBSERVATION;

    *entry = (struct entry){
        .cell = (uint32_t)number,
        .revision = row->revision,
        .level = NAN,
        .status = (uint8_t)row->status,
        .marks = marks_of(row, cell),
        .answer = in_words ? keep_answer(digest, row) : "",
        .detail = row->status == STATUS_PASS ? "" : names_keep(&digest->strings, row->detail),
    };
    if (row->row_class == CLASS_MEASUREMENT && row->status == STATUS_PASS)
        set_level(entry, row, cell->noise);
    run->throttled_rows += (entry->marks & MARK_THROTTLED) != 0;
    run->shared_rows += (entry->marks & MARK_SHARED) != 0;
    return entry->answer && entry->detail;
}

static bool start_run(struct digest *digest, const struct origin *origin, const char *path, int side)
{
    if (!MAKE_ROOM(digest->runs, digest->run_count))
        return false;

    struct digest_run *run = &digest->runs[digest->run_count++];

    *run = (struct digest_run){*origin, names_keep(&digest->strings, path), side, .promised_rows = NAN};
    return run->path && origin_keep(&run->origin, &digest->strings);
}

struct intake {
    struct digest *digest;
    int side;
    size_t *places; /* in the digest, of each run that the reader has numbered */
    size_t run_count;
    struct error first_damage;
};

static int take_row(void *context, const struct row *row, const struct row_place *place, struct error *error)
{
    struct intake *intake = context;
    struct digest *digest = intake->digest;

    /* The reader numbers a run even if it then refuses its first row. */
    while (intake->run_count <= place->run_number) {
        if (!MAKE_ROOM(intake->places, intake->run_count))
            return error_no_memory(error);
        intake->places[intake->run_count++] = NO_NAME;
    }

    size_t *number = &intake->places[place->run_number];

    if (*number == NO_NAME && start_run(digest, &row->origin, place->path, intake->side))
        *number = digest->run_count - 1;
    if (*number == NO_NAME || !add_row(digest, &digest->runs[*number], row))
        return error_no_memory(error);
    if (digest->listen)
        digest->listen(digest->listener, row, *number);
    return 0;
}

/* The runs that began in the file keep only their origin. If none did, a run without one stands for the file. */
static int take_damage(void *context, const char *path, const char *cause, struct error *error)
{
    struct intake *intake = context;
    struct digest *digest = intake->digest;
    const char *kept = names_keep(&digest->strings, cause);
    const struct origin unknown = {"", path, "", "", "", "", ""};
    const struct digest_run *last = digest->run_count ? &digest->runs[digest->run_count - 1] : NULL;

    if (!*intake->first_damage.message)
        SET_STRING(intake->first_damage.message, cause);
    if (!kept || (!(last && last->side == intake->side && same_string(last->path, path)) &&
                  !start_run(digest, &unknown, path, intake->side)))
        return error_no_memory(error);
    for (size_t i = digest->run_count;
         i-- && digest->runs[i].side == intake->side && same_string(digest->runs[i].path, path);)
        digest->runs[i].damage = kept;
    return 0;
}

int digest_read(struct digest *digest, const char *const *paths, size_t path_count, int side, struct error *error)
{
    struct intake intake = {.digest = digest, .side = side};
    size_t first = digest->run_count, whole = 0;
    int failed = results_read_on(paths, path_count, take_row, take_damage, &intake, error);

    free(intake.places);
    for (size_t i = first; i < digest->run_count; i++) {
        struct digest_run *run = &digest->runs[i];

        whole += !run->damage;
        if (run->damage)
            run->entry_count = run->throttled_rows = run->shared_rows = 0;
    }
    if (failed || whole || !*intake.first_damage.message)
        return failed;
    *error = intake.first_damage;
    return -1;
}

bool digest_add_row(struct digest *digest, const struct row *row, const char *path, int side)
{
    const struct digest_run *last = digest->run_count ? &digest->runs[digest->run_count - 1] : NULL;
    bool goes_on = last && last->side == side && same_string(last->origin.run, row->origin.run);

    return (goes_on || start_run(digest, &row->origin, path, side)) &&
           add_row(digest, &digest->runs[digest->run_count - 1], row);
}

int digest_add_run(struct digest *digest, const struct run *run, int side, struct error *error)
{
    bool added = start_run(digest, &run->origin, run->path, side);

    for (size_t i = 0; added && i < run->row_count; i++)
        added = add_row(digest, &digest->runs[digest->run_count - 1], &run->rows[i]);
    return added ? 0 : error_no_memory(error);
}

static int by_name(const void *left, const void *right)
{
    const struct digest_cell *a = left, *b = right;
    int order = strcmp(a->case_id, b->case_id);

    return order ? order : strcmp(a->metric, b->metric);
}

static int by_cell(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    return (a->cell > b->cell) - (a->cell < b->cell);
}

/* Drops the cells that the filter refused and sorts the rest. `places` gets each one's new number, by its old. */
static void sort_cells(struct digest *digest, uint32_t *places)
{
    struct digest_cell *cells = digest->cells;
    size_t count = 0;

    for (size_t i = 0; i < digest->cell_count; i++) {
        cells[i].case_start = i; /* carries the old number through the sort */
        if (digest->wanted[i])
            cells[count++] = cells[i];
    }
    digest->cell_count = count;
    qsort(cells, count, sizeof *cells, by_name);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && strcmp(cells[end].case_id, cells[start].case_id) == 0)
            end++;
        for (size_t i = start; i < end; i++) {
            places[cells[i].case_start] = (uint32_t)i;
            cells[i].case_start = start;
            cells[i].case_end = end;
            cells[i].unit = cells[i].unit ? cells[i].unit : "";
        }
    }
}

int digest_seal(struct digest *digest, struct error *error)
{
    if (!digest->cell_count)
        return error_set(error, "there are no rows");

    uint32_t *places = calloc(digest->cell_count, sizeof *places);

    if (!places)
        return error_no_memory(error);
    sort_cells(digest, places);
    FOR_EACH (struct digest_run, run, digest->runs, digest->run_count) {
        for (size_t i = 0; i < run->entry_count; i++)
            run->entries[i].cell = places[run->entries[i].cell];
        if (run->entry_count) {
            qsort(run->entries, run->entry_count, sizeof *run->entries, by_cell);
            mark_busy_host(digest, run);
        }
    }
    free(places);
    return 0;
}

struct digest digest_view(const struct digest *whole, const struct digest_run *runs, size_t count)
{
    struct digest view = {whole->filter, .cells = whole->cells, .cell_count = whole->cell_count,
                          .runs = calloc(count, sizeof *runs), .is_view = true};

    for (; view.runs && view.run_count < count; view.run_count++)
        view.runs[view.run_count] = runs[view.run_count];
    return view;
}

void digest_free(struct digest *digest)
{
    for (size_t i = 0; !digest->is_view && i < digest->run_count; i++)
        free(digest->runs[i].entries);
    free(digest->runs);
    if (!digest->is_view)
        free(digest->cells);
    free(digest->wanted);
    names_free(&digest->cell_names);
    names_free(&digest->strings);
    *digest = (struct digest){0};
}

const struct entry *digest_entry(const struct digest_run *run, size_t cell)
{
    struct entry wanted = {.cell = (uint32_t)cell};

    if (cell < run->entry_count && run->entries[cell].cell == cell) /* usually every run has every cell */
        return &run->entries[cell];
    if (cell == NO_NAME || !run->entry_count)
        return NULL;
    return bsearch(&wanted, run->entries, run->entry_count, sizeof wanted, by_cell);
}

size_t digest_find(const struct digest *digest, const char *case_id, const char *metric)
{
    struct digest_cell wanted = {.case_id = case_id, .metric = metric};
    const struct digest_cell *found = bsearch(&wanted, digest->cells, digest->cell_count, sizeof wanted, by_name);

    return found ? (size_t)(found - digest->cells) : NO_NAME;
}

bool digest_run_is_partial(const struct digest_run *run, struct error *why)
{
    if (!run->damage && run->promised_rows == (double)run->row_count)
        return false;
    if (run->damage)
        error_set(why, "%s", run->damage);
    else if (isnan(run->promised_rows))
        error_set(why, "%s: the run is unfinished (it has no fact/complete)", run->path);
    else
        error_set(why,
                  "%s: the run wrote %.0f rows and %zu are here, so the file was cut or edited (to narrow a "
                  "comparison, use --filter)",
                  run->path, run->promised_rows, run->row_count);
    return true;
}

bool same_answer(const char *left, const char *right)
{
    if (left == right || strcmp(left, right) == 0)
        return true;
    if (strcasecmp(left, "true") == 0 || strcasecmp(left, "false") == 0)
        return strcasecmp(left, right) == 0;

    struct spelled_number a, b;
    const char *after_a = number_read(left, &a), *after_b = number_read(right, &b);

    /* Beyond 15 digits, different numbers can round to one double. */
    return after_a && after_b && !*after_a && !*after_b && a.value == b.value && fabs(a.value) < 1e15;
}
