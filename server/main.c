/* sightlined: starting, serving and stopping, or checking. */
#include "fail.h"
#include "load/check.h"
#include "load/loader.h"
#include "net/listener.h"
#include "net/server.h"
#include "ops/monitor.h"
#include "settings/settings.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    /* Larger blocks go back to the system when they are freed. Left to itself, glibc raises this as
     * it goes, and a burst of large requests then keeps its memory for good. */
    MAPPED_BYTES = 256 << 10,
    KEPT_HEAP_BYTES = 8 << 20,
};

typedef struct daemon_parts {
    sl_host host;
    sl_monitor *monitor;
    sl_loader *loader;
    sl_server *server;
} daemon_parts;

static sem_t reload_requests;

static void request_reload(int number) {
    (void)number;
    sem_post(&reload_requests);
}

static void exit_at_once(int number) {
    (void)number;
    _Exit(EXIT_SUCCESS);
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static sl_status start_monitor(sl_address address, daemon_parts *parts, sl_error *error) {
    int descriptor = -1;
    SL_TRY(sl_listener_open(&address, &descriptor, error));
    SL_TRY(sl_monitor_start(descriptor, &parts->host, &parts->monitor, error));
    char text[SL_ADDRESS_TEXT_BYTES];
    sl_log(SL_LOG_ANNOUNCE, "metrics on %s", sl_address_format(&address, text));
    return SL_OK;
}

static void log_memory_limits(const sl_limits *limits) {
    sl_log(SL_LOG_INFO, "memory limits in MiB: worlds %zu, instances %zu, buffers %zu, reader %zu",
           limits->world_bytes >> 20, limits->instance_bytes >> 20, limits->buffered_bytes >> 20,
           limits->reader_bytes >> 20);
}

static sl_status start(const sl_settings *chosen, daemon_parts *parts, sl_error *error) {
    sl_host *host = &parts->host;
    SL_TRY(sl_log_start(error));
    SL_TRY(sl_host_open(host, &chosen->limits, error));
    if (chosen->token_file) {
        SL_TRY(sl_tokens_load(chosen->token_file, &host->tokens, error));
    }
    if (chosen->metrics.count > 0) {
        SL_TRY(start_monitor(chosen->metrics.items[0], parts, error));
    }
    parts->loader =
        sl_loader_create(host, chosen->file_options, chosen->thread_count, chosen->watch);
    if (!parts->loader) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < chosen->file_count; i++) {
        SL_TRY(sl_loader_add(parts->loader, chosen->files[i], error));
    }
    log_memory_limits(&chosen->limits);
    malloc_trim(0);
    mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    /* Threads come and go, and each new one would leave freed memory in another of glibc's arenas.
     */
    mallopt(M_ARENA_MAX, (int)chosen->thread_count);
    SL_TRY(sl_host_start_threads(host, chosen->thread_count, error));
    SL_TRY(sl_server_start(&chosen->listen, chosen->thread_count, host, &parts->server, error));
    return sl_loader_start(parts->loader, &reload_requests, error);
}

static int serve(const sl_settings *chosen) {
    sem_init(&reload_requests, 0, 0);
    handle(SIGHUP, request_reload);
    handle(SIGPIPE, SIG_IGN);
    /* Until the server takes these signals over, there is nothing to drain. */
    handle(SIGTERM, exit_at_once);
    handle(SIGINT, exit_at_once);
    daemon_parts parts = {0};
    sl_error error;
    sl_status status = start(chosen, &parts, &error);
    if (status == SL_OK) {
        sl_server_run(parts.server);
        /* A build cannot be interrupted, and nothing is lost with it. */
        handle(SIGALRM, exit_at_once);
        alarm((unsigned)((chosen->limits.drain_ms + 999) / 1000 + 1));
    } else {
        sl_log(SL_LOG_ERROR, "%s", error.message);
    }
    sl_server_destroy(parts.server);
    handle(SIGTERM, SIG_IGN);
    handle(SIGINT, SIG_IGN);
    sl_loader_destroy(parts.loader);
    sl_monitor_stop(parts.monitor);
    sl_host_close(&parts.host);
    alarm(0);
    sl_log_flush();
    return status == SL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Goes on after a bad file, so that one run reports on them all. */
static int check(const sl_settings *chosen) {
    bool all_good = true;
    for (size_t i = 0; i < chosen->file_count; i++) {
        all_good &= sl_check_world(chosen->files[i], chosen->file_options, &chosen->limits,
                                   chosen->thread_count);
    }
    return all_good ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    sl_settings chosen;
    sl_error error;
    if (sl_settings_parse(count, arguments, &chosen, &error) != SL_OK) {
        sl_print_line(stderr, "sightlined", error.message, NULL);
        fputs("Try 'sightlined --help'.\n", stderr);
        return EXIT_USAGE;
    }
    sl_log_configure(chosen.log_level, chosen.log_json);
    switch (chosen.action) {
    case SL_SERVE:
        return serve(&chosen);
    case SL_CHECK:
        return check(&chosen);
    case SL_SHOW_HELP:
        sl_settings_print_help();
        break;
    case SL_SHOW_VERSION:
        puts("sightlined " SIGHTLINE_VERSION);
        break;
    }
    return EXIT_SUCCESS;
}
