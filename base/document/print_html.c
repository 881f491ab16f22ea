#include <string.h>

#include "base/document/node.h"
#include "base/document/print.h"
#include "base/support/markup.h"

#define HOVER_MARK "font-family=\"hover\""

extern const unsigned char document_style_sheet[];

static const struct {
    const char *before, *after;
} looks[] = {
    [LOOK_PLAIN] = {"", ""},
    [LOOK_STRONG] = {"<strong>", "</strong>"},
    [LOOK_CODE] = {"<code>", "</code>"},
    [LOOK_QUIET] = {"<span class=remark>", "</span>"},
    [LOOK_BELOW] = {"<span class=\"remark below\">", "</span>"},
    [LOOK_MARKED] = {"<mark>", "</mark>"},
    [TONE_NEUTRAL] = {"<span class=badge>", "</span>"},
    [TONE_PASS] = {"<span class=\"badge pass\">", "</span>"},
    [TONE_KNOWN] = {"<span class=\"badge known\">", "</span>"},
    [TONE_DOUBT] = {"<span class=\"badge doubt\">", "</span>"},
    [TONE_FAIL] = {"<span class=\"badge fail\">", "</span>"},
};

/* Calls markup_append on each piece of the string, and puts `joint` where a `separator` was. */
static void append_pieces(struct text *out, const char *string, char separator, const char *joint)
{
    struct text piece = {0};

    for (const char *end; (end = strchr(string, separator)); string = end + 1) {
        text_clear(&piece);
        text_append_bytes(&piece, string, (size_t)(end - string));
        markup_append(out, text_string(&piece));
        text_append(out, joint);
    }
    markup_append(out, string);
    out->failed |= piece.failed;
    text_free(&piece);
}

static void append_run(struct text *out, const struct node *words)
{
    if (!*words->text)
        return;
    text_append(out, looks[words->look].before);
    if (words->look == LOOK_CODE)
        append_pieces(out, words->text, '/', "/<wbr>");
    else
        markup_append(out, words->text);
    text_append(out, looks[words->look].after);
}

static void append_words(struct text *out, const char *before, const struct node *node, const char *after)
{
    text_append(out, before);
    append_run(out, node);
    for (const struct node *words = node->first; node->kind <= NODE_CELL && words; words = words->next)
        append_run(out, words);
    text_append(out, after);
}

/* On a phone, a table with long text becomes a list, in which a number needs its title beside it. */
static void append_table(struct text *out, const struct node *table)
{
    struct column columns[DOC_COLUMNS_MOST];
    size_t count = node_columns(table, columns), index = 0;
    bool stacks = false;

    for (size_t i = 0; i < count; i++)
        stacks |= columns[i].filled && columns[i].of_long_text;
    text_printf(out, "<div class=scroll><table%s><thead><tr>", stacks ? " class=stacks" : "");
    for (size_t i = 0; i < count; i++) {
        if (!columns[i].filled)
            continue;
        text_append(out, columns[i].of_numbers ? "<th class=number>" : "<th>");
        markup_append(out, columns[i].title);
        text_append(out, "</th>");
    }
    text_append(out, "</tr></thead><tbody>\n");
    for (const struct node *cell = table->first; cell && count; cell = cell->next, index = (index + 1) % count) {
        const struct column *column = &columns[index];

        text_append(out, index ? "" : "<tr>");
        if (column->filled) {
            text_append(out, column->of_numbers ? "<td class=number" : column->of_long_text ? "<td class=long" : "<td");
            if (stacks && column->of_numbers && *cell->text)
                markup_attribute(out, "data-title", column->title);
            append_words(out, ">", cell, "</td>");
        }
        text_append(out, index + 1 == count ? "</tr>\n" : "");
    }
    text_append(out, "</tbody></table></div>\n");
}

/* `at` is inside the tag of a label's group. Returns the place after its text, which has become a tooltip. */
static const char *append_tooltip(struct text *out, const char *copied, const char *at)
{
    const char *start = strstr(at, "<text>"), *end = start ? strstr(start, "</text>") : NULL;

    if (!end)
        return NULL;
    text_append_bytes(out, copied, (size_t)(start - copied));
    start += strlen("<text>");
    text_printf(out, "<circle r=4 fill=transparent><title>%.*s</title></circle>", (int)(end - start), start);
    return end + strlen("</text>");
}

/* Puts the name before each id, so that ids stay unique in the page. gnuplot's own titles would show as tooltips. */
static void append_svg(struct text *out, const char *screen, const char *name, const char *svg)
{
    static const char *const marks[] = {" id=\"", " id='", "href=\"#", "href='#", "url(#"};
    const char *copied = strstr(svg, "<svg"), *at = copied;

    text_printf(out, "<div class=%s>", screen);
    while (at && *at) {
        const char *title_end = *at == '<' && starts_with(at, "<title>") ? strstr(at, "</title>") : NULL;
        const char *tip_end = *at == 'f' && starts_with(at, HOVER_MARK) ? append_tooltip(out, copied, at) : NULL;
        size_t mark = 0;

        while (mark < COUNT_OF(marks) &&
               (*at != *marks[mark] || at[1] != marks[mark][1] || !starts_with(at, marks[mark])))
            mark++;
        if (tip_end) {
            copied = at = tip_end;
        } else if (title_end) {
            text_append_bytes(out, copied, (size_t)(at - copied));
            copied = at = title_end + strlen("</title>");
        } else if (mark < COUNT_OF(marks)) {
            at += strlen(marks[mark]);
            text_append_bytes(out, copied, (size_t)(at - copied));
            markup_append(out, name);
            text_printf(out, "-%s-", screen);
            copied = at;
        } else {
            at++;
        }
    }
    text_append(out, copied ? copied : "");
    text_append(out, "</div>\n");
}

static void append_contents(struct text *out, const struct node *first)
{
    text_append(out, "<nav>");
    for (const struct node *node = first; node; node = node_shown(node->next)) {
        if (node->kind != NODE_SECTION)
            continue;
        text_append(out, "<a href=\"#");
        markup_append(out, node->more->id);
        append_words(out, "\">", node, "</a> ");
    }
    text_append(out, "</nav>\n");
}

/* A whole block, or what comes before the children of a part. */
static void append_start(struct text *out, const struct node *node)
{
    switch (node->kind) {
    case NODE_TITLE:
        append_words(out, "<h1>", node, "</h1>\n");
        break;
    case NODE_HEADING:
        append_words(out, "<h3>", node, "</h3>\n");
        break;
    case NODE_ITEM:
        append_words(out, "<li>", node, "</li>\n");
        break;
    case NODE_VERBATIM:
        text_append(out, "<pre>");
        append_pieces(out, node->text, '\n', "\n");
        text_append(out, "</pre>\n");
        break;
    case NODE_PICTURE:
        append_svg(out, "wide", node->more->id, node->more->wide);
        append_svg(out, "narrow", node->more->id, node->more->narrow);
        break;
    case NODE_TABLE:
        append_table(out, node);
        break;
    case NODE_SECTION:
        text_append(out, "<section");
        markup_attribute(out, "id", node->more->id);
        append_words(out, ">\n<h2>", node, "</h2>\n");
        break;
    case NODE_FOLD:
        append_words(out, node->more->open ? "<details open><summary>" : "<details><summary>", node, "</summary>\n");
        break;
    case NODE_FINDING:
        append_words(out, "<div class=finding>", node, "<div>");
        break;
    case NODE_FIGURE:
        text_append(out, "<figure");
        markup_attribute(out, "id", node->more->id);
        text_append(out, ">\n");
        break;
    default:
        append_words(out, "<p>", node, "</p>\n");
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the code nests its parts */
static void append_children(struct text *out, const struct node *part)
{
    bool in_list = false, has_contents = false;

    for (const struct node *node = node_shown(part->first); node; node = node_shown(node->next)) {
        if (in_list != (node->kind == NODE_ITEM))
            text_append(out, in_list ? "</ul>\n" : "<ul>");
        in_list = node->kind == NODE_ITEM;
        if (node->kind == NODE_SECTION && !has_contents)
            append_contents(out, node);
        has_contents |= node->kind == NODE_SECTION;
        append_start(out, node);
        if (node->kind >= NODE_SECTION)
            append_children(out, node);
        if (node->kind == NODE_FIGURE)
            append_words(out, "<figcaption>", node, "</figcaption>\n</figure>\n");
        text_append(out, node->kind == NODE_SECTION   ? "</section>\n"
                         : node->kind == NODE_FOLD    ? "</details>\n"
                         : node->kind == NODE_FINDING ? "</div></div>\n"
                                                      : "");
    }
    text_append(out, in_list ? "</ul>\n" : "");
}

void doc_to_html(const struct document *doc, const char *name, struct text *out)
{
    out->failed |= doc->failed;
    text_append(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n" HTML_SIGNATURE "\n"
                     "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=Content-Security-Policy "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n<title>");
    markup_append(out, name);
    text_printf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", (const char *)document_style_sheet);
    if (doc->root && !doc->failed)
        append_children(out, doc->root);
    text_append(out, "</main>\n</body>\n</html>\n");
}
