/* Plain sockets, to behave as the client library and the daemon never would. */
#ifndef TEST_RAW_H
#define TEST_RAW_H

#include "unit/wire/frames.h"

typedef struct raw_socket {
    int descriptor;
    sl_buffer unsent; /* Fill it with put_request and the like. */
    sl_buffer received;
} raw_socket;

raw_socket raw_connect(const char *address);

/* Holds a free loopback port, and refuses connections until `listen` is called on it. */
int raw_bind(char address[64]);

/* Sends up to `size` of the unsent bytes. False if the socket took nothing for `timeout_ms`. */
bool raw_try_send(raw_socket *self, size_t size, int timeout_ms);

/* Sends all of them. */
void raw_send(raw_socket *self);

/* The next reply, valid until the next call, or NULL at a clean end of the connection. */
const sl_wire_reply *raw_receive(raw_socket *self);

void raw_close(raw_socket *self);

#endif
