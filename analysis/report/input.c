#include "analysis/report/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/verdicts/compare.h"
#include "base/table/read.h"
#include "base/table/traits.h"

/* A run's id starts with its time. */
static bool is_newer(const struct report_input *input, size_t number, size_t than)
{
    return than == NO_NAME || strverscmp(input->set.runs[number].origin.run, input->set.runs[than].origin.run) >= 0;
}

/* Nearly every run is the newest for a moment, so the rows of the last one are fetched afterwards where they can be. */
static void choose_newest(struct report_input *input, size_t number)
{
    struct kept_run *newest = input->kept;
    struct stat status;

    for (struct kept_run *kept = input->kept + 1; kept < input->kept + RUNS_SHOWN_MOST; kept++) {
        if (kept->number != NO_NAME && is_newer(input, kept->number, newest->number)) {
            runs_free(&newest->rows);
            *newest = *kept;
        } else {
            runs_free(&kept->rows);
        }
        *kept = (struct kept_run){.number = NO_NAME};
    }
    if (is_newer(input, number, newest->number)) {
        runs_free(&newest->rows);
        newest->number = number;
        newest->later = !input->has_pipe && stat(input->set.runs[number].path, &status) == 0 && S_ISREG(status.st_mode);
    }
}

static int take_newest_row(void *context, const struct row *row, const struct row_place *place, struct error *error)
{
    struct report_input *input = context;
    const struct packed_run *run = &input->set.runs[input->kept->number];

    (void)place;
    if (same_string(row->origin.run, run->origin.run) && !runs_add_row(&input->kept->rows, 0, row, run->path))
        return error_no_memory(error);
    return 0;
}

/* The set has noted it. */
static int pass_over_damage(void *context, const char *path, const char *cause, struct error *error)
{
    (void)context, (void)path, (void)cause, (void)error;
    return 0;
}

/* From the file in which it starts, unless it goes on in others. */
static int fetch_newest(struct report_input *input, const char *const *paths, struct error *error)
{
    struct kept_run *newest = input->kept;
    const struct packed_run *run = &input->set.runs[newest->number];

    if (results_read_on(&run->path, 1, take_newest_row, pass_over_damage, input, error) != 0)
        return -1;
    if (newest->rows.count && newest->rows.items->row_count >= run->row_count)
        return 0;
    runs_free(&newest->rows);
    if (input->path_count == 2)
        return results_read_on(paths + (run->side == SIDE_NEW), 1, take_newest_row, pass_over_damage, input, error);
    return results_read_on(paths, input->path_count, take_newest_row, pass_over_damage, input, error);
}

/* The count if the run has none yet. */
static size_t place_of_copies(const struct report_input *input, size_t number)
{
    for (size_t i = input->gpu_copies.count; i-- > 0;)
        if (input->gpu_copy_runs[i] == number)
            return i;
    return input->gpu_copies.count;
}

/* Only a transfer lacks a kind of memory and has a size, which spares most rows the search of their params. */
static bool is_gpu_copy(const struct row *row)
{
    return !*row->memory && row->bytes >= 1 && same_string(row_param(row, "from").text, "device") &&
           same_string(row_param(row, "to").text, "device") && same_string(row_param(row, "method").text, "memcpy");
}

static bool keep_gpu_copy(struct report_input *input, const struct row *row, size_t number)
{
    size_t place = place_of_copies(input, number);

    if (place == input->gpu_copies.count && !MAKE_ROOM(input->gpu_copy_runs, place))
        return false;
    input->gpu_copy_runs[place] = number;
    return runs_add_row(&input->gpu_copies, place, row, input->set.runs[number].path);
}

static void keep_row(void *listener, const struct row *row, size_t number)
{
    struct report_input *input = listener;

    if (number + 1 == input->set.run_count && input->set.runs[number].row_count == 1) {
        if (input->runs_heard < RUNS_SHOWN_MOST)
            input->kept[input->runs_heard].number = number;
        else
            choose_newest(input, number);
        input->runs_heard++;
    }
    for (struct kept_run *kept = input->kept; kept < input->kept + RUNS_SHOWN_MOST; kept++)
        if (kept->number == number && !kept->later)
            input->failed |= !runs_add_row(&kept->rows, 0, row, input->set.runs[number].path);
    if (is_gpu_copy(row))
        input->failed |= !keep_gpu_copy(input, row, number);
}

static struct dated_run dated(const struct run_set *set, const struct packed_run *run)
{
    struct dated_run result = {run, 0, ""};
    struct tm utc = {0};

    if (strptime(run_fact_words(set, run, "started"), "%Y-%m-%dT%H:%M:%S", &utc) ||
        strptime(run->origin.run, "%Y%m%dT%H%M%S", &utc)) {
        result.started = timegm(&utc);
        strftime(result.date, sizeof result.date, "%Y-%m-%d", &utc);
    }
    return result;
}

static int by_time(const void *left, const void *right)
{
    const struct dated_run *a = left, *b = right;
    int order = ORDER(a->started, b->started);

    order = order ? order : strverscmp(a->run->origin.run, b->run->origin.run);
    return order ? order : ORDER(a->run, b->run);
}

/* Row order means nothing, so the runs of one file go by time however few they are. */
static void put_in_order(struct report_input *input)
{
    struct dated_run *runs = input->runs;

    for (size_t start = 0, end = 0; start < input->run_count; start = end) {
        while (end < input->run_count &&
               (input->run_count > RUNS_SHOWN_MOST || same_string(runs[end].run->path, runs[start].run->path)))
            end++;
        qsort(runs + start, end - start, sizeof *runs, by_time);
    }
}

static int list_runs(struct report_input *input, const char *const *paths, struct error *error)
{
    const struct run_set *set = &input->set;

    input->runs = calloc(set->run_count, sizeof *input->runs);
    input->run_count = 0;
    if (!input->runs || input->failed)
        return error_no_memory(error);
    FOR_EACH (const struct packed_run, run, set->runs, set->run_count) {
        for (size_t i = 0; run->damage && i < input->path_count; i++)
            if (same_string(run->path, paths[i]))
                return error_set(error, "%s", run->damage);
        if (!run->damage)
            input->runs[input->run_count++] = dated(set, run);
    }
    put_in_order(input);
    return 0;
}

static void begin_input(struct report_input *input, size_t path_count, const struct filter *filter)
{
    *input = (struct report_input){
        .set = {filter, keep_row, .listener = input}, .path_count = path_count, .all_folders = true};
    for (size_t i = 0; i < RUNS_SHOWN_MOST; i++)
        input->kept[i].number = NO_NAME;
}

int input_of_run(struct report_input *input, const struct run *run, struct error *error)
{
    begin_input(input, 1, NULL);
    input->lent = run;
    FOR_EACH (const struct row, row, run->rows, run->row_count)
        if (!run_set_add_row(&input->set, row, run->path, SIDE_OLD))
            return error_no_memory(error);
    return run_set_seal(&input->set, error) == 0 ? list_runs(input, &run->path, error) : -1;
}

int input_read(struct report_input *input, const char *const *paths, size_t path_count, const struct filter *filter,
               struct error *error)
{
    bool sides = path_count == 2;
    struct stat status;

    begin_input(input, path_count, filter);
    for (size_t i = 0; i < path_count; i++) {
        bool found = stat(paths[i], &status) == 0;

        input->all_folders &= found && S_ISDIR(status.st_mode);
        input->has_pipe |=
            same_string(paths[i], "-") || (found && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode));
    }
    if (run_set_read(&input->set, paths, sides ? 1 : path_count, SIDE_OLD, error) != 0 ||
        (sides && run_set_read(&input->set, paths + 1, 1, SIDE_NEW, error) != 0) ||
        run_set_seal(&input->set, error) != 0 || (input->kept->later && fetch_newest(input, paths, error) != 0))
        return -1;
    for (size_t i = 0; !input->failed && i < RUNS_SHOWN_MOST; i++)
        runs_sort_rows(&input->kept[i].rows);
    return list_runs(input, paths, error);
}

void input_free(struct report_input *input)
{
    for (size_t i = 0; i < RUNS_SHOWN_MOST; i++)
        runs_free(&input->kept[i].rows);
    runs_free(&input->gpu_copies);
    free(input->gpu_copy_runs);
    free(input->runs);
    run_set_free(&input->set);
}

const struct run *input_rows(const struct report_input *input, const struct packed_run *run)
{
    for (size_t i = 0; i < RUNS_SHOWN_MOST; i++)
        if (input->kept[i].number == (size_t)(run - input->set.runs))
            return input->kept[i].rows.items;
    return input->lent;
}

const struct run *input_gpu_copies(const struct report_input *input, const struct packed_run *run)
{
    size_t place = place_of_copies(input, (size_t)(run - input->set.runs));

    return place < input->gpu_copies.count ? &input->gpu_copies.items[place] : NULL;
}
