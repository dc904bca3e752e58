#include "raw.h"

#include "address.h"
#include "process.h"
#include "support/check.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static int open_socket(const char *address,
                       int (*attach)(int, const struct sockaddr *, socklen_t)) {
    sl_addresses list;
    sl_error error;
    assert_ok(sl_address_resolve(address, &list, &error), &error);
    int descriptor = socket(list.items->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(descriptor >= 0 && attach(descriptor, &list.items->any, list.items->size) == 0);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return descriptor;
}

raw_socket raw_connect(const char *address) {
    return (raw_socket){.descriptor = open_socket(address, connect)};
}

int raw_bind(char address[64]) {
    int descriptor = open_socket("127.0.0.1:0", bind);
    struct sockaddr_in bound;
    require(getsockname(descriptor, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) == 0);
    snprintf(address, 64, "127.0.0.1:%d", ntohs(bound.sin_port));
    return descriptor;
}

static bool is_ready(const raw_socket *self, short events, int timeout_ms) {
    return poll(&(struct pollfd){.fd = self->descriptor, .events = events}, 1, timeout_ms) > 0;
}

bool raw_try_send(raw_socket *self, size_t size, int timeout_ms) {
    size_t unsent = sl_buffer_size(&self->unsent);
    for (size_t left = size < unsent ? size : unsent; left > 0;) {
        if (!is_ready(self, POLLOUT, timeout_ms)) {
            return false;
        }
        ssize_t sent = send(self->descriptor, sl_buffer_front(&self->unsent), left,
                            MSG_DONTWAIT | MSG_NOSIGNAL);
        require(sent > 0 || errno == EAGAIN);
        if (sent > 0) {
            sl_buffer_consume(&self->unsent, (size_t)sent);
            left -= (size_t)sent;
        }
    }
    return true;
}

void raw_send(raw_socket *self) {
    require(raw_try_send(self, SIZE_MAX, PATIENCE_MS));
}

const sl_wire_reply *raw_receive(raw_socket *self) {
    const sl_wire_reply *reply = NULL;
    while (!(reply = take_reply(&self->received))) {
        uint8_t bytes[1 << 16];
        require(is_ready(self, POLLIN, PATIENCE_MS));
        ssize_t size = recv(self->descriptor, bytes, sizeof bytes, 0);
        require(size >= 0);
        if (size == 0) {
            assert_int_equal(sl_buffer_size(&self->received), 0);
            return NULL;
        }
        put_bytes(&self->received, bytes, (size_t)size);
    }
    return reply;
}

void raw_close(raw_socket *self) {
    close(self->descriptor);
    sl_buffer_free(&self->unsent);
    sl_buffer_free(&self->received);
}
