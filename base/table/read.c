#include "base/table/read.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/support/utf8.h"
#include "base/table/read_lines.h"
#include "base/table/read_table.h"
#include "base/table/traits.h"
#include "base/table/unpack.h"

/* An archive that cannot be read may hold a card's only run, so a folder's reading does not pass over it. */
#define RESULTS_NAMES "*.[ct]sv?(.gz)"
#define OTHER_ARCHIVE_NAMES "*.@(@([ct]sv|tar).@(xz|bz2|zst|lz4|lz|lzma|z)|tar?(.gz)|t[gx]z|zip|7z|rar)"

struct seen_run {
    struct origin origin;
    struct hash_table lines; /* of its row for each (case, metric), counted on from file to file */
};

struct seen_file {
    const char *path;
    size_t lines_before;
};

struct reading {
    row_visitor *visit;
    damage_visitor *note_damage; /* or NULL */
    bool error_is_fatal;         /* the error is not one file's fault, so no further file is read */
    void *context;
    struct names keys, run_names, strings;
    struct text params; /* of the row in hand, if it was migrated */
    struct seen_run *runs;
    struct seen_file *files; /* the last is being read */
    size_t run_count, file_count, row_count, line_count;
};

static struct seen_run *run_of(struct reading *reading, const struct row *row)
{
    size_t number = names_add(&reading->run_names, row->origin.run);

    if (number == reading->run_count && MAKE_ROOM(reading->runs, reading->run_count)) {
        reading->runs[number].origin = row->origin;
        if (origin_keep(&reading->runs[number].origin, &reading->strings))
            reading->run_count++;
    }
    return number < reading->run_count ? &reading->runs[number] : NULL;
}

static int check_origin(const struct origin *first, const struct row *row, const struct row_place *place,
                        struct error *error)
{
    struct row earlier = {.origin = *first}, now = {.origin = row->origin};

    for (enum column column = COLUMN_HOST; column <= COLUMN_TOOLKIT; column++) {
        const char *was = *row_string(&earlier, column), *is = *row_string(&now, column);

        if (strcmp(was, is) != 0)
            return error_at(error, place->path, place->line, "run %.60s has %s '%.80s' here and '%.80s' on other rows",
                            first->run, column_names[column], is, was);
    }
    return 0;
}

/* Two files with one row are no fault of either, so that ends the reading. */
static int refuse_duplicate(struct reading *reading, const struct row *row, const struct row_place *place,
                            size_t earlier_line, struct error *error)
{
    const struct seen_file *last = &reading->files[reading->file_count - 1], *file = last;

    while (file->lines_before >= earlier_line)
        file--;
    reading->error_is_fatal = file != last;
    return error_at(error, place->path, place->line, "duplicate row: run %.60s has %.200s (%.60s) at %s:%zu already",
                    row->origin.run, row->case_id, row->metric, file->path, earlier_line - file->lines_before);
}

/* A spreadsheet that expects decimal commas can take 3046.12 for 304612. It leaves the samples alone, as text. */
static int check_magnitude(const struct row *row, const struct row_place *place, struct error *error)
{
    double largest = 0;

    for (size_t i = 0; i < row->sample_count; i++)
        largest = row->samples[i] > largest ? row->samples[i] : largest;
    if (largest > 0 && row->value > 9 * largest)
        return error_at(error, place->path, place->line,
                        "value is %g and no sample is above %g; has a spreadsheet dropped the decimal point?",
                        row->value, largest);
    return 0;
}

static int admit_row(void *context, const struct row *row, size_t line, struct error *error)
{
    struct reading *reading = context;
    const struct seen_file *file = &reading->files[reading->file_count - 1];
    struct row_place place = {.path = file->path, .line = line};
    struct seen_run *run = run_of(reading, row);
    size_t key = names_add_pair(&reading->keys, row->case_id, row->metric);

    reading->error_is_fatal = true;
    if (!run || key == NO_NAME || !hash_make_room(&run->lines))
        return error_no_memory(error);
    reading->line_count = file->lines_before + line;
    if (++reading->row_count > READ_ROWS_MOST)
        return error_at(error, place.path, line, "over the limit of %d rows in all", READ_ROWS_MOST);
    if (reading->line_count > UINT32_MAX)
        return error_at(error, place.path, line, "over the limit of %u lines in all", UINT32_MAX);

    struct hash_entry *earlier = hash_find(&run->lines, (uint32_t)key, NULL);

    if (earlier->value)
        return refuse_duplicate(reading, row, &place, earlier->value, error);
    hash_fill(&run->lines, earlier, (struct hash_entry){(uint32_t)key, (uint32_t)reading->line_count});
    reading->error_is_fatal = false;
    place.run_number = (size_t)(run - reading->runs);
    if (check_origin(&run->origin, row, &place, error) != 0 || check_magnitude(row, &place, error) != 0)
        return -1;

    struct row current = *row;

    reading->error_is_fatal =
        (row_migrate(&current, &reading->params) ? reading->visit(reading->context, &current, &place, error)
                                                 : error_no_memory(error)) != 0;
    return reading->error_is_fatal ? -1 : 0;
}

static bool name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static int read_file(struct reading *reading, const char *path, struct error *error)
{
    struct unpacking file;
    struct stat about;
    const char *kept = names_keep(&reading->strings, path);

    if (!kept || !MAKE_ROOM(reading->files, reading->file_count))
        return error_no_memory(error);
    reading->files[reading->file_count++] = (struct seen_file){kept, reading->line_count};
    if (name_matches(path, OTHER_ARCHIVE_NAMES))
        return error_set(error, "%s: of archives, only one table packed by gzip is read; unpack it or move it", path);
    if (stat(path, &about) == 0 && (size_t)about.st_size > READ_FILE_MOST)
        return error_set(error, "%s: the file is over the limit of %zu GiB", path, READ_FILE_MOST / GIB);
    if (unpacking_open(&file, path, error) != 0)
        return -1;

    int failed = table_read(file.stream, path, admit_row, reading, error);

    if (failed && !reading->error_is_fatal)
        unpacking_explain_failure(&file, error);
    unpacking_close(&file);
    return failed;
}

static int read_or_note(struct reading *reading, const char *path, struct error *error)
{
    struct error cause;

    if (read_file(reading, path, &cause) == 0)
        return 0;
    utf8_make_printable(cause.message);
    if (reading->note_damage && !reading->error_is_fatal && !cause.no_memory)
        return reading->note_damage(reading->context, path, cause.message, error);
    *error = cause;
    return -1;
}

static int may_hold_results(const struct dirent *entry)
{
    return entry->d_name[0] != '.' &&
           (name_matches(entry->d_name, RESULTS_NAMES) || name_matches(entry->d_name, OTHER_ARCHIVE_NAMES));
}

static int read_folder(struct reading *reading, const char *folder, struct error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, may_hold_results, alphasort);

    if (count < 0)
        return error_from_errno(error, "cannot list %s", folder);

    int failed = count ? 0 : error_set(error, "%s: the folder holds no .csv or .csv.gz file", folder);
    struct text path = {0};

    for (int i = 0; i < count; i++) {
        text_clear(&path);
        text_printf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", entries[i]->d_name);
        if (!failed)
            failed = read_or_note(reading, text_string(&path), error);
        free(entries[i]);
    }
    free(entries);
    text_free(&path);
    return failed;
}

static int read_path(struct reading *reading, const char *path, struct error *error)
{
    static bool standard_input_is_used; /* by any reading in this process, such as that of the other side */
    struct stat about;

    if (same_string(path, "-")) {
        if (standard_input_is_used)
            return error_set(error, "- is given twice, and standard input can be read only once");
        standard_input_is_used = true;
        return read_or_note(reading, path, error);
    }
    if (stat(path, &about) != 0)
        return error_from_errno(error, "cannot open %s", path);
    return (S_ISDIR(about.st_mode) ? read_folder : read_or_note)(reading, path, error);
}

int results_read_on(const char *const *paths, size_t path_count, row_visitor *visit, damage_visitor *note_damage,
                    void *context, struct error *error)
{
    struct reading reading = {.visit = visit, .note_damage = note_damage, .context = context};
    int failed = 0;

    for (size_t i = 0; i < path_count && !failed; i++)
        failed = read_path(&reading, paths[i], error);
    for (size_t i = 0; i < reading.run_count; i++)
        free(reading.runs[i].lines.entries);
    free(reading.runs);
    text_free(&reading.params);
    free(reading.files);
    names_free(&reading.keys);
    names_free(&reading.run_names);
    names_free(&reading.strings);
    if (failed)
        utf8_make_printable(error->message);
    return failed;
}

int results_read(const char *const *paths, size_t path_count, row_visitor *visit, void *context, struct error *error)
{
    return results_read_on(paths, path_count, visit, NULL, context, error);
}

bool origin_keep(struct origin *origin, struct names *strings)
{
    struct row row = {.origin = *origin};

    for (enum column column = COLUMN_RUN; column <= COLUMN_TOOLKIT; column++) {
        const char **string = row_string(&row, column);

        *string = names_keep(strings, *string);
        if (!*string)
            return false;
    }
    *origin = row.origin;
    return true;
}
