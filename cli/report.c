#include <getopt.h>
#include <string.h>

#include "analysis/report/files.h"
#include "analysis/report/folder.h"
#include "analysis/report/gnuplot.h"
#include "analysis/report/page.h"
#include "analysis/verdicts/summary.h"
#include "base/document/print.h"
#include "cli/commands.h"
#include "cli/judging.h"

struct request {
    struct judging judging;
    const char *page, *folder;
    enum question question;
    enum medium medium; /* of the folder */
    bool force;
};

static int take_question(struct request *request, const char *name)
{
    static const char *const names[] = {
        [QUESTION_UPGRADE] = "upgrade", [QUESTION_FLEET] = "fleet", [QUESTION_SERIES] = "series"};

    for (request->question = 0; request->question < COUNT_OF(names); request->question++)
        if (same_string(name, names[request->question]))
            return EXIT_FINE;
    return complain(EXIT_USAGE, "--as takes upgrade, fleet or series, not '%s'", name);
}

static int take_format(struct request *request, const char *name)
{
    for (request->medium = 0; request->medium < MEDIUM_PHONE; request->medium++)
        if (same_string(name, media[request->medium].name))
            return EXIT_FINE;
    return complain(EXIT_USAGE, "--figure-format takes svg, png or pdf, not '%s'", name);
}

static int parse(int argc, char **argv, struct request *request)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"figures", required_argument, NULL, 'g'},
        {"figure-format", required_argument, NULL, 'G'},
        {"as", required_argument, NULL, 'q'},
        {"force", no_argument, NULL, 'F'},
        {"all", no_argument, NULL, 'A'},
        JUDGING_VERDICT_OPTIONS,
        {0},
    };
    int status = EXIT_FINE, code;

    while (status == EXIT_FINE && (code = getopt_long(argc, argv, ":o:", options, NULL)) != -1) {
        if (code == 'o')
            request->page = optarg;
        else if (code == 'g')
            request->folder = optarg;
        else if (code == 'G')
            status = take_format(request, optarg);
        else if (code == 'q')
            status = take_question(request, optarg);
        else if (code == 'A')
            request->judging.all = true;
        else if (code == 'F')
            request->force = true;
        else
            status = judging_take_option(&request->judging, code, argv);
    }
    request->judging.paths = (const char *const *)argv + optind;
    request->judging.path_count = (size_t)(argc - optind);
    if (status != EXIT_FINE)
        return status;
    if (!request->judging.path_count)
        return complain(EXIT_USAGE, "report takes results files or folders; see `memlens report --help`");
    if (!request->page && !request->folder)
        return complain(EXIT_USAGE, "report needs -o FILE.html for the page, or --figures FOLDER for the figures");
    if (request->medium != MEDIUM_PAGE && !request->folder)
        return complain(EXIT_USAGE, "--figure-format is for the files of --figures FOLDER; the page always holds SVG");
    if ((request->page && !*request->page) || (request->folder && !*request->folder))
        return complain(EXIT_USAGE, "the name after -o or --figures is empty");
    return EXIT_FINE;
}

/* `drawn` has the figures of each medium, and none for one that is not needed. */
static int complain_about_figures(const struct request *request, const struct figures *drawn, bool has_gnuplot)
{
    const char *said = "";
    int status = EXIT_FINE;

    /* A page is of use without its figures, but a folder that was asked for is not. */
    if (!has_gnuplot)
        return complain(request->folder ? EXIT_NO_VERDICT : EXIT_FINE, "%s", NO_GNUPLOT_ADVICE);
    if (drawn[request->medium].left_out)
        complain(EXIT_FINE, "--all gives %zu more slides", drawn[request->medium].left_out);
    if (request->folder && !drawn[MEDIUM_PAGE].count)
        complain(EXIT_FINE, "these runs have no measurements that a figure shows");
    for (const struct figures *figures = drawn; figures < drawn + MEDIUM_COUNT; figures++) {
        for (size_t i = 0; i < figures->count; i++) {
            const struct drawing *figure = &figures->items[i];

            if (!*figure->failure.message || same_string(figure->failure.message, said))
                continue;
            said = figure->failure.message;
            status = complain(EXIT_NO_VERDICT, "cannot draw %s: %s", figure->name, said);
        }
    }
    return status;
}

static bool is_a_page(const struct text *contents, const void *context)
{
    (void)context;
    return memmem(contents->data, contents->length < KIB ? contents->length : KIB, HTML_SIGNATURE,
                  strlen(HTML_SIGNATURE));
}

static int write_report(const struct request *request, struct report *report, struct figures *drawn)
{
    const struct figures *for_folder = &drawn[request->medium];
    struct text page = {0};
    struct error error;
    bool has_gnuplot = true;
    int status;

    for (enum medium medium = 0; has_gnuplot && medium < MEDIUM_COUNT; medium++)
        if (drawn[medium].count && (request->page || medium == request->medium))
            has_gnuplot = gnuplot_draw(&drawn[medium]);
    if ((request->page && file_check_replaceable(request->page, is_a_page, NULL, request->force, &error) != 0) ||
        (request->folder && folder_check_free(request->folder, for_folder, request->force, &error) != 0))
        return complain_about_input(&error);
    if (request->page)
        write_page(&page, report, &drawn[MEDIUM_PAGE], &drawn[MEDIUM_PHONE], has_gnuplot);
    if (page.failed || report->failed)
        status = complain(EXIT_NO_VERDICT, "out of memory");
    else if ((request->folder && folder_write(request->folder, for_folder, &error) != 0) ||
             (request->page && file_write(request->page, page.data, page.length, &error) != 0))
        status = complain(EXIT_NO_VERDICT, "%s", error.message);
    else
        status = complain_about_figures(request, drawn, has_gnuplot);
    text_free(&page);
    return status;
}

static int report_on_input(const struct request *request, const struct report_input *input)
{
    struct figures drawn[MEDIUM_COUNT] = {{0}};
    struct report report;
    struct error error;
    int status;

    if (report_open(&report, input, request->question, &request->judging.options,
                    request->judging.all ? ROOM_ALL : ROOM_PAGE, &error) != 0) {
        status = complain_about_input(&error);
    } else {
        drawn[MEDIUM_PAGE] = figures_of(&report);
        if (request->page)
            drawn[MEDIUM_PHONE] = figures_for(&report, &drawn[MEDIUM_PAGE], MEDIUM_PHONE);
        if (request->medium != MEDIUM_PAGE)
            drawn[request->medium] = figures_for(&report, &drawn[MEDIUM_PAGE], request->medium);
        status = write_report(request, &report, drawn);
    }
    for (size_t i = 0; i < MEDIUM_COUNT; i++)
        figures_free(&drawn[i]);
    report_close(&report);
    return status;
}

static int report_on_files(const struct request *request)
{
    const struct judging *judging = &request->judging;
    struct report_input input;
    struct error error;
    int status = input_read(&input, judging->paths, judging->path_count, judging->options.filter, &error) == 0
                     ? report_on_input(request, &input)
                     : complain_about_input(&error);

    input_free(&input);
    return status;
}

static int write_report_command(int argc, char **argv)
{
    struct request request = {.judging = default_judging(), .question = QUESTION_UNTOLD};
    int status = parse(argc, argv, &request);

    if (status == EXIT_FINE)
        status = report_on_files(&request);
    judging_free(&request.judging);
    return status;
}

const struct command report_command = {
    .name = "report",
    .summary = "turn runs into one HTML page of findings, figures and tables",
    .help = "Usage: memlens report FILE|FOLDER... -o FILE.html [OPTION...]\n\n"
            "Writes one page that opens offline. It answers what the input asks: one run's health and findings,\n"
            "an upgrade (two runs or two folders), a fleet (many cards), or a series (runs over time).\n"
            "The figures need gnuplot. As an input, - is standard input.\n\n"
            "  -o, --output FILE  the page; - is standard output. An earlier report is replaced\n"
            "  --figures FOLDER   each figure as a file, with its data and its gnuplot script\n"
            "  --figure-format F  svg (default), or png or pdf for a dozen slides, or with --all for every panel\n"
            "  --as QUESTION      upgrade, fleet or series, where the input could be either\n"
            "  --force            also replace files that were edited or are not a report's, but never results\n"
            "  --filter REGEX     only the cases whose id matches\n"
            "  --threshold PCT, --accept FILE, --strict, --all\n"
            "                     for the verdicts; see `memlens compare --help`\n\n"
            "Examples:\n"
            "  memlens report run.csv -o run.html\n"
            "  memlens report old/ new/ -o upgrade.html --figures slides --figure-format png\n"
            "  memlens report nightly/ -o year.html\n\n"
            "Exit status: 0 written, whatever it says; 2 bad usage or input; 3 a failed write, or a figure\n"
            "that could not be drawn.\n",
    .run = write_report_command,
};
