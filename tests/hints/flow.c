/* Random programs of guards, copies and jumps are run here, every which way. No run may contradict a stated hint,
 * or go through an argument that is not stated. */
#include "unit.h"

#include <stdio.h>

#include "analysis/binaries/module.h"

enum { LENGTH = 12, REGISTERS = 2, PREDICATES = 2, PROGRAMS = 5000 };
enum opcode { MAKE_LAST, MAKE_FIRST, FROM_OUTSIDE, COPY, SELECT, COMPARE, JUMP, LOAD, OPCODE_COUNT };

struct line {
    enum opcode opcode;
    unsigned guard; /* 0, or one more than twice the predicate, plus one if it is negated */
    unsigned reg, predicate, target;
};

struct state {
    unsigned at, predicates;
    enum hint registers[REGISTERS];
};

struct runs {
    struct line lines[LENGTH];
    bool reached[LENGTH][1 << PREDICATES][HINT_UNKNOWN + 1][HINT_UNKNOWN + 1];
    unsigned seen[LENGTH]; /* the hints that a load has had, as bits */
};

static void run_from(struct runs *runs, struct state state)
{
    if (state.at == LENGTH || runs->reached[state.at][state.predicates][state.registers[0]][state.registers[1]])
        return;
    runs->reached[state.at][state.predicates][state.registers[0]][state.registers[1]] = true;

    const struct line *line = &runs->lines[state.at++];
    enum hint *reg = &state.registers[line->reg], other = state.registers[!line->reg];

    if (line->guard && (state.predicates >> (line->guard - 1) / 2 & 1) == (line->guard - 1) % 2) {
        run_from(runs, state);
        return;
    }
    if (line->opcode <= FROM_OUTSIDE)
        *reg = (enum hint[]){HINT_PERSISTING, HINT_STREAMING, HINT_UNKNOWN}[line->opcode];
    if (line->opcode == COPY || (line->opcode == SELECT && state.predicates >> line->predicate & 1))
        *reg = other;
    if (line->opcode == JUMP)
        state.at = line->target;
    if (line->opcode == LOAD)
        runs->seen[state.at - 1] |= 1U << *reg;
    run_from(runs, state);
    state.predicates ^= line->opcode == COMPARE ? 1U << line->predicate : 0;
    run_from(runs, state);
}

/* With `as_pointers` the two policies are arguments 0 and 1 instead. */
static void write_line(FILE *file, const struct line *line, unsigned at, bool as_pointers)
{
    unsigned reg = line->reg;

    if (at % 4 == 0)
        fprintf(file, "L%u:\n", at);
    fprintf(file, ".loc 1 %u 0\n", at + 1);
    if (line->guard)
        fprintf(file, "@%s%%p%u ", (line->guard - 1) % 2 ? "!" : "", (line->guard - 1) / 2);
    if (line->opcode <= MAKE_FIRST && as_pointers)
        fprintf(file, "ld.param.b64 %%r%u, [p%d];\n", reg, line->opcode == MAKE_FIRST);
    else if (line->opcode <= MAKE_FIRST)
        fprintf(file, "createpolicy.fractional.L2::evict_%s.b64 %%r%u;\n", line->opcode ? "first" : "last", reg);
    else if (line->opcode == FROM_OUTSIDE)
        fprintf(file, "ld.shared.b64 %%r%u, [%%a];\n", reg);
    else if (line->opcode == COPY)
        fprintf(file, "mov.b64 %%r%u, %%r%u;\n", reg, 1 - reg);
    else if (line->opcode == SELECT)
        fprintf(file, "selp.b64 %%r%u, %%r%u, %%r%u, %%p%u;\n", reg, 1 - reg, reg, line->predicate);
    else if (line->opcode == COMPARE)
        fprintf(file, "setp.lt.s32 %%p%u, %%x, %%y;\n", line->predicate);
    else if (line->opcode == JUMP)
        fprintf(file, "bra L%u;\n", line->target);
    else
        fprintf(file, "ld.global.L2::cache_hint.b32 %%x, [%%r%u], %%r%u;\n", reg, reg);
}

static void read_program(const struct runs *runs, bool as_pointers, struct inventory *inventory)
{
    char text[4096];
    FILE *file = fmemopen(text, sizeof text, "w+");
    struct error error;

    fputs(".version 8.0\n.target sm_90\n.file 1 \"k.cu\"\n.entry k(.param .b64 p0, .param .b64 p1)\n{\n", file);
    for (unsigned at = 0; at < LENGTH; at++)
        write_line(file, &runs->lines[at], at, as_pointers);
    fputs("}\n", file);
    rewind(file);
    assert_int_equal(module_read(inventory, file, NULL, "k.ptx", "", &error), 0);
    fclose(file);
}

/* The hints that stand for what the access may go through, as bits. */
static unsigned stated_pointers(const struct access *access)
{
    if (access->origin.may_be_other)
        return ~0U;
    return (unsigned)origin_names(&access->origin, 0, 0) << HINT_PERSISTING |
           (unsigned)origin_names(&access->origin, 1, 0) << HINT_STREAMING;
}

static void nothing_stated_is_a_guess(void **unused)
{
    uint64_t seed = 15;
    size_t certain = 0, stated = 0, traced = 0;

    (void)unused;
    for (int program = 0; program < PROGRAMS; program++) {
        struct runs runs = {0};
        struct inventory inventory = {0}, pointers = {0};
        size_t loads = 0;

        for (struct line *line = runs.lines; line < runs.lines + LENGTH; line++) {
            line->opcode = (enum opcode)(random_next(&seed) % OPCODE_COUNT);
            line->guard = random_next(&seed) % 2 ? 0 : 1 + (unsigned)(random_next(&seed) % (2UL * PREDICATES));
            line->reg = (unsigned)(random_next(&seed) % REGISTERS);
            line->predicate = (unsigned)(random_next(&seed) % PREDICATES);
            line->target = (unsigned)(random_next(&seed) % LENGTH) / 4 * 4;
            loads += line->opcode == LOAD;
        }
        for (unsigned predicates = 0; predicates < 1 << PREDICATES; predicates++)
            run_from(&runs, (struct state){0, predicates, {HINT_UNKNOWN, HINT_UNKNOWN}});
        read_program(&runs, false, &inventory);
        read_program(&runs, true, &pointers);
        assert_int_equal(inventory.kernels->access_count, loads);
        for (size_t i = 0; i < loads; i++) {
            const struct access *access = &inventory.kernels->accesses[i];
            unsigned seen = runs.seen[access->place.line - 1];

            if (access->hint != HINT_UNKNOWN)
                assert_int_equal(seen & ~(1U << access->hint), 0);
            certain += seen == 1U << HINT_PERSISTING || seen == 1U << HINT_STREAMING;
            stated += seen && access->hint != HINT_UNKNOWN;
        }
        FOR_EACH (const struct access, access, pointers.kernels->accesses, pointers.kernels->access_count) {
            unsigned seen = runs.seen[access->place.line - 1];

            assert_int_equal(seen & ~stated_pointers(access), 0);
            traced += seen && origin_argument(&access->origin) != NO_ARGUMENT;
        }
        inventory_free(&inventory);
        inventory_free(&pointers);
    }
    print_message("stated %zu of the %zu hints that every run has\n", stated, certain);
    assert_true(certain > 500 && stated > certain * 3 / 4 && traced > certain * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_stated_is_a_guess)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
