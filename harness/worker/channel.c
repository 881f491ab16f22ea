#include "harness/worker/channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/support/files.h"
#include "libmemlens/src/clock.h"

enum { POLL_MILLISECONDS = 200 };

volatile sig_atomic_t stop_signal;

struct outcome_header {
    struct conditions conditions;
    size_t findings, json_bytes;
    bool final;
};

bool channel_send(int channel, const void *bytes, size_t length)
{
    return write_all(channel, bytes, length);
}

bool channel_request(int channel, enum request request, const void *bytes, size_t length)
{
    return channel_send(channel, &request, sizeof request) && channel_send(channel, bytes, length);
}

/* A poll that took far longer than it may was interrupted by a suspension, which has stopped the other side too. */
static enum receipt receive(int channel, void *bytes, size_t length, double *patience)
{
    char *next = bytes;

    while (length) {
        struct pollfd waiting = {.fd = channel, .events = POLLIN};

        if (stop_signal)
            return RECEIPT_INTERRUPTED;

        double start = clock_seconds();
        int ready = poll(&waiting, 1, POLL_MILLISECONDS);

        *patience -= fmin(clock_seconds() - start, 2e-3 * POLL_MILLISECONDS);
        if (ready <= 0) {
            if (*patience < 0)
                return RECEIPT_LATE;
            continue;
        }

        ssize_t got = read(channel, next, length);

        if (got == 0 || (got < 0 && errno != EINTR))
            return RECEIPT_CLOSED;
        if (got > 0) {
            next += got;
            length -= (size_t)got;
        }
    }
    return RECEIVED;
}

enum receipt channel_receive(int channel, void *bytes, size_t length, double patience)
{
    return receive(channel, bytes, length, &patience);
}

bool channel_send_outcome(int channel, const struct outcome *outcome, bool final)
{
    struct outcome_header header = {outcome->conditions, outcome->count, outcome->benchmark_json.length, final};

    return channel_send(channel, &header, sizeof header) &&
           channel_send(channel, outcome->findings, outcome->count * sizeof *outcome->findings) &&
           channel_send(channel, outcome->benchmark_json.data, header.json_bytes);
}

static enum receipt receive_body(int channel, const struct outcome_header *header, struct outcome *outcome,
                                 double *patience)
{
    *outcome = (struct outcome){
        header->conditions,
        calloc(header->findings + 1, sizeof *outcome->findings),
        header->findings,
        {calloc(header->json_bytes + 1, 1), header->json_bytes, header->json_bytes + 1, .failed = false}};
    if (!outcome->findings || !outcome->benchmark_json.data)
        return RECEIPT_CLOSED;

    enum receipt receipt = receive(channel, outcome->findings, header->findings * sizeof *outcome->findings, patience);

    return receipt == RECEIVED ? receive(channel, outcome->benchmark_json.data, header->json_bytes, patience) : receipt;
}

enum receipt channel_receive_outcome(int channel, struct outcome *outcome, double patience)
{
    struct outcome_header header = {.final = false};
    enum receipt receipt = RECEIVED;

    while (receipt == RECEIVED && !header.final) {
        struct outcome next = {.count = 0};

        receipt = receive(channel, &header, sizeof header, &patience);
        if (receipt == RECEIVED)
            receipt = receive_body(channel, &header, &next, &patience);
        outcome_free(receipt == RECEIVED ? outcome : &next);
        if (receipt == RECEIVED)
            *outcome = next;
    }
    return receipt;
}
