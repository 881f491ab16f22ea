#include "analysis/report/parts.h"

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

void write_value(struct text *out, const struct row *row)
{
    double scale = unit_for(row).scale;

    html_element(out, "strong", "%s", value_words(row).text);
    html_text(out, " (%s to %s)", number_words(row->low / scale).text, number_words(row->high / scale).text);
}

void open_run_details(struct text *out, const struct report *report, const struct subject *subject, bool open,
                      const char *title)
{
    html_open_details(out, open, "%s%s%s", report->count > 1 ? subject->label : "", report->count > 1 ? ". " : "",
                      title);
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
