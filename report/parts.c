#include "report/parts.h"

void open_finding(struct text *out, enum status tone, const char *badge)
{
    text_append(out, "<li>");
    html_badge(out, tone, badge);
    text_append(out, "<div>");
}

void close_finding(struct text *out)
{
    text_append(out, "</div></li>\n");
}

void open_run_part(struct text *out, const struct report *report, const struct subject *subject, const char *remark)
{
    if (report->count > 1)
        html_open_details(out, subject + 1 == report->end, "%s%s%s%s", subject->label, *remark ? " (" : "", remark,
                          *remark ? ")" : "");
}

void close_run_part(struct text *out, const struct report *report)
{
    if (report->count > 1)
        text_append(out, "</details>\n");
}
