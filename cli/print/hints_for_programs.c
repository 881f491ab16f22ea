/* What `hints` found, as CSV, JSON, JUnit XML and Prometheus's text. docs/hints.md describes them. */
#include "base/support/json.h"
#include "base/table/junit.h"
#include "cli/commands.h"
#include "cli/print/hints.h"

static bool print_and_free(struct text *out)
{
    bool whole = !out->failed;

    fputs(whole ? text_string(out) : "", stdout);
    text_free(out);
    return whole;
}

bool print_hints_csv(const struct hints *hints)
{
    struct text line = {0}, pointer = {0};
    bool whole = true;

    puts("file,kernel,symbol,architecture,form,access,hint,count,source,line,callee,detail,defect,argument,pointer,"
         "inlined_source,inlined_line");
    for (size_t i = 0; i < hints->inventory.kernel_count; i++) {
        const struct kernel_code *kernel = &hints->inventory.kernels[i];

        /* A kernel without accesses has a line too. */
        for (size_t j = 0; j < kernel->access_count || j == 0; j++) {
            const struct access none = {.defect = NO_DEFECT},
                                *access = kernel->access_count ? &kernel->accesses[j] : &none;

            append_text_fields(&line,
                               (const char *[]){kernel->path, kernel->name, kernel->symbol, kernel->architecture,
                                                form_of(kernel), access->count ? access_names[access->sort] : "",
                                                access->count ? hint_name(access->hint) : ""},
                               7);
            text_printf(&line, "%u,", access->count);
            append_text_fields(&line, &access->place.file, 1);
            text_printf(&line, "%.0u,", access->place.line);
            append_text_fields(&line, (const char *[]){access->callee, access->detail, defect_name(access->defect)}, 3);
            if (origin_argument(&access->origin) != NO_ARGUMENT)
                text_printf(&line, "%d", origin_argument(&access->origin));
            text_append(&line, ",");
            text_clear(&pointer);
            describe_origin(&access->origin, &pointer);
            append_text_fields(&line, (const char *[]){text_string(&pointer), access->inlined.file}, 2);
            text_printf(&line, "%.0u,", access->inlined.line);
            whole &= !line.failed && !pointer.failed;
            print_csv_line(&line);
        }
    }
    text_free(&line);
    text_free(&pointer);
    return whole;
}

static json_t *line_or_null(struct place place)
{
    return place.line ? json_integer(place.line) : json_null();
}

/* Null for NO_ARGUMENT and ANY_BYTE. */
static json_t *number_or_null(int number)
{
    return number < 0 ? json_null() : json_integer(number);
}

static json_t *access_object(const struct access *access)
{
    struct text pointer = {0};

    describe_origin(&access->origin, &pointer);
    return json_pack(
        "{ss ss sI so so so so so so so so so}", "access", access_names[access->sort], "hint", hint_name(access->hint),
        "count", (json_int_t)access->count, "source", json_text_or_null(access->place.file), "line",
        line_or_null(access->place), "callee", json_text_or_null(access->callee), "detail",
        json_text_or_null(access->detail), "defect", json_text_or_null(defect_name(access->defect)), "argument",
        number_or_null(origin_argument(&access->origin)), "pointer", json_taken_text(&pointer), "inlined_source",
        json_text_or_null(access->inlined.file), "inlined_line", line_or_null(access->inlined));
}

static json_t *kernel_object(const struct kernel_code *kernel)
{
    json_t *accesses = json_array();

    for (size_t i = 0; i < kernel->access_count; i++)
        accesses = json_appended(accesses, access_object(&kernel->accesses[i]));
    return json_pack("{so so so so ss so}", "file", json_text(kernel->path), "kernel", json_text(kernel->name),
                     "symbol", json_text(kernel->symbol), "architecture", json_text(kernel->architecture), "form",
                     form_of(kernel), "accesses", accesses);
}

static json_t *expectation_object(const struct expectation *expectation, const struct inventory *inventory)
{
    json_t *lacking = json_array();
    struct text words = {0};

    for (size_t i = 0; i < inventory->kernel_count; i++)
        if (kernel_falls_short(&inventory->kernels[i], expectation))
            lacking = json_appended(lacking, json_integer((json_int_t)i));
    describe_outcome(expectation, &words);
    return json_pack("{so so so ss sb so sI so}", "pattern", json_text(expectation->pattern), "argument",
                     number_or_null(expectation->argument), "byte", number_or_null(expectation->byte), "hint",
                     hint_name(expectation->hint), "met", expectation_is_met(expectation), "message",
                     json_taken_text(&words), "matching", (json_int_t)expectation->matching, "lacking", lacking);
}

bool print_hints_json(const struct hints *hints)
{
    json_t *kernels = json_array(), *expectations = json_array();
    struct text out = {0};

    for (size_t i = 0; i < hints->inventory.kernel_count; i++)
        kernels = json_appended(kernels, kernel_object(&hints->inventory.kernels[i]));
    for (size_t i = 0; i < hints->expectation_count; i++)
        expectations = json_appended(expectations, expectation_object(&hints->expectations[i], &hints->inventory));
    json_append(&out, json_pack("{ss ss si so so}", "command", "hints", "verdict", hints->unmet_count ? "fail" : "pass",
                                "exit_status", hints->unmet_count ? EXIT_FINDING : EXIT_FINE, "expectations",
                                expectations, "kernels", kernels));
    text_append(&out, "\n");
    return print_and_free(&out);
}

bool print_hints_junit(const struct hints *hints)
{
    struct junit_suite suite = {0};
    struct text out = {0};

    for (size_t i = 0; i < hints->expectation_count; i++) {
        const struct expectation *expectation = &hints->expectations[i];
        struct text message = {0}, lines = {0};

        describe_outcome(expectation, &message);
        for (size_t j = 0; j < hints->inventory.kernel_count; j++) {
            if (!kernel_falls_short(&hints->inventory.kernels[j], expectation))
                continue;
            describe_shortfall(&hints->inventory.kernels[j], expectation, &lines);
            text_append(&lines, "\n");
        }
        junit_add_case(&suite, (struct junit_case){"memlens hints", expectation->spelling,
                                                   expectation_is_met(expectation) ? JUNIT_PASSED : JUNIT_FAILURE,
                                                   text_string(&message), text_string(&lines)});
        out.failed |= message.failed || lines.failed;
        text_free(&message);
        text_free(&lines);
    }
    text_append(&out, JUNIT_START);
    junit_end_suite(&suite, "memlens hints", &out);
    text_append(&out, JUNIT_END);
    return print_and_free(&out);
}

/* There is no sample for each kernel: a library has thousands, and one symbol can stand in it twice. */
bool print_hints_prometheus(const struct hints *hints)
{
    struct text out = {0};

    open_gauge(&out, "memlens_status", STATUS_GAUGE_HELP);
    text_printf(&out, "memlens_status{command=\"hints\"} %d\n", hints->unmet_count ? EXIT_FINDING : EXIT_FINE);
    open_gauge(&out, "memlens_accesses", "The instructions of all kernels that carry the hint.");
    for (enum hint hint = 0; hint <= HINT_UNKNOWN; hint++) {
        size_t count = 0;

        for (size_t i = 0; i < hints->inventory.kernel_count; i++)
            count += count_with_hint(&hints->inventory.kernels[i], hint);
        text_printf(&out, "memlens_accesses{command=\"hints\",hint=\"%s\"} %zu\n", hint_name(hint), count);
    }
    for (size_t i = 0; i < hints->expectation_count; i++) {
        if (i == 0)
            open_gauge(&out, "memlens_expectation_met", "1 if every kernel that matches has the hint, and some do.");
        text_append(&out, "memlens_expectation_met{command=\"hints\"");
        append_label(&out, "pattern", hints->expectations[i].pattern);
        if (hints->expectations[i].argument != NO_ARGUMENT) {
            text_append(&out, ",argument=\"");
            describe_argument(&hints->expectations[i], &out);
            text_append(&out, "\"");
        }
        append_label(&out, "hint", hint_name(hints->expectations[i].hint));
        text_printf(&out, "} %d\n", expectation_is_met(&hints->expectations[i]));
    }
    return print_and_free(&out);
}
