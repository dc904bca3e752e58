/* Warnings of a wrong up axis or winding, and that the flag which they name mends it. */
#include "loading.h"

/* A room of 8 by 4, from height 2 to 5, whose faces look inward. */
static const char *write_room(bool z_up, bool clockwise) {
    static const int faces[6][4] = {{1, 5, 6, 2}, {3, 4, 8, 7}, {1, 2, 4, 3},
                                    {5, 7, 8, 6}, {1, 3, 7, 5}, {2, 6, 8, 4}};
    char obj[400] = "";
    for (int i = 0; i < 8; i++) {
        int height = i & 2 ? 5 : 2;
        int depth = i & 4 ? 4 : 0;
        snprintf(obj + strlen(obj), 20, "v %d %d %d\n", i & 1 ? 8 : 0, z_up ? -depth : height,
                 z_up ? height : depth);
    }
    for (int i = 0; i < 6; i++) {
        snprintf(obj + strlen(obj), 20, "f %d %d %d %d\n", faces[i][0], faces[i][clockwise ? 3 : 1],
                 faces[i][2], faces[i][clockwise ? 1 : 3]);
    }
    return write_text("room.obj", obj);
}

static void assert_warns(const sl_description *world, const char *part) {
    assert_int_equal(world->warning_count, 1);
    assert_contains(world->warnings[0], part);
}

static void a_room_on_its_side_names_the_axis(void **state) {
    const char *path = write_room(true, false);
    assert_warns(load(path), "room.obj: looks as if it lies on its side, with Y up; try --up z");
    assert_warns(load(write_json("room.json", "{'version': 1, 'files': [{'path': 'room.obj'}]}")),
                 "try \"up\": \"z\"");
    sl_read_options z_up = {.up_stated = true, .up = SL_AXIS_Z};
    assert_int_equal(load_with(path, z_up)->warning_count, 0);
    assert_near(ground_at(XYZ(6, -1, 3)), 2, 0);
    assert_warns(load_with(write_room(false, false), z_up), "try --up y");
}

static void a_left_handed_room_names_the_winding(void **state) {
    const char *path = write_room(false, true);
    assert_warns(load(path), "try --winding cw");
    assert_warns(load(write_json("room.json", "{'version': 1, 'files': [{'path': 'room.obj'}]}")),
                 "try \"winding\": \"clockwise\"");
    sl_read_options clockwise = {.clockwise = true};
    assert_int_equal(load_with(path, clockwise)->warning_count, 0);
    assert_near(ground_at(XYZ(6, 3, 1)), 2, 0);
    assert_warns(load_with(write_room(false, false), clockwise), "try --winding ccw");
}

static void a_world_with_no_ground_names_the_flag_too(void **state) {
    assert_warns(load(write_text("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")), "--up z");
    assert_warns(load(write_text("ceiling.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")),
                 "--winding");
}

static void append_box(char *obj, const float min[3], const float max[3]) {
    for (int i = 0; i < 8; i++) {
        snprintf(obj + strlen(obj), 60, "v %g %g %g\n", (i & 1 ? max : min)[0],
                 (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]);
    }
    snprintf(obj + strlen(obj), 100,
             "f -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 "
             "-1 -3\n");
}

static void a_slab_with_a_block_on_it_is_not_doubted(void **state) {
    static const float thicknesses[] = {0.1F, 1, 4};
    static const float bottoms[] = {0, -0.05F, 0.02F};
    static const float sizes[] = {2, 5, 9};
    for (size_t i = 0; i < 27; i++) {
        char obj[1000] = "";
        float size = sizes[i / 9];
        append_box(obj, XYZ(-10, -thicknesses[i % 3], -10), XYZ(10, 0, 10));
        append_box(obj, XYZ(-size, bottoms[i / 3 % 3], -size), XYZ(size, 6, size));
        assert_int_equal(load(write_text("slab.obj", obj))->warning_count, 0);
        assert_near(ground_at(XYZ(9.5F, 9, 0)), 0, 0);
    }
}

static void a_lone_cube_is_not_doubted(void **state) {
    char obj[1000] = "";
    append_box(obj, XYZ(0, 0, 0), XYZ(4, 4, 4));
    assert_int_equal(load(write_text("block.obj", obj))->warning_count, 0);
    assert_near(ground_at(XYZ(1, 9, 1)), 4, 0);
}

static void a_furnished_room_turned_inside_out_is_doubted(void **state) {
    char obj[1000] = "";
    append_box(obj, XYZ(0, 0, 0), XYZ(8, 3, 4));
    append_box(obj, XYZ(2, 0.5F, 1), XYZ(1, 1, 2));
    assert_warns(load(write_text("furnished.obj", obj)), "try --winding cw");
}

static void what_a_world_file_spells_out_is_not_doubted(void **state) {
    const char *tower =
        "{'version': 1, 'objects': [{'box': {'min': [0, 0, 0], 'max': [1, 1, 9]}}]}";
    assert_int_equal(load(write_json("tower.json", tower))->warning_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_on_its_side_names_the_axis),
        cmocka_unit_test(a_left_handed_room_names_the_winding),
        cmocka_unit_test(a_world_with_no_ground_names_the_flag_too),
        cmocka_unit_test(a_slab_with_a_block_on_it_is_not_doubted),
        cmocka_unit_test(a_lone_cube_is_not_doubted),
        cmocka_unit_test(a_furnished_room_turned_inside_out_is_doubted),
        cmocka_unit_test(what_a_world_file_spells_out_is_not_doubted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
