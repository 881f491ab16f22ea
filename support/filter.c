#include "support/filter.h"

#include <string.h>

enum { PATTERN_BYTES_MOST = 4096 };

int filter_set(struct filter *filter, const char *pattern, struct error *error)
{
    char cause[128];

    if (filter->pattern)
        return error_set(error, "--filter is given twice; join the patterns with |");
    if (strlen(pattern) > PATTERN_BYTES_MOST)
        return error_set(error, "--filter takes at most %d bytes", PATTERN_BYTES_MOST);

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
