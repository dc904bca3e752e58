#include "command.h"
#include "descriptors.h"
#include "fail.h"
#include "stopwatch.h"

#include <poll.h>
#include <stdlib.h>

enum {
    MOST_CONNECTIONS = 1 << 16,
    MOST_ITEMS = 1 << 22,
    /* Each request takes its points from another part of a pool this much larger than it. */
    SPARE_POINTS = 1 << 16,
    /* Times are counted in buckets that are each 1% longer than the last, from 1 us to days. */
    BUCKET_COUNT = 2700,
};

#define BUCKET_RATIO 1.01

static const sl_option options[] = {
    {"query", "sight|ground", .help = "Default sight."},
    {"items", "N", .help = "Lines or points in each request. Default 1024."},
    {"connections", "N", .help = "Each has one request on its way at a time. Default 1."},
    {"rate", "N", .help = "Requests a second on each connection. Default: no pause."},
    {"duration", "SECONDS", .help = "Default 3."},
    {0},
};

typedef struct caller {
    sl_client *client;
    sl_batch *batch;
    bool is_waiting;
    double sent_us;
    double due_us;
} caller;

typedef struct bench {
    cli_run *run;
    int asks_ground;
    size_t item_count;
    size_t caller_count;
    double interval_us;
    double duration_us;
    unsigned seed;
    float *points;
    caller *callers;
    struct pollfd *watched;

    uint64_t answered_count;
    double longest_us;
    uint64_t buckets[BUCKET_COUNT];
} bench;

static sl_status read_options(bench *self, sl_error *error) {
    const cli_arguments *arguments = &self->run->arguments;
    float rate = INFINITY;
    float seconds = 3;
    SL_TRY(cli_choice(arguments, "query", &self->asks_ground, error));
    SL_TRY(cli_count(arguments, "items", &self->item_count, error));
    SL_TRY(cli_count(arguments, "connections", &self->caller_count, error));
    SL_TRY(cli_floats(arguments, "rate", &rate, 1, error));
    SL_TRY(cli_floats(arguments, "duration", &seconds, 1, error));
    if (self->item_count < 1 || self->item_count > MOST_ITEMS) {
        return SL_FAIL(error, SL_INVALID, "--items takes 1 to %d", MOST_ITEMS);
    }
    if (self->caller_count < 1 || self->caller_count > MOST_CONNECTIONS) {
        return SL_FAIL(error, SL_INVALID, "--connections takes 1 to %d", MOST_CONNECTIONS);
    }
    if (!(rate > 0 && seconds > 0 && isfinite(seconds))) {
        return SL_FAIL(error, SL_INVALID, "--rate and --duration take numbers above 0");
    }
    self->interval_us = 1e6 / rate;
    self->duration_us = 1e6 * seconds;
    return SL_OK;
}

static sl_status prepare(bench *self, sl_error *error) {
    cli_run *run = self->run;
    SL_TRY(cli_describe(run, error));
    size_t value_count = 3 * (self->item_count + SPARE_POINTS);
    self->points = sl_pool_allocate(&run->pool, value_count, sizeof *self->points);
    self->watched = sl_pool_allocate(&run->pool, self->caller_count, sizeof *self->watched);
    self->callers = sl_pool_allocate(&run->pool, self->caller_count, sizeof *self->callers);
    if (!self->points || !self->watched || !self->callers) {
        return SL_FAIL_MEMORY(error);
    }
    const sl_box *box = &run->description.bounds;
    for (size_t i = 0; i < value_count; i++) {
        float share = (float)rand_r(&self->seed) / (float)RAND_MAX;
        self->points[i] = box->min[i % 3] + share * (box->max[i % 3] - box->min[i % 3]);
    }
    sl_raise_descriptor_limit();
    sl_client_options client_options;
    SL_TRY(cli_client_options(run, &client_options, error));
    for (size_t i = 0; i < self->caller_count; i++) {
        SL_TRY(sl_batch_create(&self->callers[i].batch, error));
        SL_TRY(sl_client_connect(&client_options, &self->callers[i].client, error));
    }
    return SL_OK;
}

static const float *some_points(bench *self) {
    return &self->points[3 * (rand_r(&self->seed) % SPARE_POINTS)];
}

static sl_status ask(bench *self, caller *asking, sl_error *error) {
    asking->is_waiting = true;
    asking->sent_us = cli_now_us();
    asking->due_us += self->interval_us;
    sl_batch_reset(asking->batch, self->run->world);
    sl_batch_use_instance(asking->batch, self->run->instance);
    const float *points = some_points(self);
    if (self->asks_ground) {
        sl_ground_query query = {.points = points, .count = self->item_count};
        sl_batch_add_ground(asking->batch, &query);
    } else {
        sl_sight_query query = {
            .origins = points, .targets = some_points(self), .count = self->item_count};
        sl_batch_add_sight(asking->batch, &query);
    }
    return sl_client_send(asking->client, asking->batch, error);
}

static sl_status collect(bench *self, caller *asking, sl_error *error) {
    SL_TRY(sl_client_advance(asking->client, error));
    double taken_us = cli_now_us() - asking->sent_us;
    if (sl_batch_pending(asking->batch)) {
        return taken_us < 1e3 * self->run->timeout_ms
                   ? SL_OK
                   : SL_FAIL(error, SL_TIMEOUT, "a request took longer than --timeout");
    }
    asking->is_waiting = false;
    self->answered_count++;
    self->longest_us = fmax(self->longest_us, taken_us);
    self->buckets[(size_t)fmin(log(fmax(taken_us, 1)) / log(BUCKET_RATIO), BUCKET_COUNT - 1)]++;
    return sl_batch_get_status(asking->batch, 0, error);
}

/* Gives every caller its next step. `wake_us` is infinite once all have finished. */
static sl_status go_round(bench *self, double end_us, double *wake_us, sl_error *error) {
    double now_us = cli_now_us();
    *wake_us = INFINITY;
    for (size_t i = 0; i < self->caller_count; i++) {
        caller *each = &self->callers[i];
        double overdue_us = each->sent_us + 1e3 * self->run->timeout_ms;
        if (each->is_waiting && (self->watched[i].revents || now_us >= overdue_us ||
                                 !sl_client_connected(each->client))) {
            SL_TRY(collect(self, each, error));
        }
        if (!each->is_waiting && each->due_us <= now_us && now_us < end_us) {
            SL_TRY(ask(self, each, error));
        }
        if (each->is_waiting) {
            int step_ms = sl_client_timeout_ms(each->client);
            *wake_us =
                fmin(*wake_us, now_us + 1e3 * (step_ms < 0 ? self->run->timeout_ms : step_ms));
        } else if (fmax(each->due_us, now_us) < end_us) {
            *wake_us = fmin(*wake_us, each->due_us);
        }
        self->watched[i] = (struct pollfd){
            .fd = each->is_waiting ? sl_client_descriptor(each->client) : -1,
            .events = sl_client_events(each->client) & SL_EVENT_WRITE ? POLLIN | POLLOUT : POLLIN,
        };
    }
    return SL_OK;
}

static double percentile_us(const bench *self, double share) {
    size_t bucket = 0;
    for (double left = share * (double)self->answered_count - (double)self->buckets[0]; left > 0;) {
        left -= (double)self->buckets[++bucket];
    }
    return fmin(pow(BUCKET_RATIO, (double)bucket + 1), self->longest_us);
}

static void report(const bench *self, double seconds) {
    cli_table *table = &self->run->table;
    cli_table_columns(table,
                      "requests,requests_per_s,items_per_s,p50_us,p90_us,p99_us,p999_us,max_us");
    double rate = (double)self->answered_count / seconds;
    cli_put_integer(table, (int64_t)self->answered_count);
    cli_put_tenths(table, rate);
    cli_put_integer(table, llround(rate * (double)self->item_count));
    static const double shares[] = {0.5, 0.9, 0.99, 0.999, 1};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        cli_put_tenths(table, percentile_us(self, shares[i]));
    }
}

static sl_status measure(bench *self, sl_error *error) {
    SL_TRY(read_options(self, error));
    SL_TRY(prepare(self, error));
    double start_us = cli_now_us();
    for (size_t i = 0; i < self->caller_count; i++) {
        self->callers[i].due_us =
            start_us + self->interval_us * (double)i / (double)self->caller_count;
    }
    for (double wake_us = start_us; isfinite(wake_us);) {
        poll(self->watched, wake_us > start_us ? self->caller_count : 0,
             (int)ceil(fmax(wake_us - cli_now_us(), 0) / 1e3));
        SL_TRY(go_round(self, start_us + self->duration_us, &wake_us, error));
    }
    report(self, fmax(cli_now_us() - start_us, self->duration_us) / 1e6);
    return SL_OK;
}

static sl_status run_bench(cli_run *run, sl_error *error) {
    bench self = {.run = run, .item_count = 1024, .caller_count = 1};
    sl_status status = measure(&self, error);
    for (size_t i = 0; self.callers && i < self.caller_count; i++) {
        sl_batch_destroy(self.callers[i].batch);
        sl_client_destroy(self.callers[i].client);
    }
    return status;
}

const cli_command cli_bench = {
    .name = "bench",
    .operands = CLI_WORLD,
    .summary = "Load the daemon, and report its throughput and the time that requests take.",
    .details = "The points are random within the world's bounds. Times run from packing a request\n"
               "to having its reply, and any failure ends the run.",
    .example = "sightline bench sample --items 4096 --duration 1",
    .options = {options, cli_instance_options},
    .run = run_bench,
};
