#include "socket.h"

#include "clock.h"
#include "fail.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define NEVER INT64_MAX

sl_deadline sl_deadline_after(int timeout_ms) {
    return timeout_ms < 0 ? NEVER : (int64_t)sl_now_ns() + (int64_t)timeout_ms * SL_NS_PER_MS;
}

int sl_deadline_left_ms(sl_deadline deadline) {
    if (deadline == NEVER) {
        return -1;
    }
    int64_t left_ns = deadline - (int64_t)sl_now_ns();
    return left_ns > 0 ? (int)((left_ns + SL_NS_PER_MS - 1) / SL_NS_PER_MS) : 0;
}

int sl_socket_wait(int descriptor, short events, sl_deadline deadline) {
    struct pollfd watched = {.fd = descriptor, .events = events};
    int ready = 0;
    do {
        ready = poll(&watched, 1, sl_deadline_left_ms(deadline));
    } while (ready < 0 && errno == EINTR);
    return ready > 0 ? watched.revents : ready;
}

sl_status sl_socket_fail(const char *action, const char *address, int number, sl_error *error) {
    char cause[128] = "";
    strerror_r(number, cause, sizeof cause);
    return SL_FAIL(error, SL_IO, "%s %s: %s", action, address, cause);
}

int sl_socket_begin(const sl_address *address, int *descriptor) {
    *descriptor = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*descriptor < 0) {
        return errno;
    }
    if (address->any.sa_family != AF_UNIX) {
        setsockopt(*descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    int failure = connect(*descriptor, &address->any, address->size) == 0 ? 0 : errno;
    if (failure == 0 || failure == EINPROGRESS) {
        return 0;
    }
    close(*descriptor);
    *descriptor = -1;
    return failure;
}

int sl_socket_outcome(int descriptor) {
    int failure = 0;
    socklen_t size = sizeof failure;
    return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &failure, &size) == 0 ? failure : errno;
}

/* Returns 0 or an errno. */
static int connect_one(const sl_address *address, sl_deadline deadline, int *descriptor) {
    int failure = sl_socket_begin(address, descriptor);
    if (failure) {
        return failure;
    }
    int events = sl_socket_wait(*descriptor, POLLOUT, deadline);
    failure = events > 0 ? sl_socket_outcome(*descriptor) : events == 0 ? ETIMEDOUT : errno;
    if (failure) {
        close(*descriptor);
        *descriptor = -1;
    }
    return failure;
}

sl_status sl_socket_connect(const char *address, const sl_addresses *list, sl_deadline deadline,
                            int *descriptor, sl_error *error) {
    int failure = EADDRNOTAVAIL;
    for (size_t i = 0; i < list->count && failure; i++) {
        failure = connect_one(&list->items[i], deadline, descriptor);
    }
    if (failure == ETIMEDOUT) {
        return SL_FAIL(error, SL_TIMEOUT, "cannot connect to %s: no answer in time", address);
    }
    return failure ? sl_socket_fail("cannot connect to", address, failure, error) : SL_OK;
}
