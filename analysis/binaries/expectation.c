#include "analysis/binaries/expectation.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/catalogue/catalogue.h"

/* Moves on past the digits. Negative if there are none, or too many. */
static int take_number(char **text, unsigned long limit)
{
    unsigned long number = isdigit((unsigned char)**text) ? strtoul(*text, text, 10) : limit;

    return number < limit ? (int)number : INT_MIN;
}

/* Cuts it off the pattern. The colons of a name come in pairs, and those of [[:digit:]] before a bracket. */
static int take_argument(struct expectation *expectation, struct error *error)
{
    char *colon = strrchr(expectation->pattern, ':');

    if (!colon || (colon > expectation->pattern && colon[-1] == ':') || strchr(colon, ']'))
        return 0;

    char *rest = colon + 1;

    expectation->argument = take_number(&rest, ARGUMENTS_MOST);
    if (*rest == '+') {
        rest++;
        expectation->byte = take_number(&rest, ARGUMENT_BYTES_MOST);
    }
    if (colon == expectation->pattern || *rest || expectation->argument < 0 || expectation->byte < ANY_BYTE) {
        free(expectation->pattern);
        return error_set(error,
                         "--expect %s: an argument is given by its number from 0, as in 'lookup:0=persisting', and a "
                         "pointer in a struct by its byte too, as in 'lookup:0+16=persisting'",
                         expectation->spelling);
    }
    *colon = '\0';
    return 0;
}

int expectation_parse(struct expectation *expectation, const char *spelling, struct error *error)
{
    /* As PTX and Triton spell them. */
    static const char *const priorities[HINT_COUNT] = {
        [HINT_NORMAL] = "evict_normal", [HINT_STREAMING] = "evict_first", [HINT_PERSISTING] = "evict_last"};
    const char *sign = strrchr(spelling, '=');

    *expectation = (struct expectation){.spelling = spelling, .argument = NO_ARGUMENT, .byte = ANY_BYTE};
    if (!sign || sign == spelling || !sign[1])
        return error_set(error, "--expect takes KERNEL[:ARGUMENT]=HINT, such as 'lookup*:0=persisting', not '%s'",
                         spelling);
    while (expectation->hint < HINT_COUNT && !same_string(sign + 1, hint_name(expectation->hint)) &&
           !same_string(sign + 1, priorities[expectation->hint]))
        expectation->hint++;
    if (expectation->hint == HINT_COUNT || !term_has_tag(&all_hints, expectation->hint, "global"))
        return error_set(error, "--expect %s: '%s' is no hint; use persisting, streaming, normal, global or none",
                         spelling, sign + 1);
    expectation->pattern = strndup(spelling, (size_t)(sign - spelling));
    return expectation->pattern ? take_argument(expectation, error) : error_no_memory(error);
}

static bool matches(const struct kernel_code *kernel, const char *pattern)
{
    const char *colon = strrchr(kernel->name, ':');

    return fnmatch(pattern, kernel->symbol, 0) == 0 || fnmatch(pattern, kernel->name, 0) == 0 ||
           (colon && fnmatch(pattern, colon + 1, 0) == 0);
}

/* Instructions by hint. */
struct tally {
    size_t counts[HINT_UNKNOWN + 1], total;
};

/* The accesses that lead back to the argument, all with NO_ARGUMENT; and the rest of those that may go through it. */
struct tallies {
    struct tally traced, untraced;
};

static struct tallies tally_accesses(const struct kernel_code *kernel, const struct expectation *expectation)
{
    struct tallies tallies = {0};

    FOR_EACH (const struct access, access, kernel->accesses, kernel->access_count) {
        bool is_traced = expectation->argument == NO_ARGUMENT ||
                         origin_names(&access->origin, expectation->argument, expectation->byte);
        struct tally *tally = is_traced ? &tallies.traced : &tallies.untraced;

        if (is_traced || access->origin.may_be_other) {
            tally->counts[access->hint] += access->count;
            tally->total += access->count;
        }
    }
    return tallies;
}

/* A pointer that both an access with the hint and one without lead back to, or NO_POINTER. */
static uint32_t hinted_in_part(const struct kernel_code *kernel, enum hint hint)
{
    const struct origin *tried = NULL;

    FOR_EACH (const struct access, hinted, kernel->accesses, kernel->access_count) {
        if (hinted->hint != hint || (tried && origin_order(tried, &hinted->origin) == 0))
            continue;
        tried = &hinted->origin;
        FOR_EACH (const struct access, other, kernel->accesses, kernel->access_count)
            if (other->hint != hint && pointer_in_common(tried, &other->origin))
                return pointer_in_common(tried, &other->origin);
    }
    return NO_POINTER;
}

static bool meets(const struct kernel_code *kernel, const struct expectation *expectation)
{
    struct tallies tallies = tally_accesses(kernel, expectation);
    size_t traced = tallies.traced.counts[expectation->hint], untraced = tallies.untraced.counts[expectation->hint];

    if (expectation->argument == NO_ARGUMENT)
        return traced && !hinted_in_part(kernel, expectation->hint);
    return traced && traced == tallies.traced.total && untraced == tallies.untraced.total;
}

bool kernel_falls_short(const struct kernel_code *kernel, const struct expectation *expectation)
{
    return matches(kernel, expectation->pattern) && !meets(kernel, expectation);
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

void describe_argument(const struct expectation *expectation, struct text *out)
{
    text_printf(out, "%d", expectation->argument);
    if (expectation->byte != ANY_BYTE)
        text_printf(out, "+%d", expectation->byte);
}

void describe_outcome(const struct expectation *expectation, struct text *out)
{
    size_t matching = expectation->matching;

    if (!matching)
        text_append(out, "no kernel matches; a pattern is a whole name, with * for any text");
    else
        text_printf(out, "found in %zu of %zu kernel%s", matching - expectation->lacking, matching, plural(matching));
}

static void describe_tally(const struct tally *tally, struct text *out)
{
    const char *separator = "";

    for (enum hint hint = 0; hint <= HINT_UNKNOWN; hint++) {
        if (!tally->counts[hint])
            continue;
        text_printf(out, "%s%zu %s", separator, tally->counts[hint], hint == HINT_NONE ? "unhinted" : hint_name(hint));
        separator = ", ";
    }
    text_append(out, tally->total ? "" : "no accesses");
}

void describe_shortfall(const struct kernel_code *kernel, const struct expectation *expectation, struct text *out)
{
    struct tallies tallies = tally_accesses(kernel, expectation);
    bool is_plain = expectation->argument == NO_ARGUMENT;
    struct origin in_part = {.pointers = {is_plain ? hinted_in_part(kernel, expectation->hint) : NO_POINTER}};

    text_printf(out, "%s (%s %s in %s) has ", kernel->symbol, kernel->architecture, form_of(kernel), kernel->path);
    if (in_part.pointers[0]) {
        text_printf(out, "%s on only some of the accesses through argument ", hint_name(expectation->hint));
        describe_origin(&in_part, out);
        return;
    }
    describe_tally(&tallies.traced, out);
    if (!is_plain) {
        text_append(out, " through argument ");
        describe_argument(expectation, out);
    }
    if (tallies.untraced.total) {
        text_append(out, "; ");
        describe_tally(&tallies.untraced, out);
        text_append(out, " cannot be traced, and may be through it");
    }
}
