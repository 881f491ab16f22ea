/* Text for a terminal, and Markdown. They share their walk of the tree, and differ in their punctuation. */
#include <string.h>

#include "base/document/lines.h"
#include "base/document/node.h"
#include "base/document/print.h"
#include "base/support/utf8.h"

struct printer {
    struct text *out;
    bool markdown;
    size_t width;
    const struct node *finding; /* whose label is still to be put before the next words */
};

/* Long text is cut, so that one field cannot bury the rest. */
static void append_escaped(struct text *out, bool markdown, const char *string)
{
    char plain[600];

    if (snprintf(plain, sizeof plain, "%s", string) >= (int)sizeof plain)
        memcpy(plain + sizeof plain - sizeof "...", "...", sizeof "...");
    utf8_make_printable(plain);
    if (!markdown)
        text_append(out, plain);
    for (const char *c = plain; markdown && *c; c++) {
        if (strchr("\\`*_[]<>|&~#$@", *c) || starts_with(c, "://"))
            text_append(out, "\\");
        text_append_bytes(out, c, 1);
    }
}

static void append_run(struct text *out, bool markdown, const struct node *words, bool follows)
{
    size_t length = strlen(words->text);
    bool bracketed = words->look == LOOK_BELOW && length && follows;
    /* Markdown shows the asterisks themselves if a space lies just inside them. */
    bool bold = markdown && length && (words->look == LOOK_STRONG || words->look == TONE_FAIL) && *words->text != ' ' &&
                words->text[length - 1] != ' ';

    text_append(out, bracketed ? " (" : bold ? "**" : "");
    append_escaped(out, markdown, words->text);
    text_append(out, bracketed ? ")" : bold ? "**" : "");
}

static void append_words(struct text *out, bool markdown, const struct node *node)
{
    size_t start = out->length;

    append_run(out, markdown, node, false);
    for (const struct node *words = node->first; node->kind <= NODE_CELL && words; words = words->next)
        append_run(out, markdown, words, out->length > start);
}

static void append_label(struct printer *printer, struct text *out, const char *after)
{
    append_run(out, printer->markdown, printer->finding, false);
    text_append(out, after);
    printer->finding = NULL;
}

static void print_words(struct printer *printer, const char *before, const struct node *node)
{
    struct text words = {0};

    if (printer->finding)
        append_label(printer, &words, ": ");
    append_words(&words, printer->markdown, node);
    text_append(printer->out, before);
    append_wrapped(printer->out, text_string(&words), strlen(before) + 2, printer->width);
    text_append(printer->out, "\n");
    printer->out->failed |= words.failed;
    text_free(&words);
}

static void print_heading(struct printer *printer, const char *marks, const struct node *node)
{
    text_append(printer->out, printer->out->length ? "\n" : "");
    print_words(printer, printer->markdown ? marks : "", node);
}

/* Markdown's fence must be longer than any row of backticks inside it. */
static void print_verbatim(struct printer *printer, const char *lines)
{
    struct text *out = printer->out;
    size_t fence = 3;

    for (const char *at = lines; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = strspn(at, "`") >= fence ? strspn(at, "`") + 1 : fence;
    for (size_t i = 0; printer->markdown && i < fence + 2; i++)
        text_append(out, i && i <= fence ? "`" : "\n");
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        struct text line = {0};

        text_append_bytes(&line, lines, length);
        if (line.data)
            utf8_make_printable(line.data);
        text_append(out, printer->markdown || !length ? "" : "    ");
        append_wrapped_command(out, text_string(&line), 6, printer->width);
        text_append(out, "\n");
        out->failed |= line.failed;
        text_free(&line);
        lines += length + (lines[length] == '\n');
    }
    for (size_t i = 0; printer->markdown && i <= fence; i++)
        text_append(out, i < fence ? "`" : "\n");
}

/* A row that is too wide goes on below, and every row breaks at the same columns, so that titles stay above cells. */
struct layout {
    struct column columns[DOC_COLUMNS_MOST];
    size_t widths[DOC_COLUMNS_MOST], starts[DOC_COLUMNS_MOST], lines[DOC_COLUMNS_MOST], count;
    size_t line; /* of the row that is being printed */
};

enum { GAP = 2, BELOW_INDENT = 6, WRAPPED_LEAST = 40 };

static void place_columns(struct layout *layout, size_t width)
{
    for (size_t i = 0, start = GAP, line = 0; i < layout->count; i++) {
        if (layout->columns[i].filled && start > GAP && i + 1 < layout->count && start + layout->widths[i] > width) {
            start = BELOW_INDENT;
            line++;
        }
        layout->starts[i] = start;
        layout->lines[i] = line;
        start += layout->columns[i].filled ? layout->widths[i] + GAP : 0;
    }
}

/* A cell that does not fit is wrapped in its column if that leaves it room, and otherwise goes below. */
static void place_cell(struct printer *printer, struct layout *layout, size_t index, const char *cell)
{
    size_t length = characters_in(cell), word = longest_word_in(cell), column = current_column(printer->out);
    size_t start = layout->starts[index], needed = word > WRAPPED_LEAST ? word : WRAPPED_LEAST;

    if (layout->columns[index].of_numbers && length < layout->widths[index])
        start += layout->widths[index] - length;
    for (; layout->line < layout->lines[index]; layout->line++, column = 0)
        text_append(printer->out, "\n");
    start = start > column + GAP ? start : column + GAP;
    if (start > BELOW_INDENT && start + (length < needed ? length : needed) > printer->width) {
        text_append(printer->out, column ? "\n" : "");
        start = BELOW_INDENT;
        column = 0;
    }
    text_printf(printer->out, "%*s", (int)(start - column), "");
    append_wrapped(printer->out, cell, start, printer->width);
}

static void print_cell(struct printer *printer, struct layout *layout, size_t index, const char *cell)
{
    if (!index)
        layout->line = 0;
    if (layout->columns[index].filled && printer->markdown)
        text_printf(printer->out, "| %s ", cell);
    else if (layout->columns[index].filled && *cell)
        place_cell(printer, layout, index, cell);
    if (index + 1 == layout->count)
        text_append(printer->out, printer->markdown ? "|\n" : "\n");
}

static void print_table(struct printer *printer, const struct node *table)
{
    enum { PADDED_MOST = 100 };
    struct layout layout = {0};
    struct text words = {0};
    size_t index = 0;

    layout.count = node_columns(table, layout.columns);
    for (size_t i = 0; i < layout.count; i++)
        layout.widths[i] = characters_in(layout.columns[i].title);
    for (const struct node *cell = table->first; cell && layout.count;
         cell = cell->next, index = (index + 1) % layout.count) {
        text_clear(&words);
        append_words(&words, false, cell);

        size_t width = characters_in(text_string(&words));

        if (width > layout.widths[index])
            layout.widths[index] = width < PADDED_MOST ? width : PADDED_MOST;
    }
    place_columns(&layout, printer->width);
    text_append(printer->out, printer->markdown ? "\n" : "");
    for (size_t i = 0; i < layout.count; i++) {
        text_clear(&words);
        append_escaped(&words, printer->markdown, layout.columns[i].title);
        print_cell(printer, &layout, i, text_string(&words));
    }
    for (size_t i = 0; printer->markdown && i < layout.count; i++)
        text_append(printer->out, !layout.columns[i].filled ? "" : layout.columns[i].of_numbers ? "|--:" : "|---");
    text_append(printer->out, printer->markdown ? "|\n" : "");
    for (const struct node *cell = table->first; cell && layout.count;
         cell = cell->next, index = (index + 1) % layout.count) {
        text_clear(&words);
        append_words(&words, printer->markdown, cell);
        print_cell(printer, &layout, index, text_string(&words));
    }
    printer->out->failed |= words.failed;
    text_free(&words);
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the code nests its parts */
static void print_children(struct printer *printer, const struct node *part)
{
    bool markdown = printer->markdown, in_list = false;
    const char *line_start = markdown ? "\n" : "  ";

    for (const struct node *node = node_shown(part->first); node; node = node_shown(node->next)) {
        if (printer->finding && node->kind != NODE_LINE) {
            text_append(printer->out, line_start);
            append_label(printer, printer->out, ":\n");
        }
        switch (node->kind) {
        case NODE_TITLE:
            print_heading(printer, "# ", node);
            break;
        case NODE_SECTION:
            print_heading(printer, "## ", node);
            break;
        case NODE_HEADING:
        case NODE_FOLD:
            print_heading(printer, "### ", node);
            break;
        case NODE_LINE:
        case NODE_FIGURE:
            print_words(printer, line_start, node);
            break;
        case NODE_ITEM:
            print_words(printer, !markdown ? "  - " : in_list ? "- " : "\n- ", node);
            break;
        case NODE_VERBATIM:
            print_verbatim(printer, node->text);
            break;
        case NODE_TABLE:
            print_table(printer, node);
            break;
        case NODE_FINDING:
            printer->finding = node;
            break;
        default:
            break;
        }
        if (node->kind >= NODE_SECTION)
            print_children(printer, node);
        in_list = node->kind == NODE_ITEM;
    }
}

static void print_plain(const struct document *doc, bool markdown, struct text *out)
{
    out->failed |= doc->failed;
    if (doc->root && !doc->failed)
        print_children(&(struct printer){out, markdown, .width = markdown ? SIZE_MAX : line_width()}, doc->root);
}

void doc_to_text(const struct document *doc, struct text *out)
{
    print_plain(doc, false, out);
}

void doc_to_markdown(const struct document *doc, struct text *out)
{
    print_plain(doc, true, out);
}

bool doc_print(struct document *doc, bool markdown)
{
    struct text out = {0};

    print_plain(doc, markdown, &out);
    fputs(text_string(&out), stdout);

    bool whole = !out.failed;

    text_free(&out);
    doc_free(doc);
    return whole;
}
