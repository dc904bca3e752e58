/* The mesh formats other than OBJ, and what all readers share. */
#include "allocations.h"
#include "bytes.h"
#include "loading.h"

/* A ramp that rises by 2 along X, over 4 by 4, with Y up. In this order it is a fan. */
static const float ramp[12] = {0, 0, 0, 0, 0, 4, 4, 2, 4, 4, 2, 0};

/* The meshes are the ramp as a fan, as a strip of another material, and as lines, and a pyramid. */
static const char *write_gltf(const char *nodes, const char *roots) {
    bytes buffer = {0};
    put_f32s(&buffer, ramp, 12);
    PUT_I32(&buffer, 0, 1, 3, 2);
    PUT_F32(&buffer, 0, 0, 0, 0, 4, 0, 0, 0, 4, 4, 0, 0);
    PUT_I32(&buffer, 0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2);
    write_file("the buffer.bin", buffer.data, buffer.size);
    char text[4000];
    snprintf(
        text, sizeof text,
        "\xEF\xBB\xBF{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'the%%20buffer.bin', "
        "'byteLength': "
        "160}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 160}], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5125, 'count': 4, 'type': 'SCALAR'},"
        "{'bufferView': 0, 'byteOffset': 64, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 112, 'componentType': 5125, 'count': 12, 'type': "
        "'SCALAR'},"
        "{'bufferView': 0, 'byteOffset': 64, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        "'materials': [{'name': 'mud'}], 'meshes': ["
        "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 6}]},"
        "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'mode': 5, 'material': 0}]},"
        "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 1}]},"
        "{'primitives': [{'attributes': {'POSITION': 2}, 'indices': 3}]},"
        "{'primitives': [{'attributes': {'POSITION': 4}}]}],"
        "'nodes': [%s], 'scenes': [{'nodes': [%s]}], 'scene': 0}",
        nodes, roots);
    return write_json("level.gltf", text);
}

static const char *surface_at(const sl_description *world, const float point[3]) {
    int32_t surface = ground_with(point, (sl_ground_query){0}).surfaces[0];
    require(surface >= 0);
    return world->surface_names[surface];
}

static void nodes_place_shared_meshes_within_their_parents(void **state) {
    const sl_description *world = load(write_gltf(
        "{'name': 'fan', 'mesh': 0}, {'name': 'wire', 'mesh': 2},"
        "{'name': 'yard', 'translation': [10, 1, 0], 'scale': [2, 2, 2], 'children': [3, 4]},"
        "{'name': 'strip', 'mesh': 1}, {'name': 'turned', 'mesh': 0, 'translation': [0, 0, -1], "
        "'rotation': [0, 0.70710678, 0, 0.70710678]}",
        "0, 1, 2"));
    assert_int_equal(world->object_count, 3);
    assert_int_equal(world->ground_triangle_count, 6);
    assert_near(ground_at(XYZ(2, 9, 1)), 1, 0);
    assert_near(ground_at(XYZ(14, 9, 7)), 3, 0);
    assert_box(object_named("turned")->bounds, XYZ(10, 1, -10), XYZ(18, 5, -2), 1e-5);
    assert_string_equal(surface_at(world, XYZ(2, 9, 1)), "default");
    assert_string_equal(surface_at(world, XYZ(14, 9, 7)), "mud");
}

static void a_shared_mesh_is_stored_once(void **state) {
    write_gltf("{'mesh': 1}, {'mesh': 0}, {'mesh': 1, 'translation': [9, 0, 0]}", "0, 1, 2");
    load(
        write_json("twice.json",
                   "{'version': 1, 'surfaces': ['ice'], 'files': [{'path': 'level.gltf'}, "
                   "{'path': 'level.gltf', 'overrides': [{'material': 'mud', 'hidden': true}]}]}"));
    const sl_object *objects = loaded_scene()->objects;
    for (size_t first = 0; first <= 3; first += 3) {
        assert_ptr_equal(objects[first].mesh.vertices, objects[2].mesh.vertices);
        assert_ptr_equal(objects[first].mesh.indices, objects[first + 2].mesh.indices);
        assert_ptr_equal(objects[first].surfaces, objects[first + 2].surfaces);
    }
}

static void a_mirrored_node_keeps_its_floor_facing_up(void **state) {
    load(write_gltf("{'mesh': 0, 'scale': [-2, 1, 1]}", "0"));
    sl_ground_query query = {.max_slope_degrees = {true, 20}};
    sl_ground_result floor = ground_with(XYZ(-4, 2, 1), query);
    assert_near(floor.heights[0], 1, 0);
    assert_near(floor.normals[0], 0.243, 0.001);
    assert_near(floor.normals[1], 0.970, 0.001);
    query.max_slope_degrees.value = 10;
    assert_int_equal(ground_with(XYZ(-4, 2, 1), query).statuses[0], SL_GROUND_NONE);
    assert_true(isnan(ground_at(XYZ(2, 2, 1))));
    assert_near(
        sight_with(XYZ(-4, 3, 1), XYZ(-4, -1, 1), (sl_sight_query){.hits = true}).fractions[0], 0.5,
        0);
}

static void a_rounded_quarter_turn_makes_no_floor_of_a_wall(void **state) {
    const sl_description *world = load(write_gltf(
        "{'mesh': 4, 'rotation': [0.7071068, 0, 0, 0.7071067], 'children': [1]},"
        "{'mesh': 4, 'rotation': [0, 0.7071068, 0, 0.7071067], 'children': [2]},"
        "{'mesh': 4, 'rotation': [0.7071067, 0, 0, 0.7071068], 'scale': [100, -100, 100]}",
        "0"));
    for (size_t i = 0; i < world->object_count; i++) {
        sl_box box = world->objects[i].bounds;
        assert_true(box.min[0] == box.max[0] || box.min[1] == box.max[1] ||
                    box.min[2] == box.max[2]);
    }
    assert_int_equal(world->object_count, 3);
}

static void node_names_give_roles(void **state) {
    const sl_description *world = load(write_gltf(
        "{'name': 'east-cluster', 'mesh': 3}, {'name': 'west-PORCH.001', 'mesh': 3, 'scale': [-1, "
        "1, 1]},"
        "{'name': 'gate-door', 'mesh': 4}, {'name': 'key-marker', 'translation': [1, 1, 1]},"
        "{'name': 'path-walk', 'mesh': 0, 'translation': [10, 0, 0]}, {'name': 'rock', 'mesh': 0, "
        "'translation': [20, 0, 0]}",
        "0, 1, 2, 3, 4, 5"));
    assert_int_equal(world->clusters[1].flags, SL_CLUSTER_PORCH);
    assert_true(sees(XYZ(-1, 1, 1), XYZ(1, 0, 0), NULL, "key"));
    assert_false(sees(XYZ(-1, 1, 1), XYZ(1, 0, 0), "gate", "key"));
    assert_near(ground_at(XYZ(12, 9, 1)), 1, 0);
    assert_true(isnan(ground_at(XYZ(22, 9, 1))));
}

static void extras_give_flags_layers_and_surfaces(void **state) {
    const sl_description *world = load(write_gltf(
        "{'name': 'fence', 'mesh': 1, 'extras': {'blocks_sight': false, 'movable': 1, 'layers': "
        "'props, thin', 'surface': 'wire', 'colour': 3}},"
        "{'name': 'shed', 'mesh': 0, 'translation': [9, 0, 0], 'extras': {'layers': ['thin', "
        "'roofs']}},"
        "{'name': 'pond', 'mesh': 0, 'translation': [19, 0, 0], 'extras': {'ground': 'no'}}",
        "0, 1, 2"));
    assert_int_equal(object_named("fence")->flags,
                     SL_OBJECT_BLOCKS_MOVEMENT | SL_OBJECT_GROUND | SL_OBJECT_MOVABLE);
    assert_string_equal(world->layer_names[1], "props");
    assert_string_equal(world->layer_names[3], "roofs");
    assert_int_equal(object_named("fence")->layers, 2 | 4);
    assert_int_equal(object_named("shed")->layers, 4 | 8);
    assert_string_equal(surface_at(world, XYZ(2, 9, 1)), "wire");
    assert_int_equal(world->warning_count, 1);
    assert_contains(world->warnings[0], "node \"pond\": \"ground\" is ignored");
}

static bytes tri_ramp(void) {
    bytes file = {0};
    PUT_F32(&file, 0, 0, 0, 4, 0, 2, 4, 4, 2, 0, 0, 0, 4, 4, 2, 0, 4, 0);
    return file;
}

static const char *write_binary_stl(void) {
    bytes file = {.data = "solid, though binary", .size = 80};
    bytes triangles = tri_ramp();
    PUT_I32(&file, 2);
    for (size_t i = 0; i < 2; i++) {
        put_zeros(&file, 12);
        put_raw(&file, triangles.data + 36 * i, 36);
        put_zeros(&file, 2);
    }
    return write_file("binary.stl", file.data, file.size);
}

#define PLY_HEAD                                                                                   \
    "ply\r\nformat ascii 1.0\r\nelement vertex 4\r\nproperty float x\r\nproperty float y\r\n"      \
    "property float z\r\nelement face 1\r\nproperty list uchar int "                               \
    "vertex_indices\r\nend_header\r\n"
#define PLY_VERTICES "0 0 0\r\n4 0 2\r\n4 4 2\r\n0 4 0\r\n"

static void each_format_keeps_its_own_axes_and_units(void **state) {
    bytes triangles = tri_ramp();
    const char *const paths[] = {
        write_file("de_ramp.TRI", triangles.data, triangles.size),
        write_binary_stl(),
        write_text("text.stl", "solid ramp\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 4 "
                               "0 2\nvertex 4 4 2\nendloop\nendfacet\n"
                               "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 4 4 2\nvertex "
                               "0 4 0\nendloop\nendfacet\nendsolid ramp\n"),
        write_text("ramp.ply", "\xEF\xBB\xBF" PLY_HEAD PLY_VERTICES "4 0 1 2 3\r\n"),
        write_json("ramp.dae",
                   "<?xml version='1.0'?><COLLADA "
                   "xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
                   "<asset><unit "
                   "meter='0.01'/><up_axis>Z_UP</up_axis></asset><library_geometries><geometry "
                   "id='g'><mesh>"
                   "<source id='p'><float_array id='a' count='12'>0 0 -1 4 0 1 4 4 1 0 4 "
                   "-1</float_array><technique_common>"
                   "<accessor source='#a' count='4' stride='3'><param name='X' "
                   "type='float'/><param name='Y' type='float'/>"
                   "<param name='Z' type='float'/></accessor></technique_common></source>"
                   "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><polylist "
                   "count='1'>"
                   "<input semantic='VERTEX' source='#v' offset='0'/><vcount>4</vcount><p>0 1 2 "
                   "3</p></polylist></mesh></geometry>"
                   "</library_geometries><library_visual_scenes><visual_scene id='s'><node "
                   "name='ramp'><translate>0 0 1</translate>"
                   "<instance_geometry url='#g'/></node></visual_scene></library_visual_scenes>"
                   "<scene><instance_visual_scene url='#s'/></scene></COLLADA>"),
        write_json(
            "ramp.fbx",
            "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
            "P: 'UpAxis', 'int', 'Integer', '', 2\nP: 'FrontAxis', 'int', 'Integer', '', 1\nP: "
            "'UnitScaleFactor', 'double', 'Number', '', 2.54\n}\n}\n"
            "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\nVertices: *12 {\na: "
            "0,0,-1,4,0,1,4,4,1,0,4,-1\n}\n"
            "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\nModel: 2, 'Model::ramp', 'Mesh' "
            "{\nVersion: 232\nProperties70: {\n"
            "P: 'Lcl Translation', 'Lcl Translation', '', 'A', 0,0,1\n}\n}\n}\nConnections: {\nC: "
            "'OO',2,0\nC: 'OO',1,2\n}\n"),
    };
    static const char *const names[] = {"de_ramp", "binary", "ramp", "ramp", "ramp", "ramp"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const sl_description *world = load(paths[i]);
        assert_int_equal(world->up, SL_AXIS_Z);
        assert_int_equal(world->ground_triangle_count, 2);
        assert_int_equal(world->warning_count, 0);
        assert_string_equal(world->objects[0].name, names[i]);
        assert_box(world->bounds, XYZ(0, 0, 0), XYZ(4, 4, 2), 0);
        assert_near(ground_at(XYZ(3, 1, 9)), 1.5, 0);
        assert_int_equal(
            load_with(paths[i], (sl_read_options){.clockwise = true})->ground_triangle_count, 0);
        assert_int_equal(
            load_with(paths[i], (sl_read_options){.up_stated = true, .up = SL_AXIS_Y})->up,
            SL_AXIS_Y);
    }
}

static void a_walkmesh_beside_a_level_is_its_only_ground(void **state) {
    write_gltf("{'name': 'ramp', 'mesh': 0}", "0");
    write_text("nav.obj", "v 0 5 0\nv 0 5 2\nv 2 5 0\nf 1 2 3\n");
    load(write_json("both.json", "{'version': 1, 'files': [{'path': 'level.gltf', 'walkmesh': "
                                 "'nav.obj', 'position': [10, 0, 0]}]}"));
    assert_near(ground_at(XYZ(10.5F, 9, 0.5F)), 5, 0);
    assert_true(isnan(ground_at(XYZ(13, 9, 3))));
    assert_false(is_blocked(XYZ(10.5F, 9, 0.5F), XYZ(10.5F, 3, 0.5F)));
    assert_true(is_blocked(XYZ(13, 9, 3), XYZ(13, -1, 3)));
    assert_false(sees(XYZ(11, 9, 1), XYZ(0, -1, 0), NULL, "nav"));
}

typedef struct watcher {
    char opened[2000];
    uint64_t last_done_bytes;
    size_t progress_count;
} watcher;

static void note_opening(void *context, const char *path) {
    watcher *seen = context;
    size_t used = strlen(seen->opened);
    snprintf(seen->opened + used, sizeof seen->opened - used, "%s\n", strrchr(path, '/'));
}

static void note_progress(void *context, const char *path, uint64_t done_bytes,
                          uint64_t total_bytes) {
    watcher *seen = context;
    assert_true(done_bytes <= total_bytes);
    if (strstr(path, "long.obj")) {
        assert_true(done_bytes >= seen->last_done_bytes);
        seen->last_done_bytes = done_bytes;
        seen->progress_count++;
    }
}

static void every_file_is_reported_and_a_long_one_shows_progress(void **state) {
    static char text[3 << 20] = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
    for (size_t i = strlen(text); i < sizeof text; i++) {
        text[i] = i % 1000 ? '#' : '\n';
    }
    remove(write_file("long.obj", text, 0));
    const char *path = write_json(
        "watched.json", "{'version': 1, 'files': [{'path': 'level.gltf'}, {'path': 'long.obj'}]}");
    write_gltf("{'mesh': 0}", "0");
    watcher seen = {0};
    sl_read_options options = {
        .opening = note_opening, .progress = note_progress, .context = &seen};
    sl_scene *scene = NULL;
    assert_int_equal(sl_scene_read(path, &options, &scene, NULL), SL_IO);
    static const char *const names[] = {"/watched.json\n", "/level.gltf\n", "/the buffer.bin\n",
                                        "/long.obj\n"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(seen.opened, names[i]);
    }
    const char *long_path = write_file("long.obj", text, sizeof text);
    load_with(path, options);
    remove(long_path);
    assert_in_range(seen.progress_count, 3, 4);
    assert_int_equal(seen.last_done_bytes, sizeof text);
}

static void errors_name_the_file_and_the_cause(void **state) {
    bytes triangles = tri_ramp();
    assert_refused(write_file("cut.tri", triangles.data, 40), SL_INVALID,
                   "cut.tri: has 40 bytes, but a .tri file is");
    set_i32(&triangles, 44, 0x7FC00000);
    assert_refused(write_file("nan.tri", triangles.data, 72), SL_INVALID,
                   "nan.tri: offset 44: the number is not finite");
    assert_refused(write_text("bad.ply", PLY_HEAD PLY_VERTICES "3 0 1 7\r\n"), SL_INVALID,
                   "face 0 uses vertex 7 of 4");
    assert_refused(write_text("cut.ply", PLY_HEAD PLY_VERTICES), SL_INVALID,
                   "cut.ply:14: face 0 is missing; the file is cut short");
    assert_refused(write_text("cut.ply", "ply\nformat ascii 1.0\nelement"), SL_INVALID,
                   "no \"end_header\"");
    assert_refused(write_json("cut.gltf", "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': "
                                          "[0]}], 'nodes': [{'name': 'a', 'me"),
                   SL_INVALID, "cut.gltf:1: premature end of input");
    assert_refused(write_text("bad.glb", "glTF"), SL_INVALID,
                   "bad.glb: offset 4: the file ends too soon");
    assert_refused(write_text("level.blend", ""), SL_UNSUPPORTED,
                   "those known are .obj, .gltf, .glb");
    const char *path = write_gltf("{'mesh': 0}", "0");
    remove(write_text("the buffer.bin", ""));
    assert_refused(path, SL_IO, "buffer.bin");
}

static void running_out_of_memory_fails_cleanly(void **state) {
    bytes triangles = tri_ramp();
    assert_survives_lack_of_memory(write_file("ramp.tri", triangles.data, triangles.size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_place_shared_meshes_within_their_parents),
        cmocka_unit_test(a_shared_mesh_is_stored_once),
        cmocka_unit_test(a_mirrored_node_keeps_its_floor_facing_up),
        cmocka_unit_test(a_rounded_quarter_turn_makes_no_floor_of_a_wall),
        cmocka_unit_test(node_names_give_roles),
        cmocka_unit_test(extras_give_flags_layers_and_surfaces),
        cmocka_unit_test(each_format_keeps_its_own_axes_and_units),
        cmocka_unit_test(a_walkmesh_beside_a_level_is_its_only_ground),
        cmocka_unit_test(every_file_is_reported_and_a_long_one_shows_progress),
        cmocka_unit_test(errors_name_the_file_and_the_cause),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
