/* The heat maps, each of one run. */
#include <math.h>
#include <string.h>

#include "report/effect.h"
#include "report/figures.h"
#include "report/words.h"

/* More would not be legible. */
enum { GRID_COLUMNS_MOST = 12, MEMORY_COLUMNS_MOST = 18, ROWS_MOST = 32 };

/* Distinct numbers in rising order. */
struct ticks {
    double values[ROWS_MOST];
    size_t count;
};

static void ticks_add(struct ticks *ticks, double value, size_t most)
{
    size_t at = 0;

    while (at < ticks->count && ticks->values[at] < value)
        at++;
    if (isnan(value) || ticks->count == most || (at < ticks->count && ticks->values[at] == value))
        return;
    memmove(&ticks->values[at + 1], &ticks->values[at], (ticks->count++ - at) * sizeof value);
    ticks->values[at] = value;
}

/* From 1; 0 if it is absent. */
static size_t ticks_find(const struct ticks *ticks, double value)
{
    for (size_t i = 0; i < ticks->count; i++)
        if (ticks->values[i] == value)
            return i + 1;
    return 0;
}

static void add_cell(struct sheet *sheet, size_t column, size_t line, double shade, const struct row *row)
{
    struct record place = {"shade", .x = (double)column, .y = (double)line, .value = shade};

    sheet_add(sheet, place);
    place.kind = "cell";
    sheet_add_row(sheet, place, row);
}

static void note_left_out(struct sheet *sheet, size_t count)
{
    if (count)
        sheet_note(sheet, "No room for %zu more measurement%s.", count, plural(count));
}

static void label_grid(struct sheet *sheet, const struct ticks *sizes, const struct ticks *set_asides)
{
    struct study *study = sheet->study;
    const struct run *run = sheet->subject->run;
    double l2 = fact_number(run, "l2_bytes");

    for (size_t i = 0; i < sizes->count; i++) {
        double bytes = sizes->values[i];

        sheet_add(sheet, (struct record){"column", .x = (double)i + 1,
                                         .text = study_format(study, "%.*g%s", size_digits(bytes / (double)MIB),
                                                              bytes / (double)MIB, bytes == l2 ? " (L2)" : "")});
    }
    for (size_t i = 0; i < set_asides->count; i++) {
        double bytes = set_asides->values[i];
        const char *remark = bytes == fact_number(run, "set_aside_default") ? "(default) "
                             : bytes == fact_number(run, "set_aside_max")   ? "(maximum) "
                                                                            : "";

        sheet_add(sheet, (struct record){"row", .y = (double)(set_asides->count - i),
                                         .text = study_format(study, "%s%.*g", remark, size_digits(bytes / (double)MIB),
                                                              bytes / (double)MIB)});
    }
}

void fill_speedup_grid(struct sheet *sheet)
{
    struct study *study = sheet->study;
    const struct run *run = sheet->subject->run;
    struct rows rows = rows_measured(study, run, "speedup", "group=persistence hint=persisting on=hot share=");
    struct ticks sizes = {0}, set_asides = {0};
    bool filled[GRID_COLUMNS_MOST + 1][ROWS_MOST + 1] = {{false}};
    double margin = speedup_margin(study, run);
    size_t left_out = 0;

    rows = rows_prefer(study, rows, "topic=mixed memory=device route=associate");
    rows = groups_largest(rows_group(study, rows, "topic memory route node"));
    for (size_t i = 0; i < rows.count; i++) {
        ticks_add(&sizes, rows.items[i]->bytes, GRID_COLUMNS_MOST);
        ticks_add(&set_asides, rows.items[i]->set_aside, ROWS_MOST);
    }
    if (!rows.count || sizes.count * set_asides.count < 2)
        return;
    label_grid(sheet, &sizes, &set_asides);
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = rows.items[i];
        size_t column = ticks_find(&sizes, row->bytes), line = ticks_find(&set_asides, row->set_aside);

        /* Two requests can round to one set-aside. */
        if (column && line && !filled[column][line])
            add_cell(sheet, column, set_asides.count + 1 - line, speedup_effect(row, margin) ? row->value : 1, row);
        filled[column][line] = true;
        left_out += !column || !line;
    }
    sheet_note(sheet, "Workload: %s. Hot set in %s memory, hinted by %s.", workload_words(rows.items[0]),
               rows.items[0]->memory, rows.items[0]->route);
    sheet_note(sheet,
               "A cell is coloured only if its whole interval is "
               "more than %.2g per cent away from 1.",
               100 * margin);
    note_left_out(sheet, left_out);
}

static const struct row *find_like(struct rows rows, const char *kernel, const char *hint)
{
    for (size_t i = 0; i < rows.count; i++)
        if (same_string(rows.items[i]->kernel, kernel) && same_string(rows.items[i]->hint, hint))
            return rows.items[i];
    return NULL;
}

static void label_memory_columns(struct sheet *sheet, struct groups columns)
{
    for (size_t i = 0, first = 0; i < columns.count; i++) {
        const struct row *row = columns.items[i].items[0];

        sheet_add(sheet, (struct record){"column", .x = (double)i + 1, .text = row->hint});
        if (i + 1 < columns.count && same_string(row->kernel, columns.items[i + 1].items[0]->kernel))
            continue;
        sheet_add(sheet, (struct record){"span", .low = (double)first + 1, .high = (double)i + 1, .text = row->kernel});
        first = i + 1;
    }
}

/* Each kind is shown at the size for which it has the most kernels and hints. */
static void fill_memory_map(struct sheet *sheet, struct rows rows, size_t kinds_least)
{
    struct study *study = sheet->study;
    struct groups kinds = rows_group(study, rows, "memory"), columns = rows_group(study, rows, "kernel hint");
    size_t left_out = 0;

    if (kinds.count < kinds_least || rows_group(study, rows, "hint").count * kinds.count < 2)
        return;
    groups_order(kinds, "memory", MEMORY_ORDER);
    groups_order(columns, "hint", HINT_ORDER);
    groups_order(columns, "kernel", KERNEL_ORDER);
    for (; columns.count > MEMORY_COLUMNS_MOST; columns.count--)
        left_out += columns.items[columns.count - 1].count;
    note_left_out(sheet, left_out);
    label_memory_columns(sheet, columns);
    for (size_t line = 0; line < kinds.count && line < ROWS_MOST; line++) {
        struct rows kind = groups_largest(rows_group(study, kinds.items[line], "size set-aside node threads cache l1"));

        if (!kind.count)
            continue;
        sheet_add(sheet, (struct record){
                             "row", .y = (double)line + 1,
                             .text = study_join(study, kind.items[0]->memory, size_words(kind.items[0]->bytes).text)});
        for (size_t column = 0; column < columns.count; column++) {
            const struct row *head = columns.items[column].items[0], *row = find_like(kind, head->kernel, head->hint);
            const struct row *control = find_like(kind, head->kernel, "none");

            if (row)
                add_cell(sheet, column + 1, line + 1,
                         control && bandwidth_effect(row, control) ? row->value / control->value : 1, row);
        }
    }
}

void fill_memory_hints(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct rows rows = rows_measured(study, sheet->subject->run, "bandwidth", "group=bandwidth agent=gpu");
    struct rows routed = rows_where(study, rows, "route=associate,annotated,ptx");
    struct rows route = groups_largest(rows_group(study, rows_prefer(study, routed, "route=associate"), "route"));
    const char *name = route.count ? route.items[0]->route : "";

    rows = rows_where(study, rows, study_format(study, "route=,%s", name));
    fill_memory_map(sheet, rows_prefer(study, rows, "kernel=read,write,copy cache=warm l1=use"), 1);
    if (*name)
        sheet_note(sheet, "Hints are given by %s.", name);
}

void fill_cpu_memory(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct rows rows = rows_measured(study, sheet->subject->run, "bandwidth", "group=bandwidth agent=cpu");

    rows = rows_prefer(study, rows, "kernel=read,write,copy threads=1");
    rows = groups_largest(rows_group(study, rows, "threads"));
    fill_memory_map(sheet, rows, 2);
    if (rows.count)
        sheet_note(sheet, "Threads: %s.", row_axis(rows.items[0], "threads").text);
}

static const char *map_digits(const struct row *row)
{
    const char *digits = starts_with(row->text, "map:") ? row->text + strlen("map:") : "";
    size_t count = strspn(digits, "0123456789");

    return digits[count] || count > 1024 || isnan(row->set_aside) ? "" : digits;
}

static bool has_map(const struct row *row)
{
    return *map_digits(row) != '\0';
}

static void add_strip(struct sheet *sheet, const struct row *row)
{
    struct study *study = sheet->study;
    const char *digits = map_digits(row);
    double line = (double)sheet->figures + 1, parts = (double)strlen(digits);

    if (sheet->figures == ROWS_MOST)
        return;
    sheet_add(sheet, (struct record){"row", .y = line,
                                     .text = study_format(study, "%s, %s, %s aside", size_words(row->bytes).text,
                                                          hint_words(study, row), size_words(row->set_aside).text)});
    sheet_add_row(sheet, (struct record){"total", .y = line}, row);
    for (size_t start = 0, end = 0; digits[start]; start = end) {
        while (digits[end] == digits[start])
            end++;
        sheet_add(sheet, (struct record){"part", .y = line, .value = (digits[start] - '0') / 9.0,
                                         .low = (double)start / parts, .high = (double)end / parts});
    }
}

/* The ways to hint the most studied hot set, and then larger hot sets under one of them. */
void fill_residency_map(struct sheet *sheet)
{
    static const char *const ways[] = {
        "hint=none set-aside=default",
        "hint=streaming on=traffic",
        "hint=persisting on=hot share=",
        "hint=persisting on=hot share=0.5 route=stream",
        "hint=persisting on=hot share=0.5 route=ptx",
        "hint=persisting on=hot share=0.5 route=annotated",
    };
    struct study *study = sheet->study;
    struct rows rows = rows_if(study, rows_measured(study, sheet->subject->run, "resident", ""), has_map);

    rows = rows_prefer(study, rows, "topic=alternate topic=mixed memory=device");
    rows = groups_largest(rows_group(study, rows, "topic memory node"));

    struct rows usual = groups_largest(rows_group(study, rows_prefer(study, rows, "size=0.3L2"), "size"));

    if (!usual.count)
        return;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct rows way =
            rows_prefer(study, rows_where(study, usual, ways[i]), "route=associate set-aside=0,default,0.5max,max");

        rows_sort(way);
        for (size_t j = 0; j < way.count; j++)
            add_strip(sheet, way.items[j]);
    }

    struct rows others = rows_prefer(study, rows_where(study, rows, ways[2]), "route=associate set-aside=0.5max");

    rows_sort(others);
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i]->bytes > usual.items[0]->bytes)
            add_strip(sheet, others.items[i]);
    sheet_note(sheet, "Workload: %s. Hot set in %s memory.", workload_words(usual.items[0]), usual.items[0]->memory);
}
