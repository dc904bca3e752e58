#include "alike.h"

#define SAMPLE SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json"

static const char *export_loaded(void) {
    sl_error error;
    assert_ok(sl_scene_write(loaded_scene(), write_text("out.obj", ""),
                             &(sl_write_options){.overwrite = true}, &error),
              &error);
    return write_text("again.json",
                      "{\"version\": 1, \"up\": \"z\", \"files\": [{\"path\": \"out.obj\"}]}");
}

static void the_sample_gives_the_same_answers(void **state) {
    assert_survives_export(SAMPLE);
}

static void awkward_names_nested_systems_and_mirrors_survive(void **state) {
    assert_survives_export(write_json(
        "awkward.json",
        "{'version': 1, 'up': 'z', 'layers': ['a b', '#', ''], 'tolerance': 0.01, 'systems': ["
        "{'name': 'ship *', 'yaw_degrees': 33, 'position': [1000, 0, 0]}, {'name': 'cabin', "
        "'parent': 'ship *', 'scale': [-1, 1, 1]}],"
        "'clusters': [{'name': 'hold', 'system': 'ship *', 'visible_from_parent': true, 'box': "
        "{'min': [-9, -9, 0], 'max': [9, 9, 9]}},"
        "{'name': 'hold', 'system': 'cabin', 'parent_visible': true, 'box': {'min': [-4, 0, 0], "
        "'max': [0, 4, 4]}},"
        "{'name': 'bunk-door', 'system': 'cabin', 'planes': [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, "
        "-1, 0], [1, 2, 3, -7]]}],"
        "'portals': [{'name': '[x]', 'system': 'cabin', 'door': true, 'vertices': [[0, 0, 0], [0, "
        "2, 0], [0, 0, 2]]}],"
        "'objects': [{'name': 'a\\nv 0 0 0', 'system': 'cabin', 'layers': ['#'], 'surface': 'wet # "
        "stone\\\\', 'box': {'min': [-3, 0, 0], 'max': [1, 1, 1]}},"
        "{'name': 'deck-cluster', 'system': 'ship *', 'role': 'walk', 'ground_of': 'cabin', 'box': "
        "{'min': [-9, -9, -1], 'max': [9, 9, 0]}},"
        "{'name': 'caf\\u00e9', 'system': 'cabin', 'role': 'marker', 'position': [0.5, 0.5, 0.5], "
        "'clusters': ['hold']},"
        "{'system': 'outdoors', 'movable': true, 'blocks_sight': false, 'layers': ['', 'a b'], "
        "'position': [1020, 0, 0], 'box': {'min': [0, 0, 0], 'max': [1, 1, 1]}}]}"));
}

/* Its last plane is 10^23 away, which is more than a world file can say. */
static void a_plane_far_beyond_the_world_survives(void **state) {
    assert_survives_export(write_json(
        "far.json",
        "{'version': 1, 'up': 'z', 'objects': [{'box': {'min': [1, 1, 1], 'max': [2, 2, 2]}}], "
        "'clusters': [{'planes': [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 0], [1, 2, 3, -70], "
        "[1e-9, 0, 0, -1e14]]}]}"));
}

static void the_obj_file_alone_has_the_roles(void **state) {
    size_t portal_count = load(SAMPLE)->portal_count;
    write_text("out.json", "");
    assert_int_equal(load(export_loaded())->portal_count, portal_count);
    assert_true(sees(XYZ(0, -9, 1.7F), XYZ(0, 1, 0), NULL, "coat_stand"));
    assert_false(sees(XYZ(0, -9, 1.7F), XYZ(0, 1, 0), "front", "coat_stand"));
}

static void billboards_survive(void **state) {
    const char *path = write_text("out.json", "");
    load(write_json("smoke.json", "{'version': 1, 'objects': [{'role': 'marker'}], 'billboards': "
                                  "[{'name': 'none'}, {'name': 'smoke', 'position': [0, 0, 5],"
                                  "'members': [{'position': [0.1, 2, 3], 'size': [4, 5], 'atlas': "
                                  "[0, 0.5, 1, 1], 'color': [6, 7, 8, 9]}]}]}"));
    export_loaded();
    load(path);
    const sl_billboard_set *set = &loaded_scene()->billboard_sets[1];
    assert_string_equal(set->name, "smoke");
    assert_near(set->placement[11], 5, 0);
    assert_memory_equal(set->members.pivots, ((float[]){0.1F, 2, 3}), 3 * sizeof(float));
    assert_memory_equal(set->members.sizes, ((float[]){4, 5}), 2 * sizeof(float));
    assert_near(set->members.atlas_rectangles[1], 0.5, 0);
    assert_memory_equal(set->members.colors, "\6\7\10\11", 4);
}

static void a_refusal_leaves_earlier_files_as_they_were(void **state) {
    const char *obj = write_text("mine.obj", "");
    const char *json = write_text("mine.json", "{\"version\": 1}");
    remove(obj);
    load(SAMPLE);
    sl_error error;
    assert_int_equal(sl_scene_write(loaded_scene(), obj, NULL, &error), SL_IO);
    assert_contains(error.message, "mine.json: exists already");
    assert_int_equal(sl_scene_write(loaded_scene(), json, NULL, &error), SL_UNSUPPORTED);
    assert_contains(error.message, "must end in .obj");
    assert_int_equal(sl_scene_write(loaded_scene(), SAMPLE "/out.obj", NULL, &error), SL_IO);
    assert_contains(error.message, "out.obj: cannot be written");
    assert_refused(obj, SL_IO, "No such file");
    assert_int_equal(load(json)->object_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_gives_the_same_answers),
        cmocka_unit_test(awkward_names_nested_systems_and_mirrors_survive),
        cmocka_unit_test(a_plane_far_beyond_the_world_survives),
        cmocka_unit_test(the_obj_file_alone_has_the_roles),
        cmocka_unit_test(billboards_survive),
        cmocka_unit_test(a_refusal_leaves_earlier_files_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
