#include "analysis/binaries/expectation.h"

#include <fnmatch.h>
#include <string.h>

#include "base/catalogue/catalogue.h"

int expectation_parse(struct expectation *expectation, const char *spelling, struct error *error)
{
    /* As PTX and Triton spell them. */
    static const char *const priorities[HINT_COUNT] = {
        [HINT_NORMAL] = "evict_normal", [HINT_STREAMING] = "evict_first", [HINT_PERSISTING] = "evict_last"};
    const char *sign = strrchr(spelling, '=');

    *expectation = (struct expectation){.spelling = spelling};
    if (!sign || sign == spelling || !sign[1])
        return error_set(error, "--expect takes KERNEL_PATTERN=HINT, such as 'lookup*=persisting', not '%s'", spelling);
    while (expectation->hint < HINT_COUNT && !same_string(sign + 1, hint_name(expectation->hint)) &&
           !same_string(sign + 1, priorities[expectation->hint]))
        expectation->hint++;
    if (expectation->hint == HINT_COUNT || !term_has_tag(&all_hints, expectation->hint, "global"))
        return error_set(error, "--expect %s: '%s' is no hint; use persisting, streaming, normal, global or none",
                         spelling, sign + 1);
    expectation->pattern = strndup(spelling, (size_t)(sign - spelling));
    return expectation->pattern ? 0 : error_no_memory(error);
}

static bool matches(const struct kernel_code *kernel, const char *pattern)
{
    const char *colon = strrchr(kernel->name, ':');

    return fnmatch(pattern, kernel->symbol, 0) == 0 || fnmatch(pattern, kernel->name, 0) == 0 ||
           (colon && fnmatch(pattern, colon + 1, 0) == 0);
}

bool kernel_falls_short(const struct kernel_code *kernel, const struct expectation *expectation)
{
    return matches(kernel, expectation->pattern) && !count_with_hint(kernel, expectation->hint);
}

void expectation_judge(struct expectation *expectation, const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->kernel_count; i++) {
        expectation->matching += matches(&inventory->kernels[i], expectation->pattern);
        expectation->lacking += kernel_falls_short(&inventory->kernels[i], expectation);
    }
}

bool expectation_is_met(const struct expectation *expectation)
{
    return expectation->matching && !expectation->lacking;
}

void describe_outcome(const struct expectation *expectation, struct text *out)
{
    size_t matching = expectation->matching;

    if (!matching)
        text_append(out, "no kernel matches; a pattern is a whole name, with * for any text");
    else
        text_printf(out, "found in %zu of %zu kernel%s", matching - expectation->lacking, matching, plural(matching));
}

void describe_shortfall(const struct kernel_code *kernel, struct text *out)
{
    const char *separator = "";

    text_printf(out, "%s (%s %s in %s) has ", kernel->symbol, kernel->architecture, form_of(kernel), kernel->path);
    for (enum hint hint = 0; hint <= HINT_UNKNOWN; hint++) {
        size_t count = count_with_hint(kernel, hint);

        if (!count)
            continue;
        text_printf(out, "%s%zu %s", separator, count, hint == HINT_NONE ? "unhinted" : hint_name(hint));
        separator = ", ";
    }
    text_append(out, *separator ? "" : "no accesses");
}
