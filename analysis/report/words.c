#include "analysis/report/words.h"

#include <string.h>

const struct disturbance disturbances[DISTURBANCE_COUNT] = {
    {MARK_THROTTLED, "throttled", "the GPU was throttled"},
    {MARK_SHARED, "shared-gpu", "the GPU was shared"},
    {MARK_PART, "part of a GPU", "the run had only a part of the GPU"},
};

struct word size_of(const struct result *result)
{
    return size_words(result->row->bytes);
}

struct word value_words(const struct result *result)
{
    return amount_words(result->row->value, result->row->unit);
}

const char *route_words(const struct result *result)
{
    size_t index = term_index(&all_routes, result->row->route);

    return index < all_routes.count ? term_at(&all_routes, index)->help : result->row->route;
}

const char *hint_words(struct report *report, const struct result *result)
{
    const struct row *row = result->row;
    const char *route = route_words(result) + (starts_with(route_words(result), "cuda::") ? strlen("cuda::") : 0);
    const char *what =
        report_format(report, "%s %s", row->hint, IS(result, ON_BOTH) ? "+ streaming" : words_on(result, AXIS_ON));

    if (IS(result, UNHINTED))
        return words_on(result, AXIS_HINT);
    if (IS(result, LEADING_PART))
        return "persisting leading part, streaming rest";
    if (!IS(result, NO(PROPERTY)))
        return report_format(report, "%s %s, %s", value_on(result, AXIS_PROPERTY), value_on(result, AXIS_SHARE), route);
    if (!IS(result, NO(SHARE)))
        return report_format(report, "%s window, hitRatio %s", IS(result, PERSISTING_HINT, ON_HOT) ? row->route : what,
                             value_on(result, AXIS_SHARE));
    return IS(result, ASSOCIATE_ROUTE) ? what : report_format(report, "%s with %s", what, route);
}

void write_value(struct document *doc, const struct result *result)
{
    const struct row *row = result->row;
    double scale = unit_for(row->value, row->unit).scale;

    doc_words_as(doc, LOOK_STRONG, "%s", value_words(result).text);
    doc_words(doc, " (%s to %s)", number_words(row->low / scale).text, number_words(row->high / scale).text);
}

void write_case(struct document *doc, const struct row_key *key)
{
    doc_words_as(doc, LOOK_CODE, "%s", key->case_id);
    if (!same_string(key->group, key->metric) && !key_is_whole_case(key))
        doc_words(doc, " %s", key->metric);
}

void write_finding(struct document *doc, enum look tone, const char *badge, const char *words)
{
    doc_finding(doc, tone, badge);
    doc_line(doc, "%s", words);
    doc_close(doc);
}

enum look tone_of_status(enum status status)
{
    static const enum look tones[STATUS_COUNT] = {TONE_PASS,  TONE_NEUTRAL, TONE_KNOWN,
                                                  TONE_DOUBT, TONE_FAIL,    TONE_FAIL};

    return tones[status];
}

enum look tone_of_conclusion(enum conclusion conclusion)
{
    return conclusion == CONCLUSION_FINE ? TONE_PASS : conclusion == CONCLUSION_FINDING ? TONE_FAIL : TONE_DOUBT;
}
