/* Usage: sightline-survey-timer LEVEL ADDRESS
 *
 * The survey's times in-process and through the C client. Each frame on standard input is a request
 * whose operations are variants of one case. For each, it prints the two times in nanoseconds. */
#include "bench/measure.h"

#include "batch.h"
#include "frame.h"

#include <sightline.handlers.h>
#include <sightline/formats.h>

#include <unistd.h>

#define INSTANCE "survey"

enum {
    MOST_CALLS = 2000,
    BUDGET_NS = 20000000,
    PATIENCE_MS = 60000,
};

/* In-process, it calls the daemon's handlers, each of which is one call of the library. */
typedef struct timer {
    sl_host host;
    sl_worker_context context;
    sl_session_state session;
    sl_runner runner;
    sl_call call;
    sl_client *client;
    sl_batch *batch;
} timer;

typedef void asker(timer *self, const sl_operation *operation, const sl_any_query *query);

static void ask_in_process(timer *self, const sl_operation *operation, const sl_any_query *query) {
    sl_any_result result;
    sl_error error;
    self->call.items_left = SIZE_MAX;
    must(sl_call_handler(&self->call, operation, query, &result, &error), &error);
    sl_arena_reset(&self->context.arena);
}

static void ask_client(timer *self, const sl_operation *operation, const sl_any_query *query) {
    sl_any_result result;
    sl_error error;
    sl_batch_reset(self->batch, NULL);
    sl_batch_use_instance(self->batch, INSTANCE);
    sl_batch_add(self->batch, operation, query);
    must(sl_client_call(self->client, self->batch, PATIENCE_MS, &error), &error);
    must(sl_batch_get(self->batch, 0, operation, &result, &error), &error);
}

/* The first call only warms up. */
static double median_ns(timer *self, asker *ask, const sl_operation *operation,
                        const sl_any_query *queries, size_t query_count) {
    static double times[MOST_CALLS];
    if (query_count == 0) {
        quit("a case has no operations");
    }
    size_t count = 0;
    for (double end = now_ns() + BUDGET_NS; count < 2 || (count < MOST_CALLS && now_ns() < end);) {
        double start = now_ns();
        ask(self, operation, &queries[count % query_count]);
        times[count++] = now_ns() - start;
    }
    return percentile(times + 1, count - 1, 0.5);
}

static void time_case(timer *self, const sl_frame *frame) {
    sl_arena arena = {.limit_bytes = SIZE_MAX};
    ProtobufCMessage *message = NULL;
    sl_error error;
    must(sl_message_decode(&sightline__v1__request__descriptor, frame->message,
                           frame->message_bytes, &arena, &message, &error),
         &error);
    const sl_wire_request *request = self->call.request = (const sl_wire_request *)message;
    const sl_operation *operation = sl_operation_find(request->operations[0]->kind_case);
    size_t count = request->n_operations;
    sl_any_query *queries = allocate(count, sizeof *queries);
    for (size_t i = 0; i < count; i++) {
        const ProtobufCMessage *wire =
            sl_message_member(&request->operations[i]->base, operation->number);
        must(sl_query_from_wire(operation, wire, &arena, &queries[i], &error), &error);
    }
    double in_process = median_ns(self, ask_in_process, operation, queries, count);
    printf("%.0f %.0f\n", in_process, median_ns(self, ask_client, operation, queries, count));
    fflush(stdout);
    free(queries);
    sl_arena_free(&arena);
}

static void start(timer *self, const char *level_path, const char *address) {
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_served_world *served = NULL;
    sl_lock_request *lock = &self->session.lock;
    sl_error error;
    must(sl_scene_read(level_path, NULL, &scene, &error), &error);
    must(sl_world_create(scene, &world, &error), &error);
    sl_scene_destroy(scene);
    must(sl_host_open(&self->host, &sl_default_limits, &error), &error);
    must(sl_registry_add(self->host.registry, "level", world, &error), &error);
    must(sl_registry_find(self->host.registry, "level", &served, &error), &error);
    must(sl_instances_add(self->host.instances, INSTANCE, served, (sl_lifetime){0}, lock, &error),
         &error);
    must(sl_worker_context_open(&self->context, &self->host, NULL, &error), &error);
    self->call = (sl_call){&self->host,
                           &self->session,
                           &self->runner,
                           &self->context,
                           .instance_name = INSTANCE,
                           .world = sl_instance_world(lock->instance)};
    must(sl_client_connect(&(sl_client_options){.address = address}, &self->client, &error),
         &error);
    must(sl_batch_create(&self->batch, &error), &error);
}

int main(int argc, char **argv) {
    static timer self;
    static sl_buffer input;
    if (argc != 3) {
        quit("name a level, and the address of a daemon that serves it");
    }
    start(&self, argv[1], argv[2]);
    for (ssize_t size = 1; size > 0 && sl_buffer_reserve(&input, 1 << 20);) {
        size = read(STDIN_FILENO, input.block + input.end, input.capacity - input.end);
        input.end += size > 0 ? (size_t)size : 0;
        sl_frame frame;
        if (sl_frame_peek(&input, SIZE_MAX, &frame) == SL_FRAME_WHOLE) {
            time_case(&self, &frame);
            sl_buffer_consume(&input, frame.frame_bytes);
        }
    }
    return 0;
}
