#include "base/support/filter.h"

#include <stdlib.h>
#include <string.h>

enum { PATTERN_BYTES_MOST = 4096, REPEATED_MOST = 1000 };

/* The last character of the bracket expression that starts here. */
static const char *bracket_end(const char *at)
{
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        const char closing[] = {at[1], ']', '\0'};
        const char *inner = *at == '[' && at[1] && strchr(":.=", at[1]) ? strstr(at + 2, closing) : NULL;

        at = inner ? inner + 1 : at;
    }
    return *at ? at : at - 1;
}

/* How many copies of what comes before it the operator makes. */
static double copies_for(const char *at)
{
    char *end = NULL;
    double least = *at == '{' ? (double)strtoul(at + 1, &end, 10) : 2;

    if (end && *end == ',')
        return end[1] == '}' ? least + 1 : (double)strtoul(end + 1, NULL, 10);
    return least;
}

/* The C library backtracks for a back-reference and writes each repeat out, and either can take it minutes. */
static const char *why_too_slow(const char *pattern)
{
    double before[PATTERN_BYTES_MOST], size = 0, last = 0, added = 0;
    size_t depth = 0;

    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1] >= '1' && at[1] <= '9')
            return "has a back-reference, which can take minutes to match";
        if (*at == '(') {
            before[depth++] = size;
        } else if (*at == ')' && depth) {
            last = size - before[--depth];
        } else if (*at == '+' || *at == '{') {
            double more = copies_for(at) > 1 ? last * (copies_for(at) - 1) : 0;

            size += more;
            last += more;
            added += more;
            if (added > REPEATED_MOST)
                return "repeats more than any case id is long";
            at += *at == '{' && strchr(at, '}') ? strcspn(at, "}") : 0;
        } else if (*at != '*' && *at != '?') {
            at = *at == '[' ? bracket_end(at) : at + (*at == '\\' && at[1]);
            size += last = 1;
        }
    }
    return NULL;
}

int filter_set(struct filter *filter, const char *pattern, struct error *error)
{
    char cause[128];

    if (filter->pattern)
        return error_set(error, "--filter is given twice; join the patterns with |");
    if (strlen(pattern) > PATTERN_BYTES_MOST)
        return error_set(error, "--filter takes at most %d bytes", PATTERN_BYTES_MOST);

    if (why_too_slow(pattern))
        return error_set(error, "--filter '%.200s' %s", pattern, why_too_slow(pattern));

    int code = regcomp(&filter->compiled, pattern, REG_EXTENDED | REG_NOSUB);

    if (code != 0) {
        regerror(code, &filter->compiled, cause, sizeof cause);
        return error_set(error, "--filter '%.200s' is not a POSIX extended regular expression: %s", pattern, cause);
    }
    filter->pattern = pattern;
    return 0;
}

bool filter_passes(const struct filter *filter, const char *id)
{
    return !filter || !filter->pattern || regexec(&filter->compiled, id, 0, NULL, 0) == 0;
}

void filter_free(struct filter *filter)
{
    if (filter->pattern)
        regfree(&filter->compiled);
    filter->pattern = NULL;
}
