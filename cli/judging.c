#include "cli/judging.h"

#include <getopt.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "support/utf8.h"
#include "table/csv.h"
#include "table/read_fields.h"

static int take_threshold(struct judging *judging, const char *argument)
{
    struct spelled_number number;
    const char *end = number_read(argument, &number);

    if (!end || (*end && !same_string(end, "%")) || number.value < 0 || number.value >= 100)
        return complain(EXIT_USAGE, "--threshold takes a percentage from 0 to below 100, not '%s'", argument);
    judging->options.threshold = number.value / 100;
    return EXIT_FINE;
}

static int take_format(struct judging *judging, const char *argument)
{
    static const char *const names[] = {"text", "markdown", "csv"};

    for (judging->format = 0; judging->format < COUNT_OF(names); judging->format++)
        if (same_string(argument, names[judging->format]))
            return EXIT_FINE;
    return complain(EXIT_USAGE, "--format takes text, markdown or csv, not '%s'", argument);
}

static int take_filter(struct judging *judging, const char *argument)
{
    struct error error;

    if (filter_set(&judging->filter, argument, &error) != 0)
        return complain(EXIT_USAGE, "%s", error.message);
    judging->options.filter = &judging->filter;
    return EXIT_FINE;
}

static int take_accept(struct judging *judging, const char *argument)
{
    struct error error;

    if (judging->options.accept)
        return complain(EXIT_USAGE, "--accept was given twice; join the files");
    if (accept_load(&judging->accept, argument, &error) != 0)
        return complain(EXIT_USAGE, "%s", error.message);
    judging->options.accept = &judging->accept;
    return EXIT_FINE;
}

int judging_take_option(struct judging *judging, int code, char **argv)
{
    switch (code) {
    case 't':
        return take_threshold(judging, optarg);
    case 'f':
        return take_format(judging, optarg);
    case 'r':
        return take_filter(judging, optarg);
    case 'a':
        return take_accept(judging, optarg);
    case 's':
        judging->options.strict = true;
        return EXIT_FINE;
    case 'l':
        judging->all = true;
        return EXIT_FINE;
    default:
        return complain_about_option(code, argv);
    }
}

int judging_main(int argc, char **argv, int (*judge)(const struct judging *judging))
{
    static const struct option options[] = {
        JUDGING_VERDICT_OPTIONS,
        {"format", required_argument, NULL, 'f'},
        {"all", no_argument, NULL, 'l'},
        {0},
    };
    struct judging judging = {.options.threshold = DEFAULT_THRESHOLD};
    int status = EXIT_FINE, code;

    while (status == EXIT_FINE && (code = getopt_long(argc, argv, ":", options, NULL)) != -1)
        status = judging_take_option(&judging, code, argv);
    judging.paths = (const char *const *)argv + optind;
    judging.path_count = (size_t)(argc - optind);
    if (status == EXIT_FINE)
        status = judge(&judging);
    judging_free(&judging);
    return status;
}

void judging_free(struct judging *judging)
{
    filter_free(&judging->filter);
    accept_free(&judging->accept);
}

size_t judging_limit(const struct judging *judging, size_t screenful)
{
    if (judging->all)
        return SIZE_MAX;
    return judging->format == FORMAT_MARKDOWN ? 4 * screenful : screenful;
}

/* A CSV table has no place for these. */
static void complain_beside_csv(const struct judging *judging, const struct doubts *doubts)
{
    const struct accept_entry *entry = NULL;
    struct error reason;

    while ((entry = accept_next_unused(&judging->accept, entry, false)))
        complain(EXIT_FINE, "%s:%zu: this entry was not used", judging->accept.path, entry->line);
    for (size_t i = 0; i < doubts->reasons.count; i++) {
        SET_STRING(reason.message, doubts->reasons.strings[i]);
        utf8_make_printable(reason.message);
        complain(EXIT_FINE, "%s", reason.message);
    }
}

int judging_finish(const struct judging *judging, bool printed, enum conclusion conclusion, const struct doubts *doubts)
{
    if (!printed)
        return complain(EXIT_NO_VERDICT, "out of memory");
    if (judging->format == FORMAT_CSV)
        complain_beside_csv(judging, doubts);
    if (conclusion == CONCLUSION_FINE)
        return EXIT_FINE;
    return conclusion == CONCLUSION_FINDING ? EXIT_FINDING : EXIT_NO_VERDICT;
}

void print_left_out(struct page *page, size_t count, size_t limit)
{
    if (count > limit)
        page_line(page, "and %zu more; --all lists them", count - limit);
}

void print_unused_entries(struct page *page, const struct judging *judging)
{
    const struct accept_entry *entry = accept_next_unused(&judging->accept, NULL, false);

    if (!entry)
        return;
    page_heading(page, "Unused entries in %s", judging->accept.path);
    page_table(page, "line|case|metric|reason");
    for (; entry; entry = accept_next_unused(&judging->accept, entry, false)) {
        page_cell(page, "%zu", entry->line);
        page_cell(page, "%s", entry->case_pattern);
        page_cell(page, "%s", entry->metric_pattern);
        page_cell(page, "%s", entry->reason);
    }
    page_end_table(page);
}

void print_doubts(struct page *page, const struct judging *judging, const struct doubts *doubts)
{
    size_t limit = judging_limit(judging, 5);

    for (size_t i = 0; i < doubts->reasons.count && i < limit; i++)
        page_line(page, "Doubt: %s", doubts->reasons.strings[i]);
    print_left_out(page, doubts->reasons.count, limit);
}

void append_text_fields(struct text *line, const char *const *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_append_text(line, fields[i] ? fields[i] : "");
        text_append(line, ",");
    }
}

void append_number_fields(struct text *line, const double *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_append_number(line, fields[i] + 0.0); /* the sum drops the sign of a zero */
        text_append(line, ",");
    }
}

void print_csv_line(struct text *line)
{
    if (!line->failed) {
        line->data[line->length - 1] = '\n';
        fputs(line->data, stdout);
    }
    text_clear(line);
}
