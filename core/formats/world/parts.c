/* Clusters, portals and objects that a world file spells out. */
#include "world_file.h"

#include "common/faces.h"
#include "common/roles.h"

/* Bits 0, 1 and 2 of a corner's number choose the greater x, y and z. */
static const uint32_t box_triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                           2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

static sl_box read_box(const sl_json *entry) {
    sl_box box = {{0}, {0}};
    sl_json node = sl_json_member(entry, "box");
    if (sl_json_check_keys(&node, "min max") && sl_json_require(&node, "min") &&
        sl_json_require(&node, "max")) {
        sl_vec3_store(box.min, sl_json_vec3(&node, "min", (sl_vec3){0, 0, 0}));
        sl_vec3_store(box.max, sl_json_vec3(&node, "max", (sl_vec3){0, 0, 0}));
    }
    for (int axis = 0; axis < 3; axis++) {
        if (box.min[axis] > box.max[axis]) {
            sl_json_fail(&node, NULL, SL_INVALID, "\"min\" is greater than \"max\" in %c",
                         "xyz"[axis]);
        }
    }
    return box;
}

sl_mesh sl_box_mesh(sl_draft *draft, sl_box box) {
    float *vertices = sl_draft_allocate(draft, 24, sizeof *vertices);
    for (int i = 0; vertices && i < 24; i++) {
        vertices[i] = (i / 3) >> (i % 3) & 1 ? box.max[i % 3] : box.min[i % 3];
    }
    return (sl_mesh){
        .vertices = vertices, .vertex_count = 8, .indices = box_triangles, .triangle_count = 12};
}

static sl_vertices read_vertices(const sl_json *entry, size_t limit) {
    sl_vertices vertices = {0};
    sl_json list = sl_json_member(entry, "vertices");
    sl_json_require(&list, NULL);
    for (size_t i = 0; i < sl_json_length(&list, NULL, limit); i++) {
        sl_json item = sl_json_item(&list, i);
        sl_vertices_add(&entry->draft->error, &vertices,
                        sl_json_vec3(&item, NULL, (sl_vec3){0, 0, 0}));
    }
    return vertices;
}

static void read_face(const sl_json *face, const sl_vertices *vertices, sl_faces *faces) {
    uint32_t corners[SL_MAX_FACE_CORNERS];
    size_t count = sl_json_length(face, NULL, SL_MAX_FACE_CORNERS);
    size_t vertex_count = vertices->count / 3;
    if (count < 3) {
        sl_json_fail(face, NULL, SL_INVALID, "a face needs 3 corners, but this has %zu", count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sl_json item = sl_json_item(face, i);
        double index = sl_json_number(&item, NULL, -1);
        if (index < 0 || index >= (double)vertex_count || index != floor(index)) {
            sl_json_fail(&item, NULL, SL_INVALID, "uses vertex %g of %zu; they count from 0", index,
                         vertex_count);
            return;
        }
        corners[i] = (uint32_t)index;
    }
    sl_faces_add(&face->draft->error, faces, vertices->items, corners, count, 0);
}

static sl_mesh read_mesh(const sl_world_file *world, const sl_json *entry) {
    sl_json node = sl_json_member(entry, "mesh");
    if (!sl_json_check_keys(&node, "vertices faces")) {
        return (sl_mesh){0};
    }
    sl_vertices vertices = read_vertices(&node, SIZE_MAX);
    sl_faces faces = {0};
    sl_json list = sl_json_member(&node, "faces");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json face = sl_json_item(&list, i);
        read_face(&face, &vertices, &faces);
    }
    sl_mesh mesh = sl_faces_keep(world->draft, &vertices, &faces, NULL);
    if (mesh.triangle_count == 0) {
        sl_json_fail(&list, NULL, SL_INVALID, "a mesh needs at least one face");
    }
    mesh.clockwise = world->clockwise;
    return mesh;
}

sl_mesh sl_read_box_or_mesh(const sl_world_file *world, const sl_json *entry) {
    return sl_json_has(entry, "mesh") ? read_mesh(world, entry)
                                      : sl_box_mesh(world->draft, read_box(entry));
}

void sl_read_planes(const sl_json *entry, sl_cluster *cluster) {
    sl_json list = sl_json_member(entry, "planes");
    size_t count = sl_json_length(&list, NULL, SL_MAX_CLUSTER_FACES);
    double *planes = sl_draft_allocate(entry->draft, 4 * count, sizeof *planes);
    for (size_t i = 0; planes && i < count; i++) {
        sl_json item = sl_json_item(&list, i);
        sl_json_numbers(&item, NULL, planes + 4 * i, 4);
    }
    cluster->planes = planes;
    cluster->plane_count = count;
}

int32_t sl_read_indoor_system(sl_world_file *world, const sl_json *entry) {
    int32_t system = sl_read_system_of(world, entry);
    if (system == SL_OUTDOORS) {
        sl_json_fail(entry, "system", SL_INVALID, "only objects can be outdoors");
    }
    return system;
}

void sl_read_cluster(sl_world_file *world, const sl_json *entry) {
    if (!sl_json_check_keys(entry, SL_PART_KEYS " box planes mesh " SL_CLUSTER_KEYS)) {
        return;
    }
    sl_cluster cluster = {.name = sl_read_name(entry),
                          .source = sl_json_source(entry),
                          .placement = sl_read_placement(entry),
                          .system = sl_read_indoor_system(world, entry)};
    if (sl_json_has(entry, "box") + sl_json_has(entry, "planes") + sl_json_has(entry, "mesh") !=
        1) {
        sl_json_fail(entry, NULL, SL_INVALID, "needs one of \"box\", \"planes\" and \"mesh\"");
    } else if (sl_json_has(entry, "planes")) {
        sl_read_planes(entry, &cluster);
    } else {
        cluster.mesh = sl_read_box_or_mesh(world, entry);
    }
    sl_edit_cluster(entry, &cluster);
    sl_draft_add_cluster(world->draft, &cluster);
}

void sl_read_portal(sl_world_file *world, const sl_json *entry) {
    if (!sl_json_check_keys(entry, SL_PART_KEYS " vertices " SL_PORTAL_KEYS)) {
        return;
    }
    sl_vertices outline = read_vertices(entry, SL_MAX_PORTAL_VERTICES);
    sl_mesh mesh = {.vertices = sl_draft_keep(world->draft, outline.items),
                    .vertex_count = outline.count / 3};
    sl_portal portal = {.name = sl_read_name(entry),
                        .source = sl_json_source(entry),
                        .placement = sl_read_placement(entry),
                        .system = sl_read_indoor_system(world, entry),
                        .mesh = mesh};
    sl_edit_portal(world, entry, &portal);
    sl_draft_add_portal(world->draft, &portal);
}

void sl_read_object(sl_world_file *world, const sl_json *entry) {
    sl_draft *draft = world->draft;
    if (!sl_json_check_keys(entry, SL_PART_KEYS " box mesh " SL_OBJECT_KEYS)) {
        return;
    }
    sl_object object = {.name = sl_read_name(entry),
                        .source = sl_json_source(entry),
                        .placement = sl_read_placement(entry),
                        .system = sl_read_system_of(world, entry),
                        .flags = SL_OBJECT_SOLID,
                        .box = read_box(entry),
                        .mesh = read_mesh(world, entry)};
    sl_edit_object(world, entry, &object);

    bool has_box = sl_json_has(entry, "box");
    bool has_mesh = sl_json_has(entry, "mesh");
    bool is_marker = !(object.flags & (SL_OBJECT_PHYSICAL | SL_OBJECT_VOLUME_KIND));
    if (has_box == has_mesh && (has_box || !is_marker)) {
        sl_json_fail(entry, NULL, SL_INVALID,
                     "needs either \"box\" or \"mesh\"; only a marker may have neither");
    } else if (has_box && !is_marker) {
        object.mesh = sl_box_mesh(draft, object.box);
    }
    if (!sl_json_has(entry, "layers")) {
        object.layers = sl_draft_layer(draft, SL_DEFAULT_NAME);
    }
    if (!sl_json_has(entry, "surface") && object.mesh.triangle_count > 0) {
        object.surface = sl_draft_surface(draft, SL_DEFAULT_NAME);
    }
    sl_draft_add_object(draft, &object);
}
