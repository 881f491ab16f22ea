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

static const struct {
    const char *word;
    enum status tone;
} conclusions[] = {
    [CONCLUSION_FINE] = {"PASS", STATUS_PASS},
    [CONCLUSION_FINDING] = {"FAIL", STATUS_FAIL},
    [CONCLUSION_NO_VERDICT] = {"NO VERDICT", STATUS_WARN},
};

void write_conclusion(struct text *out, enum conclusion conclusion)
{
    html_badge(out, conclusions[conclusion].tone, conclusions[conclusion].word);
}

void open_conclusion(struct text *out, enum conclusion conclusion)
{
    open_finding(out, conclusions[conclusion].tone, conclusions[conclusion].word);
}

const char *conclusion_word(enum conclusion conclusion)
{
    return conclusions[conclusion].word;
}
