/* Levels of other games, through the daemon. It needs the outside data. */
#include "same_answers.h"
#include "support/check.h"
#include "support/files.h"

static const char *paths[3];

static void real_levels_answer_as_the_library_does(void **state) {
    (void)state;
    static const char *const names[] = {"oa_dm1", "street", "dungeon"};
    test_daemon daemon = daemon_start(WORDS(paths[0], paths[1], paths[2]));
    sl_client *client = daemon_connect(&daemon);
    rng random = rng_seeded(5);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_same_answers(client, names[i], paths[i], &random, 200);
    }
    sl_client_destroy(client);
    daemon_stop(&daemon);
}

int main(void) {
    paths[0] = outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp");
    paths[1] = outside_path("SIGHTLINE_TEST_DATA", "nel/street/street.ig");
    paths[2] = outside_path("SIGHTLINE_TEST_DATA", "levels/recast/dungeon.obj");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_levels_answer_as_the_library_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
