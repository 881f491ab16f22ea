/*
 * Works back from each question to the assignments and labels that it depends on, which become the nodes of a graph,
 * and then passes values along that graph until none changes.
 */
#include "analysis/binaries/code.h"

#include <stdlib.h>

#include "base/support/common.h"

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

/* Added to a node's register: as it is after a guarded step that has run. */
#define HAS_RUN (SIZE_MAX / 2 + 1)

/* A register as it is after a step. */
struct node {
    struct mention at;
    size_t first_edge, edge_count;
    struct value value;
};

/* The first two nodes have fixed values. */
enum { NODE_UNKNOWN, NODE_UNREACHED, NODE_FIRST };

struct graph {
    const struct code *code;
    const bool *label_stands;
    struct mentions assignments, jumps;
    size_t *borders; /* for each step, one more than the last step up to it that is a label, a call or a stop */
    struct node *nodes;
    size_t node_count;
    struct hash_table numbers;
    size_t *edges; /* the nodes that each node reads */
    size_t edge_count;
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

static size_t add_node(struct graph *graph, struct mention at)
{
    if (!MAKE_ROOM(graph->nodes, graph->node_count)) {
        graph->failed = true;
        return NODE_UNKNOWN;
    }
    graph->nodes[graph->node_count].at = at;
    return graph->node_count++;
}

static size_t node_at(struct graph *graph, struct mention at)
{
    uint32_t key = (uint32_t)((at.step * 0x9E3779B97F4A7C15 + at.target) * 0x9E3779B97F4A7C15 >> 32);
    struct hash_entry *entry = NULL;

    if (!hash_make_room(&graph->numbers)) {
        graph->failed = true;
        return NODE_UNKNOWN;
    }
    while ((entry = hash_find(&graph->numbers, key, entry))->value)
        if (by_target(&graph->nodes[entry->value].at, &at) == 0)
            return entry->value;

    size_t number = add_node(graph, at);

    hash_fill(&graph->numbers, entry, (struct hash_entry){key, .value = (uint32_t)number});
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
    if (given.sense && found->guard.sense == given.sense && found->guard.predicate == given.predicate &&
        last_assignment(graph, given.predicate, step) < last)
        reg |= HAS_RUN;
    return node_at(graph, (struct mention){reg, last - 1});
}

static size_t node_before(struct graph *graph, size_t step, size_t reg)
{
    return node_given(graph, step, reg, (struct guard){0});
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

    if (code->subroutines && last_assignment(graph, reg, code->count) > code->subroutines)
        return false;
    return graph->label_stands[call->target] || reg >= code->call_registers;
}

/* A step that computes has an edge for each operand first. A node may hold whatever its other edges do. */
static void add_edges_of(struct graph *graph, struct mention at)
{
    const struct step *step = &graph->code->steps[at.step];

    if (step->sort == STEP_CALL) {
        add_edge(graph, survives_call(graph, step, at.target) ? node_before(graph, at.step, at.target) : NODE_UNKNOWN);
    } else if (step->sort == STEP_LABEL) {
        add_edge(graph, node_before(graph, at.step, at.target));
        for (size_t i = rank_of(&graph->jumps, (struct mention){step->target, 0});
             i < graph->jumps.count && graph->jumps.items[i].target == step->target; i++)
            add_edge(graph, node_before(graph, graph->jumps.items[i].step, at.target));
    } else {
        for (const struct operand *operand = step->operands; operand < step->operands + 3; operand++)
            add_edge(graph, operand->sort == OPERAND_REGISTER ? node_given(graph, at.step, operand->number, step->guard)
                                                              : NODE_UNKNOWN);
        if (step->sort == STEP_ASSIGN && step->guard.sense && !(at.target & HAS_RUN))
            add_edge(graph, node_given(graph, at.step, at.target,
                                       (struct guard){step->guard.sense == GUARD_IF ? GUARD_UNLESS : GUARD_IF,
                                                      step->guard.predicate}));
    }
}

/* The questions are the first nodes. Returns how many there are. */
static size_t build(struct graph *graph)
{
    const struct code *code = graph->code;

    while (graph->node_count < NODE_FIRST && !graph->failed)
        add_node(graph, (struct mention){0});
    for (size_t i = 0; i < code->count; i++)
        if (code->steps[i].sort == STEP_ASK)
            add_node(graph, (struct mention){0, i});

    size_t questions = graph->node_count - NODE_FIRST;

    for (size_t i = NODE_FIRST; i < graph->node_count && !graph->failed; i++) {
        size_t first = graph->edge_count;

        if (first < EDGES_ANYWAY + EDGES_A_STEP * code->count)
            add_edges_of(graph, graph->nodes[i].at);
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
static bool update(struct graph *graph, struct node *node)
{
    const struct step *step = &graph->code->steps[node->at.step];
    const size_t *edges = graph->edges + node->first_edge;
    size_t used = 0;
    bool grew = false;

    if (!node->edge_count)
        return value_include(&node->value, &VALUE_UNKNOWN);
    if (step->sort == STEP_ASSIGN || step->sort == STEP_ASK) {
        struct value inputs[3];

        for (; used < 3; used++)
            inputs[used] = value_of_operand(step->operands[used], &graph->nodes[edges[used]].value);

        struct value result = value_of_formula(step->formula, inputs);

        grew = value_include(&node->value, &result);
    }
    for (; used < node->edge_count; used++)
        grew |= value_include(&node->value, &graph->nodes[edges[used]].value);
    return grew;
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
    graph->nodes[NODE_UNKNOWN].value = VALUE_UNKNOWN;
    for (int round = 0; grew && round < ROUNDS_MOST; round++) {
        grew = false;
        for (size_t i = 0; i < count; i++)
            grew |= update(graph, &graph->nodes[order[i].step]);
    }
    free(order);
    return !grew;
}

struct value *code_answer(const struct code *code, const bool *label_stands)
{
    struct graph graph = {code, .label_stands = label_stands};

    graph.failed = !index_steps(&graph);

    size_t count = graph.failed ? 0 : build(&graph);
    bool settled = !graph.failed && settle(&graph);
    struct value *answers = graph.failed ? NULL : calloc(count + 1, sizeof *answers);

    for (size_t i = 0; answers && i < count; i++)
        answers[i] = settled ? graph.nodes[NODE_FIRST + i].value : VALUE_UNKNOWN;
    free(graph.assignments.items);
    free(graph.jumps.items);
    free(graph.borders);
    free(graph.nodes);
    free(graph.numbers.entries);
    free(graph.edges);
    return answers;
}
