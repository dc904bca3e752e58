/* A primitive's triangles, with its vertices morphed and then skinned. */
#include "gltf.h"

#include "common/numbers.h"
#include "common/skinning.h"
#include "draco.h"

#include <stdlib.h>

enum {
    MODE_TRIANGLES = 4, /* Those before are points and lines. */
    MODE_STRIP = 5,
    MODE_FAN = 6,
    MAX_JOINT_SETS = 16, /* Of four joints each. Games use one or two. */
};

typedef struct morph_target {
    sl_gltf_accessor offsets;
    double weight;
} morph_target;

typedef struct primitive_reader {
    sl_gltf *gltf;
    const sl_json *node;
    const sl_gltf_pose *pose;
    sl_json attributes;
    sl_json compressed;
    sl_draco_mesh *draco;

    sl_gltf_accessor positions;
    sl_gltf_accessor indices;
    SL_ARRAY(morph_target) targets;
    sl_gltf_accessor joints[MAX_JOINT_SETS];
    sl_gltf_accessor weights[MAX_JOINT_SETS];
    size_t joint_set_count;
    double handedness; /* Negative if the skin mirrors most vertices. */
} primitive_reader;

static sl_gltf_accessor from_draco(sl_draco_values values, bool normalized) {
    return (sl_gltf_accessor){values.data,  values.stride, values.count,
                              values.width, values.type,   normalized};
}

static void decode_draco(primitive_reader *reader) {
    sl_gltf_bytes bytes = sl_gltf_view(reader->gltf, &reader->compressed, NULL);
    bool out_of_memory = false;
    reader->draco = bytes.data ? sl_draco_decode(bytes.data, bytes.size, &out_of_memory) : NULL;
    if (sl_allocated(&reader->gltf->draft->error, !out_of_memory) && !reader->draco) {
        sl_json_fail(&reader->compressed, NULL, SL_INVALID, "its data is damaged");
    }
}

static sl_gltf_accessor read_attribute(primitive_reader *reader, const char *name, size_t width) {
    sl_json ids = sl_json_member(&reader->compressed, "attributes");
    if (!reader->draco || !sl_json_has(&ids, name)) {
        return sl_gltf_accessor_at(reader->gltf, &reader->attributes, name, width);
    }
    sl_draco_values values = sl_draco_attribute(reader->draco, (uint32_t)sl_gltf_size(&ids, name));
    if (values.width != width) {
        sl_json_fail(&ids, name, SL_INVALID, "the data has no such attribute of %zu numbers",
                     width);
    }
    sl_json described = sl_gltf_follow(&reader->gltf->accessors, &reader->attributes, name);
    return from_draco(values, sl_json_bool(&described, "normalized", false));
}

static void check_count(const primitive_reader *reader, const sl_json *node, const char *key,
                        const sl_gltf_accessor *accessor) {
    if (accessor->count < reader->positions.count) {
        sl_json_fail(node, key, SL_INVALID, "has %zu elements for %zu vertices", accessor->count,
                     reader->positions.count);
    }
}

static void read_targets(primitive_reader *reader) {
    sl_json list = sl_json_member(reader->node, "targets");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json node = sl_json_item(&list, i);
        sl_json weight = sl_json_item(&reader->pose->weights, i);
        morph_target target = {.weight = sl_json_number(&weight, NULL, 0)};
        if (target.weight != 0 && sl_json_has(&node, "POSITION")) {
            target.offsets = sl_gltf_accessor_at(reader->gltf, &node, "POSITION", 3);
            check_count(reader, &node, "POSITION", &target.offsets);
            SL_APPEND(&reader->gltf->draft->error, reader->targets, target);
        }
    }
}

static void read_joint_sets(primitive_reader *reader) {
    for (size_t i = 0; reader->pose->joints && i < MAX_JOINT_SETS; i++) {
        char joints[32];
        char weights[32];
        snprintf(joints, sizeof joints, "JOINTS_%zu", i);
        snprintf(weights, sizeof weights, "WEIGHTS_%zu", i);
        if (!sl_json_has(&reader->attributes, joints)) {
            break;
        }
        reader->joints[i] = read_attribute(reader, joints, 4);
        reader->weights[i] = read_attribute(reader, weights, 4);
        check_count(reader, &reader->attributes, joints, &reader->joints[i]);
        check_count(reader, &reader->attributes, weights, &reader->weights[i]);
        reader->joint_set_count++;
    }
}

static sl_vec3 skin(primitive_reader *reader, size_t vertex, sl_vec3 position) {
    const sl_gltf_pose *pose = reader->pose;
    sl_skinned_vertex skinned = {0};
    for (size_t set = 0; set < reader->joint_set_count; set++) {
        double joints[4] = {0};
        double weights[4] = {0};
        sl_gltf_element(&reader->joints[set], vertex, joints);
        sl_gltf_element(&reader->weights[set], vertex, weights);
        for (int i = 0; i < 4; i++) {
            if (weights[i] != 0 && !sl_is_index(joints[i], pose->joint_count)) {
                sl_json_fail(reader->node, NULL, SL_INVALID, "vertex %zu uses joint %g of %zu",
                             vertex, joints[i], pose->joint_count);
            } else if (weights[i] != 0) {
                sl_skin_add_joint(&skinned, position, &pose->joints[(size_t)joints[i]], weights[i]);
            }
        }
    }
    position = sl_skin_position(&skinned, position, pose->joints);
    reader->handedness += skinned.handedness;
    return position;
}

static sl_vec3 vector_at(const sl_gltf_accessor *accessor, size_t index) {
    double xyz[3] = {0};
    sl_gltf_element(accessor, index, xyz);
    return (sl_vec3){xyz[0], xyz[1], xyz[2]};
}

static void add_vertex(primitive_reader *reader, size_t vertex) {
    sl_vec3 position = vector_at(&reader->positions, vertex);
    for (size_t i = 0; i < reader->targets.count; i++) {
        const morph_target *target = &reader->targets.items[i];
        position = sl_add(position, sl_scale(vector_at(&target->offsets, vertex), target->weight));
    }
    sl_vertices_add(&reader->gltf->draft->error, &reader->gltf->tree.vertices,
                    reader->pose->joints ? skin(reader, vertex, position) : position);
}

static uint32_t vertex_at(const primitive_reader *reader, size_t place) {
    double vertex = (double)place;
    if (reader->indices.data) {
        sl_gltf_element(&reader->indices, place, &vertex);
    }
    if (!sl_is_index(vertex, reader->positions.count)) {
        sl_json_fail(reader->node, "indices", SL_INVALID, "index %zu uses vertex %.0f of %zu",
                     place, vertex, reader->positions.count);
        return 0;
    }
    return (uint32_t)vertex;
}

static size_t place_of(int mode, size_t triangle, size_t corner) {
    if (mode == MODE_FAN) {
        return corner == 0 ? 0 : triangle + corner;
    }
    return mode == MODE_STRIP ? sl_strip_corner(triangle, corner) : 3 * triangle + corner;
}

/* Many primitives may each use a few of one accessor's vertices. Such a primitive gets a vertex for
 * each of its indices, so that none costs more than its own size. */
static void add_triangles(primitive_reader *reader, int mode, sl_node_material material) {
    sl_nodes *tree = &reader->gltf->tree;
    const sl_error *error = &tree->draft->error;
    size_t places = reader->indices.data ? reader->indices.count : reader->positions.count;
    bool few = places < reader->positions.count;
    size_t vertex_count = few ? places : reader->positions.count;
    uint32_t first = sl_nodes_expect_vertices(tree, vertex_count);
    for (size_t i = 0; i < vertex_count && sl_ok(error); i++) {
        add_vertex(reader, few ? vertex_at(reader, i) : i);
    }
    size_t count = mode == MODE_TRIANGLES || places < 3 ? places / 3 : places - 2;
    for (size_t i = 0; i < count && sl_ok(error); i++) {
        uint32_t corners[3];
        for (size_t k = 0; k < 3; k++) {
            size_t place = place_of(mode, i, reader->handedness < 0 ? (3 - k) % 3 : k);
            corners[k] = first + (few ? (uint32_t)place : vertex_at(reader, place));
        }
        sl_nodes_add_face(tree, corners, 3, material);
    }
}

void sl_gltf_add_primitive(sl_gltf *gltf, const sl_json *primitive, const sl_gltf_pose *pose) {
    const json_t *given = sl_gltf_follow(&gltf->materials, primitive, "material").value;
    sl_node_material material =
        sl_nodes_material(&gltf->tree, json_string_value(json_object_get(given, "name")),
                          sl_gltf_is_translucent(gltf, given));
    int mode = (int)sl_json_whole(primitive, "mode", 0, MODE_FAN, MODE_TRIANGLES);
    if (!sl_json_require(primitive, "attributes") || mode < MODE_TRIANGLES) {
        return;
    }
    sl_json extensions = sl_json_member(primitive, "extensions");
    primitive_reader reader = {
        .gltf = gltf,
        .node = primitive,
        .pose = pose,
        .attributes = sl_json_member(primitive, "attributes"),
        .compressed = sl_json_member(&extensions, "KHR_draco_mesh_compression"),
    };
    if (reader.compressed.value) {
        decode_draco(&reader);
    }
    reader.positions = read_attribute(&reader, "POSITION", 3);
    reader.indices = reader.draco ? from_draco(sl_draco_indices(reader.draco), false)
                                  : sl_gltf_accessor_at(gltf, primitive, "indices", 1);
    reader.indices.normalized = false;
    read_targets(&reader);
    read_joint_sets(&reader);
    /* Zeros alone make no triangles, so the data must be in an extension that is not read. */
    if ((reader.positions.data && !reader.positions.stride && reader.targets.count == 0) ||
        (reader.indices.data && !reader.indices.stride)) {
        sl_json_fail(primitive, NULL, SL_UNSUPPORTED, "its positions or indices have no data");
    }
    if (reader.positions.data && (!reader.draco || reader.indices.data)) {
        add_triangles(&reader, reader.draco ? MODE_TRIANGLES : mode, material);
    }
    free(reader.targets.items);
    sl_draco_destroy(reader.draco);
}
