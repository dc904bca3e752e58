#include "allocations.h"
#include "loading.h"

#define WORLD(members) "{'version': 1, " members "}"
#define UNIT_BOX "'box': {'min': [0, 0, 0], 'max': [1, 1, 1]}"
#define ROOMS                                                                                      \
    "'clusters': [{'name': 'A', 'box': {'min': [-10, -5, 0], 'max': [0, 5, 3]}},"                  \
    "{'name': 'B', 'box': {'min': [0.02, -5, 0], 'max': [10, 5, 3]}}]"
#define DOORWAY "'vertices': [[0, -1, 0], [0, 1, 0], [0, 1, 2], [0, -1, 2]]"

static const sl_description *load_json(const char *text) {
    return load(write_json("world.json", text));
}

static int write_meshes(void **state) {
    (void)state;
    write_text("ramp.obj", "o ramp\nusemtl mud\nv 0 0 0\nv 4 0 2\nv 4 4 2\nv 0 4 0\nf 1 2 3 4\n");
    write_text("parts/cabin.obj", "o west-cluster\nv 0 0 0\nv 0 4 0\nv 0 0 4\nv -4 0 0\n"
                                  "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"
                                  "o east-cluster\nv 4 0 0\nf 1 2 3\nf 1 2 5\nf 1 3 5\nf 2 3 5\n"
                                  "o hatch-portal\nf 1 2 3\n"
                                  "o west floor\nusemtl plank\nf 1 2 4\no east floor\nf 1 5 2\n");
    return 0;
}

static void a_mirrored_placement_keeps_its_floor_facing_up(void **state) {
    (void)state;
    load_json(WORLD("'up': 'z', 'files': [{'path': 'ramp.obj', 'scale': [-2, 1, 1]}]"));
    sl_ground_query query = {.max_slope_degrees = {true, 20}};
    sl_ground_result floor = ground_with(XYZ(-4, 1, 2), query);
    assert_near(floor.heights[0], 1, 0);
    assert_near(floor.normals[0], 0.243, 0.001);
    assert_near(floor.normals[1], 0, 0);
    assert_near(floor.normals[2], 0.970, 0.001);
    query.max_slope_degrees.value = 10;
    assert_int_equal(ground_with(XYZ(-4, 1, 2), query).statuses[0], SL_GROUND_NONE);
    assert_true(isnan(ground_at(XYZ(2, 1, 2))));
    assert_true(is_blocked(XYZ(-4, 1, 3), XYZ(-4, 1, -1)));
    sl_sight_query hits = {.hits = true};
    assert_near(sight_with(XYZ(-4, 1, 3), XYZ(-4, 1, -1), hits).fractions[0], 0.5, 0);
}

static void a_placement_scales_then_turns_then_moves(void **state) {
    (void)state;
    const sl_description *world = load_json(WORLD(
        "'up': 'z', 'files': ["
        "{'path': 'ramp.obj', 'scale': [2, 1, 3], 'yaw_degrees': 90, 'position': [10, 20, 30]},"
        "{'path': 'ramp.obj', 'scale': [2, 1, 3], 'quaternion': [0, 0, 0.707, 0.707],"
        " 'position': [10, 20, 30]},"
        "{'path': 'ramp.obj', 'matrix': [[0, -1, 0, 10], [2, 0, 0, 20], [0, 0, 3, 30]]},"
        "{'path': 'ramp.obj', 'scale': 2}]"));
    for (int i = 0; i < 3; i++) {
        assert_box(world->objects[i].bounds, XYZ(6, 20, 30), XYZ(10, 28, 36), i == 1 ? 1e-5 : 0);
    }
    assert_box(world->objects[3].bounds, XYZ(0, 0, 0), XYZ(8, 8, 4), 0);
    world = load_json(WORLD("'up': 'Y', 'objects': [{" UNIT_BOX ", 'yaw_degrees': 90}]"));
    assert_box(world->bounds, XYZ(0, 0, -1), XYZ(1, 1, 0), 0);
}

static void the_up_axis_is_the_first_files_unless_stated(void **state) {
    (void)state;
    assert_int_equal(load_json(WORLD("'files': [{'path': 'ramp.obj'}]"))->up, SL_AXIS_Y);
    assert_int_equal(load_json(WORLD("'objects': [{" UNIT_BOX "}]"))->up, SL_AXIS_Z);
    const sl_description *world =
        load_json(WORLD("'files': [{'path': 'ramp.obj', 'up': 'z'}, {'path': 'ramp.obj'}]"));
    assert_int_equal(world->up, SL_AXIS_Z);
    assert_box(world->objects[0].bounds, XYZ(0, 0, 0), XYZ(4, 4, 2), 0);
    assert_box(world->objects[1].bounds, XYZ(0, -2, 0), XYZ(4, 0, 4), 0);
}

static void winding_applies_to_meshes_and_files_but_not_boxes(void **state) {
    (void)state;
    load_json(WORLD("'up': 'z', 'winding': 'clockwise', 'files': ["
                    "{'path': 'ramp.obj', 'position': [10, 0, 0]},"
                    "{'path': 'ramp.obj', 'position': [20, 0, 0], 'winding': 'anticlockwise'}],"
                    "'objects': [{" UNIT_BOX "}, {'mesh': {'faces': [[0, 1, 2]],"
                    "'vertices': [[5, 0, 3], [5, 2, 3], [7, 0, 3]]}}]"));
    assert_true(isnan(ground_at(XYZ(12, 1, 9))));
    assert_near(ground_at(XYZ(22, 1, 9)), 1, 0);
    assert_near(ground_at(XYZ(0.5F, 0.5F, 9)), 1, 0);
    assert_near(ground_at(XYZ(5.5F, 0.5F, 9)), 3, 0);
}

static void systems_are_placed_within_their_parents(void **state) {
    (void)state;
    const sl_description *world = load_json(WORLD(
        "'up': 'z', 'systems': [{'name': 'cabin', 'parent': 'ship', 'position': [5, 0, 0]},"
        "{'name': 'ship', 'parent': 'outdoors', 'position': [100, 0, 0], 'yaw_degrees': 90}],"
        "'objects': [{'name': 'chest', 'system': 'cabin', " UNIT_BOX "},"
        "{'name': 'buoy', 'system': 'outdoors', " UNIT_BOX "}, {'name': 'rock', " UNIT_BOX "}]"));
    assert_int_equal(world->systems[0].parent, 1);
    assert_int_equal(world->systems[1].parent, SL_OUTDOORS);
    assert_box(object_named("chest")->bounds, XYZ(99, 5, 0), XYZ(100, 6, 1), 0);
    assert_int_equal(object_named("buoy")->system, SL_OUTDOORS);
    assert_string_equal(world->systems[object_named("rock")->system].name, "main");
}

static const char cabins[] =
    WORLD("'up': 'z', 'comment': 'Two cabins', 'layers': ['hull', 'trim'], 'surfaces': ['ice'],"
          "'systems': [{'name': 'aft', 'position': [50, 0, 0]}], 'files': ["
          "{'path': 'ramp.obj', 'system': 'outdoors', 'position': [0, 50, 0]},"
          "{'path': 'parts/cabin.obj'},"
          "{'path': 'parts/cabin.obj', 'system': 'aft', 'prefix': 'aft ', 'layers': ['hull'],"
          "'overrides': [{'object': 'east*', 'layers': ['hull', 'trim'], 'surface': 'ice'},"
          "{'cluster': 'west', 'parent_visible': true}, {'portal': '*', 'door': true}]}],"
          "'objects': [{'name': 'crate', " UNIT_BOX
          ", 'quaternion': [0, 0, 1, 0], 'clusters': ['east']}]");

static void overrides_change_one_placement_of_a_file(void **state) {
    (void)state;
    const sl_description *world = load_json(cabins);
    assert_string_equal(world->layer_names[2], "default");
    assert_int_equal(object_named("east floor")->layers, 4);
    assert_int_equal(object_named("aft west floor")->layers, 1);
    assert_int_equal(object_named("aft east floor")->layers, 3);
    assert_int_equal(world->clusters[0].flags, 0);
    assert_string_equal(world->clusters[2].name, "aft west");
    assert_int_equal(world->clusters[2].flags, SL_CLUSTER_PARENT_VISIBLE);
    assert_int_equal(world->portals[0].flags, 0);
    assert_int_equal(world->portals[1].flags, SL_PORTAL_DOOR);
    assert_int_equal(world->portals[1].clusters[0] + world->portals[1].clusters[1], 2 + 3);

    static const struct {
        float point[3];
        const char *surface;
    } floors[] = {
        {{1, 51, 5}, "mud"}, {{1, 1, 5}, "plank"}, {{49, 1, 5}, "plank"}, {{51, 1, 5}, "ice"}};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        int32_t surface = ground_with(floors[i].point, (sl_ground_query){0}).surfaces[0];
        assert_string_equal(world->surface_names[surface], floors[i].surface);
    }
    assert_string_equal(world->surface_names[0], "ice");
}

static void an_override_that_matches_nothing_is_warned_of(void **state) {
    (void)state;
    const sl_description *world = load_json(
        WORLD("'up': 'z', 'files': [{'path': 'ramp.obj', 'overrides': [{'object': 'rump'}]}]"));
    assert_int_equal(world->warning_count, 1);
    assert_contains(world->warnings[0], "files[0].overrides[0]: \"rump\" matches no object");
}

static void flags_refine_a_role(void **state) {
    (void)state;
    const sl_description *world = load_json(
        WORLD("'objects': [{" UNIT_BOX ", 'role': 'solid'}, {" UNIT_BOX ", 'role': 'walk'},"
              "{" UNIT_BOX ", 'role': 'marker', 'unclustered': true},"
              "{" UNIT_BOX ", 'blocks_sight': false, 'hidden': true},"
              "{" UNIT_BOX ", 'blocks_movement': false, 'ground': false},"
              "{'role': 'marker', 'position': [1, 2, 3]}]"));
    static const uint32_t flags[] = {
        SL_OBJECT_SOLID,        SL_OBJECT_GROUND | SL_OBJECT_HIDDEN,
        SL_OBJECT_UNCLUSTERED,  SL_OBJECT_BLOCKS_MOVEMENT | SL_OBJECT_GROUND | SL_OBJECT_HIDDEN,
        SL_OBJECT_BLOCKS_SIGHT, 0};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        assert_int_equal(world->objects[i].flags, flags[i]);
    }
    assert_int_equal(world->triangle_count, 4 * 12);
    assert_box(world->objects[5].bounds, XYZ(1, 2, 3), XYZ(1, 2, 3), 0);
}

static void clusters_are_boxes_planes_or_meshes(void **state) {
    (void)state;
    const sl_description *world =
        load_json(WORLD("'clusters': [{" UNIT_BOX ", 'visible_from_parent': true},"
                        "{'planes': [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 0], [1, 1, 1, -1]]},"
                        "{'mesh': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],"
                        "'faces': [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]}}]"));
    assert_int_equal(world->cluster_count, 3);
    assert_int_equal(world->clusters[0].flags, SL_CLUSTER_VISIBLE_FROM_PARENT);
    for (size_t i = 0; i < 3; i++) {
        assert_box(world->clusters[i].bounds, XYZ(0, 0, 0), XYZ(1, 1, 1), 1e-5);
    }
}

static void a_gap_is_closed_by_a_tolerance_or_by_stated_clusters(void **state) {
    (void)state;
    const char *gap = write_json("gap.json", WORLD(ROOMS ", 'portals': [{" DOORWAY "}]"));
    assert_refused(gap, SL_INVALID, "gap.json: portals[0]");
    assert_int_equal(load_with(gap, (sl_read_options){.tolerance = 0.05F})->portal_count, 1);
    assert_near(
        load_json(WORLD("'tolerance': 0.05, " ROOMS ", 'portals': [{" DOORWAY "}]"))->tolerance,
        0.05F, 0);
    const sl_description *world = load_json(WORLD(
        ROOMS ", 'portals': [{'name': 'gate', 'door': true, 'keep_winding': true,"
              "'clusters': ['A', 'B'], " DOORWAY "}], 'objects': ["
              "{'name': 'gold', 'role': 'marker', 'position': [5, 0, 1]},"
              "{'name': 'echo', 'role': 'marker', 'position': [5, 0, 1], 'clusters': ['A']}]"));
    assert_int_equal(world->portals[0].flags, SL_PORTAL_DOOR | SL_PORTAL_KEEP_WINDING);
    assert_true(sees(XYZ(-5, 0, 1), XYZ(1, 0, 0), NULL, "gold"));
    assert_false(sees(XYZ(-5, 0, 1), XYZ(1, 0, 0), "gate", "gold"));
    assert_true(sees(XYZ(-5, 0, 1), XYZ(1, 0, 0), "gate", "echo"));
}

static void a_file_saved_on_windows_gives_the_same_world(void **state) {
    (void)state;
    uint64_t hash = load_json(WORLD("'up': 'z', 'files': [{'path': 'parts/cabin.obj'}]"))->hash;
    const char *windows = "\xEF\xBB\xBF{\r\n\t'files': [{'path': '.\\\\parts\\\\cabin.obj'}],\r\n"
                          "\t'up': 'Z',\r\n\t'version': 1.0\r\n}\r\n\r\n";
    assert_int_equal(load_json(windows)->hash, hash);
}

static void errors_name_the_file_the_place_and_the_cause(void **state) {
    (void)state;
    write_text("flat.obj", "v 0 0 0\nv 1 2\n");
    static const char *const mistakes[][2] = {
        {"", "bad.json: is empty"},
        {"[]", "bad.json: must be an object, but is a list"},
        {"{}", "bad.json: a world file needs \"version\": 1"},
        {"{'version': 1,\n", "cut short"},
        {"{'version': 1,\n}", "bad.json:2: string or '}' expected near '}'; remove the comma"},
        {"// Harbour\n{}", "JSON has no comments"},
        {"{\xE2\x80\x9Cversion\xE2\x80\x9D: 1}", "plain double quotes"},
        {WORLD("'comment': 'caf\xE9'"), "save the file as UTF-8"},
        {WORLD("'files': [{'path': 'parts\\cabin.obj'}]"), "write paths with forward slashes"},
        {WORLD("'objects': [{},\n{'name': 'a', 'name': 'b'}]"), "bad.json:2: objects[1].name: dup"},
        {WORLD("'file': []"),
         "bad.json: file: unknown key; those known here are: version engine up"},
        {WORLD("'up': 'x'"), "bad.json: up: \"x\" is not one of: y z"},
        {WORLD("'tolerance': 0"), "tolerance: must be more than 0"},
        {WORLD("'tolerance': '0,5'"), "tolerance: must be a number, but is a string"},
        {WORLD("'layers': ['a', 'a']"), "layers[1]: the layer is listed twice"},
        {WORLD("'surfaces': ['a', 'a']"), "surfaces[1]: the surface is listed twice"},
        {WORLD("'systems': [{'name': 'outdoors'}]"), "systems[0].name: \"outdoors\" is already"},
        {WORLD("'systems': [{'name': 'a', 'parent': 'b'}]"), "systems[0].parent: \"b\" is not in"},
        {WORLD("'systems': [{'name': 'a', 'parent': 'b'}, {'name': 'b', 'parent': 'a'}]"), "cycle"},
        {WORLD("'files': [{}]"), "files[0].path: is missing"},
        {WORLD("'files': [{'path': 'flat.obj'}]"), "bad.json: files[0]: flat.obj:2: a vertex"},
        {WORLD("'files': [{'path': 'a.bsp', 'winding': 'clockwise'}]"), "its game's winding"},
        {WORLD("'files': [{'path': 'parts/cabin.obj', 'system': 'outdoors'}]"),
         "cannot be outdoors"},
        {WORLD("'files': [{'path': 'ramp.obj', 'overrides': [{}]}]"), "needs a name pattern"},
        {WORLD("'files': [{'path': 'ramp.obj', 'layers': ['a']}]"), "layers[0]: \"a\" is not in"},
        {WORLD("'objects': [{'position': [1, 5, 2, 5]}]"),
         "position: must have 3 numbers, but has 4"},
        {WORLD("'objects': [{'scale': [1, 0, 1]}]"), "objects[0].scale: flattens everything"},
        {WORLD("'objects': [{'quaternion': [0, 0, 1, 90]}]"), "quaternion: must have length 1"},
        {WORLD("'objects': [{'quaternion': [0, 0, 0, 1], 'yaw_degrees': 5}]"), "not both"},
        {WORLD("'objects': [{'matrix': [], 'scale': 1}]"), "matrix: cannot be combined"},
        {WORLD("'objects': [{'matrix': [1, 0, 0, 0]}]"), "matrix: must be a list of 3 rows"},
        {WORLD("'objects': [{}]"), "objects[0]: needs either \"box\" or \"mesh\""},
        {WORLD("'objects': [{'box': {'min': [0, 2, 0], 'max': [1, 1, 1]}}]"), "\"max\" in y"},
        {WORLD("'objects': [{'mesh': {'vertices': [[0, 0, 0]], 'faces': [[0, 0, 1]]}}]"),
         "objects[0].mesh.faces[0][2]: uses vertex 1 of 1; they count from 0"},
        {WORLD("'clusters': [{}]"), "clusters[0]: needs one of"},
        {WORLD("'clusters': [{'system': 'outdoors'}]"), "only objects can be outdoors"},
        {WORLD(ROOMS ", 'portals': [{'clusters': ['A'], " DOORWAY "}]"), "must name two clusters"},
        {WORLD(ROOMS ", 'portals': [{'clusters': ['A', 'C'], " DOORWAY "}]"),
         "no cluster named \"C\""},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(write_json("bad.json", mistakes[i][0]), SL_INVALID, mistakes[i][1]);
    }
    assert_refused(write_json("bad.json", "{'version': 2, 'new': 0}"), SL_UNSUPPORTED,
                   "version: is 2");
    assert_refused(write_json("bad.json", WORLD("'files': [{'path': 'bad.json'}]")), SL_UNSUPPORTED,
                   "cannot include another");
    assert_refused(write_json("bad.json", WORLD("'files': [{'path': 'absent.obj'}]")), SL_IO,
                   "bad.json: files[0]: absent.obj: cannot be read");
    assert_refused(write_json("bad.json", WORLD("'objects': [{'scale': 1e300}]")), SL_LIMIT,
                   "objects[0].scale: 1e+300 is beyond");
}

static void objects_can_be_movable_two_sided_and_tied_to_a_system(void **state) {
    (void)state;
    write_text("down.obj", "o deck\nv 0 1 0\nv 4 1 0\nv 0 1 4\nf 1 2 3\n");
    load(write_json(
        "tied.json",
        "{'version': 1, 'systems': [{'name': 'quay'}, {'name': 'ship'}], 'files': ["
        "{'path': 'down.obj', 'two_sided': true, 'ground_of': 'ship', 'overrides': [{'object': "
        "'deck', 'role': 'walk'}]},"
        "{'path': 'down.obj', 'prefix': 'loose ', 'position': [9, 0, 0], 'movable': true}]}"));
    assert_near(ground_at(XYZ(1, 5, 1)), 1, 0);
    assert_true(isnan(ground_at(XYZ(10, 5, 1))));
    assert_true(object_named("deck")->ground_of.set);
    assert_int_equal(object_named("deck")->ground_of.value, 1);
    assert_false(object_named("loose deck")->ground_of.set);
    assert_int_equal(object_named("loose deck")->flags, SL_OBJECT_SOLID | SL_OBJECT_MOVABLE);
    assert_refused(
        write_json("untied.json",
                   "{'version': 1, 'files': [{'path': 'down.obj', 'ground_of': 'ship'}]}"),
        SL_INVALID, "files[0].ground_of: \"ship\" is not in \"systems\"");
}

/* A room from x = 0 to 4, with a lamp, and a door to a porch on its -X side. */
static void write_room(void) {
    char obj[2048] = "";
    static const struct {
        const char *name;
        int from, to;
    } boxes[] = {{"room-cluster", 0, 4}, {"step-porch", -1, 0}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        snprintf(obj + strlen(obj), 64, "o %s\n", boxes[i].name);
        for (int corner = 0; corner < 8; corner++) {
            snprintf(obj + strlen(obj), 64, "v %d %d %d\n",
                     corner & 1 ? boxes[i].to : boxes[i].from, corner & 2 ? 2 : -2,
                     corner & 4 ? 2 : -2);
        }
        snprintf(obj + strlen(obj), 128,
                 "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 "
                 "-5 -1 -3\n");
    }
    snprintf(obj + strlen(obj), 128,
             "o way-door\nv 0 -1 -1\nv 0 1 -1\nv 0 1 1\nv 0 -1 1\nf -4 -3 -2 -1\no lamp-marker\nv "
             "3 0 0\n");
    write_text("nest.obj", obj);
}

static void a_cabin_in_a_ship_in_a_harbour_is_seen_through_each_door(void **state) {
    (void)state;
    write_room();
    const sl_description *world = load(
        write_json("harbour.json",
                   "{'version': 1, 'systems': ["
                   "{'name': 'cabin', 'parent': 'ship', 'position': [1.5, 0, 0], 'scale': 0.25},"
                   "{'name': 'ship', 'parent': 'harbour', 'position': [1.5, 0, 0], 'scale': 0.25},"
                   "{'name': 'harbour', 'position': [100, 0, 0], 'scale': 16}], 'files': ["
                   "{'path': 'nest.obj', 'system': 'harbour', 'prefix': 'harbour '},"
                   "{'path': 'nest.obj', 'system': 'ship', 'prefix': 'ship '},"
                   "{'path': 'nest.obj', 'system': 'cabin', 'prefix': 'cabin '}]}"));
    assert_int_equal(world->cluster_count, 6);
    assert_box(object_named("cabin lamp")->bounds, XYZ(133, 0, 0), XYZ(133, 0, 0), 0);
    assert_true(sees(XYZ(50, 0, 0), XYZ(1, 0, 0), NULL, "cabin lamp"));
    assert_false(sees(XYZ(50, 0, 0), XYZ(1, 0, 0), "harbour way", "cabin lamp"));
    assert_false(sees(XYZ(50, 0, 0), XYZ(1, 0, 0), "ship way", "cabin lamp"));
    assert_false(sees(XYZ(50, 0, 0), XYZ(1, 0, 0), "cabin way", "cabin lamp"));
    assert_true(sees(XYZ(50, 0, 0), XYZ(1, 0, 0), "cabin way", "ship lamp"));
}

static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    (void)state;
    const char *path = write_json("cut.json", cabins);
    char json[sizeof cabins];
    FILE *file = fopen(path, "rb");
    require(file);
    size_t size = fread(json, 1, sizeof json, file);
    fclose(file);
    assert_int_equal(load_damaged(path, "cut.json", "cut.json", json, size), 0);
}

static void running_out_of_memory_fails_cleanly(void **state) {
    assert_survives_lack_of_memory(write_json("world.json", cabins));
}

static void billboards_have_defaults_for_all_but_their_position(void **state) {
    load_json(WORLD(
        "'billboards': [{'name': 'empty'}, {'name': 'smoke', 'position': [1, 0, 0], 'members': ["
        "{'position': [1, 2, 3]}, {'position': [4, 5, 6], 'size': 7, 'color': [8, 9, 10]},"
        "{'position': [0, 0, 0], 'size': [2, 3], 'atlas': [0.5, 0, 1, 0.25], 'color': [1, 2, 3, "
        "4]}]}]"));
    assert_int_equal(loaded_scene()->billboard_sets[0].members.count, 0);
    const sl_billboards *smoke = &loaded_scene()->billboard_sets[1].members;
    assert_int_equal(smoke->count, 3);
    assert_memory_equal(smoke->pivots, ((float[]){1, 2, 3, 4, 5, 6, 0, 0, 0}), 9 * sizeof(float));
    assert_memory_equal(smoke->sizes, ((float[]){1, 1, 7, 7, 2, 3}), 6 * sizeof(float));
    assert_memory_equal(smoke->atlas_rectangles + 4, ((float[]){0, 0, 1, 1, 0.5F, 0, 1, 0.25F}),
                        8 * sizeof(float));
    assert_memory_equal(smoke->colors, ((uint8_t[]){255, 255, 255, 255, 8, 9, 10, 255, 1, 2, 3, 4}),
                        12);
    assert_refused(
        write_json("bad.json", WORLD("'billboards': [{'name': 'a', 'members': [{'position': [0, 0, "
                                     "0], 'color': [1, 0.5, 1]}]}]")),
        SL_INVALID, "billboards[0].members[0].color[1]: must be a whole number from 0 to 255");
}

static void mistakes_in_nesting_are_reported_by_name(void **state) {
    write_room();
#define HULL_AND_CABIN(overrides)                                                                  \
    WORLD("'systems': [{'name': 'ship', 'scale': 4}, {'name': 'cabin', 'parent': 'ship', "         \
          "'position': [1.5, 0, 0], 'scale': 0.25}],"                                              \
          "'files': [{'path': 'nest.obj', 'system': 'ship'}, {'path': 'nest.obj', 'system': "      \
          "'cabin', 'prefix': 'cabin ', 'overrides': [" overrides "]}]")
    assert_refused(
        write_json(
            "bad.json",
            HULL_AND_CABIN(
                "{'cluster': 'step', 'parent_visible': false, 'visible_from_parent': false}")),
        SL_INVALID,
        "\"cabin\" is linked to \"ship\", but none of its clusters has the parent flags");
    const sl_description *world =
        load_json(HULL_AND_CABIN("{'portal': 'way', 'keep_winding': true}"));
    assert_contains(world->warnings[0],
                    "\"cabin step\" has portal 1, \"cabin way\", facing inward");
    assert_refused(write_json("bad.json", WORLD("'systems': [{'name': 'ship', 'parent': 'cabin'}, "
                                                "{'name': 'cabin', 'parent': 'ship'}]")),
                   SL_INVALID, "the parents of \"ship\" form a cycle, through \"cabin\"");
}

static void a_table_of_shared_meshes_survives_lack_of_memory(void **state) {
    enum {
        ROWS = 1100,
        TRIANGLES = 256
    };
    char text[32 * ROWS] = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
    for (size_t i = 0, used = strlen(text); i < TRIANGLES; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "f 1 2 3\n");
    }
    write_text("pile.obj", text);
    for (size_t i = 0, used = (size_t)snprintf(text, sizeof text, "x;y;z;name\n"); i < ROWS; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%zu,5;0;0;pile\n", i);
    }
    write_text("piles.csv", text);
    assert_survives_lack_of_memory(write_json(
        "world.json",
        WORLD("'files': [{'path': 'pile.obj', 'placements': 'piles.csv', 'ground': false}]")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirrored_placement_keeps_its_floor_facing_up),
        cmocka_unit_test(a_placement_scales_then_turns_then_moves),
        cmocka_unit_test(the_up_axis_is_the_first_files_unless_stated),
        cmocka_unit_test(winding_applies_to_meshes_and_files_but_not_boxes),
        cmocka_unit_test(systems_are_placed_within_their_parents),
        cmocka_unit_test(overrides_change_one_placement_of_a_file),
        cmocka_unit_test(an_override_that_matches_nothing_is_warned_of),
        cmocka_unit_test(flags_refine_a_role),
        cmocka_unit_test(clusters_are_boxes_planes_or_meshes),
        cmocka_unit_test(a_gap_is_closed_by_a_tolerance_or_by_stated_clusters),
        cmocka_unit_test(a_file_saved_on_windows_gives_the_same_world),
        cmocka_unit_test(errors_name_the_file_the_place_and_the_cause),
        cmocka_unit_test(objects_can_be_movable_two_sided_and_tied_to_a_system),
        cmocka_unit_test(a_cabin_in_a_ship_in_a_harbour_is_seen_through_each_door),
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
        cmocka_unit_test(billboards_have_defaults_for_all_but_their_position),
        cmocka_unit_test(mistakes_in_nesting_are_reported_by_name),
        cmocka_unit_test(a_table_of_shared_meshes_survives_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, write_meshes, NULL);
}
