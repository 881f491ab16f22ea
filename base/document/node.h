/* The tree itself, for the printers. */
#ifndef DOCUMENT_NODE_H
#define DOCUMENT_NODE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/document/look.h"

enum node_kind {
    /* These have words, and more of them as children. */
    NODE_WORDS,
    NODE_TITLE,
    NODE_HEADING,
    NODE_LINE,
    NODE_ITEM,
    NODE_CELL,
    /* These have no children. */
    NODE_VERBATIM,
    NODE_PICTURE,
    /* Its children are its cells, and its text is its titles. */
    NODE_TABLE,
    /* The parts. The text is a title, label or caption. */
    NODE_SECTION,
    NODE_FOLD,
    NODE_FINDING,
    NODE_FIGURE,
};

struct node {
    enum node_kind kind;
    enum look look;
    const char *text;
    struct node *next, *first, *last;
    struct node_more { /* only parts and pictures have room for it */
        struct node *parent;
        const char *id, *wide, *narrow;
        bool open;
    } more[];
};

/* The node itself, or the first after it that has something to show; NULL if there is none. */
const struct node *node_shown(const struct node *node);

struct column {
    char title[64];
    bool of_numbers, of_long_text, filled;
};

/* Returns how many there are. */
size_t node_columns(const struct node *table, struct column columns[DOC_COLUMNS_MOST]);

#endif
