/* Levels of other games, through the daemon. It needs the outside data. */
#include "same_after_export.h"
#include "same_answers.h"
#include "support/check.h"
#include "support/files.h"

#include <sightline/formats.h>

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

static void real_levels_keep_their_hash_through_an_upload(void **state) {
    (void)state;
    test_daemon daemon = daemon_start(WORDS(paths[0], paths[1], paths[2]));
    sl_client *client = daemon_connect(&daemon);
    sl_batch *batch = new_batch(NULL);
    sl_worlds_result loaded;
    sl_error error;
    sl_batch_add_worlds(batch);
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
    assert_ok(sl_batch_get_worlds(batch, 0, &loaded, &error), &error);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        sl_scene *scene = NULL;
        uint64_t hash = 0;
        assert_ok(sl_scene_read(paths[i], NULL, &scene, &error), &error);
        assert_ok(sl_client_upload(client, "copy", scene, PATIENCE_MS, &hash, &error), &error);
        assert_int_equal(hash, loaded.worlds[i].hash);
        sl_scene_destroy(scene);
    }
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    daemon_stop(&daemon);
}

static void real_levels_keep_their_answers_through_an_export(void **state) {
    (void)state;
    test_daemon daemon = daemon_start(WORDS(paths[0], paths[1]));
    assert_same_after_export(&daemon, "oa_dm1");
    assert_same_after_export(&daemon, "street");
    daemon_stop(&daemon);
}

int main(void) {
    paths[0] = outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp");
    paths[1] = outside_path("SIGHTLINE_TEST_DATA", "nel/street/street.ig");
    paths[2] = outside_path("SIGHTLINE_TEST_DATA", "levels/recast/dungeon.obj");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_levels_answer_as_the_library_does),
        cmocka_unit_test(real_levels_keep_their_hash_through_an_upload),
        cmocka_unit_test(real_levels_keep_their_answers_through_an_export),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
