/* The gateway: a web server that turns JSON into requests to a daemon. The viewer is a gateway with
 * a page. */
#ifndef GATEWAY_SERVER_H
#define GATEWAY_SERVER_H

#include "address.h"
#include "message.h"

#include <sightline/client.h>

typedef struct gateway_file {
    int descriptor; /* The caller's to close. */
    uint64_t bytes;
    const char *type;
} gateway_file;

/* A gateway that has a page answers that page alone, and passes on nothing that makes a change. */
typedef struct gateway_page {
    sl_status (*open_file)(const char *url, gateway_file *file, sl_error *error);
    /* Its own form of a reply, in place of the standard one. False when memory ran out. */
    bool (*write_reply)(const sl_wire_reply *reply, sl_buffer *output);
} gateway_page;

/* What it points to must outlast the server. */
typedef struct gateway_options {
    sl_client_options daemon; /* Its token, if any, is for callers who bring none. */
    int timeout_ms;
    const char *const *hosts; /* Further names by which callers may know it. */
    size_t host_count;
    const gateway_page *page; /* Or NULL. */
} gateway_options;

typedef struct gateway_server gateway_server;

/* Answers each connection on a thread of its own. The address gets the port that was taken. */
sl_status gateway_start(const gateway_options *options, sl_address *address,
                        gateway_server **server, sl_error *error);

/* Accepts NULL. */
void gateway_stop(gateway_server *server);

#endif
