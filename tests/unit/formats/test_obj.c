#include "allocations.h"
#include "loading.h"

#include "support/random.h"

#define TRIANGLE "v 0 0 0\nv 0 0 1\nv 1 0 0\nf -3 -2 -1\n"

typedef struct text {
    char bytes[1 << 14];
    size_t length;
} text;

__attribute__((format(printf, 2, 3))) static void append(text *obj, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    obj->length += (size_t)vsnprintf(obj->bytes + obj->length, sizeof obj->bytes - obj->length,
                                     format, arguments);
    va_end(arguments);
    require(obj->length < sizeof obj->bytes);
}

static const sl_description *load_obj(const char *obj) {
    return load(write_text("level.obj", obj));
}

static void append_room(text *obj, const char *name, int min_x, int max_x) {
    append(obj, "o %s\n", name);
    for (int i = 0; i < 8; i++) {
        append(obj, "v %d %d %d\n", i & 1 ? max_x : min_x, i & 2 ? 3 : 0, i & 4 ? 5 : -5);
    }
    append(obj, "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\n"
                "f -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n");
}

/* From west to east: a porch, an arch, a hall, a gate and a vault. */
static const char *house(void) {
    static text obj;
    obj.length = 0;
    append_room(&obj, "entry-porch", -12, -10);
    append_room(&obj, "Great hall-CLUSTER", -10, 0);
    append_room(&obj, "vault-cluster_Cube.003", 0, 10);
    append(&obj, "o arch-portal\nv -10 0 -1\nv -10 2 -1\nv -10 2 1\nv -10 0 1\nf -4 -3 -2 -1\n"
                 "o gate-door.001\nv 0 0 -1\nv 0 2 -1\nv 0 2 1\nv 0 0 1\nf -4 -3 -2 -1\n"
                 "o gold-marker\nv 5 1 0\no silver-marker\nv 1 1 4\no rug\nusemtl wool\n" TRIANGLE);
    return obj.bytes;
}

static void names_make_clusters_portals_and_doors(void **state) {
    (void)state;
    const sl_description *world = load_obj(house());
    assert_int_equal(world->warning_count, 0);
    assert_int_equal(world->cluster_count, 3);
    assert_int_equal(world->clusters[0].flags, SL_CLUSTER_PORCH);
    assert_string_equal(world->clusters[1].name, "Great hall");
    assert_int_equal(world->clusters[1].flags, 0);
    assert_int_equal(world->portal_count, 2);
    assert_int_equal(world->portals[0].flags, 0);
    assert_int_equal(world->portals[1].flags, SL_PORTAL_DOOR);
    assert_int_equal(world->triangle_count, 1);
    assert_true(sees(XYZ(-20, 1, 0), XYZ(1, 0, 0), NULL, "gold"));
    assert_false(sees(XYZ(-20, 1, 0), XYZ(1, 0, 0), NULL, "silver"));
    assert_false(sees(XYZ(-20, 1, 0), XYZ(1, 0, 0), "gate", "gold"));
    assert_false(sees(XYZ(20, 1, 0), XYZ(-1, 0, 0), NULL, "gold"));
}

static void roles_survive_the_tails_that_exporters_add(void **state) {
    (void)state;
    static const struct {
        const char *written, *reported;
        uint32_t flags;
        size_t warning_count;
    } names[] = {
        {"spawn-marker", "spawn", 0, 0},
        {"Spawn-MARKER.001", "Spawn", 0, 0},
        {"spawn-marker_Cube.003", "spawn", 0, 0},
        {"spawn-marker.002_Plane", "spawn", 0, 0},
        {"spawn-marker_spawn-marker", "spawn", 0, 0},
        {"spawn-marker_W\xC3\xBCrfel.001", "spawn", 0, 0},
        {"side-walk-marker", "side-walk", 0, 0},
        {"floor-walk", "floor", SL_OBJECT_GROUND | SL_OBJECT_HIDDEN, 0},
        {"Room #2", "Room #2", SL_OBJECT_SOLID, 0},
        {"front-doorstep", "front-doorstep", SL_OBJECT_SOLID, 0},
        {"front-door_frame", "front-door_frame", SL_OBJECT_SOLID, 1},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text obj = {0};
        append(&obj, "o %s\n" TRIANGLE "o lawn\n" TRIANGLE, names[i].written);
        assert_int_equal(load_obj(obj.bytes)->warning_count, names[i].warning_count);
        assert_int_equal(object_named(names[i].reported)->flags, names[i].flags);
    }
}

static void a_walk_mesh_is_the_only_ground_and_blocks_no_sight(void **state) {
    (void)state;
    load_obj("o path-walk\n" TRIANGLE "o shelf\nv 0 2 0\nv 0 2 1\nv 1 2 0\nf 4 5 6\n");
    assert_near(ground_at(XYZ(0.25F, 5, 0.25F)), 0, 0);
    assert_true(is_blocked(XYZ(0.25F, 3, 0.25F), XYZ(0.25F, 1, 0.25F)));
    assert_false(is_blocked(XYZ(0.25F, 1, 0.25F), XYZ(0.25F, -1, 0.25F)));
}

static void groups_are_objects_unless_they_sort_an_objects_faces(void **state) {
    (void)state;
    assert_int_equal(load_obj("g a\n" TRIANGLE "g b\n" TRIANGLE "g a\n" TRIANGLE)->object_count, 2);
    assert_int_equal(object_named("a")->triangle_count, 2);
    load_obj("o tower\ng brick\n" TRIANGLE "g slate\n" TRIANGLE "g flag-marker\n" TRIANGLE);
    assert_int_equal(object_named("tower")->triangle_count, 2);
    assert_int_equal(object_named("flag")->flags, 0);
    load(write_text("moon-walk.OBJ", TRIANGLE));
    assert_int_equal(object_named("moon-walk")->flags, SL_OBJECT_SOLID);
}

static void materials_become_surfaces(void **state) {
    (void)state;
    const sl_description *world =
        load_obj(TRIANGLE "usemtl unused\nusemtl Material #25\nv 5 0 0\nv 5 0 1\nv 6 0 0\nf 4 5 6");
    assert_int_equal(world->surface_count, 2);
    assert_string_equal(world->surface_names[0], "default");
    assert_string_equal(world->surface_names[1], "Material #25");
    assert_int_equal(ground_with(XYZ(5, 1, 0), (sl_ground_query){0}).surfaces[0], 1);
}

static void every_ordinary_spelling_gives_the_same_world(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "\xEF\xBB\xBFv 0 0 0\nv 0 0 .5\nv .5 0 0\no Great hall\nf 1 2 3\n",
        "o Great hall\r\nv 0 0 0\r\nv 0 0 0.5\r\n\r\nv 0.5 0 0\r\nf 1 2 3\r\n",
        "o Great hall\rv 0 0 0\rv 0 0 0.5\rv 0.5 0 0\rf 1 2 3",
        "  o  Great hall \n\tv\t0\t0\t0\n v 0  0  0.5 \n v 0.5 0 0\n\tf 1\t2 3\t\n",
        "o Great hall\nv 0. +0 0e0\nv 0 0 5E-01\nv +.5 0 0\nf -3 -2 -1",
        "# C:\\\no Great hall # big\nv 0 0 0 # a\nv 0 0 0.5#b\nv 0.5 0 0\nf 1 2 3 # c\n",
        "o Great hall\nv 0 \\\n0 0\nv 0 0 \\ \r\n 0.5\nv 0.5 0 0\nf 1\\\n2\\\n3\n",
        "o Great hall\nv 0 0 0 1 0 0\nv 0 0 0.5 0 1 0 1\nv 0.5 0 0 1\nf 1 2 3\n",
        "mtllib gone.mtl\ng Great hall\nv 0 0 0\nv 0 0 .5\nv .5 0 0\ns off\nl 1 2\nf 1 2 3\n",
        "o Great hall\nv 0 0 0\nv 0 0 .5\nv .5 0 0\nvt 0 0\nvn 0 1 0\ng a\nf 1/1 2//1 3/1/1\n",
        "O Great hall\nV 0 0 0\nV 0 0 0.5\nV 0.5 0 0\nF 1 2 3\n",
    };
    uint64_t hash = load_obj("o Great hall\nv 0 0 0\nv 0 0 0.5\nv 0.5 0 0\nf 1 2 3\n")->hash;
    assert_box(object_named("Great hall")->bounds, XYZ(0, 0, 0), XYZ(0.5F, 0, 0.5F), 0);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (load_obj(spellings[i])->hash != hash) {
            fail_msg("spelling %zu gives another world", i);
        }
    }
}

static void errors_name_the_file_the_line_and_the_cause(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"v 0 0 0\nv 1 2\n", "level.obj:2: a vertex needs 3 coordinates, but this has 2"},
        {"\r\nv 0 \\\r\n0 0\r\nv 1,5 0 0", "level.obj:4: \"1,5\" is not a number; use a decimal"},
        {"v 0 nan 0", "level.obj:1: the coordinate \"nan\" is not finite"},
        {"v 0 1e39 0", "level.obj:1: the coordinate \"1e39\" is not finite"},
        {"v 0 0 1.#INF", "level.obj:1: \"1.#INF\" is not a number"},
        {"v 1 2 3 4 5 6 7 8 9", "level.obj:1: 9 numbers are too many"},
        {"v0 0 0", "level.obj:1: \"v0\" is not an OBJ statement"},
        {TRIANGLE "f 1 2 97", "level.obj:5: face uses vertex 97 of 3"},
        {TRIANGLE "f 1 2 -4", "level.obj:5: face uses vertex -4 of 3"},
        {TRIANGLE "f 0 1 2", "level.obj:5: face uses vertex 0 of 3; they count from 1"},
        {TRIANGLE "f 1 2 3.0", "level.obj:5: \"3.0\" is not a vertex number"},
        {TRIANGLE "f 1 2", "level.obj:5: a face needs 3 corners"},
        {TRIANGLE "o gate-door\n" TRIANGLE, "level.obj:5: "},
        {"", "level.obj: has no faces"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(write_text("level.obj", mistakes[i][0]), SL_INVALID, mistakes[i][1]);
    }
    assert_refused(write_file("wide.obj", "\xFF\xFEv\0 \0", 6), SL_INVALID, "UTF-16");
    assert_refused("absent.obj", SL_IO, "absent.obj: cannot be read: No such file");
    assert_refused("level.blend", SL_UNSUPPORTED, "\".blend\"; those known are .obj");
}

static void long_names_and_faces_are_refused(void **state) {
    (void)state;
    text obj = {0};
    append(&obj, "o %0*d\n" TRIANGLE, SL_MAX_NAME_BYTES + 1, 0);
    assert_refused(write_text("level.obj", obj.bytes), SL_LIMIT, "level.obj:1: the name is longer");
    obj.length = 0;
    append(&obj, TRIANGLE "f");
    for (int i = 0; i < 4096; i++) {
        append(&obj, " %d", 1 + i % 3);
    }
    assert_int_equal(load_obj(obj.bytes)->triangle_count, 4095);
    append(&obj, " 2");
    assert_refused(write_text("level.obj", obj.bytes), SL_LIMIT, "at most 4096 corners");
}

static void what_is_left_out_is_warned_of(void **state) {
    (void)state;
    const sl_description *world = load_obj(TRIANGLE "surf 0 1 0 1 1 2 3\no hall-cluster\n");
    assert_int_equal(world->warning_count, 2);
    assert_contains(world->warnings[0], "level.obj:5: free-form surfaces are left out");
    assert_contains(world->warnings[1], "level.obj:6: \"hall-cluster\" has no faces");
}

static void a_concave_face_keeps_its_doorway(void **state) {
    (void)state;
    for (int order = 0; order < 16; order++) {
        text obj = {0};
        append(&obj,
               "v 5 -3 0\nv 5 -1 0\nv 5 -1 2\nv 5 1 2\nv 5 1 0\nv 5 3 0\nv 5 3 3\nv 5 -3 3\nf");
        for (int i = 0; i < 8; i++) {
            append(&obj, " %d", 1 + (order < 8 ? order + i : order - i) % 8);
        }
        assert_int_equal(load_obj(obj.bytes)->triangle_count, 6);
        assert_false(is_blocked(XYZ(0, 0, 1), XYZ(10, 0, 1)));
        assert_true(is_blocked(XYZ(0, 2, 1), XYZ(10, 2, 1)));
        assert_true(is_blocked(XYZ(0, 0, 2.5F), XYZ(10, 0, 2.5F)));
        sl_sight_query hits = {.hits = true};
        assert_near(sight_with(XYZ(0, 2, 1), XYZ(10, 2, 1), hits).fractions[0], 0.5, 0);
        assert_near(sight_with(XYZ(0, 0, 2.5F), XYZ(10, 0, 2.5F), hits).fractions[0], 0.5, 0);
    }
}

/* Skylines on a grid have many corners in line and many repeated, and an obvious inside. */
static void random_concave_faces_cover_exactly_their_inside(void **state) {
    (void)state;
    enum {
        COLUMNS = 8,
        CORNERS = 4 * COLUMNS
    };
    rng random = rng_seeded(3);
    for (int round = 0; round < 300; round++) {
        int ends[2][COLUMNS];
        text obj = {0};
        for (int x = 0; x < COLUMNS; x++) {
            ends[0][x] = 1 + (int)rng_below(&random, 3);
            append(&obj, "v %d 0 %d\nv %d 0 %d\n", x, ends[0][x], x + 1, ends[0][x]);
        }
        for (int x = COLUMNS - 1; x >= 0; x--) {
            ends[1][x] = -(int)rng_below(&random, 3);
            append(&obj, "v %d 0 %d\nv %d 0 %d\n", x + 1, ends[1][x], x, ends[1][x]);
        }
        append(&obj, "f");
        for (int i = 0; i < CORNERS; i++) {
            append(&obj, " %d", 1 + (round + i) % CORNERS);
        }
        assert_int_equal(load_obj(obj.bytes)->triangle_count, CORNERS - 2);
        for (int i = 0; i < 20 * COLUMNS; i++) {
            int column = i % COLUMNS;
            float x = (float)column + rng_between(&random, 0.01, 0.99);
            float z = rng_between(&random, -3, 4);
            bool inside = z <= (float)ends[0][column] && z >= (float)ends[1][column];
            assert_int_equal(is_blocked(XYZ(x, 1, z), XYZ(x, -1, z)), inside);
            assert_int_equal(!isnan(ground_at(XYZ(x, 1, z))), inside);
        }
    }
}

#define ROOM_FACES "f 1 2 3 4\nf 8 7 6 5\n"

static void declared_axes_and_winding_give_the_same_floor(void **state) {
    (void)state;
    load_obj("v 0 2 0\nv 0 2 4\nv 8 2 4\nv 8 2 0\nv 0 5 0\nv 0 5 4\nv 8 5 4\nv 8 5 0\n" ROOM_FACES);
    assert_near(ground_at(XYZ(6, 3, 1)), 2, 0);
    assert_true(isnan(ground_at(XYZ(1, 3, 6))));

    const char *z_up = write_text("z.obj", "v 0 0 2\nv 0 -4 2\nv 8 -4 2\nv 8 0 2\n"
                                           "v 0 0 5\nv 0 -4 5\nv 8 -4 5\nv 8 0 5\n" ROOM_FACES);
    assert_contains(load(z_up)->warnings[0], "the up axis is probably Z");
    load_with(z_up, (sl_read_options){.up_stated = true, .up = SL_AXIS_Z});
    assert_near(ground_at(XYZ(6, -1, 3)), 2, 0);
    assert_true(isnan(ground_at(XYZ(1, -6, 3))));

    load_with(write_text("left.obj", "v 0 2 0\nv 0 2 -4\nv 8 2 -4\nv 8 2 0\n"
                                     "v 0 5 0\nv 0 5 -4\nv 8 5 -4\nv 8 5 0\n" ROOM_FACES),
              (sl_read_options){.clockwise = true});
    assert_near(ground_at(XYZ(6, 3, -1)), 2, 0);
    assert_true(isnan(ground_at(XYZ(1, 3, -6))));
    assert_contains(load_obj("v 0 2 0\nv 0 2 -4\nv 8 2 -4\nf 1 2 3")->warnings[0], "winding");

    /* A world file turns both back into the first room. */
    static const char *const entries[] = {
        "{'version': 1, 'up': 'y', 'files': [{'path': 'z.obj', 'up': 'z'}]}",
        "{'version': 1, 'files': [{'path': 'left.obj', 'winding': 'clockwise', 'scale': "
        "[1,1,-1]}]}",
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        load(write_json("room.json", entries[i]));
        assert_near(ground_at(XYZ(6, 3, 1)), 2, 0);
        assert_true(isnan(ground_at(XYZ(1, 3, 6))));
    }
}

static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    (void)state;
    const char *obj = house();
    load_damaged(write_text("cut.obj", obj), "cut.obj", "cut.obj", obj, strlen(obj));
}

static void a_material_file_may_be_damaged_or_meet_a_lack_of_memory(void **state) {
    static const char paints[] = "newmtl stone\nd 1\nnewmtl glass\nd 0.5\nmap_d -bm 1 leaf.png\n";
    const char *path = write_text("painted.obj", "mtllib input.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 0\n"
                                                 "usemtl stone\nf 1 2 3\nusemtl glass\nf 1 2 3\n");
    write_text("input.mtl", "");
    uint64_t opaque = load(path)->hash;
    write_text("input.mtl", paints);
    assert_true(load(path)->hash != opaque);
    assert_survives_lack_of_memory(path);
    assert_int_equal(load_damaged(path, "painted.obj", "input.mtl", paints, strlen(paints)),
                     strlen(paints));
}

static void running_out_of_memory_fails_cleanly(void **state) {
    assert_survives_lack_of_memory(
        write_text("parts.obj", "v 0 0 0\nv 0 0 4\nv 1 0 1\nv 4 0 0\nf 1 2 3 4\n"
                                "g rug\nusemtl wool\nf 1 2 3\ng path-walk\nf 1 2 4\no "
                                "key-marker\nv 1 1 1\no a-door_frame\nf 1 2 3\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_make_clusters_portals_and_doors),
        cmocka_unit_test(roles_survive_the_tails_that_exporters_add),
        cmocka_unit_test(a_walk_mesh_is_the_only_ground_and_blocks_no_sight),
        cmocka_unit_test(groups_are_objects_unless_they_sort_an_objects_faces),
        cmocka_unit_test(materials_become_surfaces),
        cmocka_unit_test(every_ordinary_spelling_gives_the_same_world),
        cmocka_unit_test(errors_name_the_file_the_line_and_the_cause),
        cmocka_unit_test(long_names_and_faces_are_refused),
        cmocka_unit_test(what_is_left_out_is_warned_of),
        cmocka_unit_test(a_concave_face_keeps_its_doorway),
        cmocka_unit_test(random_concave_faces_cover_exactly_their_inside),
        cmocka_unit_test(declared_axes_and_winding_give_the_same_floor),
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(a_material_file_may_be_damaged_or_meet_a_lack_of_memory),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
