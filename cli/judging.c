#include "cli/judging.h"

#include <getopt.h>
#include <stdlib.h>

#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/remedy.h"
#include "base/support/utf8.h"
#include "base/table/read_fields.h"
#include "cli/commands.h"
#include "cli/print/verdicts.h"
#include "suite/suite.h"

static bool look_up_case(const char *case_id, const char **claim, const char **source)
{
    struct cell cell;

    if (!cell_from_id(&memlens_suite, case_id, &cell))
        return false;
    *claim = cell.claim;
    *source = cell.source;
    return true;
}

struct judging default_judging(void)
{
    return (struct judging){.options = {DEFAULT_THRESHOLD, .look_up = look_up_case}};
}

static int take_threshold(struct judging *judging, const char *argument)
{
    struct spelled_number number;
    const char *end = number_read(argument, &number);

    if (!end || (*end && !same_string(end, "%")) || number.value < 0 || number.value >= 100)
        return complain(EXIT_USAGE, "--threshold takes a percentage from 0 to below 100, not '%s'", argument);
    judging->options.threshold = number.value / 100;
    return EXIT_FINE;
}

static int take_filter(struct judging *judging, const char *argument)
{
    struct error error;

    if (filter_set(&judging->filter, argument, &error) != 0)
        return complain_about_input(&error);
    judging->options.filter = &judging->filter;
    return EXIT_FINE;
}

static int take_accept(struct judging *judging, const char *argument)
{
    struct error error;

    if (judging->options.accept)
        return complain(EXIT_USAGE, "--accept was given twice; join the files");
    if (accept_load(&judging->accept, argument, &error) != 0)
        return complain_about_input(&error);
    judging->options.accept = &judging->accept;
    return EXIT_FINE;
}

int judging_take_option(struct judging *judging, int code, char **argv)
{
    switch (code) {
    case 't':
        return take_threshold(judging, optarg);
    case 'f':
        judging->as_accept_file = same_string(optarg, "accept");
        return judging->as_accept_file ? EXIT_FINE : parse_format(optarg, &judging->format);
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
    struct judging judging = default_judging();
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

static void remark(struct text *words)
{
    if (words->length)
        utf8_make_printable(words->data);
    complain(EXIT_FINE, "%s", text_string(words));
    text_clear(words);
}

/* A table of rows has no place for what is said of a whole card or of the input. */
static void complain_beside_csv(const struct decision *decision)
{
    struct text words = {0};

    for (size_t i = 0; i < decision->doubts.count; i++) {
        text_append(&words, decision->doubts.strings[i]);
        remark(&words);
    }
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        if (card->conclusion == CONCLUSION_FINE)
            continue;
        describe_action(card, 3, &words);
        remark(&words);
    }
    text_free(&words);
}

/* Card by card, since a fleet has millions of rows. */
static void print_csv(const struct verdict_form *form, const struct decision *decision, FILE *file, struct text *lines)
{
    fputs(form->csv_header, file);
    for (size_t i = 0; i < decision->card_count && !lines->failed; i++) {
        form->append_csv(&decision->cards[i], lines);
        fputs(lines->failed ? "" : text_string(lines), file);
        text_clear(lines);
    }
    if (form->by_rows)
        complain_beside_csv(decision);
}

int judging_finish(const struct judging *judging, const struct verdict_form *form, const struct decision *decision,
                   FILE *file)
{
    static void (*const for_programs[FORMAT_COUNT])(const char *command, const struct decision *decision,
                                                    struct text *out) = {
        [FORMAT_JSON] = append_json, [FORMAT_JUNIT] = append_junit, [FORMAT_PROMETHEUS] = append_prometheus};
    const struct accept_list *accept = decision->options.accept;
    bool lists_unused = form->by_rows && judging->format < FORMAT_CSV && !judging->as_accept_file;
    struct text out = {0};

    if (judging->as_accept_file)
        append_accept_file(decision, &out);
    else if (for_programs[judging->format])
        for_programs[judging->format](form->command, decision, &out);
    else if (judging->format == FORMAT_CSV)
        print_csv(form, decision, file, &out);
    else
        form->append_for_people(decision, judging, &out);

    bool failed = out.failed;

    fputs(failed ? "" : text_string(&out), file);
    text_free(&out);
    if (failed)
        return complain(EXIT_NO_VERDICT, "out of memory");
    for (const struct accept_entry *entry = NULL; !lists_unused && (entry = accept_next_unused(accept, entry, false));)
        complain(EXIT_FINE, "%s:%zu: this entry was not used", accept->path, entry->line);
    return exit_status_of(decision->conclusion);
}
