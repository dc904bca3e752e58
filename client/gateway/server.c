#include "server.h"

#include "access.h"
#include "bridge.h"
#include "clock.h"
#include "fail.h"
#include "json.h"
#include "peer.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define REQUEST_PATH "/v1/request"

enum {
    MAX_CONNECTIONS = 256,
    IDLE_SECONDS = 60,
    BODY_BYTES = 16 << 20,
    DECODED_BYTES = 256 << 20,
    /* Decoding takes many times a body's size, so only a few large ones are held at once. */
    LARGE_BODY_BYTES = 256 << 10,
    MAX_LARGE_BODIES = 8,
};

struct gateway_server {
    gateway_options options;
    bool is_local;
    struct MHD_Daemon *http;
    atomic_bool stopping;
    atomic_int large_bodies;
};

/* One connection, and the request that it is receiving. */
typedef struct caller {
    gateway_server *server;
    struct MHD_Connection *connection;
    gateway_bridge bridge;
    bool is_admitted;

    sl_buffer body;
    bool has_large_body;
    unsigned refusal; /* An HTTP status, or 0. */
    sl_error cause;
} caller;

static const char *header(const caller *self, const char *name) {
    return MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

/* Responses. */

static enum MHD_Result respond(const caller *self, unsigned code, struct MHD_Response *response,
                               const char *type) {
    char timing[48];
    snprintf(timing, sizeof timing, "daemon;dur=%.3f", (double)self->bridge.call_ns / SL_NS_PER_MS);
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CONTENT_TYPE, type},
        {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
        {"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"Server-Timing", self->bridge.call_ns ? timing : NULL},
        {MHD_HTTP_HEADER_WWW_AUTHENTICATE, code == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
        {MHD_HTTP_HEADER_ALLOW, code == MHD_HTTP_METHOD_NOT_ALLOWED ? "POST" : NULL},
    };
    if (!response) {
        return MHD_NO;
    }
    bool complete = true;
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        complete &= !headers[i][1] ||
                    MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    }
    enum MHD_Result result =
        complete ? MHD_queue_response(self->connection, code, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result respond_with_reply(const caller *self, unsigned code,
                                          const sl_wire_reply *reply, bool lists_bytes) {
    const gateway_page *page = reply->error ? NULL : self->server->options.page;
    sl_buffer text = {0};
    bool written =
        page ? page->write_reply(reply, &text) : gateway_to_json(&reply->base, lists_bytes, &text);
    struct MHD_Response *response =
        written ? MHD_create_response_from_buffer(text.end, text.block, MHD_RESPMEM_MUST_FREE)
                : NULL;
    if (!response) {
        sl_buffer_free(&text);
    }
    return respond(self, code, response, page ? "application/octet-stream" : "application/json");
}

static enum MHD_Result refuse(const caller *self, unsigned code, uint64_t id,
                              const sl_error *cause) {
    sl_wire_error error = SIGHTLINE__V1__ERROR__INIT;
    error.code = (Sightline__V1__ErrorCode)(cause->status == SL_IO ? SL_OK : cause->status);
    error.message = (char *)cause->message;
    sl_wire_reply reply = SIGHTLINE__V1__REPLY__INIT;
    reply.id = id;
    reply.error = &error;
    return respond_with_reply(self, code, &reply, false);
}

static enum MHD_Result serve_file(const caller *self, const char *url) {
    gateway_file file;
    sl_error error;
    if (self->server->options.page->open_file(url, &file, &error) != SL_OK) {
        return refuse(self, MHD_HTTP_NOT_FOUND, 0, &error);
    }
    struct MHD_Response *response = MHD_create_response_from_fd64(file.bytes, file.descriptor);
    if (!response) {
        close(file.descriptor);
    }
    return respond(self, MHD_HTTP_OK, response, file.type);
}

/* Passing a request on. */

static unsigned http_status(const caller *self, sl_status status) {
    const sl_client *client = self->bridge.client;
    switch (status) {
    case SL_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case SL_LIMIT:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case SL_DENIED:
        /* The daemon hangs up on a wrong token, but not on one of too low a level. */
        return self->server->options.page || (client && sl_client_connected(client))
                   ? MHD_HTTP_FORBIDDEN
                   : MHD_HTTP_UNAUTHORIZED;
    case SL_NO_MEMORY:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case SL_IO:
    case SL_PROTOCOL:
        return MHD_HTTP_BAD_GATEWAY;
    case SL_TIMEOUT:
        return MHD_HTTP_GATEWAY_TIMEOUT;
    default:
        return MHD_HTTP_BAD_REQUEST;
    }
}

static const char *find_token(const caller *self, const sl_wire_request *request) {
    const char *given = header(self, MHD_HTTP_HEADER_AUTHORIZATION);
    size_t scheme = strlen("Bearer ");
    if (given && strncasecmp(given, "Bearer ", scheme) == 0) {
        return given + scheme + strspn(given + scheme, " ");
    }
    /* Text from JSON ends with a NUL. */
    return request->token.len ? (const char *)request->token.data
                              : self->server->options.daemon.token;
}

static sl_status pass_on(caller *self, sl_wire_reply *reply, sl_arena *arena, sl_error *error) {
    ProtobufCMessage *message = NULL;
    SL_TRY(gateway_from_json(&sightline__v1__request__descriptor,
                             (const char *)sl_buffer_front(&self->body),
                             sl_buffer_size(&self->body), arena, &message, error));
    const sl_wire_request *request = (const sl_wire_request *)message;
    sl_status status = gateway_check_request(&self->server->options, request, error);
    if (status == SL_OK) {
        status =
            gateway_bridge_call(&self->bridge, request, find_token(self, request), reply, error);
    }
    reply->id = request->id;
    return status;
}

static enum MHD_Result serve_request(caller *self) {
    const char *form =
        MHD_lookup_connection_value(self->connection, MHD_GET_ARGUMENT_KIND, "bytes");
    if (form && strcmp(form, "list") != 0) {
        return refuse(self, MHD_HTTP_BAD_REQUEST, 0, &(sl_error){SL_INVALID, "bytes takes 'list'"});
    }
    sl_arena arena = {.limit_bytes = DECODED_BYTES};
    sl_wire_reply reply = SIGHTLINE__V1__REPLY__INIT;
    sl_error error;
    sl_status status = pass_on(self, &reply, &arena, &error);
    sl_arena_free(&arena);
    enum MHD_Result result = status == SL_OK
                                 ? respond_with_reply(self, MHD_HTTP_OK, &reply, form != NULL)
                                 : refuse(self, http_status(self, status), reply.id, &error);
    gateway_bridge_forget(&self->bridge);
    return result;
}

/* Receiving a request. */

static void note_refusal(caller *self, unsigned code, sl_status status, const char *message) {
    self->refusal = code;
    sl_error_set(&self->cause, status, "%s", message);
}

static void make_room(caller *self, uint64_t body_bytes) {
    if (body_bytes > BODY_BYTES) {
        note_refusal(self, MHD_HTTP_CONTENT_TOO_LARGE, SL_LIMIT, "the limit on a body is 16 MiB");
    } else if (body_bytes > LARGE_BODY_BYTES && !self->has_large_body) {
        self->has_large_body = true;
        if (self->server->large_bodies++ >= MAX_LARGE_BODIES) {
            note_refusal(self, MHD_HTTP_SERVICE_UNAVAILABLE, SL_LIMIT,
                         "the limit on bodies over 256 KiB is 8 at once; try again");
        }
    }
}

static void drop_body(caller *self) {
    self->server->large_bodies -= self->has_large_body;
    self->has_large_body = false;
    sl_buffer_free(&self->body);
}

static void check_headers(caller *self, const char *url, const char *method) {
    const gateway_server *server = self->server;
    bool posts = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    bool gets =
        strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    bool is_request = strcmp(url, REQUEST_PATH) == 0;
    gateway_caller who = {header(self, MHD_HTTP_HEADER_HOST), header(self, MHD_HTTP_HEADER_ORIGIN),
                          posts};
    const char *length = header(self, MHD_HTTP_HEADER_CONTENT_LENGTH);
    self->refusal = 0;
    if (!self->is_admitted) {
        note_refusal(self, MHD_HTTP_FORBIDDEN, SL_DENIED,
                     "this server answers only the user who started it");
    } else if (gateway_check_caller(&server->options, server->is_local, who, &self->cause) !=
               SL_OK) {
        self->refusal = MHD_HTTP_FORBIDDEN;
    } else if (is_request ? !posts : !gets || !server->options.page) {
        note_refusal(self, is_request ? MHD_HTTP_METHOD_NOT_ALLOWED : MHD_HTTP_NOT_FOUND,
                     is_request ? SL_INVALID : SL_NOT_FOUND,
                     "POST a Request in JSON to " REQUEST_PATH);
    } else if (length) {
        make_room(self, strtoull(length, NULL, 10));
    }
}

/* Called for a request's headers, for each part of its body, and once more at its end. */
static enum MHD_Result take_request(void *unused, struct MHD_Connection *connection,
                                    const char *url, const char *method, const char *version,
                                    const char *part, size_t *part_bytes, void **context) {
    (void)unused, (void)version;
    caller *self =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!self) {
        return MHD_NO;
    }
    if (!*context) {
        *context = self;
        check_headers(self, url, method);
        /* A caller who is already sending its body might miss a refusal that came before its end.
         */
        bool waits = header(self, MHD_HTTP_HEADER_EXPECT) != NULL;
        return self->refusal && waits ? refuse(self, self->refusal, 0, &self->cause) : MHD_YES;
    }
    size_t size = *part_bytes;
    *part_bytes = 0;
    if (!self->refusal) {
        make_room(self, sl_buffer_size(&self->body) + size);
    }
    if (self->refusal) {
        drop_body(self);
        return size > 0 ? MHD_YES : refuse(self, self->refusal, 0, &self->cause);
    }
    if (size > 0) {
        return sl_buffer_append(&self->body, part, size) ? MHD_YES : MHD_NO;
    }
    return strcmp(url, REQUEST_PATH) == 0 ? serve_request(self) : serve_file(self, url);
}

static void end_request(void *unused, struct MHD_Connection *connection, void **context,
                        enum MHD_RequestTerminationCode reason) {
    (void)unused, (void)connection, (void)reason;
    if (*context) {
        drop_body(*context);
    }
    *context = NULL;
}

static void open_or_close(void *context, struct MHD_Connection *connection, void **own_context,
                          enum MHD_ConnectionNotificationCode event) {
    gateway_server *server = context;
    caller *self = *own_context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED && self) {
        gateway_bridge_close(&self->bridge);
        free(self);
    } else if (event == MHD_CONNECTION_NOTIFY_STARTED && (self = malloc(sizeof *self))) {
        int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *self =
            (caller){server,
                     connection,
                     {.options = &server->options, .stopping = &server->stopping},
                     .is_admitted = !server->is_local || !gateway_lends_access(&server->options) ||
                                    gateway_peer_is_same_user(socket)};
        *own_context = self;
    }
}

sl_status gateway_start(const gateway_options *options, sl_address *address,
                        gateway_server **server, sl_error *error) {
    *server = NULL;
    gateway_server *made = malloc(sizeof *made);
    if (!made) {
        return SL_FAIL_MEMORY(error);
    }
    *made = (gateway_server){.options = *options, .is_local = sl_address_is_local(address)};
    gateway_json_start();
    bool is_ip6 = address->any.sa_family == AF_INET6;
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
                     (is_ip6 ? MHD_USE_IPv6 : 0);
    made->http = MHD_start_daemon(
        flags, 0, NULL, NULL, take_request, NULL, MHD_OPTION_SOCK_ADDR, &address->any,
        MHD_OPTION_NOTIFY_CONNECTION, open_or_close, made, MHD_OPTION_NOTIFY_COMPLETED, end_request,
        NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!made->http) {
        const char *cause = strerror(errno);
        char text[SL_ADDRESS_TEXT_BYTES];
        free(made);
        return SL_FAIL(error, SL_IO, "cannot listen on %s: %s", sl_address_format(address, text),
                       cause);
    }
    getsockname(MHD_get_daemon_info(made->http, MHD_DAEMON_INFO_LISTEN_FD)->listen_fd,
                &address->any, &(socklen_t){address->size});
    *server = made;
    return SL_OK;
}

void gateway_stop(gateway_server *server) {
    if (server) {
        server->stopping = true;
        MHD_stop_daemon(server->http);
        free(server);
    }
}
