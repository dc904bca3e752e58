/* Characters that run and jump through real levels.
 *
 * Usage: test_move_levels [MOVES FILE...]. The moves are for each file. */
#include "oracle/places.h"
#include "roaming.h"
#include "support/files.h"
#include "unit/formats/raw_map.h"
#include "unit/walking/fixture.h"

#include <sightline/formats.h>

static size_t moves = 4000;

typedef struct level {
    places standing;
    raw_map map; /* Empty unless it is Quake's. */
} level;

static void spawn(void *data, rng *random, float feet[3]) {
    const places *standing = &((const level *)data)->standing;
    places_pick(standing, random, feet);
    feet[standing->reference->scene->up == SL_AXIS_Y ? 1 : 2] -=
        (float)(0.8 * standing->eye_height);
}

/* A compiled map is sealed, so no line from within it misses every solid brush. */
static bool is_outside(const raw_map *map, const float point[3]) {
    for (int way = 0; way < 6; way++) {
        float far[3] = {point[0], point[1], point[2]};
        far[way / 2] += way % 2 ? 1e6F : -1e6F;
        if (isinf(raw_map_trace(map, point, far, RAW_SOLID, 0))) {
            return true;
        }
    }
    return false;
}

/* In or through a brush that blocks it, or into a leaf that has no cluster. The compiler makes two
 * kinds of such leaves that nothing guards. One is the inside of a brush that blocks sight alone.
 * The other is outside the map, where some leaves do have a cluster, so that a spawn can be there.
 */
static bool is_astray(void *data, const float from[3], const float to[3]) {
    const raw_map *map = &((const level *)data)->map;
    return raw_map_trace(map, from, to, RAW_SOLID | RAW_PLAYER_CLIP, 0) <= 1 ||
           (raw_map_locate(map, from) >= 0 && raw_map_locate(map, to) < 0 &&
            !raw_map_in_passable_brush(map, to) && !is_outside(map, from));
}

static void no_character_goes_astray(void **state) {
    const char *path = *state;
    bool is_quake = strstr(path, ".bsp");
    sl_scene *scene;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    oracle reference = oracle_create(scene);
    level self = {places_create(&reference), is_quake ? raw_map_read(path) : (raw_map){0}};
    float height = is_quake ? 56 : (float)self.standing.eye_height;
    roaming setup = {load_world(path),
                     &reference,
                     {.radius = height * 15 / 56,
                      .height = height,
                      .step = height * 18 / 56,
                      .max_slope_degrees = {true, 45}},
                     moves,
                     spawn,
                     is_quake ? is_astray : NULL,
                     &self};
    rng random = rng_seeded(5);
    roaming_tally tally = {0};
    roam(&setup, &random, &tally);
    printf("%zu grounded, %zu airborne, %zu steep; %zu hindered\n",
           tally.statuses[SL_MOVE_GROUNDED], tally.statuses[SL_MOVE_AIRBORNE],
           tally.statuses[SL_MOVE_STEEP], tally.hindered);
    assert_true(tally.statuses[SL_MOVE_GROUNDED] > moves / 20 && tally.hindered > 0);
    free(self.map.data);
    places_destroy(&self.standing);
    oracle_destroy(&reference);
    sl_scene_destroy(scene);
}

static int run_in(const char *path) {
    const struct CMUnitTest tests[] = {
        {path, no_character_goes_astray, NULL, clear_scene, (void *)path}};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv) {
    int failures = sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) != SL_OK;
    if (argc > 2) {
        moves = strtoul(argv[1], NULL, 10);
        for (int i = 2; i < argc; i++) {
            failures += run_in(argv[i]);
        }
    } else {
        failures += run_in(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"));
        failures += run_in(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm4.bsp"));
        failures += run_in(outside_path("SIGHTLINE_TEST_DATA", "levels/recast/nav_test.obj"));
    }
    sl_scratch_destroy(scratch);
    return failures != 0;
}
