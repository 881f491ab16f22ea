#include "report/sheet.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "report/words.h"
#include "support/utf8.h"

static size_t characters_for(const char *kind)
{
    if (same_string(kind, "note") || same_string(kind, "machine"))
        return 125;
    if (same_string(kind, "key"))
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
            text_append(out, "?");
        bytes += length ? length : 1;
    }
}

void sheet_add(struct sheet *sheet, struct record record)
{
    if (!sheet->data.length)
        text_append(&sheet->data, SHEET_HEADER);
    text_printf(&sheet->data, "%s\t%zu\t%zu\t%.15g\t%.9g\t%.9g\t%.9g\t%.9g\t%d\t\"", record.kind, record.panel,
                record.style, record.x, record.y, record.value, record.low, record.high, record.flagged);
    append_harmless(&sheet->data, record.text ? record.text : "", characters_for(record.kind));
    text_append(&sheet->data, "\"\n");
}

void sheet_add_row(struct sheet *sheet, struct record record, const struct row *row)
{
    record.value = row->value;
    record.low = fmin(row->low, row->value);
    record.high = fmax(row->high, row->value);
    record.flagged = row_is_disturbed(row) || row_has_flag(row, "capped");
    sheet->figures++;
    sheet->throttled += row_has_flag(row, "throttled");
    sheet->shared += row_has_flag(row, "shared-gpu");
    sheet->capped += row_has_flag(row, "capped");
    sheet_add(sheet, record);
}

void sheet_note(struct sheet *sheet, const char *format, ...)
{
    char note[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    sheet_add(sheet, (struct record){"note", .text = note});
}

size_t sheet_run_style(const struct sheet *sheet, const struct subject *subject)
{
    return (size_t)(subject - sheet->study->shown) + 1;
}

void sheet_add_run_keys(struct sheet *sheet)
{
    const struct study *study = sheet->study;

    for (const struct subject *subject = study->shown; study->count > 1 && subject < study->end; subject++)
        sheet_add(sheet, (struct record){"key", .style = sheet_run_style(sheet, subject), .text = subject->label});
}

void sheet_add_fact_rules(struct sheet *sheet, const char *kind, const char *fact, const char *name)
{
    struct study *study = sheet->study;

    for (const struct subject *subject = study->shown; subject < study->end; subject++) {
        double value = fact_number(subject->run, fact);
        bool said = isnan(value), on_all = true;

        for (const struct subject *other = study->shown; other < study->end; other++) {
            said |= other < subject && fact_number(other->run, fact) == value;
            on_all &= fact_number(other->run, fact) == value;
        }
        if (said)
            continue;

        const char *unit = run_fact(subject->run, fact)->unit;
        const char *amount = same_string(unit, "bytes") ? study_format(study, "%s", size_words(value).text)
                                                        : study_format(study, "%s %s", number_words(value).text, unit);

        sheet_add(sheet, (struct record){kind, .style = on_all ? 0 : sheet_run_style(sheet, subject), .value = value,
                                         .text = study_format(study, "%s, %s", name, amount)});
    }
}

void sheet_note_cpus(struct sheet *sheet)
{
    struct study *study = sheet->study;
    const char *said = "";

    for (const struct subject *subject = study->shown; subject < study->end; subject++) {
        const char *cpu = fact_text(subject->run, "cpu");

        if ((sheet->subject && subject != sheet->subject) || !*subject->run->origin.gpu || !*cpu ||
            same_string(cpu, said))
            continue;
        if (*said)
            sheet_note(sheet, "CPU from run %zu on: %s.", subject->number, cpu);
        else
            sheet_note(sheet, "CPU: %s.", cpu);
        said = cpu;
    }
}

static void add_doubts(struct sheet *sheet)
{
    const struct {
        size_t count;
        const char *cause;
    } doubts[] = {
        {sheet->throttled, "the GPU was throttled"},
        {sheet->shared, "the GPU was shared"},
        {sheet->capped, "repetitions were cut short"},
    };
    const char *causes = "";

    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i].count)
            causes = study_join(sheet->study, causes,
                                study_format(sheet->study, "%s for %zu value%s", doubts[i].cause, doubts[i].count,
                                             plural(doubts[i].count)));
    if (*causes)
        sheet_note(sheet, "* In doubt: %s.", causes);
}

void sheet_finish(struct sheet *sheet)
{
    struct study *study = sheet->study;
    const struct subject *only = sheet->subject;
    const char *unfinished = "";

    if (only && study->count > 1)
        sheet_add(sheet,
                  (struct record){"machine", .text = study_format(study, "%s (run %zu)", only->machine, only->number)});
    else
        sheet_add(sheet, (struct record){"machine", .text = study->in_common});
    add_doubts(sheet);
    for (const struct subject *subject = study->shown; subject < study->end; subject++)
        if ((!only || subject == only) && !run_fact(subject->run, "complete"))
            unfinished = study_join(study, unfinished, study_format(study, "run %zu", subject->number));
    if (*unfinished)
        sheet_note(sheet, "Unfinished: %s.", unfinished);
}
