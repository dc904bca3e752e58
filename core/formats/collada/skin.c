#include "skin.h"

#include "common/nodes.h"
#include "common/numbers.h"
#include "common/skinning.h"
#include "transform.h"

typedef struct skin_reader {
    const sl_collada *document;
    sl_error *error;
    const xmlNode *instance;
    const xmlNode *skin;
    sl_placement bind_shape;
    SL_ARRAY(sl_placement) joints; /* From the mesh's space to the scene's. */
    sl_collada_numbers inverses, weights, counts, pairs;
} skin_reader;

static const xmlNode *source_of(const skin_reader *reader, const xmlNode *parent,
                                const char *semantic) {
    const xmlNode *input = sl_collada_child_with(parent, "input", "semantic", semantic);
    return input ? sl_collada_follow_source(reader->document, input, reader->skin, "source") : NULL;
}

static const xmlNode *find_below(const xmlNode *node, const char *sid, int depth) {
    if (!node || strcmp(sl_collada_attribute(node, "sid"), sid) == 0) {
        return node;
    }
    const xmlNode *found = NULL;
    for (const xmlNode *each = sl_collada_child(node, "node");
         each && !found && depth < SL_MAX_NODE_DEPTH; each = sl_collada_next(each, "node")) {
        found = find_below(each, sid, depth + 1);
    }
    return found;
}

/* A joint is named by its sid under one of the skeletons. Failing that, exporters mean an id, or a
 * sid anywhere in the scene. */
static const xmlNode *find_joint(const skin_reader *reader, const char *name) {
    const xmlNode *found = NULL;
    for (const xmlNode *each = sl_collada_child(reader->instance, "skeleton"); each && !found;
         each = sl_collada_next(each, "skeleton")) {
        found =
            find_below(sl_collada_find(reader->document, "node", sl_collada_text(each)), name, 0);
    }
    found = found ? found : sl_collada_find(reader->document, "node", name);
    const xmlNode *scene = reader->instance->parent;
    while (sl_collada_is(scene, "node")) {
        scene = scene->parent;
    }
    return found ? found : find_below(scene, name, 0);
}

/* A joint that the file leaves out stays as it was bound. */
static void read_joints(skin_reader *reader) {
    const sl_collada *document = reader->document;
    const xmlNode *joints = sl_collada_child(reader->skin, "joints");
    const xmlNode *source = source_of(reader, joints, "JOINT");
    const xmlNode *list = sl_collada_child(source, "Name_array");
    const char *names = sl_collada_text(list ? list : sl_collada_child(source, "IDREF_array"));
    sl_collada_read_numbers(
        document, sl_collada_child(source_of(reader, joints, "INV_BIND_MATRIX"), "float_array"),
        &reader->inverses);
    for (size_t at = 0; *names && at + 16 <= reader->inverses.count; at += 16) {
        int length = (int)strcspn(names, " \t\r\n");
        const xmlNode *node =
            find_joint(reader, sl_draft_text(document->draft, "%.*s", length, names));
        sl_placement world = sl_collada_world_placement(document, node);
        sl_placement bound = sl_placement_compose(node ? reader->inverses.items + at : NULL,
                                                  reader->bind_shape.rows);
        SL_APPEND(reader->error, reader->joints, sl_nodes_place(&world, bound));
        names = sl_skip_spaces(names + length);
    }
}

static bool move_vertices(skin_reader *reader, const xmlNode *element, sl_vertices *vertices) {
    const sl_collada *document = reader->document;
    size_t joint_offset = sl_collada_size(
        document, sl_collada_child_with(element, "input", "semantic", "JOINT"), "offset", 0);
    size_t weight_offset = sl_collada_size(
        document, sl_collada_child_with(element, "input", "semantic", "WEIGHT"), "offset", 0);
    size_t stride = sl_collada_stride(document, element);
    double handedness = 0;
    for (size_t vertex = 0, at = 0; 3 * vertex < vertices->count; vertex++) {
        sl_vec3 position = sl_vec3_load(vertices->items + 3 * vertex);
        sl_skinned_vertex skinned = {0};
        double count = vertex < reader->counts.count ? reader->counts.items[vertex] : 0;
        for (size_t i = 0; (double)i < count; i++, at += stride) {
            const double *pair =
                at + stride <= reader->pairs.count ? reader->pairs.items + at : NULL;
            if (!pair || !sl_is_index(pair[joint_offset] + 1, reader->joints.count + 1) ||
                !sl_is_index(pair[weight_offset], reader->weights.count)) {
                sl_collada_fail(document, element, "vertex %zu lacks a joint or a weight", vertex);
                return false;
            }
            const sl_placement *joint = pair[joint_offset] < 0
                                            ? &reader->bind_shape
                                            : &reader->joints.items[(size_t)pair[joint_offset]];
            double weight = reader->weights.items[(size_t)pair[weight_offset]];
            sl_skin_add_joint(&skinned, position, joint, weight);
        }
        sl_vec3_store(vertices->items + 3 * vertex,
                      sl_skin_position(&skinned, position, &reader->bind_shape));
        handedness += skinned.handedness;
    }
    return handedness < 0;
}

/* The matrix should lead to the scene's space. Since 2.80, Blender's leads to the armature's, which
 * is where it puts the mesh's node. */
static sl_placement read_bind_shape(const sl_collada *document, const xmlNode *instance,
                                    const xmlNode *skin) {
    const xmlNode *contributor =
        sl_collada_child(sl_collada_child(document->root, "asset"), "contributor");
    const char *tool = sl_collada_text(sl_collada_child(contributor, "authoring_tool"));
    bool local = strncmp(tool, "Blender ", 8) == 0 && strtod(tool + 8, NULL) >= 2.8;
    sl_placement space = sl_collada_world_placement(document, local ? instance->parent : NULL);
    return sl_nodes_place(
        &space, sl_collada_transform(document, sl_collada_child(skin, "bind_shape_matrix")));
}

bool sl_collada_apply_skin(const sl_collada *document, const xmlNode *instance, const xmlNode *skin,
                           sl_vertices *vertices) {
    skin_reader reader = {
        .document = document,
        .error = &document->draft->error,
        .instance = instance,
        .skin = skin,
        .bind_shape = read_bind_shape(document, instance, skin),
    };
    const xmlNode *element = sl_collada_child(skin, "vertex_weights");
    read_joints(&reader);
    sl_collada_read_numbers(document,
                            sl_collada_child(source_of(&reader, element, "WEIGHT"), "float_array"),
                            &reader.weights);
    sl_collada_read_numbers(document, sl_collada_child(element, "vcount"), &reader.counts);
    sl_collada_read_numbers(document, sl_collada_child(element, "v"), &reader.pairs);
    bool mirrored = sl_ok(reader.error) && move_vertices(&reader, element, vertices);
    free(reader.joints.items);
    free(reader.inverses.items);
    free(reader.weights.items);
    free(reader.counts.items);
    free(reader.pairs.items);
    return mirrored;
}
