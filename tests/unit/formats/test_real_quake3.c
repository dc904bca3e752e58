/* The 50 maps of OpenArena 0.8.1, against known figures and against their own brushes. */
#include "alike.h"
#include "raw_map.h"

#include "support/random.h"

#include <glob.h>

/* The reader welds corners that are up to 0.02 apart. */
#define MARGIN 0.05

enum {
    LINES_PER_SPAWN = 8
};

/* All seven layers, so that a line stops at whatever stops a shot. */
static const sl_sight_query shot = {.hits = true, .layers = {true, 0x7F}};

typedef struct known_map {
    const char *name;
    size_t file_bytes, solid_brushes; /* These tell this build of the map from others. */
    size_t cells, portals, large_portals;
    double portal_area;
} known_map;

static const known_map known_maps[] = {
    {"oa_bases3cl.bsp", 976908, 233, 172, 338, 338, 28688456},
    {"q3dm6ish.bsp", 797112, 436, 247, 535, 533, 6383423},
    {"oa_dm7.bsp", 1614412, 359, 282, 714, 714, 14855338},
    {"aggressor.bsp", 858824, 824, 330, 749, 749, 7200636},
    {"oa_dm1.bsp", 1404976, 516, 422, 1008, 1008, 7380843},
    {"kaos.bsp", 2801244, 1282, 931, 2090, 2090, 26968486},
    {"oa_rpg3dm2.bsp", 2661676, 1800, 1473, 4027, 4027, 21887401},
    {"oasago2.bsp", 5980356, 2150, 2280, 6114, 6112, 197752320},
};

static double area_of(const sl_mesh *outline) {
    double sum[3] = {0};
    for (size_t i = 0; i < outline->vertex_count; i++) {
        const float *a = outline->vertices + 3 * i;
        const float *b = outline->vertices + 3 * ((i + 1) % outline->vertex_count);
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3;
            int v = (axis + 2) % 3;
            sum[axis] += (double)a[u] * b[v] - (double)a[v] * b[u];
        }
    }
    return sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]) / 2;
}

static void cells_and_portals_match_the_known_figures(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(known_maps); i++) {
        const known_map *known = &known_maps[i];
        const char *path = outside_path("SIGHTLINE_TEST_MAPS", known->name);
        raw_map map = raw_map_read(path);
        assert_int_equal(map.size, known->file_bytes);
        assert_int_equal(raw_map_solid_brushes(&map), known->solid_brushes);
        free(map.data);

        const sl_description *world = load(path);
        size_t large_portals = 0;
        double total_area = 0;
        for (size_t j = 0; j < world->portal_count; j++) {
            double area = area_of(&loaded_scene()->portals[j].mesh);
            large_portals += area >= 1;
            total_area += area;
        }
        assert_int_equal(world->cluster_count, known->cells);
        assert_int_equal(world->portal_count, known->portals);
        assert_int_equal(large_portals, known->large_portals);
        assert_near(total_area, known->portal_area, 1e-4 * known->portal_area);
    }
}

typedef struct survey {
    rng random;
    const char *path;
    raw_map map;
    const sl_description *world;
    size_t spawns;
    size_t lines_through_clip;
    size_t floors_on_clip;
} survey;

static void check_cell(const survey *maps, const float point[3]) {
    int32_t number = raw_map_locate(&maps->map, point);
    require(number >= 0 && (size_t)number < maps->world->cluster_count);
    const sl_cluster *cell = &loaded_scene()->clusters[number];
    for (size_t i = 0; i < cell->plane_count; i++) {
        const double *plane = cell->planes + 4 * i;
        assert_true(plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3] <
                    0.01);
    }
}

/* A line stops no later than the first solid brush, and sooner only at a patch or another model. */
static void check_line(survey *maps, const float from[3], const float to[3]) {
    sl_sight_result hit = sight_with(from, to, shot);
    double fraction = hit.statuses[0] == SL_SIGHT_BLOCKED ? hit.fractions[0] : INFINITY;
    double latest = raw_map_trace(&maps->map, from, to, RAW_SOLID, -MARGIN);
    double earliest = raw_map_trace(&maps->map, from, to, RAW_SOLID, MARGIN);
    bool explained = fraction >= earliest;
    if (!explained) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = from[axis] + (float)fraction * (to[axis] - from[axis]);
        }
        explained = raw_map_near_patch(&maps->map, point) ||
                    strstr(maps->world->objects[hit.objects[0]].name, "func_");
    }
    if (fraction > latest || !explained) {
        fail_msg("%s: from %g,%g,%g to %g,%g,%g stops at %g, but the brushes say %g to %g",
                 maps->path, from[0], from[1], from[2], to[0], to[1], to[2], fraction, earliest,
                 latest);
    }
    maps->lines_through_clip +=
        raw_map_trace(&maps->map, from, to, RAW_PLAYER_CLIP, -MARGIN) < fmin(fraction, 1);
}

/* The ground is no lower than the first brush that stops a player, unless that is sky. */
static void check_floor(survey *maps, const float point[3]) {
    const float *bottom = XYZ(point[0], point[1], point[2] - 4096);
    double solid = raw_map_trace(&maps->map, point, bottom, RAW_SOLID, -MARGIN);
    double clip = raw_map_trace(&maps->map, point, bottom, RAW_PLAYER_CLIP, -MARGIN);
    if (raw_map_trace(&maps->map, point, point, RAW_SOLID | RAW_PLAYER_CLIP, MARGIN) == 0 ||
        isinf(fmin(solid, clip))) {
        return;
    }
    sl_sight_result hit = sight_with(point, bottom, shot);
    if (solid <= clip && !(maps->world->objects[hit.objects[0]].flags & SL_OBJECT_GROUND)) {
        return;
    }
    double lowest = point[2] - 4096 * fmin(solid, clip);
    float height = ground_at(point);
    if (!(height >= lowest)) {
        fail_msg("%s: under %g,%g,%g the ground is %g, but a brush is at %g", maps->path, point[0],
                 point[1], point[2], height, lowest);
    }
    maps->floors_on_clip += clip < solid;
}

static void check_spawn(survey *maps, sl_box box) {
    /* Off the grid, on which the designer's planes lie. */
    const float *eye = XYZ(box.min[0] + 15.37F, box.min[1] + 15.21F, box.min[2] + 24.43F);
    maps->spawns++;
    check_cell(maps, eye);
    assert_true(ground_at(eye) < eye[2]);
    for (int i = 0; i < LINES_PER_SPAWN; i++) {
        float target[3];
        for (int axis = 0; axis < 3; axis++) {
            target[axis] = eye[axis] + rng_between(&maps->random, -600, 600);
        }
        check_line(maps, eye, target);
        if (sight_with(eye, target, shot).statuses[0] == SL_SIGHT_CLEAR) {
            check_floor(maps, target);
        }
    }
}

/* The liquids hold the same points as the brushes do. Returns how many were wet. */
static size_t check_liquids(survey *maps, sl_box box) {
    size_t wet = 0;
    for (int i = 0; i < 20; i++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = rng_between(&maps->random, box.min[axis] - 16, box.max[axis] + 16);
        }
        bool found = strstr(volumes_at(point), "textures/");
        if (found !=
            (raw_map_trace(&maps->map, point, point, RAW_LIQUID, found ? MARGIN : -MARGIN) == 0)) {
            fail_msg("%s: the brushes disagree about liquid at %g,%g,%g", maps->path, point[0],
                     point[1], point[2]);
        }
        wet += found;
    }
    return wet;
}

static void every_map_loads_and_agrees_with_its_brushes(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob(outside_path("SIGHTLINE_TEST_MAPS", "*.bsp"), 0, NULL, &paths), 0);
    assert_int_equal(paths.gl_pathc, 50);
    survey maps = {.random = rng_seeded(4)};
    size_t wet = 0;
    size_t triggers = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        maps.path = paths.gl_pathv[i];
        maps.map = raw_map_read(maps.path);
        maps.world = load(maps.path);
        if (maps.world->warning_count > 0) {
            fail_msg("%s", maps.world->warnings[0]);
        }
        assert_string_equal(maps.world->layer_names[5], "spawn");
        for (size_t j = 0; j < maps.world->object_count; j++) {
            if (maps.world->objects[j].layers == 1 << 5) {
                check_spawn(&maps, maps.world->objects[j].bounds);
            }
        }
        for (size_t j = 0; j < maps.world->volume_count; j++) {
            const sl_volume_info *volume = &maps.world->volumes[j];
            triggers += volume->kind == SL_VOLUME_TRIGGER;
            wet += volume->kind == SL_VOLUME_TRIGGER ? 0 : check_liquids(&maps, volume->bounds);
            assert_true(volume->bounds.min[2] > -1e5);
        }
        free(maps.map.data);
    }
    globfree(&paths);
    printf("%zu lines passed through clip brushes, and %zu points stood on them\n",
           maps.lines_through_clip, maps.floors_on_clip);
    assert_int_equal(maps.spawns, 1382);
    assert_int_equal(triggers, 396);
    assert_true(wet > 300);
    assert_true(maps.lines_through_clip > 100 && maps.floors_on_clip > 10);
}

static void weapon_clip_hides_nothing(void **state) {
    (void)state;
    const float *from = XYZ(711.8F, 483.2F, 370);
    const float *to = XYZ(-730.6F, 260.4F, 370);
    const sl_description *world = load(outside_path("SIGHTLINE_TEST_MAPS", "am_galmevish.bsp"));
    assert_false(is_blocked(from, to));
    sl_sight_result hit = sight_with(from, to, shot);
    require(hit.statuses[0] == SL_SIGHT_BLOCKED);
    assert_string_equal(world->objects[hit.objects[0]].name, "world weapon_clip");
}

static void a_door_that_starts_open_has_left_its_doorway(void **state) {
    (void)state;
    load(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"));
    assert_true(ground_at(XYZ(-184, 1416, 20)) < -16);
    assert_box(object_named("func_door *2 t3 solid")->bounds, XYZ(-538, 1360, -16),
               XYZ(-298, 1472, -4), 1e-3);
}

static void a_space_map_has_its_jump_pads_teleporters_and_kill_volume(void **state) {
    const sl_description *world = load(outside_path("SIGHTLINE_TEST_MAPS", "wrackdm17.bsp"));
    assert_int_equal(world->volume_count, 18);
    assert_string_equal(world->volumes[0].name, "trigger_push *1");
    assert_memory_equal(world->volumes[0].target, XYZ(700, 0, 416), 3 * sizeof(float));
    assert_string_equal(sl_key_value(world->volume_keys, 5, "dmg"), "999");
    assert_string_equal(sl_key_value(world->volume_keys, 6, "classname"), "trigger_teleport");
    assert_string_equal(sl_key_value(world->volume_keys, 6, "target.angle"), "-90");
    assert_string_equal(volumes_at(XYZ(0, 0, world->volumes[5].bounds.min[2] + 1)),
                        "trigger_hurt *6");
}

static void an_exported_map_gives_the_same_answers(void **state) {
    assert_survives_export(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_and_portals_match_the_known_figures),
        cmocka_unit_test(every_map_loads_and_agrees_with_its_brushes),
        cmocka_unit_test(weapon_clip_hides_nothing),
        cmocka_unit_test(a_door_that_starts_open_has_left_its_doorway),
        cmocka_unit_test(a_space_map_has_its_jump_pads_teleporters_and_kill_volume),
        cmocka_unit_test(an_exported_map_gives_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
