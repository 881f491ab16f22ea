#include "base/document/document.h"

#include <stdarg.h>
#include <string.h>

#include "base/document/node.h"
#include "base/support/error.h"

void doc_free(struct document *doc)
{
    arena_free(&doc->arena);
    *doc = (struct document){0};
}

static void *allocate(struct document *doc, size_t bytes)
{
    void *memory = doc->failed ? NULL : arena_allocate(&doc->arena, bytes);

    doc->failed = !memory;
    return memory;
}

static const char *keep(struct document *doc, const char *string)
{
    char *copy = allocate(doc, strlen(string) + 1);

    return copy ? memcpy(copy, string, strlen(string) + 1) : "";
}

static const char *keep_formatted(struct document *doc, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;

    va_copy(again, arguments);

    int length = vsnprintf(brief, sizeof brief, format, arguments);
    char *whole = length < (int)sizeof brief ? NULL : allocate(doc, (size_t)length + 1);

    if (whole)
        vsnprintf(whole, (size_t)length + 1, format, again);
    va_end(again);
    return whole ? whole : keep(doc, length < 0 ? "" : brief);
}

static struct node *parent_for(struct document *doc, enum node_kind kind)
{
    struct node *last = doc->part->last;

    if (kind == NODE_CELL && (!last || last->kind != NODE_TABLE))
        bug("a cell outside a table");
    return kind == NODE_WORDS ? doc->words : kind == NODE_CELL ? last : doc->part;
}

/* NULL when out of memory. */
static struct node *add(struct document *doc, enum node_kind kind, enum look look, const char *text)
{
    bool has_more = kind == NODE_PICTURE || kind >= NODE_SECTION;

    if (!doc->root)
        doc->part = doc->root = allocate(doc, sizeof(struct node) + sizeof(struct node_more));
    if (kind == NODE_WORDS && !doc->words)
        kind = NODE_LINE;

    struct node *node = allocate(doc, sizeof *node + (has_more ? sizeof(struct node_more) : 0));

    if (!node || !doc->root)
        return NULL;

    struct node *parent = parent_for(doc, kind);

    *node = (struct node){.kind = kind, .look = look, .text = text};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    if (kind != NODE_WORDS)
        doc->words = kind <= NODE_CELL ? node : NULL;
    if (kind >= NODE_SECTION) {
        node->more->parent = parent;
        doc->part = node;
    }
    return node;
}

/* The body of a function whose arguments end in `format, ...`. */
#define ADD_FORMATTED(kind, look)                                                                                      \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    add(doc, kind, look, keep_formatted(doc, format, arguments));                                                      \
    va_end(arguments)

void doc_title(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_TITLE, LOOK_PLAIN);
}

void doc_heading(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_HEADING, LOOK_PLAIN);
}

void doc_line(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_LINE, LOOK_PLAIN);
}

void doc_line_as(struct document *doc, enum look look, const char *format, ...)
{
    ADD_FORMATTED(NODE_LINE, look);
}

void doc_item(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_ITEM, LOOK_PLAIN);
}

void doc_item_as(struct document *doc, enum look look, const char *format, ...)
{
    ADD_FORMATTED(NODE_ITEM, look);
}

void doc_verbatim(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_VERBATIM, LOOK_PLAIN);
}

void doc_cell(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_CELL, LOOK_PLAIN);
}

void doc_cell_as(struct document *doc, enum look look, const char *format, ...)
{
    ADD_FORMATTED(NODE_CELL, look);
}

void doc_words(struct document *doc, const char *format, ...)
{
    ADD_FORMATTED(NODE_WORDS, LOOK_PLAIN);
}

void doc_words_as(struct document *doc, enum look look, const char *format, ...)
{
    ADD_FORMATTED(NODE_WORDS, look);
}

void doc_table(struct document *doc, const char *titles)
{
    add(doc, NODE_TABLE, LOOK_PLAIN, keep(doc, titles));
}

void doc_section(struct document *doc, const char *id, const char *title)
{
    if (add(doc, NODE_SECTION, LOOK_PLAIN, keep(doc, title)))
        doc->part->more->id = keep(doc, id);
}

void doc_fold(struct document *doc, bool open, const char *format, ...)
{
    ADD_FORMATTED(NODE_FOLD, LOOK_PLAIN);
    if (!doc->failed)
        doc->part->more->open = open;
}

void doc_finding(struct document *doc, enum look tone, const char *label)
{
    add(doc, NODE_FINDING, tone, keep(doc, label));
}

void doc_figure(struct document *doc, const char *id, const char *caption)
{
    if (add(doc, NODE_FIGURE, LOOK_PLAIN, keep(doc, caption)))
        doc->part->more->id = keep(doc, id);
}

void doc_close(struct document *doc)
{
    if (doc->failed)
        return;
    if (doc->part == doc->root)
        bug("a part of a document is closed twice");
    doc->part = doc->part->more->parent;
    doc->words = NULL;
}

void doc_fold_after_findings(struct document *doc, size_t most, const char *title)
{
    struct node *kept = doc->failed ? NULL : doc->part->first;

    while (kept && (kept->kind != NODE_FINDING || node_shown(kept) != kept || --most))
        kept = kept->next;
    if (!kept || !kept->next)
        return;

    struct node *first = kept->next, *last = doc->part->last;

    doc->part->last = kept;
    doc_fold(doc, false, "%s", title);
    if (!doc->failed) {
        doc->part->first = first;
        doc->part->last = last;
    }
    doc_close(doc);
}

void doc_picture(struct document *doc, const char *name, const char *wide, const char *narrow)
{
    struct node *node = add(doc, NODE_PICTURE, LOOK_PLAIN, "");

    if (node)
        *node->more = (struct node_more){.id = keep(doc, name), .wide = wide, .narrow = narrow};
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the code nests its parts */
const struct node *node_shown(const struct node *node)
{
    while (node && node->kind >= NODE_TABLE && !node_shown(node->first))
        node = node->next;
    return node;
}

size_t node_columns(const struct node *table, struct column columns[DOC_COLUMNS_MOST])
{
    size_t count = 0, index = 0;

    for (const char *titles = table->text; titles; count++) {
        if (count == DOC_COLUMNS_MOST)
            bug("a table has too many columns: %s", table->text);
        columns[count] = (struct column){.of_numbers = *titles == '>', .of_long_text = *titles == '~'};
        titles += *titles == '>' || *titles == '~';
        list_next(&titles, '|', columns[count].title, sizeof columns[count].title);
    }
    for (const struct node *cell = table->first; cell && count; cell = cell->next, index = (index + 1) % count) {
        columns[index].filled |= *cell->text != '\0';
        for (const struct node *words = cell->first; words; words = words->next)
            columns[index].filled |= *words->text != '\0';
    }
    if (index)
        bug("the last row of a table is not full: %s", table->text);
    return count;
}
