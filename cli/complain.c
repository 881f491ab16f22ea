#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/support/text.h"
#include "cli/commands.h"

int complain(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("memlens: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

int complain_about_input(const struct error *error)
{
    return complain(error->no_memory ? EXIT_NO_VERDICT : EXIT_USAGE, "%s", error->message);
}

int complain_about_option(int code, char **argv)
{
    const char *option = argv[optind - 1];
    const char letter[] = {'-', (char)optopt, '\0'};

    if (code == ':')
        return complain(EXIT_USAGE, "%s needs a value", option);
    if (optopt && !starts_with(option, "--"))
        option = letter;
    return complain(EXIT_USAGE, "%s has no option %s; see `memlens %s --help`", argv[0], option, argv[0]);
}
