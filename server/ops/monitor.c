#include "monitor.h"

#include "fail.h"
#include "ops/stats.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDLE_SECONDS = 5
};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned code, const char *text) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result queued = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result respond_with_health(struct MHD_Connection *connection, bool healthy,
                                           const char *otherwise) {
    return respond(connection, healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE,
                   healthy ? "ok\n" : otherwise);
}

static enum MHD_Result respond_with_metrics(struct MHD_Connection *connection,
                                            const sl_host *host) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return MHD_NO;
    }
    bool printed = sl_stats_print(host, stream, NULL) == SL_OK;
    printed &= fclose(stream) == 0 && text;
    enum MHD_Result queued = printed ? respond(connection, MHD_HTTP_OK, text) : MHD_NO;
    free(text);
    return queued;
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_bytes, void **state) {
    (void)version, (void)body, (void)body_bytes, (void)state;
    const sl_host *host = context;
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "use GET or HEAD\n");
    }
    if (strcmp(path, "/metrics") == 0) {
        return respond_with_metrics(connection, host);
    }
    if (strcmp(path, "/livez") == 0) {
        return respond_with_health(connection, sl_metrics_all_alive(host->metrics),
                                   "a thread has stalled\n");
    }
    if (strcmp(path, "/readyz") == 0) {
        return respond_with_health(connection, host->metrics->ready, "loading or stopping\n");
    }
    return respond(connection, MHD_HTTP_NOT_FOUND, "there are /metrics, /livez and /readyz\n");
}

sl_status sl_monitor_start(int listener, const sl_host *host, sl_monitor **monitor,
                           sl_error *error) {
    *monitor =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer,
                         (void *)host, MHD_OPTION_LISTEN_SOCKET, listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)SL_MONITOR_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return *monitor ? SL_OK : SL_FAIL(error, SL_IO, "cannot start the thread that serves metrics");
}

void sl_monitor_stop(sl_monitor *monitor) {
    if (monitor) {
        MHD_stop_daemon(monitor);
    }
}
