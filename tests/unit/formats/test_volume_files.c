/* Volumes and keys, from mesh files and world files. */
#include "alike.h"
#include "allocations.h"

/* With Y up: a floor, a surface over half of it, and a box whose top has a material of its own. */
static const char pond[] =
    "o bed\nv 0 0 0\nv 0 0 4\nv 8 0 4\nv 8 0 0\nf 1 2 3 4\n"
    "o pond-Water_Plane.001\nv 0 1 0\nv 0 1 4\nv 4 1 4\nv 4 1 0\nf 5 6 7 8\n"
    "o exit-trigger\nv 6 2 1\nv 7 2 1\nv 6 3 1\nv 7 3 1\n"
    "v 6 2 2\nv 7 2 2\nv 6 3 2\nv 7 3 2\n"
    "f 9 13 15 11\nf 10 12 16 14\nf 9 10 14 13\nf 9 11 12 10\nf 13 14 16 15\n"
    "usemtl lid\nf 11 15 16 12\n"
    "o green-slime\nv 7 0 3\nv 7 1 3\nv 8 0 3\nf 17 18 19\n";

static const char harbour[] =
    "{'version': 1, 'up': 'z', 'sea_level': -2, 'systems': [{'name': 'hill', 'position': [0, 0, "
    "10]}], 'files': [{'path': 'pond.obj', 'up': 'y', 'keys': {'zone': 7}},"
    "{'path': 'pond.obj', 'up': 'y', 'system': 'hill', 'prefix': 'upper ', 'overrides': ["
    "{'material': 'lid', 'translucent': true},"
    "{'volume': 'pond', 'kind': 'lava', 'depth': 1.5, 'keys': {'damage': 0.1}},"
    "{'volume': 'exit', 'target': [1, 2, 3]}]}],"
    "'objects': [{'name': 'vat', 'role': 'slime', 'box': {'min': [20, 0, 0], 'max': [21, 1, 1]}}],"
    "'volumes': [{'name': 'pad', 'kind': 'trigger', 'position': [30, 0, 0], 'target': [0, 0, 9],"
    "'keys': {'sound': 'boing', 'tags': ['a', 1e21, {'b': null}], 'on': true},"
    "'mesh': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]], 'faces': [[0, 1, 2]]}}]}";

static int write_pond(void **state) {
    write_text("pond.obj", pond);
    return 0;
}

static const sl_description *load_json(const char *text) {
    return load(write_json("world.json", text));
}

static void meshes_named_as_volumes_stay_objects_that_block_nothing(void **state) {
    const sl_description *world = load(write_text("pond.obj", pond));
    assert_int_equal(world->warning_count, 0);
    assert_int_equal(world->object_count, 4);
    assert_int_equal(object_named("green-slime")->first_triangle, 16);
    assert_int_equal(object_named("green-slime")->flags, SL_OBJECT_SOLID);
    assert_int_equal(object_named("pond-Water_Plane.001")->flags, 0);
    assert_int_equal(object_named("exit-trigger")->flags, SL_OBJECT_HIDDEN);
    assert_int_equal(world->volume_count, 2);
    assert_string_equal(volumes_at(XYZ(1, 0.5F, 1)), "pond");
    assert_string_equal(volumes_at(XYZ(6.5F, 2.5F, 1.5F)), "exit");
    assert_string_equal(volumes_at(XYZ(6.5F, 1.5F, 1.5F)), "");
    sl_ground_result floor = ground_with(XYZ(1, 5, 1), (sl_ground_query){.liquids = true});
    assert_near(floor.heights[0], 0, 0);
    assert_int_equal(floor.liquids[0], SL_VOLUME_WATER);
    assert_near(floor.liquid_heights[0], 1, 0);
}

static void a_group_within_an_object_is_no_volume_and_says_so(void **state) {
    const sl_description *world = load(write_text(
        "level.obj", "o level\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\ng moat-water\nf 1 2 3\n"));
    assert_int_equal(world->object_count, 1);
    assert_contains(world->warnings[0], "\"moat-water\" on line 6 is part of the object \"level\"");
}

static void a_world_file_places_overrides_and_adds_volumes(void **state) {
    const sl_description *world = load_json(harbour);
    assert_int_equal(world->warning_count, 0);
    assert_int_equal(world->volume_count, 7);
    assert_string_equal(volumes_at(XYZ(1, -1, -5)), "pond, sea");
    assert_string_equal(volumes_at(XYZ(1, -1, 10)), "upper pond");
    assert_string_equal(volumes_at(XYZ(1, -1, 9)), "");
    assert_string_equal(volumes_at(XYZ(6.5F, -1.5F, 12.5F)), "upper exit");
    assert_string_equal(volumes_at(XYZ(6.5F, -1.5F, 11)), "");
    assert_string_equal(volumes_at(XYZ(20.5F, 0.5F, 0.5F)), "vat");
    assert_string_equal(volumes_at(XYZ(-1e9F, 1e9F, -2)), "sea");
    assert_string_equal(volumes_at(XYZ(-1e9F, 1e9F, 999)), "");
    assert_string_equal(volumes_at(XYZ(0.25F, 0.25F, -1.99F)), "");
    assert_int_equal(world->volumes[2].kind, SL_VOLUME_LAVA);
    assert_int_equal(world->volumes[6].kind, SL_VOLUME_SLIME);
    assert_memory_equal(world->volumes[3].target, XYZ(1, -3, 12), 3 * sizeof(float));
    assert_memory_equal(world->volumes[4].target, XYZ(30, 0, 9), 3 * sizeof(float));
}

static void keys_of_any_type_become_text(void **state) {
    const sl_description *world = load_json(harbour);
    assert_string_equal(sl_key_value(world->object_keys, 3, "zone"), "7");
    assert_string_equal(sl_key_value(world->volume_keys, 0, "zone"), "7");
    assert_string_equal(sl_key_value(world->volume_keys, 2, "damage"), "0.1");
    assert_string_equal(sl_key_value(world->volume_keys, 4, "sound"), "boing");
    assert_string_equal(sl_key_value(world->volume_keys, 4, "tags"), "[\"a\",1e+21,{\"b\":null}]");
    assert_string_equal(sl_key_value(world->volume_keys, 4, "on"), "true");
}

static void a_role_in_an_override_makes_or_unmakes_a_volume(void **state) {
    const sl_description *world =
        load_json("{'version': 1, 'files': [{'path': 'pond.obj', 'overrides': ["
                  "{'object': 'pond-*', 'role': 'solid'}, {'material': 'lid', 'role': 'lava'},"
                  "{'object': 'exit-*', 'ground': false}, {'volume': 'pond'}]}]}");
    assert_near(ground_at(XYZ(1, 5, 1)), 1, 0);
    assert_string_equal(volumes_at(XYZ(1, 0.5F, 1)), "");
    assert_int_equal(world->volumes[1].kind, SL_VOLUME_LAVA);
    assert_contains(world->warnings[0], "\"pond\" matches no volume");
}

static void mistakes_are_reported_by_place(void **state) {
#define BOX "'box': {'min': [0, 0, 0], 'max': [1, 1, 1]}"
    static const char *const cases[][2] = {
        {"'volumes': [{" BOX "}]", "volumes[0].kind: is missing"},
        {"'volumes': [{'kind': 'acid', " BOX "}]", "volumes[0].kind: "},
        {"'volumes': [{'kind': 'lava'}]", "volumes[0]: needs either"},
        {"'volumes': [{'kind': 'lava', 'depth': 0, " BOX "}]", "depth: must be more than 0"},
        {"'volumes': [{'kind': 'lava', 'target': [1], " BOX "}]", "target: must have 3"},
        {"'volumes': [{'kind': 'lava', 'keys': [], " BOX "}]", "keys: must be an object"},
        {"'sea_level': 'high'", "sea_level: "},
        {"'files': [{'path': 'pond.obj', 'overrides': [{'volume': '*', 'hidden': true}]}]",
         "overrides[0].hidden: unknown key"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "{'version': 1, %s}", cases[i][0]);
        assert_refused(write_json("bad.json", text), SL_INVALID, cases[i][1]);
    }
}

static void keys_past_the_limit_are_left_out_with_a_warning(void **state) {
    static char text[13 << 20];
    size_t length =
        (size_t)snprintf(text, sizeof text,
                         "{\"version\": 1, \"files\": [{\"path\": \"pond.obj\", \"overrides\": [");
    static const char *const volumes[] = {"pond", "exit"};
    for (size_t i = 0; i < COUNT_OF(volumes); i++) {
        length +=
            (size_t)snprintf(text + length, 100, "%s{\"volume\": \"%s\", \"keys\": {\"n\": %zu}}",
                             i > 0 ? ", " : "", volumes[i], i);
    }
    length += (size_t)snprintf(text + length, 100, "], \"keys\": {\"note\": \"");
    memset(text + length, 'x', 12 << 20);
    snprintf(text + length + (12 << 20), 8, "\"}}]}");
    const sl_description *world = load(write_text("wordy.json", text));
    assert_int_equal(world->volume_keys.run_count, 2);
    assert_int_equal(world->object_keys.run_count, 0);
    assert_contains(world->warnings[0], "further keys are left out");
}

static void volumes_and_keys_survive_export(void **state) {
    assert_survives_export(write_json("world.json", harbour));
}

static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    const char *path = write_text("cut.obj", pond);
    assert_true(load_damaged(path, "cut.obj", "cut.obj", pond, sizeof pond - 1) > 0);
}

static void running_out_of_memory_fails_cleanly(void **state) {
    assert_survives_lack_of_memory(write_json("world.json", harbour));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_named_as_volumes_stay_objects_that_block_nothing),
        cmocka_unit_test(a_group_within_an_object_is_no_volume_and_says_so),
        cmocka_unit_test(a_world_file_places_overrides_and_adds_volumes),
        cmocka_unit_test(keys_of_any_type_become_text),
        cmocka_unit_test(a_role_in_an_override_makes_or_unmakes_a_volume),
        cmocka_unit_test(mistakes_are_reported_by_place),
        cmocka_unit_test(keys_past_the_limit_are_left_out_with_a_warning),
        cmocka_unit_test(volumes_and_keys_survive_export),
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, write_pond, NULL);
}
