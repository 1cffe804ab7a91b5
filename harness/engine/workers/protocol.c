#include "harness/engine/workers/protocol.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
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
        struct pollfd readable = {.fd = socket, .events = POLLIN};
        const double left = deadline - monotonic_seconds();
        if (poll(&readable, 1, (int32_t)(1000 * fmax(0, fmin(left, LONGEST_WAIT_SECONDS))) + 1) <= 0) {
            if (left <= 0)
                return TRANSFER_TIMED_OUT;
            continue;
        }
        const ssize_t received = recv(socket, (uint8_t *)message + done, size - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return TRANSFER_CLOSED;
        done += (size_t)cvp_max(received, 0);
    }
    return TRANSFER_DONE;
}
