/* With a spreader, views, watch, interest and move give what they give on one thread. */
#include "fail.h"
#include "support/check.h"
#include "support/match.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum {
    HELPERS = 3,
    VIEWERS = 60,
    ROUNDS = 12,
    CHARACTERS = 400,
};

typedef struct helper {
    sl_scratch *scratch;
    pthread_t thread;
    sl_spread_job *job;
    void *job_context;
} helper;

static helper helpers[HELPERS];
static sl_scratch *scratches[2]; /* The second has the spreader. */
static match games[2];
static rng randoms[2];
static float eyes[3 * VIEWERS];
static uint64_t viewers[VIEWERS];
static sl_error error;

static void *help(void *context) {
    helper *self = context;
    self->job(self->job_context, self->scratch);
    return NULL;
}

static void spread(void *scratch, sl_spread_job *job, void *job_context) {
    for (helper *each = helpers; each < helpers + HELPERS; each++) {
        each->job = job;
        each->job_context = job_context;
        require(pthread_create(&each->thread, NULL, help, each) == 0);
    }
    job(job_context, scratch);
    for (size_t i = 0; i < HELPERS; i++) {
        pthread_join(helpers[i].thread, NULL);
    }
}

/* Mixes the threads' items, even on one core. */
static sl_status give_way(void *context, sl_error *unused) {
    sched_yield();
    return SL_OK;
}

static int start(void **state) {
    for (size_t i = 0; i < HELPERS; i++) {
        assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &helpers[i].scratch, &error), &error);
        sl_scratch_set_checkpoint(helpers[i].scratch, 3000, give_way, NULL);
    }
    for (size_t i = 0; i < 2; i++) {
        assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratches[i], &error), &error);
        randoms[i] = rng_seeded(14);
        match_begin(&games[i], &randoms[i]);
    }
    sl_scratch_set_checkpoint(scratches[1], 3000, give_way, NULL);
    sl_scratch_set_spreader(scratches[1], spread, scratches[1]);
    return 0;
}

static int stop(void **state) {
    for (size_t i = 0; i < HELPERS; i++) {
        sl_scratch_destroy(helpers[i].scratch);
    }
    for (size_t i = 0; i < 2; i++) {
        sl_scratch_destroy(scratches[i]);
        match_end(&games[i]);
    }
    return 0;
}

static sl_views_query play_a_round(void) {
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < VIEWERS; j++) {
            match_update(&games[i], &randoms[i], scratches[i]);
            match_point(&games[i], &randoms[i], &eyes[3 * j]);
            viewers[j] = j;
        }
    }
    return (sl_views_query){{.shared.kind = SL_CAMERA_ALL_ROUND, .count = VIEWERS, .eyes = eyes},
                            .clusters = true};
}

static size_t compared_count;

#define ASSERT_SAME_RUNS(results, firsts, entries)                                                 \
    do {                                                                                           \
        size_t count = (results)[0].firsts[VIEWERS];                                               \
        assert_memory_equal((results)[0].firsts, (results)[1].firsts,                              \
                            (VIEWERS + 1) * sizeof(uint32_t));                                     \
        assert_memory_equal((results)[0].entries, (results)[1].entries,                            \
                            count * sizeof *(results)[0].entries);                                 \
        compared_count += count;                                                                   \
    } while (0)

static void watch_is_the_same_on_any_number_of_threads(void **state) {
    for (size_t round = 0; round < ROUNDS; round++) {
        sl_watch_query query = {play_a_round(), .viewers = viewers};
        sl_watch_result watched[2];
        for (size_t i = 0; i < 2; i++) {
            assert_ok(
                sl_instance_watch(games[i].instance, scratches[i], &query, &watched[i], &error),
                &error);
        }
        assert_memory_equal(watched[0].entered.statuses, watched[1].entered.statuses, VIEWERS);
        ASSERT_SAME_RUNS(watched, entered.first_clusters, entered.clusters);
        ASSERT_SAME_RUNS(watched, entered.seen.first_objects, entered.seen.objects);
        ASSERT_SAME_RUNS(watched, entered.seen.first_movers, entered.seen.movers);
        ASSERT_SAME_RUNS(watched, left.first_movers, left.movers);
    }
    assert_true(compared_count > 1000 && sl_scratch_steps(helpers[0].scratch) > 1000);
}

static void interest_is_the_same_on_any_number_of_threads(void **state) {
    compared_count = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        play_a_round();
        sl_interest_query query = {viewers, eyes, VIEWERS, .hold = 1};
        sl_interest_result found[2];
        for (size_t i = 0; i < 2; i++) {
            assert_ok(
                sl_instance_interest(games[i].instance, scratches[i], &query, &found[i], &error),
                &error);
        }
        assert_memory_equal(found[0].statuses, found[1].statuses, VIEWERS);
        ASSERT_SAME_RUNS(found, first_entered, entered);
        ASSERT_SAME_RUNS(found, first_left, left);
    }
    assert_true(compared_count > 100 && sl_scratch_steps(helpers[0].scratch) > 1000);
}

/* A third of the characters are new in each round. */
static void move_is_the_same_on_any_number_of_threads(void **state) {
    static float feet[3 * CHARACTERS];
    static float displacements[3 * CHARACTERS];
    rng random = rng_seeded(15);
    size_t contact_count = 0;
    for (size_t round = 0; round < ROUNDS / 3; round++) {
        play_a_round();
        for (size_t i = 0; i < CHARACTERS; i++) {
            if (round == 0 || i % 3 == round % 3) {
                match_point(&games[0], &random, &feet[3 * i]);
            }
            for (size_t axis = 0; axis < 3; axis++) {
                displacements[3 * i + axis] = rng_between(&random, -1, 1);
            }
        }
        sl_move_query query = {feet, displacements, CHARACTERS, 0.3F, 1.8F, .step = 0.4F};
        sl_move_result moved[2];
        for (size_t i = 0; i < 2; i++) {
            const sl_world *world = sl_instance_world(games[i].instance);
            assert_ok(sl_world_move(world, scratches[i], &query, &moved[i], &error), &error);
        }
        assert_memory_equal(moved[0].statuses, moved[1].statuses, CHARACTERS);
        assert_memory_equal(moved[0].feet, moved[1].feet, sizeof feet);
        assert_memory_equal(moved[0].first_contacts, moved[1].first_contacts,
                            (CHARACTERS + 1) * sizeof(uint32_t));
        assert_memory_equal(moved[0].contact_normals, moved[1].contact_normals,
                            3 * moved[0].contact_count * sizeof(float));
        assert_int_equal(moved[1].first_contacts[CHARACTERS], moved[1].contact_count);
        contact_count += moved[0].contact_count;
        memcpy(feet, moved[0].feet, sizeof feet);
    }
    assert_true(contact_count > 200);
}

static sl_status refuse(void *context, sl_error *refusal) {
    return SL_FAIL(refusal, SL_LIMIT, "enough");
}

static void only_help(void *scratch, sl_spread_job *job, void *job_context) {
    job(job_context, helpers[0].scratch);
    job(job_context, scratch);
}

static void a_helper_that_is_stopped_stops_the_call(void **state) {
    sl_watch_query query = {play_a_round(), .viewers = viewers};
    sl_scratch_set_checkpoint(helpers[0].scratch, 100, refuse, NULL);
    sl_scratch_set_spreader(scratches[1], only_help, scratches[1]);
    sl_watch_result result;
    assert_int_equal(sl_instance_watch(games[1].instance, scratches[1], &query, &result, &error),
                     SL_LIMIT);
    assert_string_equal(error.message, "enough");
    assert_int_equal(sl_instance_count(games[1].instance).viewers, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(watch_is_the_same_on_any_number_of_threads, start, stop),
        cmocka_unit_test_setup_teardown(interest_is_the_same_on_any_number_of_threads, start, stop),
        cmocka_unit_test_setup_teardown(move_is_the_same_on_any_number_of_threads, start, stop),
        cmocka_unit_test_setup_teardown(a_helper_that_is_stopped_stops_the_call, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
