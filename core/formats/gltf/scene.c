/* The default scene's tree of nodes, with their skins and instances. */
#include "gltf.h"

/* A quaternion that was rounded is no longer of length 1, and would scale too. */
static sl_placement from_parts(const double move[3], const double turn[4], const double scale[3]) {
    double length = hypot(hypot(turn[0], turn[1]), hypot(turn[2], turn[3]));
    double unit[4];
    for (int i = 0; i < 4; i++) {
        unit[i] = length > 0 ? turn[i] / length : 0;
    }
    return sl_placement_from_parts((sl_vec3){move[0], move[1], move[2]}, unit,
                                   (sl_vec3){scale[0], scale[1], scale[2]});
}

static sl_placement own_placement(const sl_json *node) {
    if (sl_json_has(node, "matrix")) {
        double columns[16] = {0};
        sl_json_numbers(node, "matrix", columns, 16);
        return sl_nodes_from_columns(columns);
    }
    double move[3] = {0, 0, 0};
    double turn[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    sl_json_numbers(node, "translation", move, 3);
    sl_json_numbers(node, "rotation", turn, 4);
    sl_json_numbers(node, "scale", scale, 3);
    return from_parts(move, turn, scale);
}

/* Skins. */

static void find_parents(sl_gltf *gltf) {
    size_t count = json_array_size(gltf->nodes.value);
    gltf->parents = sl_gltf_allocate(gltf, count, sizeof *gltf->parents);
    for (size_t i = 0; gltf->parents && i < count; i++) {
        sl_json node = sl_json_item(&gltf->nodes, i);
        sl_json children = sl_json_member(&node, "children");
        for (size_t j = 0; j < sl_json_length(&children, NULL, SIZE_MAX); j++) {
            sl_json item = sl_json_item(&children, j);
            sl_json child = sl_gltf_follow(&gltf->nodes, &item, NULL);
            if (child.value) {
                gltf->parents[child.index] = i + 1;
            }
        }
    }
}

static sl_placement world_placement(sl_gltf *gltf, size_t index, int depth) {
    sl_json node = sl_json_item(&gltf->nodes, index);
    if (depth > SL_MAX_NODE_DEPTH) {
        sl_nodes_enter(&gltf->tree, depth);
    }
    if (!sl_ok(&gltf->draft->error) || !gltf->parents[index]) {
        return sl_nodes_place(NULL, own_placement(&node));
    }
    sl_placement parent = world_placement(gltf, gltf->parents[index] - 1, depth + 1);
    return sl_nodes_place(&parent, own_placement(&node));
}

static void read_skin(sl_gltf *gltf, const sl_json *skin, sl_gltf_pose *pose) {
    if (!gltf->parents) {
        find_parents(gltf);
    }
    sl_json list = sl_json_member(skin, "joints");
    size_t count = sl_json_length(&list, NULL, UINT16_MAX + 1);
    sl_gltf_accessor inverses = sl_gltf_accessor_at(gltf, skin, "inverseBindMatrices", 16);
    if (count == 0 || (inverses.data && inverses.count < count)) {
        sl_json_fail(skin, NULL, SL_INVALID, "needs joints, and a matrix for each or for none");
    }
    sl_placement *joints = sl_gltf_allocate(gltf, count, sizeof *joints);
    for (size_t i = 0; joints && i < count; i++) {
        sl_json item = sl_json_item(&list, i);
        sl_placement joint =
            world_placement(gltf, sl_gltf_follow(&gltf->nodes, &item, NULL).index, 0);
        double columns[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (inverses.data) {
            sl_gltf_element(&inverses, i, columns);
        }
        joints[i] = sl_nodes_place(&joint, sl_nodes_from_columns(columns));
    }
    pose->joints = joints;
    pose->joint_count = count;
}

/* A node's skin counts only if its mesh has joints. */
static sl_json skin_of(const sl_gltf *gltf, const sl_json *node, const sl_json *mesh) {
    const json_t *primitives = json_object_get(mesh->value, "primitives");
    bool jointed = mesh->value != NULL;
    for (size_t i = 0; jointed && i < json_array_size(primitives); i++) {
        jointed = json_object_get(json_object_get(json_array_get(primitives, i), "attributes"),
                                  "JOINTS_0") != NULL;
    }
    return jointed ? sl_gltf_follow(&gltf->skins, node, "skin") : (sl_json){.index = SIZE_MAX};
}

/* Meshes and nodes. */

static sl_node_mesh read_mesh(sl_gltf *gltf, const sl_json *node, const sl_json *mesh,
                              const sl_json *skin) {
    sl_gltf_pose pose = {.weights =
                             sl_json_member(sl_json_has(node, "weights") ? node : mesh, "weights")};
    sl_nodes_add_key(&gltf->tree, mesh->index);
    sl_nodes_add_key(&gltf->tree, skin->index);
    for (size_t i = 0; i < sl_json_length(&pose.weights, NULL, SIZE_MAX); i++) {
        double weight = json_number_value(json_array_get(pose.weights.value, i));
        uint64_t bits;
        memcpy(&bits, &weight, sizeof bits);
        sl_nodes_add_key(&gltf->tree, bits);
    }
    sl_node_mesh known;
    if (sl_nodes_find_mesh(&gltf->tree, &known)) {
        return known;
    }
    if (skin->value) {
        read_skin(gltf, skin, &pose);
    }
    sl_json primitives = sl_json_member(mesh, "primitives");
    sl_json_require(&primitives, NULL);
    for (size_t i = 0; i < sl_json_length(&primitives, NULL, SIZE_MAX); i++) {
        sl_json primitive = sl_json_item(&primitives, i);
        sl_gltf_add_primitive(gltf, &primitive, &pose);
    }
    return sl_nodes_keep_mesh(&gltf->tree);
}

typedef struct part {
    const char *name;
    const json_t *extras;
    sl_placement placement;
    sl_node_mesh mesh;
} part;

/* Each instance is a part of its own. */
static void add_instances(sl_gltf *gltf, const sl_json *attributes, const part *shared) {
    static const char *const keys[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    sl_gltf_accessor columns[3];
    size_t count = 0;
    for (int i = 0; i < 3; i++) {
        columns[i] = sl_gltf_accessor_at(gltf, attributes, keys[i], i == 1 ? 4 : 3);
        if (count > 0 && columns[i].data && columns[i].count != count) {
            sl_json_fail(attributes, keys[i], SL_INVALID, "has %zu elements for %zu instances",
                         columns[i].count, count);
        }
        count = columns[i].data ? columns[i].count : count;
    }
    for (size_t instance = 0; instance < count && sl_nodes_enter(&gltf->tree, 0); instance++) {
        double values[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int i = 0; i < 3; i++) {
            if (instance < columns[i].count) {
                sl_gltf_element(&columns[i], instance, values[i]);
            }
        }
        sl_placement placement =
            sl_nodes_place(&shared->placement, from_parts(values[0], values[1], values[2]));
        sl_nodes_add_part(&gltf->tree, shared->name, &placement, shared->mesh, shared->extras);
    }
    if (count == 0) {
        sl_nodes_add_part(&gltf->tree, shared->name, &shared->placement, shared->mesh,
                          shared->extras);
    }
}

static const char *name_of(const sl_json *node) {
    const char *name = json_string_value(json_object_get(node->value, "name"));
    return name && *name ? name : NULL;
}

/* A tool that quantizes a mesh moves it to a new child, whose scale undoes the quantization. */
static bool holds_mesh_of(const sl_gltf *gltf, const sl_json *child, const sl_json *parent) {
    return gltf->meshes_in_children && !sl_json_has(parent, "mesh") && sl_json_has(child, "mesh") &&
           !name_of(child) && !sl_json_has(child, "extras");
}

static bool gave_mesh_to_child(const sl_gltf *gltf, const sl_json *node) {
    sl_json children = sl_json_member(node, "children");
    for (size_t i = 0; i < sl_json_length(&children, NULL, SIZE_MAX); i++) {
        sl_json item = sl_json_item(&children, i);
        sl_json child = sl_gltf_follow(&gltf->nodes, &item, NULL);
        if (holds_mesh_of(gltf, &child, node)) {
            return true;
        }
    }
    return false;
}

/* `owner` gives the name and the extras. */
static void add_node(sl_gltf *gltf, const sl_json *node, const sl_json *owner,
                     sl_placement placement) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "nodes[%zu]", node->index);
    sl_json mesh = sl_gltf_follow(&gltf->meshes, node, "mesh");
    sl_json skin = skin_of(gltf, node, &mesh);
    part made = {
        .name = name_of(owner) ? name_of(owner) : numbered,
        .extras = json_object_get(owner->value, "extras"),
        /* A skin's joints alone place its mesh. */
        .placement = skin.value ? sl_placement_compose(NULL, NULL) : placement,
    };
    if (mesh.value) {
        made.mesh = read_mesh(gltf, node, &mesh, &skin);
    }
    sl_json extensions = sl_json_member(node, "extensions");
    sl_json instancing = sl_json_member(&extensions, "EXT_mesh_gpu_instancing");
    sl_json attributes = sl_json_member(&instancing, "attributes");
    add_instances(gltf, &attributes, &made);
}

/* `parent` is a node, or at depth 0 the scene. */
static void add_children(sl_gltf *gltf, const sl_json *parent, const sl_placement *around,
                         int depth) {
    sl_json children = sl_json_member(parent, depth == 0 ? "nodes" : "children");
    for (size_t i = 0; i < sl_json_length(&children, NULL, SIZE_MAX); i++) {
        sl_json item = sl_json_item(&children, i);
        sl_json node = sl_gltf_follow(&gltf->nodes, &item, NULL);
        if (!sl_nodes_enter(&gltf->tree, depth)) {
            return;
        }
        sl_placement placement = sl_nodes_place(around, own_placement(&node));
        if (!gave_mesh_to_child(gltf, &node)) {
            bool inherits = depth > 0 && holds_mesh_of(gltf, &node, parent);
            add_node(gltf, &node, inherits ? parent : &node, placement);
        }
        add_children(gltf, &node, &placement, depth + 1);
    }
}

void sl_gltf_add_scene(sl_gltf *gltf) {
    sl_json scenes = sl_json_member(&gltf->root, "scenes");
    sl_json scene = sl_json_has(&gltf->root, "scene")
                        ? sl_gltf_follow(&scenes, &gltf->root, "scene")
                        : sl_json_item(&scenes, 0);
    add_children(gltf, &scene, NULL, 0);
}
