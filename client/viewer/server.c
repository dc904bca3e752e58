#include "server.h"

#include "bridge.h"
#include "fail.h"
#include "files.h"
#include "peer.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 64, /* A browser opens six. */
    IDLE_SECONDS = 120,
};

struct viewer_server {
    struct MHD_Daemon *http;
    viewer_bridge bridge;
    bool same_user_only;
};

/* A request's body, as it arrives. */
typedef struct body {
    sl_buffer bytes;
    bool too_long;
} body;

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Another site can point a name of its own at 127.0.0.1. Any port will do, for tunnels. */
static bool is_loopback(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < sizeof names / sizeof *names; i++) {
        size_t length = strlen(names[i]);
        if (strncmp(host, names[i], length) == 0) {
            const char *port = host + length;
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

/* Browsers name the origin of every POST, and pages cannot forge it. */
static bool is_from_our_page(struct MHD_Connection *connection, bool posts) {
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    size_t scheme = strlen("http://");
    return is_loopback(host) &&
           (origin ? strncmp(origin, "http://", scheme) == 0 && strcmp(origin + scheme, host) == 0
                   : !posts);
}

/* A token, or a socket file's permissions, may let this user in and keep others out. */
static bool is_restricted(const sl_client_options *daemon) {
    const char *address = daemon->address ? daemon->address : getenv("SIGHTLINE_SERVER");
    return daemon->token || (address && strncmp(address, "unix:", strlen("unix:")) == 0);
}

/* Gives a connection a context if its user may use the viewer. */
static void admit(void *server, struct MHD_Connection *connection, void **context,
                  enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        bool admitted =
            !((viewer_server *)server)->same_user_only || viewer_peer_is_same_user(socket);
        *context = admitted ? server : NULL;
    }
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned code,
                               struct MHD_Response *response, const char *type) {
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CONTENT_TYPE, type},
        {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
        {"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    if (!response) {
        return MHD_NO;
    }
    bool complete = true;
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        complete &= MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    }
    enum MHD_Result result = complete ? MHD_queue_response(connection, code, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *why) {
    return respond(connection, code,
                   MHD_create_response_from_buffer(strlen(why), (void *)why, MHD_RESPMEM_MUST_COPY),
                   "text/plain; charset=utf-8");
}

static enum MHD_Result serve_file(struct MHD_Connection *connection, const char *url) {
    viewer_file file;
    sl_error error;
    if (viewer_file_open(url, &file, &error) != SL_OK) {
        return refuse(connection, MHD_HTTP_NOT_FOUND, error.message);
    }
    struct MHD_Response *response = MHD_create_response_from_fd64(file.bytes, file.descriptor);
    if (!response) {
        close(file.descriptor);
    }
    return respond(connection, MHD_HTTP_OK, response, file.type);
}

static enum MHD_Result serve_answer(viewer_server *server, struct MHD_Connection *connection,
                                    const sl_buffer *question) {
    sl_buffer answer = {0};
    size_t json_offset = 0;
    sl_error error;
    sl_status status = viewer_bridge_ask(&server->bridge, question, &answer, &json_offset, &error);
    if (status != SL_OK) {
        sl_buffer_free(&answer);
        bool gone = status == SL_IO || status == SL_TIMEOUT;
        return refuse(connection, gone ? MHD_HTTP_BAD_GATEWAY : MHD_HTTP_BAD_REQUEST,
                      error.message);
    }
    struct MHD_Response *response = MHD_create_response_from_buffer(
        sl_buffer_size(&answer), sl_buffer_front(&answer), MHD_RESPMEM_MUST_COPY);
    sl_buffer_free(&answer);
    char offset[24];
    snprintf(offset, sizeof offset, "%zu", json_offset);
    if (response && MHD_add_response_header(response, "Json-Offset", offset) != MHD_YES) {
        MHD_destroy_response(response);
        return MHD_NO;
    }
    return respond(connection, MHD_HTTP_OK, response, "application/octet-stream");
}

/* Called for a request's headers, for each part of its body, and once more at its end. */
static enum MHD_Result take_request(void *server, struct MHD_Connection *connection,
                                    const char *url, const char *method, const char *version,
                                    const char *part, size_t *part_bytes, void **context) {
    (void)version;
    bool posts = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    body *received = *context;
    if (!received) {
        if (!MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
                 ->socket_context) {
            return refuse(connection, MHD_HTTP_FORBIDDEN,
                          "this viewer answers only the user who started it");
        }
        if (!is_from_our_page(connection, posts)) {
            return refuse(connection, MHD_HTTP_FORBIDDEN,
                          "the viewer answers only its own page, at 127.0.0.1 or localhost");
        }
        *context = calloc(1, sizeof(body));
        return *context ? MHD_YES : MHD_NO;
    }
    if (*part_bytes > 0) {
        received->too_long |=
            sl_buffer_size(&received->bytes) + *part_bytes > VIEWER_QUESTION_BYTES;
        bool taken = received->too_long || sl_buffer_append(&received->bytes, part, *part_bytes);
        *part_bytes = 0;
        return taken ? MHD_YES : MHD_NO;
    }
    if (received->too_long) {
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, "the limit on a question is 1 MiB");
    }
    if (posts && strcmp(url, "/ask") == 0) {
        return serve_answer(server, connection, &received->bytes);
    }
    return strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0
               ? serve_file(connection, url)
               : refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "use GET, or POST to /ask");
}

static void end_request(void *unused, struct MHD_Connection *connection, void **context,
                        enum MHD_RequestTerminationCode reason) {
    (void)unused, (void)connection, (void)reason;
    body *received = *context;
    if (received) {
        sl_buffer_free(&received->bytes);
        free(received);
    }
    *context = NULL;
}

sl_status viewer_start(const sl_client_options *daemon, int timeout_ms, uint16_t *port,
                       viewer_server **server, sl_error *error) {
    *server = NULL;
    SL_TRY(viewer_files_check(error));
    viewer_server *made = calloc(1, sizeof *made);
    if (!made) {
        return SL_FAIL_MEMORY(error);
    }
    made->bridge = (viewer_bridge){.daemon = *daemon, .timeout_ms = timeout_ms};
    made->same_user_only = is_restricted(daemon);
    made->bridge.daemon.reconnect_ms = -1; /* The page says that it is gone, and asks again. */
    struct sockaddr_in loopback = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    made->http = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, *port, NULL, NULL, take_request, made, MHD_OPTION_SOCK_ADDR,
        &loopback, MHD_OPTION_NOTIFY_CONNECTION, admit, made, MHD_OPTION_NOTIFY_COMPLETED,
        end_request, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!made->http) {
        const char *cause = strerror(errno);
        free(made);
        return SL_FAIL(error, SL_IO, "cannot listen on 127.0.0.1:%u: %s", (unsigned)*port, cause);
    }
    *port = MHD_get_daemon_info(made->http, MHD_DAEMON_INFO_BIND_PORT)->port;
    *server = made;
    return SL_OK;
}

void viewer_stop(viewer_server *server) {
    if (server) {
        MHD_stop_daemon(server->http);
        viewer_bridge_free(&server->bridge);
        free(server);
    }
}
