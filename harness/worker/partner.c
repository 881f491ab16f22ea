#include "harness/worker/partner.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "harness/worker/process.h"

enum { SECONDS_TO_EXIT = 10 };

static struct worker partner;

struct order {
    uintptr_t job; /* from partner_stop: the two processes are one program, loaded at different addresses */
    size_t bytes;
};

union enclosure {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static bool send_order(struct order order, int descriptor)
{
    union enclosure enclosure = {
        {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    struct iovec part = {&order, sizeof order};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    enum request request = REQUEST_JOB;

    if (descriptor >= 0) {
        memcpy(CMSG_DATA(&enclosure.header), &descriptor, sizeof descriptor);
        message.msg_control = &enclosure;
        message.msg_controllen = sizeof enclosure;
    }
    return send(partner.channel, &request, sizeof request, MSG_NOSIGNAL) == sizeof request &&
           sendmsg(partner.channel, &message, MSG_NOSIGNAL) == sizeof order;
}

static bool receive_order(struct order *order, int *descriptor)
{
    union enclosure enclosure = {0};
    struct iovec part = {order, sizeof *order};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &enclosure, .msg_controllen = sizeof enclosure};
    bool whole = TEMP_FAILURE_RETRY(recvmsg(CHANNEL_DESCRIPTOR, &message, MSG_WAITALL)) == sizeof *order;

    *descriptor = -1;
    if (whole && message.msg_controllen)
        memcpy(descriptor, CMSG_DATA(&enclosure.header), sizeof *descriptor);
    return whole;
}

/* A partner that hangs makes this worker hang, and dies with it. */
int partner_run(partner_job *job, void *data, size_t bytes, int descriptor, struct error *error)
{
    struct error fate;

    if (!partner.pid && worker_start(&partner, error) != 0)
        return -1;
    if (send_order((struct order){(uintptr_t)job - (uintptr_t)partner_stop, bytes}, descriptor) &&
        send(partner.channel, data, bytes, MSG_NOSIGNAL) == (ssize_t)bytes &&
        channel_receive(partner.channel, data, bytes, INFINITY) == RECEIVED)
        return 0;
    worker_stop(&partner, SECONDS_TO_EXIT, &fate);
    return error_set(error, "the second process %s", fate.message);
}

void partner_share_core(const struct topology *topology)
{
    topology_share_core(topology, partner.pid);
}

bool partner_is_running(void)
{
    return partner.pid != 0;
}

void partner_stop(void)
{
    worker_stop(&partner, SECONDS_TO_EXIT, NULL);
}

bool partner_serve_job(void)
{
    struct order order;
    int descriptor;
    void *data = receive_order(&order, &descriptor) ? malloc(order.bytes) : NULL;
    bool served = data && channel_receive(CHANNEL_DESCRIPTOR, data, order.bytes, INFINITY) == RECEIVED;

    if (served) {
        ((partner_job *)((uintptr_t)partner_stop + order.job))(data, descriptor);
        served = channel_send(CHANNEL_DESCRIPTOR, data, order.bytes);
    }
    if (descriptor >= 0)
        close(descriptor);
    free(data);
    return served;
}
