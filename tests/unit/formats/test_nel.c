#include "allocations.h"
#include "bytes.h"
#include "loading.h"

static void put_string(bytes *file, const char *text) {
    PUT_I32(file, (int64_t)strlen(text));
    put_raw(file, text, strlen(text));
}

static void put_box(bytes *file, float center_x, float half) {
    put_u8(file, 0);
    PUT_F32(file, center_x, 0, 0, half, half, half);
}

static void put_pointer(bytes *file, int id, const char *class_name) {
    PUT_I32(file, id, 0);
    put_string(file, class_name);
}

static int material_flags;

/* One material, whose first two stages share a texture. */
static void put_mesh_base(bytes *file) {
    put_u8(file, 9);
    put_zeros(file, 4 + 69);
    PUT_I32(file, 1);
    put_u8(file, 9);
    PUT_I32(file, 0, material_flags);
    put_zeros(file, 36 + 10);
    put_pointer(file, 7, "CTextureFile");
    put_u8(file, 1);
    put_u8(file, 1);
    put_zeros(file, 21);
    put_string(file, "stone.tga");
    put_zeros(file, 1 + 18);
    PUT_I32(file, 7, 0);
    put_zeros(file, 18 + 2 * (8 + 18) + 4 + 1);
    put_zeros(file, 4 + 4 + 3 + 4 + 8 + 4);
}

/* Positions and normals. */
static void put_vertex_header(bytes *file, int count) {
    put_u8(file, 1);
    put_raw(file, "\3\0\7\7", 4);
    put_zeros(file, 14);
    PUT_I32(file, count);
}

static void put_square(bytes *file) {
    put_u8(file, 0);
    PUT_F32(file, -1, -1, 0, 0, 0, 1, 1, -1, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1, -1, 1, 0, 0, 0, 1);
}

/* Two triangles, in a list with room for three. */
static void put_passes(bytes *file, int a, int b, int c, int d) {
    PUT_I32(file, 1);
    put_zeros(file, 5);
    put_u8(file, 2);
    PUT_I32(file, 6, 9, 9, a, b, c, a, c, d, 99, 99, 99, 0);
}

static void put_plain_geometry(bytes *file) {
    put_u8(file, 4);
    put_zeros(file, 4 + 8 + 5);
    put_u8(file, 2);
    put_vertex_header(file, 4);
    put_square(file);
    PUT_I32(file, 1);
    put_zeros(file, 69);
    put_passes(file, 0, 1, 2, 3);
    put_box(file, 0, 1);
    put_u8(file, 0);
}

/* Vertex 0 is a morph that stands for vertex 1. The coarse level faces down. */
static void put_progressive_geometry(bytes *file) {
    put_u8(file, 3);
    put_zeros(file, 4 + 8 + 5 + 1);
    put_box(file, 0, 1);
    put_zeros(file, 28);
    PUT_I32(file, 2);
    put_u8(file, 0);
    PUT_I32(file, 1, 5);
    put_u8(file, 0);
    PUT_I32(file, 5, 5, 5);
    put_vertex_header(file, 5);
    put_zeros(file, 8);

    put_zeros(file, 5);
    put_passes(file, 4, 3, 2, 1);
    put_zeros(file, 4 + 20 + 1);
    put_square(file);

    put_zeros(file, 5);
    put_passes(file, 0, 2, 3, 4);
    PUT_I32(file, 1, 1, 3);
    put_zeros(file, 20 + 1 + 1);
}

static bytes begin_shape(const char *class_name, int version) {
    bytes file = {.data = "SHAP", .size = 4};
    put_pointer(&file, 1, class_name);
    put_u8(&file, version);
    return file;
}

static bytes plain_shape(void) {
    bytes file = begin_shape("CMesh", 6);
    put_mesh_base(&file);
    put_plain_geometry(&file);
    return file;
}

static bytes progressive_shape(void) {
    bytes file = begin_shape("CMeshMRM", 0);
    put_mesh_base(&file);
    put_progressive_geometry(&file);
    return file;
}

static const char *save(const char *name, const bytes *file) {
    return write_file(name, file->data, file->size);
}

typedef struct instance {
    const char *shape;
    float position[3];
    float scale;
    bool quarter_turn;
    int parent;
    int listed_cluster;
    bool invisible;
    bool not_added;
} instance;

static void put_instance(bytes *file, int version, const instance *item) {
    static const size_t lighting_bytes[] = {0, 0, 0, 6, 7, 8, 9, 9};
    put_u8(file, version);
    if (version >= 7) {
        put_u8(file, !item->invisible);
    }
    put_zeros(file, lighting_bytes[version]);
    if (version >= 2) {
        put_string(file, "");
        put_u8(file, item->not_added);
    }
    if (version >= 1) {
        PUT_I32(file, 1, item->listed_cluster);
    }
    put_string(file, item->shape);
    put_f32s(file, item->position, 3);
    float sine = item->quarter_turn ? sqrtf(0.5F) : 0;
    PUT_F32(file, 0, 0, sine, item->quarter_turn ? sine : -1, item->scale, item->scale,
            item->scale);
    PUT_I32(file, item->parent);
}

/* A cube 10 wide. */
static void put_cluster(bytes *file, int version, const char *name, float x, bool is_porch) {
    put_u8(file, version);
    if (version >= 1) {
        put_string(file, name);
    }
    PUT_I32(file, 6);
    PUT_F32(file, 1, 0, 0, -x - 5, -1, 0, 0, x - 5, 0, 1, 0, -5, 0, -1, 0, -5, 0, 0, 1, -5, 0, 0,
            -1, -5);
    put_box(file, x, 5);
    put_u8(file, is_porch);
    put_u8(file, is_porch);
    if (version >= 2) {
        put_string(file, "wind");
        put_string(file, "CAVE");
    }
    put_zeros(file, version >= 3 ? 2 : 0);
}

static void put_lighting(bytes *file, int version) {
    if (version >= 4) {
        put_zeros(file, 9);
        PUT_I32(file, 1);
        put_string(file, "grids");
        put_u8(file, 0);
        PUT_I32(file, 1);
        put_zeros(file, 17);
        PUT_I32(file, 1, 0);
    }
    if (version >= 3) {
        put_u8(file, 0);
        PUT_I32(file, 1);
        put_zeros(file, 2 + 32);
        put_string(file, "flicker");
        put_zeros(file, 12);
        PUT_I32(file, 1);
        put_string(file, "lamps");
        put_zeros(file, 8);
    }
}

/* A porch west of x = 0, a hall east of it, and a door that faces the porch. `age` takes every
 * record that many versions back. */
static bytes group(int age, const instance *instances, size_t count) {
    bytes file = {.data = "GRPT", .size = 4};
    int version = age < 5 ? 5 - age : 0;
    put_u8(&file, version);
    put_zeros(&file, version >= 5);
    put_lighting(&file, version);
    if (version >= 2) {
        PUT_F32(&file, 1000, 1000, 1000);
    }
    if (version >= 1) {
        PUT_I32(&file, 2);
        put_cluster(&file, age < 3 ? 3 - age : 0, "porch", -5, true);
        put_cluster(&file, age < 3 ? 3 - age : 0, "hall", 5, false);
        PUT_I32(&file, 1);
        put_u8(&file, age == 0);
        PUT_I32(&file, 4);
        PUT_F32(&file, 0, -1, -1, 0, -1, 1, 0, 1, 1, 0, 1, -1);
        put_string(&file, "gate");
        put_zeros(&file, age == 0 ? 8 : 0);
        PUT_I32(&file, 1, 0, 1, 0);
    }
    PUT_I32(&file, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        put_instance(&file, 7 - age, &instances[i]);
    }
    return file;
}

static const instance slab = {"Slab", {5, 0, -1}, 2, .parent = -1, .listed_cluster = 1};

static const char *save_group(const instance *instances, size_t count) {
    bytes file = group(0, instances, count);
    return save("groups/house.ig", &file);
}

static int write_slab(void **state) {
    (void)state;
    bytes shape = plain_shape();
    save("shapes/sLAB.shape", &shape);
    return 0;
}

static void every_version_of_every_record_is_read(void **state) {
    (void)state;
    for (int age = 0; age <= 7; age++) {
        bytes file = group(age, &slab, 1);
        const sl_description *world = load(save("groups/house.ig", &file));
        assert_int_equal(world->up, SL_AXIS_Z);
        assert_int_equal(world->cluster_count, age < 5 ? 2 : 0);
        assert_box(object_named("Slab")->bounds, XYZ(3, -2, -1), XYZ(7, 2, -1), 0);
        assert_near(ground_at(XYZ(6, 1, 0)), -1, 0);
    }
}

static void a_named_portal_is_a_door_that_keeps_its_winding(void **state) {
    (void)state;
    const sl_description *world = load(save_group(&slab, 1));
    assert_int_equal(world->warning_count, 0);
    assert_int_equal(world->portals[0].flags, SL_PORTAL_DOOR | SL_PORTAL_KEEP_WINDING);
    assert_true(sees(XYZ(-20, 0, 0), XYZ(1, 0, 0), NULL, "Slab"));
    assert_false(sees(XYZ(-20, 0, 0), XYZ(1, 0, 0), "gate", "Slab"));
    assert_false(sees(XYZ(20, 0, 0), XYZ(-1, 0, 0), NULL, "Slab"));
}

static void an_instance_joins_the_clusters_it_lists_and_those_it_overlaps(void **state) {
    (void)state;
    instance listed_in_porch = slab;
    listed_in_porch.listed_cluster = 0;
    load(save_group(&listed_in_porch, 1));
    assert_true(sees(XYZ(-5, 0, 0), XYZ(1, 0, 0), "gate", "Slab"));
    assert_true(sees(XYZ(1, 0, 0), XYZ(1, 0, 0), "gate", "Slab"));
    listed_in_porch.listed_cluster = 9;
    assert_contains(load(save_group(&listed_in_porch, 1))->warnings[0], "lists cluster 9 of 2");
}

static void an_instance_is_placed_within_a_parent_that_comes_later(void **state) {
    (void)state;
    const instance family[] = {{"slab", {3, 0, 1}, 1, .parent = 1},
                               {"slab", {10, 0, 0}, 2, .quarter_turn = true, .parent = -1}};
    assert_box(load(save_group(family, 2))->objects[0].bounds, XYZ(8, 4, 2), XYZ(12, 8, 2), 1e-5);
}

static void instances_of_a_shape_share_its_mesh(void **state) {
    (void)state;
    const instance pair[] = {slab, {"slab", {10, 0, 0}, 3, .quarter_turn = true, .parent = -1}};
    load(save_group(pair, 2));
    const sl_object *objects = loaded_scene()->objects;
    assert_non_null(objects[0].mesh.vertices);
    assert_ptr_equal(objects[0].mesh.vertices, objects[1].mesh.vertices);
    assert_ptr_equal(objects[0].mesh.indices, objects[1].mesh.indices);
    assert_ptr_equal(objects[0].translucent, objects[1].translucent);
}

static void instances_that_the_engine_does_not_show_are_hidden(void **state) {
    (void)state;
    const instance unseen[] = {{"slab", .scale = 1, .parent = -1, .invisible = true},
                               {"slab", .scale = 1, .parent = -1, .not_added = true},
                               {"door.pacs_prim", .scale = 1, .parent = -1},
                               {"", .scale = 1, .parent = -1},
                               {"slab", .scale = 0, .parent = -1, .invisible = true},
                               {"../shapes/sLAB.shape", .scale = 1, .parent = -1}};
    assert_int_equal(load(save_group(unseen, 5))->warning_count, 0);
    const sl_description *world = load(save_group(unseen, 6));
    assert_contains(world->warnings[0], "hides 1 of 6 instances");
    for (size_t i = 0; i < COUNT_OF(unseen); i++) {
        bool has_shape = unseen[i].invisible;
        assert_int_equal(world->objects[i].flags,
                         SL_OBJECT_HIDDEN | (has_shape ? SL_OBJECT_SOLID : 0));
    }
}

static const char *save_group_of(const bytes *shape) {
    save("groups/thing.shape", shape);
    return save_group(&(instance){"thing", .scale = 1, .parent = -1}, 1);
}

static void meshes_with_levels_give_their_finest_triangles(void **state) {
    (void)state;
    bytes shapes[] = {progressive_shape(), begin_shape("CMeshMultiLod", 0)};
    put_mesh_base(&shapes[1]);
    put_u8(&shapes[1], 0);
    PUT_I32(&shapes[1], 2);
    put_zeros(&shapes[1], 1 + 8 + 21 + 1); /* The first slot is null. */
    put_pointer(&shapes[1], 2, "CMeshGeom");
    put_plain_geometry(&shapes[1]);
    put_zeros(&shapes[1], 21);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_int_equal(load(save_group_of(&shapes[i]))->ground_triangle_count, 2);
        assert_near(ground_at(XYZ(-1, -1, 5)), 0, 0);
    }
}

static void shapes_without_triangles_are_markers(void **state) {
    (void)state;
    bytes shapes[] = {begin_shape("CWaterShape", 4), begin_shape("CMeshMRMSkinned", 0),
                      begin_shape("CParticleSystemShape", 0)};
    put_u8(&shapes[0], 0);
    PUT_I32(&shapes[0], 3);
    PUT_F32(&shapes[0], 1, 2, 5, 2, 1, 4);
    put_mesh_base(&shapes[1]);
    put_zeros(&shapes[1], 5);
    put_box(&shapes[1], 3, 1);
    /* With no bounds of its own, a shape fills the cluster that its instance lists. */
    static const sl_box boxes[] = {
        {{1, 2, 0}, {5, 4, 0}}, {{2, -1, -1}, {4, 1, 1}}, {{-10, -5, -5}, {0, 5, 5}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const sl_description *world = load(save_group_of(&shapes[i]));
        assert_int_equal(world->objects[0].flags, 0);
        assert_box(world->objects[0].bounds, boxes[i].min, boxes[i].max, 0);
    }
    bytes future = begin_shape("CMesh", 7);
    assert_contains(load(save_group_of(&future))->warnings[0],
                    "thing.shape: offset 21: the CMesh has version 7");
}

static void water_holds_what_is_under_its_outline(void **state) {
    bytes water = begin_shape("CWaterShape", 4);
    put_u8(&water, 0);
    PUT_I32(&water, 4);
    PUT_F32(&water, 0, 2, 2, 0, 0, -2, -2, 0);
    const sl_description *world = load(save_group_of(&water));
    assert_int_equal(world->triangle_count, 0);
    assert_int_equal(world->volumes[0].kind, SL_VOLUME_WATER);
    assert_string_equal(volumes_at(XYZ(-0.9F, 0.9F, -30)), world->objects[0].name);
    assert_string_equal(volumes_at(XYZ(-1.1F, 1.1F, -30)), "");
    assert_string_equal(volumes_at(XYZ(0, 0, 0.1F)), "");
}

static void a_group_placed_twice_keeps_its_links(void **state) {
    (void)state;
    save_group(&slab, 1);
    const sl_description *world = load(write_json(
        "street.json", "{'version': 1, 'files': [{'path': 'groups/house.ig'},"
                       "{'path': 'groups/house.ig', 'prefix': '2 ', 'position': [0, 50, 0]}]}"));
    assert_int_equal(world->portals[1].clusters[0] + world->portals[1].clusters[1], 2 + 3);
    assert_int_equal(loaded_scene()->objects[1].clusters[0], 3);
    assert_true(sees(XYZ(-20, 50, 0), XYZ(1, 0, 0), "gate", "2 Slab"));
    assert_false(sees(XYZ(-20, 50, 0), XYZ(1, 0, 0), "2 gate", "2 Slab"));
}

static void errors_name_the_file_the_offset_and_the_cause(void **state) {
    (void)state;
    assert_refused(write_text("bad.ig", "SHAP"), SL_INVALID,
                   "bad.ig: offset 0: not a NeL instance");
    assert_refused(write_text("bad.ig", "GRPT\6"), SL_UNSUPPORTED,
                   "bad.ig: offset 4: the instance group has version 6");
    assert_refused(write_text("bad.ig", "GRPT\2ab"), SL_INVALID,
                   "offset 5: the file ends too soon");
    assert_refused(write_text("bad.ig", "GRPT\1\xFF\xFF\xFF\x7F"), SL_INVALID,
                   "offset 5: a list of 2147483647 items cannot fit");
    instance orphan = slab;
    orphan.parent = 1;
    assert_refused(save_group(&orphan, 1), SL_INVALID,
                   "instance 0 has parent 1, which does not exist");
    orphan.parent = 0;
    assert_refused(save_group(&orphan, 1), SL_INVALID, "makes a cycle");
    orphan.scale = NAN;
    assert_refused(save_group(&orphan, 1), SL_INVALID, "the number is not finite");

    bytes file = group(0, NULL, 0);
    put_zeros(&file, 3);
    assert_refused(save("bad.ig", &file), SL_INVALID, "the last instance is followed by 3 bytes");
    set_i32(&file, file.size - 3 - 8, 4);
    assert_refused(save("bad.ig", &file), SL_INVALID, "cluster 1 lists portal 4 of 1");

    bytes shape = plain_shape();
    size_t last_index = shape.size - 26 - 20;
    set_i32(&shape, last_index, 4);
    char message[80];
    snprintf(message, sizeof message, "thing.shape: offset %zu: a triangle uses vertex 4 of 4",
             last_index);
    assert_refused(save_group_of(&shape), SL_INVALID, message);
}

static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    (void)state;
    bytes file = group(0, &slab, 1);
    const char *path = save("groups/cut.ig", &file);
    assert_int_equal(load_damaged(path, "cut.ig", "groups/cut.ig", file.data, file.size), 0);
    const bytes shapes[] = {plain_shape(), progressive_shape()};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        path = save_group_of(&shapes[i]);
        assert_int_equal(
            load_damaged(path, "house.ig", "groups/thing.shape", shapes[i].data, shapes[i].size),
            0);
    }
}

static void blended_and_masked_materials_are_translucent(void **state) {
    static const int flags[] = {0x80, 0x200, 0x100};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        material_flags = flags[i];
        bytes shape = progressive_shape();
        material_flags = 0;
        sl_scene *scene = NULL;
        sl_error error;
        assert_ok(sl_scene_read(save_group_of(&shape), NULL, &scene, &error), &error);
        const uint8_t *marks = scene->objects[0].translucent;
        bool is_only_double_sided = flags[i] == 0x100;
        assert_int_equal(marks && marks[0] && marks[1], !is_only_double_sided);
        sl_scene_destroy(scene);
    }
}

static void running_out_of_memory_fails_cleanly(void **state) {
    bytes shape = progressive_shape();
    assert_survives_lack_of_memory(save_group_of(&shape));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_of_every_record_is_read),
        cmocka_unit_test(a_named_portal_is_a_door_that_keeps_its_winding),
        cmocka_unit_test(an_instance_joins_the_clusters_it_lists_and_those_it_overlaps),
        cmocka_unit_test(an_instance_is_placed_within_a_parent_that_comes_later),
        cmocka_unit_test(instances_of_a_shape_share_its_mesh),
        cmocka_unit_test(instances_that_the_engine_does_not_show_are_hidden),
        cmocka_unit_test(meshes_with_levels_give_their_finest_triangles),
        cmocka_unit_test(shapes_without_triangles_are_markers),
        cmocka_unit_test(blended_and_masked_materials_are_translucent),
        cmocka_unit_test(water_holds_what_is_under_its_outline),
        cmocka_unit_test(a_group_placed_twice_keeps_its_links),
        cmocka_unit_test(errors_name_the_file_the_offset_and_the_cause),
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, write_slab, NULL);
}
