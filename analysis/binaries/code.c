#include "analysis/binaries/code.h"

#include <stdlib.h>

/* Machine code computes an address in halves, of which the high one is followed. A mask is no term of a sum. */
static struct origin origin_of_operand(struct operand operand, struct formula formula, struct origin of_register)
{
    uint32_t high = (uint32_t)(operand.number >> (formula.width == 32 ? 0 : 32));

    if (operand.sort == OPERAND_POINTER)
        return (struct origin){{(uint32_t)operand.number}, .may_be_other = operand.number == NO_POINTER};
    if (operand.sort == OPERAND_NUMBER && (high == 0 || high == UINT32_MAX || formula.operation == OP_LOGIC))
        return (struct origin){.may_be_small = true};
    return of_register;
}

struct origin origin_of_step(const struct step *step, const struct origin registers[3])
{
    struct origin inputs[3];

    for (int i = 0; i < 3; i++)
        inputs[i] = origin_of_operand(step->operands[i], step->formula, registers[i]);
    if (step->formula.terms & LOADED_FROM_A)
        return origin_loaded_from(inputs[0], step->operands[1].number);

    struct origin result = origin_of_terms(step->formula.terms, inputs);

    return step->formula.operation == OP_MOVE ? result : origin_without_places(result);
}

void code_add(struct code *code, struct step step)
{
    if (!code->failed && MAKE_ROOM(code->steps, code->count))
        code->steps[code->count++] = step;
    else
        code->failed = true;
}

void code_add_flow(struct code *code, enum step_sort sort, const char *label, const char *scope)
{
    size_t number = names_add_pair(&code->labels, label, scope);

    code->failed |= number == NO_NAME;
    code_add(code, (struct step){sort, .target = number});
}

bool *code_find_labels(const struct code *code)
{
    bool *stands = calloc(code->labels.count + 1, sizeof *stands);

    for (size_t i = 0; stands && i < code->count; i++)
        if (code->steps[i].sort == STEP_LABEL)
            stands[code->steps[i].target] = true;
    return stands;
}

void code_free(struct code *code)
{
    free(code->steps);
    names_free(&code->labels);
    *code = (struct code){0};
}
