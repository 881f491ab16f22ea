/* Access-policy windows as attributes. What they do to the cache is measured by the persistence group. */
#include <math.h>

#include "kernels/checks/work.h"
#include "suite/common/check_support.h"

typedef struct cudaAccessPolicyWindow window;

enum { SEED = 11, NODES_MOST = 4, WINDOW_TEXT_BYTES = 160 };

static window window_over(void *base)
{
    return (window){base, FILL_WORDS * sizeof(uint32_t), 0.5f, cudaAccessPropertyPersisting,
                    cudaAccessPropertyStreaming};
}

static const char *property_word(enum cudaAccessProperty property)
{
    static const char *const words[] = {"normal", "streaming", "persisting"};

    return (size_t)property < COUNT_OF(words) ? words[property] : "other";
}

static const char *describe(const window *got, const void *base, char text[WINDOW_TEXT_BYTES])
{
    if (!got->num_bytes)
        return "off";
    snprintf(text, WINDOW_TEXT_BYTES, "base %s, %zu bytes, ratio %g, %s else %s", address_word(got->base_ptr, base),
             got->num_bytes, (double)got->hitRatio, property_word(got->hitProp), property_word(got->missProp));
    return text;
}

static void observe_window(struct trial *t, const char *what, window got, const void *base)
{
    char text[WINDOW_TEXT_BYTES];

    observe_text(t, what, "%s", describe(&got, base, text));
}

static void expect_window(struct trial *t, const char *what, window got, window expected)
{
    char got_text[WINDOW_TEXT_BYTES], expected_text[WINDOW_TEXT_BYTES];

    expect_text(t, what, describe(&got, expected.base_ptr, got_text),
                describe(&expected, expected.base_ptr, expected_text));
}

static cudaError_t set_on_stream(cudaStream_t stream, window asked)
{
    cudaStreamAttrValue value = {.accessPolicyWindow = asked};

    return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
}

static cudaError_t set_on_node(cudaGraphNode_t node, window asked)
{
    cudaKernelNodeAttrValue value = {.accessPolicyWindow = asked};

    return cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeAccessPolicyWindow, &value);
}

static window of_stream(struct trial *t, cudaStream_t stream)
{
    cudaStreamAttrValue value = {0};

    RUNTIME_OK(t, cudaStreamGetAttribute, stream, cudaStreamAttributeAccessPolicyWindow, &value);
    return value.accessPolicyWindow;
}

static window of_node(struct trial *t, cudaGraphNode_t node)
{
    cudaKernelNodeAttrValue value = {0};

    RUNTIME_OK(t, cudaGraphKernelNodeGetAttribute, node, cudaKernelNodeAttributeAccessPolicyWindow, &value);
    return value.accessPolicyWindow;
}

/* The driver may adjust the base and the size, so only the rest is held to what was asked. */
static void expect_kept(struct trial *t, window got, window asked)
{
    expect_text(t, "is on", yes_or_no(got.num_bytes), "yes");
    expect_text(t, "hitProp", property_word(got.hitProp), property_word(asked.hitProp));
    expect_text(t, "missProp", property_word(got.missProp), property_word(asked.missProp));
    observe_window(t, "read back", got, asked.base_ptr);
}

static void destroy_graph(void *graph)
{
    cudaGraphDestroy(graph);
}

struct capture {
    cudaStream_t stream;
    uint32_t *words;
    cudaGraph_t graph;
    cudaGraphNode_t nodes[NODES_MOST];
};

/* Captures one kernel for each step. The step's window, if it has one, goes on the stream first or on the launch. */
struct step {
    const window *on_stream, *on_launch;
};

/* The order in which a graph lists its nodes is not documented, so the stream is asked for its latest. */
static bool latest_node(struct trial *t, cudaStream_t stream, cudaGraphNode_t *node)
{
    enum cudaStreamCaptureStatus status;
    const cudaGraphNode_t *latest;
    size_t count = 0;

#if CUDART_VERSION >= 13000
    if (!RUNTIME_OK(t, cudaStreamGetCaptureInfo, stream, &status, NULL, NULL, &latest, NULL, &count))
#else
    if (!RUNTIME_OK(t, cudaStreamGetCaptureInfo, stream, &status, NULL, NULL, &latest, &count))
#endif
        return false;
    if (count != 1)
        return trial_error(t, "a captured stream has %zu latest nodes", count);
    *node = latest[0];
    return true;
}

static bool capture_steps(struct trial *t, const struct step *steps, size_t count, struct capture *capture)
{
    capture->stream = trial_stream(t);
    capture->words = poisoned_words(t);
    if (t->ended || !RUNTIME_OK(t, cudaStreamBeginCapture, capture->stream, cudaStreamCaptureModeRelaxed))
        return false;
    for (size_t i = 0; i < count && !t->ended; i++)
        if ((!steps[i].on_stream || RUNTIME_OK(t, set_on_stream, capture->stream, *steps[i].on_stream)) &&
            RUNTIME_OK(t, work_fill, capture->words, FILL_WORDS, SEED, capture->stream, steps[i].on_launch))
            latest_node(t, capture->stream, &capture->nodes[i]);
    if (RUNTIME_OK(t, cudaStreamEndCapture, capture->stream, &capture->graph))
        trial_defer(t, destroy_graph, capture->graph);
    return !t->ended;
}

static void expect_replay(struct trial *t, const struct capture *capture)
{
    cudaGraphExec_t executable;

    if (!RUNTIME_OK(t, cudaGraphInstantiate, &executable, capture->graph, 0))
        return;
    if (RUNTIME_OK(t, cudaGraphLaunch, executable, capture->stream))
        expect_filled(t, "output", capture->stream, capture->words, SEED);
    cudaGraphExecDestroy(executable);
}

static void on_stream(struct trial *t)
{
    cudaStream_t stream = trial_stream(t), other = trial_stream(t);
    uint32_t *words = poisoned_words(t);
    window asked = window_over(words);

    if (t->ended || !expect_text(t, "set", runtime_word(set_on_stream(stream, asked)), "success"))
        return;
    expect_kept(t, of_stream(t, stream), asked);
    expect_window(t, "another stream", of_stream(t, other), (window){0});
    if (RUNTIME_OK(t, work_fill, words, FILL_WORDS, SEED, stream, NULL))
        expect_filled(t, "output", stream, words, SEED);
    if (expect_text(t, "copy", runtime_word(cudaStreamCopyAttributes(other, stream)), "success"))
        expect_window(t, "copied", of_stream(t, other), of_stream(t, stream));
    asked.num_bytes = 0;
    if (expect_text(t, "set to zero bytes", runtime_word(set_on_stream(stream, asked)), "success"))
        expect_window(t, "after zero bytes", of_stream(t, stream), asked);
}

const struct check window_on_stream = {
    .id = "window/stream",
    .claim = "A stream takes a window, copies it to another stream, and drops it at a size of zero.",
    .source = "cudaStreamSetAttribute; cudaStreamCopyAttributes",
    .needs = NEEDS_WINDOW,
    .run = on_stream,
};

static void on_launch(struct trial *t)
{
    cudaStream_t stream = trial_stream(t);
    uint32_t *words = poisoned_words(t);
    window asked = window_over(words);

    if (t->ended ||
        !expect_text(t, "launch", runtime_word(work_fill(words, FILL_WORDS, SEED, stream, &asked)), "success"))
        return;
    expect_filled(t, "output", stream, words, SEED);
    expect_window(t, "the stream afterwards", of_stream(t, stream), (window){0});
}

const struct check window_on_launch = {
    .id = "window/launch",
    .claim = "A launch takes a window of its own.",
    .source = "cudaLaunchAttributeAccessPolicyWindow",
    .needs = NEEDS_WINDOW,
    .run = on_launch,
};

static void on_node(struct trial *t)
{
    const struct step steps[2] = {0};
    window asked = window_over(trial_scratch(t));
    struct capture capture;

    if (!capture_steps(t, steps, COUNT_OF(steps), &capture) ||
        !expect_text(t, "set", runtime_word(set_on_node(capture.nodes[0], asked)), "success"))
        return;

    window source = of_node(t, capture.nodes[0]);

    expect_kept(t, source, asked);
    expect_window(t, "another node", of_node(t, capture.nodes[1]), (window){0});
    if (expect_text(t, "copy", runtime_word(cudaGraphKernelNodeCopyAttributes(capture.nodes[1], capture.nodes[0])),
                    "success"))
        expect_window(t, "copied", of_node(t, capture.nodes[1]), source);
    expect_replay(t, &capture);
}

const struct check window_on_node = {
    .id = "window/node",
    .claim = "A kernel node takes a window, and copies it to another node.",
    .source = "cudaGraphKernelNodeSetAttribute; cuGraphKernelNodeCopyAttributes",
    .needs = NEEDS_WINDOW,
    .run = on_node,
};

/* A captured node shows which window a launch got, with no need to look into the cache. */
static void captured(struct trial *t)
{
    const window first = window_over(trial_scratch(t)), off = {0};
    const window second = {first.base_ptr, first.num_bytes / 2, 1, cudaAccessPropertyStreaming,
                           cudaAccessPropertyNormal};
    const struct step steps[NODES_MOST] = {{NULL, NULL}, {&first, NULL}, {NULL, &second}, {&off, NULL}};
    struct capture capture;

    if (!capture_steps(t, steps, COUNT_OF(steps), &capture))
        return;
    expect_window(t, "launched before the window", of_node(t, capture.nodes[0]), off);
    observe_window(t, "launched under the stream's window", of_node(t, capture.nodes[1]), first.base_ptr);
    observe_window(t, "launched with another of its own", of_node(t, capture.nodes[2]), first.base_ptr);
    expect_window(t, "launched after it was turned off", of_node(t, capture.nodes[3]), off);
    expect_replay(t, &capture);
}

const struct check window_captured = {
    .id = "window/capture",
    .claim = "A stream's window applies only to work submitted while it is set.",
    .source = "cuStreamSetAttribute",
    .needs = NEEDS_WINDOW,
    .run = captured,
};

/* Nothing is launched under these windows. */
static void bounds(struct trial *t)
{
    const size_t most = t->machine->gpu.window_max;
    const struct buffer *buffer = trial_buffer(t, "device", most + MIB);
    const enum cudaAccessProperty normal = cudaAccessPropertyNormal, persisting = cudaAccessPropertyPersisting;
    char *base = buffer ? buffer->device : NULL, text[WINDOW_TEXT_BYTES];

    if (!base)
        return;

    const struct {
        const char *what;
        window asked;
        bool valid;
    } requests[] = {
        {"missProp normal", {base, MIB, 1, persisting, normal}, true},
        {"missProp streaming", {base, MIB, 1, persisting, cudaAccessPropertyStreaming}, true},
        {"hitRatio 0", {base, MIB, 0, persisting, normal}, true},
        {"missProp persisting", {base, MIB, 0.5f, normal, persisting}, false},
        {"hitRatio below 0", {base, MIB, -0.25f, persisting, normal}, false},
        {"hitRatio above 1", {base, MIB, 1.25f, persisting, normal}, false},
        {"hitRatio not a number", {base, MIB, NAN, persisting, normal}, false},
        {"odd base and size", {base + 1, 4097, 1, persisting, normal}, false},
        {"a byte below the maximum", {base, most - 1, 1, persisting, normal}, false},
        {"the maximum", {base, most, 1, persisting, normal}, false},
        {"a byte above the maximum", {base, most + 1, 1, persisting, normal}, false},
    };

    for (size_t i = 0; i < COUNT_OF(requests) && !t->ended; i++) {
        cudaStream_t stream = trial_stream(t);
        const char *result = stream ? runtime_word(set_on_stream(stream, requests[i].asked)) : "";
        window got = of_stream(t, stream);

        if (requests[i].valid)
            expect_text(t, requests[i].what, result, "success");
        else
            observe_text(t, requests[i].what, "%s, %s", result, describe(&got, requests[i].asked.base_ptr, text));
        expect_that(t, "missProp is never persisting", !got.num_bytes || got.missProp != persisting,
                    "expected normal or streaming, got persisting");
    }
}

const struct check window_bounds = {
    .id = "window/bounds",
    .claim = "Valid windows are accepted and misses never persist; what becomes of the rest is recorded.",
    .source = "cudaAccessPolicyWindow",
    .needs = NEEDS_WINDOW,
    .run = bounds,
};

static void reset(struct trial *t)
{
    cudaStream_t stream = trial_stream(t);
    uint32_t *words = poisoned_words(t);
    size_t before, after;

    if (t->ended || !RUNTIME_OK(t, cudaDeviceGetLimit, &before, cudaLimitPersistingL2CacheSize) ||
        !RUNTIME_OK(t, set_on_stream, stream, window_over(words)) ||
        !RUNTIME_OK(t, work_fill, words, FILL_WORDS, SEED, stream, NULL) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, stream))
        return;
    expect_text(t, "reset", runtime_word(cudaCtxResetPersistingL2Cache()), "success");
    expect_filled(t, "contents afterwards", stream, words, SEED);
    observe_window(t, "window afterwards", of_stream(t, stream), words);
    if (RUNTIME_OK(t, cudaDeviceGetLimit, &after, cudaLimitPersistingL2CacheSize))
        observe_text(t, "set-aside is kept", "%s", yes_or_no(after == before));
}

const struct check window_reset = {
    .id = "window/reset",
    .claim = "Resetting persisting lines succeeds and loses no data.",
    .source = "cudaCtxResetPersistingL2Cache",
    .needs = NEEDS_WINDOW | NEEDS_SET_ASIDE,
    .run = reset,
};
