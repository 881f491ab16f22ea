/* The page's figures again, for a phone or cut into slides. plots/layout/ lays them out by their `medium` record. */
#include <stdlib.h>

#include "analysis/report/figures.h"
#include "analysis/verdicts/summary.h"

const struct medium_row media[MEDIUM_COUNT] = {
    [MEDIUM_PAGE] = {"svg", ".svg", "<title>memlens</title>", "</svg>"},
    [MEDIUM_PNG] = {"png", ".png", "\x89PNG", "IEND"},
    [MEDIUM_PDF] = {"pdf", ".pdf", "%PDF", "%%EOF"},
    [MEDIUM_PHONE] = {"phone", ".svg", "<title>memlens</title>", "</svg>"},
};

/* How many lines of text the rows of a slide may take. */
enum { SLIDE_LINES = 12 };

/* Without --all. */
enum { SLIDES_MOST = 12 };

/* One panel, or some rows, or with neither the whole figure. */
struct excerpt {
    size_t panel, first_row, rows;
};

static size_t count_kind(const struct drawing *figure, const char *kind)
{
    size_t count = 0;

    for (size_t i = 0; i < figure->record_count; i++)
        count += same_string(figure->records[i].kind, kind);
    return count;
}

static bool has_line_in(const struct drawing *figure, size_t panel, size_t style)
{
    FOR_EACH (const struct record, record, figure->records, figure->record_count)
        if (record->style == style && record->panel == panel && same_string(record->kind, "line"))
            return true;
    return false;
}

/* Renumbers the record for the part, or returns false if it is another's. */
static bool place_in(const struct drawing *figure, struct excerpt part, struct record *record)
{
    if (part.panel && same_string(record->kind, "key") && count_kind(figure, "line"))
        return has_line_in(figure, part.panel, record->style);
    if (part.panel && record->panel) {
        bool inside = record->panel == part.panel;

        record->panel = 1;
        return inside;
    }
    if (part.rows && record->y > 0) {
        record->y -= (double)part.first_row;
        return record->y > 0 && record->y <= (double)part.rows;
    }
    return true;
}

static void add_part(struct report *report, struct figures *parts, const struct drawing *figure, const char *name,
                     struct excerpt part)
{
    struct record *records = calloc(figure->record_count + 1, sizeof *records);
    size_t count = 1;

    if (!records || !MAKE_ROOM(parts->items, parts->count)) {
        report->failed = true;
        free(records);
        return;
    }
    records[0] = (struct record){"medium", .text = media[parts->medium].name};
    for (size_t i = 0; i < figure->record_count; i++) {
        records[count] = figure->records[i];
        count += place_in(figure, part, &records[count]);
    }
    parts->items[parts->count++] = (struct drawing){figure->kind, name, figure->label, records, .record_count = count};
}

static size_t lines_in_a_row(const struct drawing *figure)
{
    if (count_kind(figure, "dot"))
        return 3;
    if (count_kind(figure, "part"))
        return 2;
    return count_kind(figure, "bar") && count_kind(figure, "key") ? count_kind(figure, "key") + 1 : 1;
}

static void add_slides(struct report *report, struct figures *slides, const struct drawing *figure)
{
    size_t panels = count_kind(figure, "panel"), rows = count_kind(figure, "row");
    size_t room = SLIDE_LINES / lines_in_a_row(figure), count = panels ? panels : rows ? (rows + room - 1) / room : 1;

    /* Blocks of rows are of one height, and each stays whole. */
    if (count > 1 && count_kind(figure, "block"))
        count = count_kind(figure, "block");
    room = (rows + count - 1) / count;

    /* A figure is whole or absent, except that the changes, which have the worst first, fill what room there is. */
    size_t vacant = report->room == ROOM_ALL ? count : SLIDES_MOST - slides->count;
    size_t taken = count <= vacant ? count : figure->kind->chapter == CHAPTER_CHANGES ? vacant : 0;

    slides->left_out += count - taken;
    for (size_t i = 0; i < taken; i++)
        add_part(report, slides, figure,
                 count > 1 ? report_format(report, "%s-part%zu", figure->name, i + 1) : figure->name,
                 (struct excerpt){panels ? i + 1 : 0, i * room, room});
}

struct figures figures_for(struct report *report, const struct figures *figures, enum medium medium)
{
    struct figures others = {.medium = medium};

    if (medium == MEDIUM_PHONE) {
        FOR_EACH (const struct drawing, figure, figures->items, figures->count)
            add_part(report, &others, figure, report_format(report, "phone-%s", figure->name), (struct excerpt){0});
        return others;
    }

    struct figures opening = opening_slide(report);

    FOR_EACH (const struct drawing, figure, opening.items, opening.count)
        add_slides(report, &others, figure);
    figures_free(&opening);
    for (enum figure_rank rank = LEADS; rank <= FOLLOWS; rank++)
        FOR_EACH (const struct drawing, figure, figures->items, figures->count)
            if (figure->kind->rank == rank)
                add_slides(report, &others, figure);
    return others;
}
