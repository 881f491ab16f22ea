#include "harness/worker/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/clock.h"
#include "support/files.h"

enum { POLL_MILLISECONDS = 200 };

volatile sig_atomic_t stop_signal;

struct outcome_header {
    struct conditions conditions;
    size_t findings, json_bytes;
};

bool channel_send(int channel, const void *bytes, size_t length)
{
    return write_all(channel, bytes, length);
}

bool channel_request(int channel, enum request request, const void *bytes, size_t length)
{
    return channel_send(channel, &request, sizeof request) && channel_send(channel, bytes, length);
}

enum receipt channel_receive(int channel, void *bytes, size_t length, double deadline)
{
    char *next = bytes;

    while (length) {
        struct pollfd waiting = {.fd = channel, .events = POLLIN};

        if (stop_signal)
            return RECEIPT_INTERRUPTED;
        if (poll(&waiting, 1, POLL_MILLISECONDS) <= 0) {
            if (clock_seconds() > deadline)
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

bool channel_send_outcome(int channel, const struct outcome *outcome)
{
    struct outcome_header header = {outcome->conditions, outcome->count, outcome->benchmark_json.length};

    return channel_send(channel, &header, sizeof header) &&
           channel_send(channel, outcome->findings, outcome->count * sizeof *outcome->findings) &&
           channel_send(channel, outcome->benchmark_json.data, header.json_bytes);
}

enum receipt channel_receive_outcome(int channel, struct outcome *outcome, double deadline)
{
    struct outcome_header header;
    enum receipt receipt = channel_receive(channel, &header, sizeof header, deadline);

    if (receipt != RECEIVED)
        return receipt;
    outcome->conditions = header.conditions;
    outcome->findings = calloc(header.findings + 1, sizeof *outcome->findings);
    outcome->count = header.findings;
    outcome->benchmark_json =
        (struct text){calloc(header.json_bytes + 1, 1), header.json_bytes, header.json_bytes + 1, .failed = false};
    if (!outcome->findings || !outcome->benchmark_json.data)
        return RECEIPT_CLOSED;
    receipt = channel_receive(channel, outcome->findings, header.findings * sizeof *outcome->findings, deadline);
    if (receipt != RECEIVED)
        return receipt;
    return channel_receive(channel, outcome->benchmark_json.data, header.json_bytes, deadline);
}
