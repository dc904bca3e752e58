/* The daemon under load, on the loopback address. With SIGHTLINE_TEST_FULL set, each test runs at
 * its full size, which takes about 25 minutes. An argument picks tests by a pattern. */
#include "descriptors.h"
#include "fixture.h"
#include "load_generator.h"
#include "support/random.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

enum {
    MIB = 1 << 20
};

static void serve_floor(void) {
    serve(WORDS("--threads", "2", "--up", "z", write_floor(0)));
}

static void upload_terrain(const char *name, size_t side) {
    float *vertices = calloc(3 * (side + 1) * (side + 1), sizeof *vertices);
    uint32_t *corners = calloc(6 * side * side, sizeof *corners);
    require(vertices && corners);
    for (size_t i = 0; i < (side + 1) * (side + 1); i++) {
        size_t row = i / (side + 1);
        memcpy(&vertices[3 * i], (float[]){(float)(i % (side + 1)), (float)row, (float)(i % 5) / 4},
               sizeof(float[3]));
    }
    for (size_t i = 0; i < side * side; i++) {
        uint32_t low = (uint32_t)(i + i / side), high = low + (uint32_t)side + 1;
        memcpy(&corners[6 * i], (uint32_t[]){low, low + 1, high + 1, low, high + 1, high},
               sizeof(uint32_t[6]));
    }
    sl_object terrain = {.name = "terrain",
                         .system = SL_OUTDOORS,
                         .flags = SL_OBJECT_SOLID,
                         .mesh = {.vertices = vertices,
                                  .vertex_count = (side + 1) * (side + 1),
                                  .indices = corners,
                                  .triangle_count = 2 * side * side}};
    live_upload(name, &(sl_scene){.objects = &terrain, .object_count = 1});
    free(vertices);
    free(corners);
}

static void players_are_served_beside_an_upload_large_batches_and_a_deaf_client(void **state) {
    serve_floor();
    static load_generator players = {served.address, .client_count = 200, .interval_ms = 16,
                                     .ground_count = 1};
    static load_generator bulk = {served.address, .client_count = 1, .line_count = 100000};
    raw_socket deaf = start_never_reading("floor");
    load_generator_start(&players);
    load_generator_start(&bulk);
    upload_terrain("terrain", sized(70, 708));
    load_generator_await(&players, sized(20, 600));
    load_generator_await(&bulk, 2);
    load_generator_stop(&players);
    load_generator_stop(&bulk);
    raw_close(&deaf);
    assert_true(statistic("helped_slices_total") > 0);
    assert_peak_under(sized(100, 600));
}

static void thousands_of_connections_get_right_answers(void **state) {
    serve_floor();
    static load_generator many = {served.address, .interval_ms = 100, .ground_count = 7};
    many.client_count = sized(500, 5000);
    load_generator_start(&many);
    load_generator_await(&many, 1);
    time_t start = time(NULL);
    load_generator_await(&many, sized(3, 600));
    print_message("%zu rounds in %d s\n", (size_t)many.round_count, (int)(time(NULL) - start));
    assert_near(statistic("connections"), (double)many.client_count + 1, 0);
    load_generator_stop(&many);
    assert_peak_under(128);
}

/* Most of a frame of 14 MiB, garbage, or a length far past the limit. */
static void misbehave(int descriptor, size_t manner, size_t size, rng *random) {
    static uint64_t noise[(64 << 10) / sizeof(uint64_t)];
    for (size_t i = 0; manner == 1 && i < COUNT_OF(noise); i++) {
        noise[i] = rng_next(random);
    }
    static const char *const prefixes[] = {"\x80\x80\x80\x07", "", "\xff\xff\xff\xff\x0f"};
    send(descriptor, prefixes[manner], strlen(prefixes[manner]), MSG_NOSIGNAL);
    for (size_t sent = 0; sent < (manner == 0 ? size : 1); sent += sizeof noise) {
        if (send(descriptor, noise, sizeof noise, MSG_NOSIGNAL) < 0) {
            break;
        }
    }
}

static void garbage_leaves_the_daemon_answering_and_small(void **state) {
    serve_floor();
    static load_generator honest = {served.address, .client_count = 4, .interval_ms = 10,
                                    .line_count = 4096};
    static raw_socket rabble[600];
    rng random = rng_seeded(600);
    load_generator_start(&honest);
    for (size_t i = 0; i < COUNT_OF(rabble); i++) {
        rabble[i] = raw_connect(served.address);
        misbehave(rabble[i].descriptor, i % 3, sized(3 * MIB / 2, 13 * MIB), &random);
    }
    for (int waited_ms = 0; statistic("pauses_total") < 50;) {
        live_pause(&waited_ms);
    }
    load_generator_await(&honest, 5);
    load_generator_stop(&honest);
    assert_true(statistic("errors_total{code=\"limit\"}") > 200);
    assert_peak_under(256);
    for (size_t i = 0; i < COUNT_OF(rabble); i++) {
        raw_close(&rabble[i]);
    }
}

/* Every third file is broken. */
static void change_floor(size_t version) {
    version % 3 ? write_floor((int)(version % MOST_HEIGHTS))
                : write_over_floor("v 0 0 0\nf 1 2 3\n");
    reload();
}

static void reloads_lose_no_request_and_mix_no_versions(void **state) {
    serve_floor();
    static load_generator askers = {served.address, .client_count = 8, .ground_count = 30000,
                                    .line_count = 100};
    load_generator_start(&askers);
    size_t count = sized(10, 100);
    for (size_t version = 1; version <= count; version++) {
        change_floor(version);
        load_generator_await(&askers, 2);
    }
    load_generator_stop(&askers);
    for (size_t version = 1; version <= count; version++) {
        assert_int_equal(askers.hashes[version] != 0, version % 3 != 0);
    }
    assert_int_equal((size_t)statistic("failed_reloads_total"), count / 3);
}

static void do_a_bit_of_everything(size_t step, rng *random) {
    for (size_t i = 0; i < 30; i++) {
        raw_socket passing = raw_connect(served.address);
        misbehave(passing.descriptor, i % 3, 100000, random);
        raw_close(&passing);
    }
    change_floor(step);
    upload_terrain("terrain", 20 + step % 10);
}

/* The least of each stretch is compared, since buffers come and go. */
static void memory_stays_flat(void **state) {
    serve_floor();
    static load_generator players = {served.address, .client_count = 20, .interval_ms = 20,
                                     .ground_count = 50, .plays = true};
    static load_generator bulk = {served.address, .client_count = 1, .interval_ms = 200,
                                  .line_count = 20000};
    rng random = rng_seeded(20);
    load_generator_start(&players);
    load_generator_start(&bulk);
    double least_mib[10];
    size_t steps = sized(1, 60);
    time_t start = time(NULL);
    for (size_t stretch = 0; stretch < COUNT_OF(least_mib); stretch++) {
        least_mib[stretch] = 1e9;
        for (size_t step = stretch * steps; step < (stretch + 1) * steps; step++) {
            do_a_bit_of_everything(step, &random);
            do {
                load_generator_await(&players, 2);
            } while ((size_t)(time(NULL) - start) < sized(0, 2 * (step + 1)));
            double mib = statistic("resident_memory_bytes") / MIB;
            least_mib[stretch] = mib < least_mib[stretch] ? mib : least_mib[stretch];
        }
        print_message("%.1f MiB after %.0f requests\n", least_mib[stretch],
                      statistic("requests_total"));
    }
    load_generator_stop(&players);
    load_generator_stop(&bulk);
    assert_near(statistic("instances"), 0, 0);
    assert_true(SANITIZED || least_mib[9] < least_mib[2] + (double)sized(8, 2));
}

int main(int count, char **arguments) {
    sl_raise_descriptor_limit();
    if (count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    const struct CMUnitTest tests[] = {
        RUNNING(players_are_served_beside_an_upload_large_batches_and_a_deaf_client),
        RUNNING(thousands_of_connections_get_right_answers),
        RUNNING(garbage_leaves_the_daemon_answering_and_small),
        RUNNING(reloads_lose_no_request_and_mix_no_versions),
        RUNNING(memory_stays_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
