/* One document in its three forms, and text that stays text in each. */
#include <string.h>

#include "base/document/print.h"
#include "unit.h"

static void build_sample(struct document *doc)
{
    doc_title(doc, "Title");
    doc_section(doc, "unused", "Holds only an empty table");
    doc_fold(doc, true, "Empty");
    doc_table(doc, "a|b");
    doc_close(doc);
    doc_close(doc);
    doc_section(doc, "cards", "Cards");
    doc_finding(doc, TONE_FAIL, "FAIL");
    doc_words(doc, "It lost ");
    doc_words_as(doc, LOOK_STRONG, "%d%%", 30);
    doc_item(doc, "one");
    doc_item(doc, "two");
    doc_close(doc);
    doc_table(doc, "~case|note|>µs");
    doc_cell_as(doc, LOOK_CODE, "a/b");
    doc_words_as(doc, LOOK_BELOW, "why");
    doc_cell(doc, "%s", "");
    doc_cell(doc, "1");
    doc_cell(doc, "c");
    doc_cell(doc, "%s", "");
    doc_cell(doc, "100");
    doc_verbatim(doc, "run\n  again\n");
    doc_close(doc);
}

static void prints_each_form(void **state)
{
    struct document doc = {0};
    struct text text = {0}, markdown = {0}, html = {0};

    (void)state;
    build_sample(&doc);
    doc_to_text(&doc, &text);
    doc_to_markdown(&doc, &markdown);
    doc_to_html(&doc, "name", &html);
    assert_string_equal(text.data, "Title\n\nCards\n  FAIL: It lost 30%\n  - one\n  - two\n"
                                   "  case        µs\n  a/b (why)    1\n  c          100\n    run\n      again\n");
    assert_string_equal(markdown.data, "# Title\n\n## Cards\n\n**FAIL**: It lost **30%**\n\n- one\n- two\n\n"
                                       "| case | µs |\n|---|--:|\n| a/b (why) | 1 |\n| c | 100 |\n\n"
                                       "```\nrun\n  again\n```\n");
    assert_non_null(
        strstr(html.data, "<h1>Title</h1>\n<nav><a href=\"#cards\">Cards</a> </nav>\n<section id=\"cards\">"));
    assert_non_null(strstr(html.data, "<span class=\"badge fail\">FAIL</span><div><p>It lost <strong>30%</strong></p>\n"
                                      "<ul><li>one</li>\n<li>two</li>\n</ul>\n</div></div>\n"));
    assert_non_null(strstr(html.data, "<tr><td class=long>c</td><td class=number data-title=\"µs\">100</td></tr>"));
    text_free(&text);
    text_free(&markdown);
    text_free(&html);
    doc_free(&doc);
}

static void keeps_text_text(void **state)
{
    const char *hostile = "<x>|[a](b)\x1b[2J\n````";
    struct document doc = {0};
    struct text text = {0}, markdown = {0}, html = {0};

    (void)state;
    doc_section(&doc, hostile, hostile);
    doc_figure(&doc, hostile, hostile);
    doc_fold(&doc, false, "%s", hostile);
    doc_finding(&doc, TONE_PASS, hostile);
    doc_table(&doc, "one");
    doc_cell_as(&doc, LOOK_CODE, "%s", hostile);
    doc_verbatim(&doc, "%s", hostile);
    doc_picture(&doc, hostile, "<svg id='a'/>", "<svg/>");
    doc_to_text(&doc, &text);
    doc_to_markdown(&doc, &markdown);
    doc_to_html(&doc, hostile, &html);
    assert_null(strchr(text.data, '\x1b'));
    assert_null(strstr(html.data, "<x"));
    assert_non_null(strstr(markdown.data, "\n| \\<x\\>\\|\\[a\\](b)?\\[2J \\`\\`\\`\\` |\n"));
    assert_non_null(strstr(markdown.data, "\n`````\n<x>|[a](b)?[2J\n````\n`````\n"));
    text_free(&text);
    text_free(&markdown);
    text_free(&html);
    doc_free(&doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(prints_each_form), cmocka_unit_test(keeps_text_text)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
