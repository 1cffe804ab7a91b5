#include "harness/engine/workers/protocol.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/socket.h>

#include "harness/base/text.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/workers/interrupt.h"

/* A signal that comes just before a wait, or to another thread, does not end it. */
static const double LONGEST_WAIT_SECONDS = 0.25;

void shortlist_add(shortlist *list, const char *variant) {
    if (list->count < MAX_SHORTLISTED)
        append_text(list->variants[list->count++], NAME_SIZE, "%s", variant);
}

transfer send_message(int32_t socket, const void *message, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket, (const uint8_t *)message + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return TRANSFER_CLOSED;
        done += (size_t)cvp_max(sent, 0);
    }
    return TRANSFER_DONE;
}

transfer receive_message(int32_t socket, void *message, size_t size, double seconds) {
    const double deadline = monotonic_seconds() + seconds;
    for (size_t done = 0; done < size;) {
        if (is_interrupted())
            return TRANSFER_INTERRUPTED;
        const ssize_t received = recv(socket, (uint8_t *)message + done, size - done, MSG_DONTWAIT);
        if (received == 0 || (received < 0 && errno != EINTR && errno != EAGAIN))
            return TRANSFER_CLOSED;
        if (received > 0) {
            done += (size_t)received;
            continue;
        }
        const double left = deadline - monotonic_seconds();
        if (left <= 0)
            return TRANSFER_TIMED_OUT;
        struct pollfd readable = {.fd = socket, .events = POLLIN};
        poll(&readable, 1, (int32_t)(1000 * fmin(left, LONGEST_WAIT_SECONDS)) + 1);
    }
    return TRANSFER_DONE;
}

enum { REPORT_HEAD_BYTES = offsetof(report, outcome.timing.samples) };
_Static_assert(REPORT_HEAD_BYTES + sizeof(double[MAX_SAMPLES]) == sizeof(report), "the samples must end a report");

static size_t sample_bytes(const report *message) {
    return sizeof(double) * (size_t)cvp_max(cvp_min(message->outcome.timing.count, MAX_SAMPLES), 0);
}

transfer send_report(int32_t socket, const report *message) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const transfer sent = send_message(socket, message, REPORT_HEAD_BYTES + sample_bytes(message));
    pthread_mutex_unlock(&lock);
    return sent;
}

transfer receive_report(int32_t socket, report *message, double seconds) {
    const transfer heard = receive_message(socket, message, REPORT_HEAD_BYTES, seconds);
    if (heard != TRANSFER_DONE)
        return heard;
    return receive_message(socket, message->outcome.timing.samples, sample_bytes(message), seconds);
}
