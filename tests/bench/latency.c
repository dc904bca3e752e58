/* One line's round trip, against a bare libuv echo of the same bytes. */
#include "bench/daemon.h"
#include "bench/rows.h"
#include "codec.h"
#include "frame.h"

#include <netinet/tcp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    TRIPS = 200,
    ROUNDS = 61,
    ECHO_BYTES = 4096,
};

typedef struct trips {
    level *map;
    sl_client *client;
    sl_batch *batch;
    int echo;
    sl_buffer frame;
    float origins[3 * TRIPS];
    float targets[3 * TRIPS];
    uint8_t statuses[TRIPS];
} trips;

static void on_allocate(uv_handle_t *handle, size_t suggested_bytes, uv_buf_t *room) {
    (void)suggested_bytes;
    *room = uv_buf_init(handle->data, ECHO_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    uv_buf_t bytes = uv_buf_init(room->base, (unsigned)size);
    if (size < 0 || (size > 0 && uv_try_write(stream, &bytes, 1) != size)) {
        _exit(0);
    }
}

_Noreturn static void serve_echo(int descriptor) {
    char bytes[ECHO_BYTES];
    uv_tcp_t stream = {.data = bytes};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    uv_tcp_init(uv_default_loop(), &stream);
    uv_tcp_open(&stream, descriptor);
    uv_tcp_nodelay(&stream, 1);
    uv_read_start((uv_stream_t *)&stream, on_allocate, on_read);
    _exit(uv_run(uv_default_loop(), UV_RUN_DEFAULT));
}

/* Gives a blocking socket to a process of its own, which ends when that is closed. */
static pid_t start_echo(int *client) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *any = (struct sockaddr *)&address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    *client = socket(AF_INET, SOCK_STREAM, 0);
    bool connected = bind(listener, any, sizeof address) == 0 && listen(listener, 1) == 0 &&
                     getsockname(listener, any, &(socklen_t){sizeof address}) == 0 &&
                     connect(*client, any, sizeof address) == 0;
    pid_t id = connected ? fork() : -1;
    if (id < 0) {
        quit("cannot start the echo");
    }
    if (id == 0) {
        close(*client);
        serve_echo(accept(listener, NULL, NULL));
    }
    close(listener);
    setsockopt(*client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return id;
}

static sl_sight_query line_of(const trips *run, size_t index) {
    return (sl_sight_query){
        .origins = &run->origins[3 * index], .targets = &run->targets[3 * index], .count = 1};
}

static void make_frame(trips *run) {
    sl_sight_query query = line_of(run, 0);
    sl_arena arena = {.limit_bytes = SIZE_MAX};
    ProtobufCMessage *wire = NULL;
    sl_error error;
    must(sl_query_to_wire(&sl_sight_operation, &query, &arena, &wire, &error), &error);
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&operation.base, SIGHTLINE__V1__OPERATION__KIND_SIGHT, wire);
    sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
    request.id = TRIPS;
    request.operations = (sl_wire_operation *[]){&operation};
    request.n_operations = 1;
    if (!sl_frame_begin(&run->frame) ||
        sl_message_append(&run->frame, &request.base, SIZE_MAX) != SL_OK) {
        quit("out of memory");
    }
    sl_frame_end(&run->frame, 0);
    sl_arena_free(&arena);
}

static void prepare(void *state) {
    trips *run = state;
    level_points(run->map, run->origins, TRIPS);
    level_points(run->map, run->targets, TRIPS);
}

static void ask_daemon(trips *run, size_t index) {
    sl_sight_query query = line_of(run, index);
    sl_batch_reset(run->batch, NULL);
    sl_batch_add_sight(run->batch, &query);
    batch_call(run->client, run->batch);
    sl_sight_result result;
    sl_error error;
    must(sl_batch_get_sight(run->batch, 0, &result, &error), &error);
    run->statuses[index] = result.statuses[0];
}

static void ask_echo(const trips *run) {
    char bytes[ECHO_BYTES];
    size_t size = sl_buffer_size(&run->frame);
    if (send(run->echo, sl_buffer_front(&run->frame), size, 0) != (ssize_t)size ||
        recv(run->echo, bytes, size, MSG_WAITALL) != (ssize_t)size) {
        quit("the echo failed");
    }
}

static void take_turn(void *state, size_t rival) {
    for (size_t i = 0; i < TRIPS; i++) {
        rival == 0 ? ask_daemon(state, i) : ask_echo(state);
    }
}

static void compare(void *state) {
    trips *run = state;
    for (size_t i = 0; i < TRIPS; i++) {
        sl_sight_query query = line_of(run, i);
        sl_sight_result result;
        sl_error error;
        must(sl_world_sight(run->map->world, run->map->scratch, &query, &result, &error), &error);
        if (result.statuses[0] != run->statuses[i]) {
            quit("%s: the daemon's answers are not the library's", run->map->name);
        }
    }
}

figures row_latency(level *map) {
    bench_daemon daemon = daemon_start(map->path, 1);
    trips run = {.map = map, .batch = batch_new()};
    pid_t echo = start_echo(&run.echo);
    run.client = daemon_connect(&daemon);
    make_frame(&run);
    comparison match = {.state = &run,
                        .rounds = ROUNDS,
                        .rival_count = 2,
                        .prepare = prepare,
                        .run = take_turn,
                        .check = compare};
    figures found = comparison_run(&match, TRIPS, NULL);
    snprintf(found.remark, sizeof found.remark, "%.2f times as long, %zu bytes",
             found.ours / found.peer, sl_buffer_size(&run.frame));
    close(run.echo);
    waitpid(echo, NULL, 0);
    sl_buffer_free(&run.frame);
    sl_batch_destroy(run.batch);
    sl_client_destroy(run.client);
    daemon_stop(&daemon);
    return found;
}
