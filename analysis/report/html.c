#include "analysis/report/html.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/markup.h"

static void append_formatted(struct text *out, const char *format, va_list arguments)
{
    char *plain;

    if (vasprintf(&plain, format, arguments) < 0) {
        out->failed = true;
        return;
    }
    markup_append(out, plain);
    free(plain);
}

void html_text(struct text *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append_formatted(out, format, arguments);
    va_end(arguments);
}

void html_element(struct text *out, const char *tag, const char *format, ...)
{
    va_list arguments;

    text_printf(out, "<%s>", tag);
    va_start(arguments, format);
    append_formatted(out, format, arguments);
    va_end(arguments);
    text_printf(out, "</%.*s>%s", (int)strcspn(tag, " "), tag, *tag == 'p' || *tag == 'h' ? "\n" : "");
}

void html_case(struct text *out, const char *case_id, const char *metric)
{
    text_append(out, "<code>");
    for (const char *at = case_id; *at;) {
        int length = (int)strcspn(at, "/");

        html_text(out, "%.*s", length, at);
        at += length;
        if (*at) {
            text_append(out, "/<wbr>");
            at++;
        }
    }
    text_append(out, "</code>");
    if (!starts_with(case_id, metric) && !same_string(metric, "result"))
        html_text(out, " %s", metric);
}

void html_badge(struct text *out, enum status tone, const char *word)
{
    text_printf(out, "<span class=\"badge %s\">", status_names[tone]);
    html_text(out, "%s", word);
    text_append(out, "</span>");
}

void html_open_table(struct text *out, const char *titles)
{
    char title[128];

    text_append(out, "<div class=scroll><table><thead><tr>");
    while (list_next(&titles, '|', title, sizeof title))
        html_element(out, *title == '>' ? "th class=number" : "th", "%s", title + (*title == '>'));
    text_append(out, "</tr></thead><tbody>\n");
}

void html_close_table(struct text *out)
{
    text_append(out, "</tbody></table></div>\n");
}

void html_open_details(struct text *out, bool open, const char *format, ...)
{
    va_list arguments;

    text_append(out, open ? "<details open><summary>" : "<details><summary>");
    va_start(arguments, format);
    append_formatted(out, format, arguments);
    va_end(arguments);
    text_append(out, "</summary>\n");
}

/* A data file's text has no quote or '#', so these marks are gnuplot's own. Its titles would show as tooltips. */
void html_svg(struct text *out, const char *svg, const char *name)
{
    static const char *const marks[] = {" id=\"", " id='", "href=\"#", "href='#", "url(#"};
    const char *at = strstr(svg, "<svg");

    while (at && *at) {
        const char *title_end = starts_with(at, "<title>") ? strstr(at, "</title>") : NULL;
        size_t mark = 0;

        while (mark < COUNT_OF(marks) && (*at != *marks[mark] || !starts_with(at, marks[mark])))
            mark++;
        if (title_end) {
            at = title_end + strlen("</title>");
        } else if (mark < COUNT_OF(marks)) {
            text_printf(out, "%s%s-", marks[mark], name);
            at += strlen(marks[mark]);
        } else {
            text_append_bytes(out, at++, 1);
        }
    }
}
