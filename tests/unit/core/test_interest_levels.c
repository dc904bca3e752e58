/* Interest's promise on real levels. SIGHTLINE_TEST_PAIRS sets how many pairs are checked in all.
 */
#include "oracle/places.h"
#include "oracle/points.h"
#include "support/audit.h"
#include "support/files.h"

#include <sightline/formats.h>

#include <glob.h>

enum {
    VIEWERS = 12,
    FEW_BODIES = 48,
    BODIES = 400,
    TICKS = 8,      /* Of one match, after which everyone respawns. */
    FEW_LEVELS = 5, /* Without SIGHTLINE_TEST_PAIRS, each gets two matches. */
};

typedef struct match {
    float eyes[BODIES][3];
    float velocities[BODIES][3];
    uint64_t ids[BODIES];
} match;

/* Sizes and speeds are Quake's, in proportion to the height of an eye. */
static void play_match(audit *checker, const places *level, rng *random, size_t bodies,
                       bool looks_ahead) {
    float unit = (float)level->eye_height / 50;
    size_t up = checker->reference.scene->up == SL_AXIS_Y ? 1 : 2;
    match now = {0};
    for (size_t i = 0; i < bodies; i++) {
        float heading = rng_between(random, 0, 7);
        places_pick(level, random, now.eyes[i]);
        now.velocities[i][0] = 320 * unit * cosf(heading);
        now.velocities[i][3 - up] = 320 * unit * sinf(heading);
        now.ids[i] = i;
    }
    for (int tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < bodies; i++) {
            oracle_mover body = audit_box(i, now.eyes[i], 15 * unit);
            body.box.min[up] = (i % 2 ? -50.0F : -49.0F) * unit;
            body.box.max[up] = 6 * unit;
            for (int axis = 0; axis < 3; axis++) {
                body.velocity[axis] = now.velocities[i][axis];
                body.position[axis] = now.eyes[i][axis] += body.velocity[axis] / 32;
            }
            audit_put(checker, &body);
        }
        audit_ask(checker, &(sl_interest_query){now.ids, now.eyes[0], VIEWERS, now.velocities[0],
                                                .margin = looks_ahead ? 16 * unit : 0,
                                                .lookahead = looks_ahead ? 0.1F : 0});
    }
}

static audit_counts play_level(const char *path, size_t pairs, rng *random) {
    sl_scene *scene;
    sl_world *world;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    assert_ok(sl_world_create(scene, &world, &error), &error);
    audit *checker = audit_create(scene, world, rng_next(random));
    places level = places_create(&checker->reference);
    for (int i = 0; i < 2 || checker->counts.pairs < pairs; i++) {
        play_match(checker, &level, random, i < 2 ? FEW_BODIES : BODIES, i % 2);
    }
    audit_counts counts = checker->counts;
    printf("%s: %zu pairs, %zu hidden, of %zu with no clear line\n", path, counts.pairs,
           counts.hidden, counts.hidden + counts.spare);
    places_destroy(&level);
    audit_destroy(checker);
    sl_world_release(world);
    sl_scene_destroy(scene);
    return counts;
}

static void no_level_hides_a_visible_body(void **state) {
    const char *chosen = getenv("SIGHTLINE_TEST_PAIRS");
    size_t pairs = chosen ? strtoull(chosen, NULL, 10) : 0;
    glob_t files;
    require(glob(outside_path("SIGHTLINE_TEST_MAPS", "*.bsp"), 0, NULL, &files) == 0);
    for (int i = 0; i < 2 && getenv("SIGHTLINE_TEST_DATA"); i++) {
        const char *pattern = i == 0 ? "levels/*/*.obj" : "levels/*/*.glb";
        require(glob(outside_path("SIGHTLINE_TEST_DATA", pattern), GLOB_APPEND, NULL, &files) == 0);
    }
    rng random = rng_seeded(15);
    audit_counts all = {0};
    for (size_t i = 0; i < files.gl_pathc; i += chosen ? 1 : files.gl_pathc / FEW_LEVELS + 1) {
        audit_counts counts = play_level(files.gl_pathv[i], pairs / files.gl_pathc + 1, &random);
        all = (audit_counts){all.pairs + counts.pairs, all.hidden + counts.hidden,
                             all.spare + counts.spare};
    }
    printf("%zu pairs, %zu hidden, of %zu with no clear line\n", all.pairs, all.hidden,
           all.hidden + all.spare);
    assert_true(all.hidden > 3 * all.spare);
    globfree(&files);
}

int main(void) {
    outside_path("SIGHTLINE_TEST_MAPS", "");
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_level_hides_a_visible_body)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
