#include "analysis/report/figure_data.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "analysis/report/matrix.h"
#include "base/support/utf8.h"

enum { BARS_MOST = 40 };

static size_t characters_for(const char *kind)
{
    if (list_contains("dot point statement", ' ', kind))
        return 200;
    if (same_string(kind, "note") || same_string(kind, "machine"))
        return 125;
    if (same_string(kind, "key") || same_string(kind, "panel"))
        return 110;
    return same_string(kind, "column") ? 12 : 64;
}

static bool is_harmless(const unsigned char *bytes, size_t length)
{
    if (length == 1)
        return (*bytes >= '0' && *bytes <= '9') || ((*bytes | 0x20) >= 'a' && (*bytes | 0x20) <= 'z') ||
               strchr(" .,:;()/+-=_*", *bytes);
    /* Not the C1 controls, nor the two code points that XML forbids. */
    return length && !(bytes[0] == 0xC2 && bytes[1] < 0xA0) &&
           !(length == 3 && bytes[0] == 0xEF && bytes[1] == 0xBF && bytes[2] >= 0xBE);
}

static void append_harmless(struct text *out, const char *text, size_t most)
{
    const unsigned char *bytes = (const unsigned char *)text;

    for (size_t count = 0; *bytes; count++) {
        size_t length = utf8_length(bytes);

        if (count == most) {
            text_append(out, "…");
            return;
        }
        if (is_harmless(bytes, length))
            text_append_bytes(out, bytes, length);
        else
            text_append(out, *bytes == '\'' ? "’" : *bytes == '%' ? " per cent" : "?");
        bytes += length ? length : 1;
    }
}

void data_add(struct figure_data *data, struct record record)
{
    struct text words = {0};

    append_harmless(&words, record.text ? record.text : "", characters_for(record.kind));
    record.text = report_keep(data->report, &words);
    if (MAKE_ROOM(data->records, data->record_count))
        data->records[data->record_count++] = record;
    else
        data->report->failed = true;
}

void record_write(struct text *out, const struct record *record)
{
    text_printf(out, "%s\t%zu\t%zu\t%.15g\t%.9g\t%.9g\t%.9g\t%.9g\t%d\t\"%s\"\n", record->kind, record->panel,
                record->style, record->x, record->y, record->value, record->low, record->high, record->flagged,
                record->text);
}

void data_add_result(struct figure_data *data, struct record record, const struct result *result)
{
    const struct row *row = result->row;

    record.value = row->value;
    record.low = fmin(row->low, row->value);
    record.high = fmax(row->high, row->value);
    record.flagged = !IS(result, SOUND);
    data->figures++;
    for (size_t i = 0; i < DISTURBANCE_COUNT; i++)
        data->doubts[i] += (result->entry->marks & disturbances[i].mark) != 0;
    data->doubts[DISTURBANCE_COUNT] += record.flagged && !(result->entry->marks & MARKS_OF_DISTURBANCE);
    data_add(data, record);
}

void data_add_cell(struct figure_data *data, size_t column, size_t line, double shade, const struct result *result)
{
    struct record place = {"shade", .x = (double)column, .y = (double)line, .value = shade};

    data_add(data, place);
    place.kind = "cell";
    data_add_result(data, place, result);
}

void data_add_bar(struct figure_data *data, struct names *names, const struct subject *subject, const char *name,
                  const struct result *result)
{
    size_t known = names->count, number = names_add(names, name);
    double line = (double)number + 1;

    data->report->failed |= number == NO_NAME;
    if (number == BARS_MOST && known == BARS_MOST)
        data_note(data, "There is room for the first %d only.", BARS_MOST);
    if (number >= BARS_MOST)
        return;
    if (number == known)
        data_add(data, (struct record){"row", .y = line, .text = name});
    data_add_result(data, (struct record){"bar", .style = data_run_style(data, subject), .y = line}, result);
}

void data_add_change_panel(struct figure_data *data, size_t panel, const char *title, size_t cells, struct scale scale)
{
    const char *subtitle =
        report_format(data->report, "%zu cell%s%s, %s is better", cells, plural(cells),
                      scale.in_points ? ", in points" : "", scale.lower_is_better ? "lower" : "higher");

    data_add(data, (struct record){"panel", panel, .text = title});
    data_add(data, (struct record){"subtitle", panel, .text = subtitle});
}

void data_note(struct figure_data *data, const char *format, ...)
{
    char note[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    data_add(data, (struct record){"note", .text = note});
}

void data_vital_note(struct figure_data *data, const char *note)
{
    data_add(data, (struct record){"note", .flagged = true, .text = note});
}

void data_note_left_out(struct figure_data *data, size_t count)
{
    if (count)
        data_note(data, "No room for %zu more measurement%s.", count, plural(count));
}

size_t data_run_style(const struct figure_data *data, const struct subject *subject)
{
    return (size_t)(subject - data->report->subjects) + 1;
}

void data_add_run_keys(struct figure_data *data)
{
    const struct report *report = data->report;

    FOR_EACH (const struct subject, subject, report->subjects, report->count > 1 ? report->count : 0)
        data_add(data, (struct record){"key", .style = data_run_style(data, subject), .text = subject->label});
}

struct rule {
    double value; /* NAN for none */
    const char *name;
};

/* `rules` has one for each run. */
static void add_rules(struct figure_data *data, const char *kind, const struct rule *rules)
{
    const struct report *report = data->report;

    for (size_t i = 0; i < report->count; i++) {
        bool said = isnan(rules[i].value), on_all = true;

        for (size_t other = 0; other < report->count; other++) {
            said |= other < i && rules[other].value == rules[i].value;
            on_all &= rules[other].value == rules[i].value;
        }
        if (!said)
            data_add(data, (struct record){kind, .style = on_all ? 0 : data_run_style(data, &report->subjects[i]),
                                           .value = rules[i].value, .text = rules[i].name});
    }
}

void data_add_fact_rules(struct figure_data *data, const char *kind, const char *fact, const char *name)
{
    struct report *report = data->report;
    struct rule rules[RUNS_SHOWN_MOST] = {{0}};

    for (size_t i = 0; i < report->count; i++) {
        const struct run *run = report->subjects[i].run;
        double value = fact_number(run, fact);
        const char *unit = isnan(value) ? "" : run_fact(run, fact)->unit;

        rules[i] = (struct rule){value, same_string(unit, "bytes")
                                            ? report_join(report, name, size_words(value).text)
                                            : report_format(report, "%s, %s %s", name, number_words(value).text, unit)};
    }
    add_rules(data, kind, rules);
}

void data_add_link_rules(struct figure_data *data, const char *kind)
{
    struct rule rules[RUNS_SHOWN_MOST] = {{0}};

    for (size_t i = 0; i < data->report->count; i++)
        rules[i] = (struct rule){data->report->subjects[i].link_rate, data->report->subjects[i].link};
    add_rules(data, kind, rules);
}

void data_note_cpus(struct figure_data *data)
{
    struct report *report = data->report;
    const char *said = "";

    FOR_EACH (const struct subject, subject, report->subjects, report->count) {
        const char *cpu = fact_text(subject->run, "cpu");

        if ((data->subject && subject != data->subject) || !*subject->run->origin.gpu || !*cpu ||
            same_string(cpu, said))
            continue;
        if (*said)
            data_note(data, "CPU from run %zu on: %s.", subject->number, cpu);
        else
            data_note(data, "CPU: %s.", cpu);
        said = cpu;
    }
}

static void add_doubts(struct figure_data *data)
{
    const char *causes = "";

    for (size_t i = 0; i <= DISTURBANCE_COUNT; i++)
        if (data->doubts[i])
            causes =
                report_join(data->report, causes,
                            report_format(data->report, "%s for %zu value%s",
                                          i < DISTURBANCE_COUNT ? disturbances[i].words : "repetitions were cut short",
                                          data->doubts[i], plural(data->doubts[i])));
    if (*causes)
        data_vital_note(data, report_format(data->report, "* In doubt: %s.", causes));
}

void data_finish(struct figure_data *data)
{
    struct report *report = data->report;
    const struct subject *only = data->subject;
    const char *unfinished = "";

    if (only && report->count > 1)
        data_add(data, (struct record){"machine",
                                       .text = report_format(report, "%s (run %zu)", only->machine, only->number)});
    else if (data->matrix)
        data_add(data, (struct record){"machine", .text = data->matrix->machine});
    else if (data->history)
        data_add(data,
                 (struct record){"machine", .text = report_join(report, data->history->place, report->in_common)});
    else
        data_add(data, (struct record){"machine",
                                       .text = report->count == 1 ? report->subjects->machine : report->in_common});
    add_doubts(data);
    FOR_EACH (const struct subject, subject, report->subjects, report->count)
        if ((!only || subject == only) && !subject->whole)
            unfinished = report_join(report, unfinished, report_format(report, "run %zu", subject->number));
    if (*unfinished)
        data_vital_note(data, report_format(report, "Unfinished: %s.", unfinished));
}
