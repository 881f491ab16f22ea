/*
 * Works back from each question to the assignments and labels that it depends on, which become the nodes of a graph,
 * and then passes values along that graph until none changes. Policies and addresses get a graph each, so that
 * addresses too tangled to follow cost no hint.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/binaries/code.h"
#include "base/support/common.h"

enum { EDGES_A_STEP = 8, EDGES_ANYWAY = 1 << 16, ROUNDS_MOST = 64 };

/* A register or a label, and a step that has to do with it. */
struct mention {
    size_t target, step;
};

/* Sorted. */
struct mentions {
    struct mention *items;
    size_t count;
};

/* A register as it is after a step, given that a guard holds then. */
struct node {
    struct mention at;
    struct guard given;
    size_t first_edge, edge_count;
};

/* The first two nodes have fixed values. */
enum { NODE_UNKNOWN, NODE_UNREACHED, NODE_FIRST };

/* The steps that a call may run. */
struct extent {
    size_t first, end;
    bool goes_further; /* by a call or a jump of its own */
};

struct graph {
    const struct code *code;
    const bool *label_stands;
    struct mentions assignments, jumps;
    size_t *borders; /* for each step, one more than the last step up to it that is a label, a call or a stop */
    struct extent *subroutines; /* from 1 on */
    size_t *homes;              /* for each label, the subroutine that it stands in, or 0 */
    bool subroutines_call_out;

    enum step_sort question; /* which the rest is for */
    struct node *nodes;
    size_t node_count;
    struct hash_table numbers;
    size_t *edges; /* the nodes that each node reads */
    size_t edge_count;
    struct value *values;   /* by node, for policies */
    struct origin *origins; /* the same for addresses */
    bool failed;
};

static int by_target(const void *left, const void *right)
{
    const struct mention *a = left, *b = right;

    return a->target != b->target ? ORDER(a->target, b->target) : ORDER(a->step, b->step);
}

/* The number of mentions that sort before this one. */
static size_t rank_of(const struct mentions *mentions, struct mention wanted)
{
    size_t low = 0, high = mentions->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (by_target(&mentions->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* One more than the last step before `end` that assigns the register, or 0. */
static size_t last_assignment(const struct graph *graph, size_t reg, size_t end)
{
    size_t rank = rank_of(&graph->assignments, (struct mention){reg, end});

    return rank && graph->assignments.items[rank - 1].target == reg ? graph->assignments.items[rank - 1].step + 1 : 0;
}

static bool index_steps(struct graph *graph)
{
    const struct code *code = graph->code;
    size_t border = 0;

    graph->borders = calloc(code->count + 1, sizeof *graph->borders);
    graph->assignments.items = calloc(code->count + 1, sizeof(struct mention));
    graph->jumps.items = calloc(code->count + 1, sizeof(struct mention));
    if (!graph->borders || !graph->assignments.items || !graph->jumps.items)
        return false;
    for (size_t i = 0; i < code->count; i++) {
        enum step_sort sort = code->steps[i].sort;
        struct mentions *mentions = sort == STEP_ASSIGN ? &graph->assignments : &graph->jumps;

        if (sort == STEP_ASSIGN || sort == STEP_JUMP || sort == STEP_CALL)
            mentions->items[mentions->count++] = (struct mention){code->steps[i].target, i};
        if (sort == STEP_LABEL || sort == STEP_CALL || sort == STEP_STOP)
            border = i + 1;
        graph->borders[i] = border;
    }
    qsort(graph->assignments.items, graph->assignments.count, sizeof(struct mention), by_target);
    qsort(graph->jumps.items, graph->jumps.count, sizeof(struct mention), by_target);
    return true;
}

static bool index_subroutines(struct graph *graph)
{
    const struct code *code = graph->code;
    size_t count = 0;

    graph->homes = calloc(code->labels.count + 1, sizeof *graph->homes);
    if (!graph->homes || !MAKE_ROOM(graph->subroutines, 0))
        return false;
    for (size_t i = code->subroutines; code->subroutines && i < code->count; i++) {
        if (code->steps[i].sort == STEP_SUBROUTINE) {
            if (!MAKE_ROOM(graph->subroutines, count + 1))
                return false;
            graph->subroutines[++count].first = i;
        }
        if (code->steps[i].sort == STEP_LABEL)
            graph->homes[code->steps[i].target] = count;
        graph->subroutines[count].end = i + 1;
    }
    for (size_t home = 1; home <= count; home++) {
        struct extent *extent = &graph->subroutines[home];

        for (const struct step *step = code->steps + extent->first; step < code->steps + extent->end; step++) {
            bool leaves = step->sort == STEP_CALL || (step->sort == STEP_JUMP && graph->homes[step->target] != home);

            extent->goes_further |= leaves;
            graph->subroutines_call_out |= leaves && !graph->label_stands[step->target];
        }
    }
    return true;
}

static size_t add_node(struct graph *graph, struct mention at, struct guard given)
{
    if (!MAKE_ROOM(graph->nodes, graph->node_count)) {
        graph->failed = true;
        return NODE_UNKNOWN;
    }
    graph->nodes[graph->node_count] = (struct node){at, .given = given};
    return graph->node_count++;
}

static bool same_guard(struct guard a, struct guard b)
{
    return a.sense == b.sense && a.predicate == b.predicate;
}

static struct guard opposite(struct guard guard)
{
    return (struct guard){guard.sense == GUARD_IF ? GUARD_UNLESS : GUARD_IF, guard.predicate};
}

static size_t node_at(struct graph *graph, struct mention at, struct guard given)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint32_t key = (uint32_t)(((at.step * odd + at.target) * odd + given.predicate) * odd >> 32);
    struct hash_entry *entry = NULL;

    if (!hash_make_room(&graph->numbers)) {
        graph->failed = true;
        return NODE_UNKNOWN;
    }
    while ((entry = hash_find(&graph->numbers, key, entry))->value)
        if (by_target(&graph->nodes[entry->value].at, &at) == 0 && same_guard(graph->nodes[entry->value].given, given))
            return entry->value;

    size_t number = add_node(graph, at, given);

    hash_fill(&graph->numbers, entry, (struct hash_entry){key, (uint32_t)number});
    return number;
}

/* The node for what the register holds when the step begins, given that a guard holds then. */
static size_t node_given(struct graph *graph, size_t step, size_t reg, struct guard given)
{
    size_t assigned = last_assignment(graph, reg, step), border = step ? graph->borders[step - 1] : 0;
    size_t last = assigned > border ? assigned : border;

    if (!last)
        return NODE_UNKNOWN;

    const struct step *found = &graph->code->steps[last - 1];

    if (found->sort == STEP_STOP)
        return NODE_UNREACHED;
    /* Without the guard a node says less, and is shared by more questions. */
    if (!given.sense || !assigned || !graph->code->steps[assigned - 1].guard.sense || found->sort == STEP_CALL ||
        last_assignment(graph, given.predicate, step) >= last)
        given = (struct guard){0};
    return node_at(graph, (struct mention){reg, last - 1}, given);
}

static void add_edge(struct graph *graph, size_t node)
{
    if (MAKE_ROOM(graph->edges, graph->edge_count))
        graph->edges[graph->edge_count++] = node;
    else
        graph->failed = true;
}

static bool survives_call(const struct graph *graph, const struct step *call, size_t reg)
{
    const struct code *code = graph->code;
    const struct extent *callee = &graph->subroutines[graph->homes[call->target]];

    if (callee->first && !callee->goes_further)
        return last_assignment(graph, reg, callee->end) <= callee->first;
    if (code->subroutines && last_assignment(graph, reg, code->count) > code->subroutines)
        return false;
    return (graph->label_stands[call->target] && !graph->subroutines_call_out) || !code->calls_change ||
           !code->calls_change(reg);
}

static bool needs_operand(const struct graph *graph, const struct step *step, size_t i)
{
    if (step->operands[i].sort != OPERAND_REGISTER)
        return false;
    return graph->question == STEP_ASK_POLICY ? step->formula.operation != OP_UNKNOWN : step->formula.terms >> i & 1;
}

/* The number of a node's edges that are for its step's operands: none unless that computes, and may have run. */
static size_t operand_edges(const struct step *step, struct guard given)
{
    bool is_skipped = given.sense && same_guard(step->guard, opposite(given));

    return step->sort == STEP_LABEL || step->sort == STEP_CALL || is_skipped ? 0 : 3;
}

/* What the register holds if a guarded assignment has not run. Of two guards that hold then, a node keeps one. */
static size_t node_if_skipped(struct graph *graph, struct mention at, struct guard given)
{
    const struct step *steps = graph->code->steps;
    struct guard skipped = opposite(steps[at.step].guard);
    size_t earlier = last_assignment(graph, at.target, at.step);
    bool is_pair = earlier && same_guard(steps[earlier - 1].guard, skipped);

    return node_given(graph, at.step, at.target, is_pair || !given.sense ? skipped : given);
}

/* The edges for operands come first. A node may hold whatever its other edges do. */
static void add_edges_of(struct graph *graph, struct mention at, struct guard given)
{
    const struct step *step = &graph->code->steps[at.step];

    for (size_t i = 0; i < operand_edges(step, given); i++)
        add_edge(graph, needs_operand(graph, step, i)
                            ? node_given(graph, at.step, step->operands[i].number, step->guard)
                            : NODE_UNKNOWN);
    if (step->sort == STEP_CALL) {
        add_edge(graph,
                 survives_call(graph, step, at.target) ? node_given(graph, at.step, at.target, given) : NODE_UNKNOWN);
    } else if (step->sort == STEP_LABEL) {
        add_edge(graph, node_given(graph, at.step, at.target, given));
        for (size_t i = rank_of(&graph->jumps, (struct mention){step->target, 0});
             i < graph->jumps.count && graph->jumps.items[i].target == step->target; i++)
            add_edge(graph, node_given(graph, graph->jumps.items[i].step, at.target, given));
    } else if (step->sort == STEP_ASSIGN && step->guard.sense && !same_guard(step->guard, given)) {
        add_edge(graph, node_if_skipped(graph, at, given));
    }
}

/* The questions are the first nodes. Returns how many there are. */
static size_t build(struct graph *graph)
{
    const struct code *code = graph->code;

    while (graph->node_count < NODE_FIRST && !graph->failed)
        add_node(graph, (struct mention){0}, (struct guard){0});
    for (size_t i = 0; i < code->count; i++)
        if (code->steps[i].sort == graph->question)
            add_node(graph, (struct mention){0, i}, (struct guard){0});

    size_t questions = graph->node_count - NODE_FIRST;

    for (size_t i = NODE_FIRST; i < graph->node_count && !graph->failed; i++) {
        size_t first = graph->edge_count;

        if (first < EDGES_ANYWAY + EDGES_A_STEP * code->count)
            add_edges_of(graph, graph->nodes[i].at, graph->nodes[i].given);
        graph->nodes[i].first_edge = first;
        graph->nodes[i].edge_count = graph->edge_count - first;
    }
    return questions;
}

static struct value value_of_operand(struct operand operand, const struct value *of_register)
{
    if (operand.sort == OPERAND_NUMBER)
        return (struct value){{{UINT64_MAX, operand.number}}, .count = 1};
    return operand.sort == OPERAND_DEFAULT_DESCRIPTOR ? (struct value){.may_be_default = true} : *of_register;
}

/* False if the value is as it was. */
static bool update_value(struct graph *graph, const struct node *node, struct value *value)
{
    const struct step *step = &graph->code->steps[node->at.step];
    const size_t *edges = graph->edges + node->first_edge;
    struct value inputs[3], result = {0};
    size_t used = 0;

    for (; used < operand_edges(step, node->given); used++)
        inputs[used] = value_of_operand(step->operands[used], &graph->values[edges[used]]);
    if (used)
        result = value_of_formula(step->formula, inputs);

    bool grew = value_include(value, &result);

    for (; used < node->edge_count; used++)
        grew |= value_include(value, &graph->values[edges[used]]);
    return grew;
}

/* False if the origin is as it was. */
static bool update_origin(struct graph *graph, const struct node *node, struct origin *origin)
{
    const struct step *step = &graph->code->steps[node->at.step];
    const size_t *edges = graph->edges + node->first_edge;
    struct origin inputs[3];
    size_t used = 0;

    for (; used < operand_edges(step, node->given); used++)
        inputs[used] = graph->origins[edges[used]];

    bool grew = used && origin_include(origin, origin_of_step(step, inputs));

    for (; used < node->edge_count; used++)
        grew |= origin_include(origin, graph->origins[edges[used]]);
    return grew;
}

static void make_unknown(struct graph *graph, size_t number)
{
    if (graph->question == STEP_ASK_POLICY)
        graph->values[number] = VALUE_UNKNOWN;
    else
        graph->origins[number] = ORIGIN_UNKNOWN;
}

/* A node has no edges if the graph had no room left for them. */
static bool update(struct graph *graph, size_t number)
{
    const struct node *node = &graph->nodes[number];

    return node->edge_count &&
           (graph->question == STEP_ASK_POLICY ? update_value(graph, node, &graph->values[number])
                                               : update_origin(graph, node, &graph->origins[number]));
}

/* In the order of the code, so that only a jump backwards needs another round. False if it did not settle. */
static bool settle(struct graph *graph)
{
    size_t count = graph->node_count - NODE_FIRST;
    struct mention *order = calloc(count + 1, sizeof *order);
    bool grew = true;

    graph->failed |= !order;
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (struct mention){graph->nodes[NODE_FIRST + i].at.step, NODE_FIRST + i};
    qsort(order, count, sizeof *order, by_target);
    for (size_t i = 0; i < graph->node_count; i++)
        if (i != NODE_UNREACHED && !graph->nodes[i].edge_count)
            make_unknown(graph, i);
    for (int round = 0; grew && round < ROUNDS_MOST; round++) {
        grew = false;
        for (size_t i = 0; i < count; i++)
            grew |= update(graph, order[i].step);
    }
    free(order);
    return !grew;
}

/* Works on a copy of the graph, for its indexes. Returns an array of values or of origins, or NULL. */
static void *answer(struct graph graph, enum step_sort question, size_t answer_bytes)
{
    graph.question = question;
    graph.nodes = NULL;
    graph.edges = NULL;
    graph.node_count = graph.edge_count = 0;
    graph.numbers = (struct hash_table){0};

    size_t count = graph.failed ? 0 : build(&graph);

    free(graph.numbers.entries);

    void *answers = graph.failed ? NULL : calloc(graph.node_count, answer_bytes);

    graph.values = answers;
    graph.origins = answers;
    if (answers && !settle(&graph))
        for (size_t i = 0; i < count; i++)
            make_unknown(&graph, NODE_FIRST + i);
    if (answers)
        memmove(answers, (char *)answers + NODE_FIRST * answer_bytes, count * answer_bytes);
    free(graph.nodes);
    free(graph.edges);
    if (!graph.failed)
        return answers;
    free(answers);
    return NULL;
}

struct answers code_answer(const struct code *code, const bool *label_stands)
{
    struct graph graph = {code, .label_stands = label_stands};
    struct answers answers;

    graph.failed = !index_steps(&graph) || !index_subroutines(&graph);
    answers.addresses = answer(graph, STEP_ASK_ADDRESS, sizeof *answers.addresses);
    answers.policies = answer(graph, STEP_ASK_POLICY, sizeof *answers.policies);
    free(graph.assignments.items);
    free(graph.jumps.items);
    free(graph.borders);
    free(graph.subroutines);
    free(graph.homes);
    return answers;
}
