/* sightline-reader: reads one level file for the daemon, so that a crash costs only that load. */
#include "codec/scene.h"
#include "fail.h"
#include "reader/records.h"

#include <sightline/formats.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

static void send_record(FILE *daemon, sl_record_kind kind, uint32_t number, const void *bytes,
                        size_t size) {
    sl_record_head head = {kind, number, (uint32_t)size};
    if (fwrite(&head, sizeof head, 1, daemon) != 1 ||
        (size > 0 && fwrite(bytes, size, 1, daemon) != 1) || fflush(daemon) != 0) {
        _Exit(EXIT_FAILURE);
    }
}

static void on_opening(void *daemon, const char *path) {
    send_record(daemon, SL_RECORD_OPENING, 0, path, strlen(path) + 1);
}

static void on_progress(void *daemon, const char *path, uint64_t done_bytes, uint64_t total_bytes) {
    uint32_t percent = done_bytes < total_bytes ? (uint32_t)(100 * done_bytes / total_bytes) : 100;
    send_record(daemon, SL_RECORD_PROGRESS, percent, path, strlen(path) + 1);
}

static void on_piece(void *daemon, const uint8_t *bytes, size_t size) {
    send_record(daemon, SL_RECORD_SCENE, 0, bytes, size);
}

static void confine(const sl_reader_order *order) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGHUP, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef SIGHTLINE_SANITIZED
    (void)order; /* A sanitizer maps terabytes for itself. */
#else
    setrlimit(RLIMIT_DATA, &(struct rlimit){order->memory_bytes, order->memory_bytes});
#endif
}

static sl_status read_and_send(const char *path, sl_file_options given, FILE *daemon,
                               sl_error *error) {
    sl_read_options options = {
        .up_stated = given.up_stated,
        .up = given.up,
        .clockwise = given.clockwise,
        .tolerance = given.tolerance,
        .engine = (sl_engine)given.engine,
        .opening = on_opening,
        .progress = on_progress,
        .context = daemon,
    };
    sl_scene *scene = NULL;
    SL_TRY(sl_scene_read(path, &options, &scene, error));
    sl_error cause;
    sl_status status = sl_scene_stream(scene, on_piece, daemon, &cause);
    sl_scene_destroy(scene);
    if (status == SL_OK) {
        send_record(daemon, SL_RECORD_END, 0, NULL, 0);
    } else {
        sl_error_set(error, status, "%s: %.300s", path, cause.message);
    }
    return status;
}

int main(int count, char **arguments) {
    FILE *daemon = count == 2 ? fdopen(SL_RECORD_DESCRIPTOR, "w") : NULL;
    sl_reader_order order;
    if (!daemon || fread(&order, sizeof order, 1, stdin) != 1 ||
        strncmp(order.version, SIGHTLINE_VERSION, sizeof order.version) != 0) {
        fputs("sightline-reader is for sightlined " SIGHTLINE_VERSION " to run\n", stderr);
        return EXIT_FAILURE;
    }
    confine(&order);
    sl_error error;
    if (read_and_send(arguments[1], order.options, daemon, &error) != SL_OK) {
        send_record(daemon, SL_RECORD_FAILURE, error.status, error.message,
                    strlen(error.message) + 1);
    }
    return EXIT_SUCCESS;
}
