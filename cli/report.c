#include <getopt.h>

#include "cli/commands.h"
#include "cli/judging.h"
#include "report/files.h"
#include "report/folder.h"
#include "report/gnuplot.h"
#include "report/page.h"

struct request {
    struct judging judging;
    const char *page, *folder;
    bool force;
};

static int parse(int argc, char **argv, struct request *request)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"figures", required_argument, NULL, 'g'},
        {"force", no_argument, NULL, 'F'},
        JUDGING_VERDICT_OPTIONS,
        {0},
    };
    int status = EXIT_FINE, code;

    while (status == EXIT_FINE && (code = getopt_long(argc, argv, ":o:", options, NULL)) != -1) {
        if (code == 'o')
            request->page = optarg;
        else if (code == 'g')
            request->folder = optarg;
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
        return complain(EXIT_USAGE, "report needs -o FILE.html for the page, or --figures FOLDER for the SVGs");
    if ((request->page && !*request->page) || (request->folder && !*request->folder))
        return complain(EXIT_USAGE, "the name after -o or --figures is empty");
    return EXIT_FINE;
}

/* A page is of use without its figures, but a folder that was asked for is not. */
static int complain_about_figures(const struct request *request, const struct figures *figures, bool has_gnuplot)
{
    const char *said = "";
    int status = EXIT_FINE;

    if (!has_gnuplot)
        return complain(request->folder ? EXIT_NO_VERDICT : EXIT_FINE, "%s", NO_GNUPLOT_ADVICE);
    if (request->folder && !figures->count)
        complain(EXIT_FINE, "these runs have no measurements that a figure shows");
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure *figure = &figures->items[i];

        if (!*figure->failure.message || same_string(figure->failure.message, said))
            continue;
        said = figure->failure.message;
        status = complain(EXIT_NO_VERDICT, "cannot draw %s: %s", figure->name, said);
    }
    return status;
}

static int write_report(const struct request *request, struct report *report, struct figures *figures)
{
    struct text page = {0};
    struct error error;
    int status;

    if ((request->page && file_check_replaceable(request->page, PAGE_SIGNATURE, request->force, &error) != 0) ||
        (request->folder && folder_check_free(request->folder, figures, request->force, &error) != 0))
        return complain(EXIT_USAGE, "%s", error.message);

    bool has_gnuplot = gnuplot_draw(figures);

    write_page(&page, report, figures, has_gnuplot);
    if (page.failed || report->failed)
        status = complain(EXIT_NO_VERDICT, "out of memory");
    else if ((request->folder && folder_write(request->folder, figures, &error) != 0) ||
             (request->page && file_write(request->page, text_string(&page), &error) != 0))
        status = complain(EXIT_NO_VERDICT, "%s", error.message);
    else
        status = complain_about_figures(request, figures, has_gnuplot);
    text_free(&page);
    return status;
}

static int report_on_files(const struct request *request)
{
    struct runs runs;
    struct report report;
    struct error error;
    int status;

    if (runs_load(&runs, request->judging.paths, request->judging.path_count, &error) != 0)
        return complain(EXIT_USAGE, "%s", error.message);
    if (report_open(&report, &runs, &request->judging.options, &error) != 0) {
        status = complain(EXIT_USAGE, "%s", error.message);
    } else {
        struct figures figures = figures_of(&report);

        status = write_report(request, &report, &figures);
        figures_free(&figures);
    }
    report_close(&report);
    runs_free(&runs);
    return status;
}

static int write_report_command(int argc, char **argv)
{
    struct request request = {.judging.options.threshold = DEFAULT_THRESHOLD};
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
            "Writes one page that opens offline. Several runs are overlaid, and each is compared with the\n"
            "first, as `memlens compare` would. The figures need gnuplot.\n\n"
            "  -o, --output FILE  the page; - is standard output. An earlier report is replaced\n"
            "  --figures FOLDER   each figure as an SVG, with its data and its gnuplot script\n"
            "  --force            also replace other files and edited scripts, but never results\n"
            "  --filter REGEX     only the cases whose id matches\n"
            "  --threshold PCT, --accept FILE, --strict\n"
            "                     for the verdicts; see `memlens compare --help`\n\n"
            "Examples:\n"
            "  memlens report run.csv -o run.html\n"
            "  memlens report old.csv new.csv -o upgrade.html --figures figures\n\n"
            "Exit status: 0 written, whatever it says; 2 bad usage or input; 3 a failed write, or a figure\n"
            "that could not be drawn.\n",
    .run = write_report_command,
};
