#include "same_answers.h"
#include "support/check.h"

static void each_world_answers_as_the_library_does(void **state) {
    (void)state;
    static const char terrain[] = SIGHTLINE_SOURCE_DIR "/deploy/sample/terrain.obj";
    char named[4096];
    snprintf(named, sizeof named, "hills=%s", terrain);
    test_daemon daemon = daemon_start(WORDS(sample_world, named));
    sl_client *client = daemon_connect(&daemon);
    rng random = rng_seeded(4);
    assert_same_answers(client, "sample", sample_world, &random, 1000);
    assert_same_answers(client, "hills", terrain, &random, 200);
    sl_client_destroy(client);
    daemon_stop(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_world_answers_as_the_library_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
