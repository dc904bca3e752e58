#include "deformers.h"

#include "common/numbers.h"
#include "common/skinning.h"

typedef struct numbers {
    double *items; /* From malloc. */
    size_t count;
} numbers;

static numbers read_array(const sl_fbx_deforming *mesh, const sl_fbx_record *object,
                          const char *name) {
    numbers array;
    array.items = sl_fbx_numbers(mesh->file, sl_fbx_child(object, name), &array.count);
    return array;
}

static size_t vertex_count(const sl_fbx_deforming *mesh) {
    return mesh->tree->vertices.count / 3 - mesh->first_vertex;
}

static float *vertex_at(const sl_fbx_deforming *mesh, size_t vertex) {
    return mesh->tree->vertices.items + 3 * (mesh->first_vertex + vertex);
}

/* Exporters leave indices behind when vertices are deleted, so those are skipped. */
static bool is_vertex(const sl_fbx_deforming *mesh, double index) {
    return sl_is_index(index, vertex_count(mesh));
}

/* Blend shapes. */

/* `percents` has one for each vertex that the shape moves, or none. */
static void add_shape(const sl_fbx_deforming *mesh, const sl_fbx_record *shape, double weight,
                      numbers percents) {
    numbers indices = read_array(mesh, shape, "Indexes");
    numbers offsets = read_array(mesh, shape, "Vertices");
    for (size_t i = 0; i < indices.count && 3 * i + 2 < offsets.count; i++) {
        if (is_vertex(mesh, indices.items[i])) {
            const double *offset = offsets.items + 3 * i;
            double share = weight * (i < percents.count ? percents.items[i] / 100 : 1);
            float *vertex = vertex_at(mesh, (size_t)indices.items[i]);
            for (int axis = 0; axis < 3; axis++) {
                vertex[axis] = (float)(vertex[axis] + share * offset[axis]);
            }
        }
    }
    free(indices.items);
    free(offsets.items);
}

/* A channel passes from the base through each of its shapes, which it reaches at their percents in
 * `stops`. Beyond either end it carries straight on. */
static double weight_of_shape(numbers stops, size_t shape, double percent) {
    double before = shape > 0 ? stops.items[shape - 1] : 0;
    double own = stops.items[shape];
    if (percent <= own || shape + 1 == stops.count) {
        return own == before || (shape > 0 && percent < before)
                   ? 0
                   : (percent - before) / (own - before);
    }
    double after = stops.items[shape + 1];
    return after == own || (percent > after && shape + 2 < stops.count)
               ? 0
               : (after - percent) / (after - own);
}

static void apply_channel(const sl_fbx_deforming *mesh, const sl_fbx_record *channel) {
    double percent = sl_fbx_number(
        (sl_fbx_properties){.own = sl_fbx_child(channel, "Properties70")}, "DeformPercent",
        sl_fbx_value_at(sl_fbx_child(channel, "DeformPercent"), 0).number);
    if (percent == 0) {
        return;
    }
    numbers full = read_array(mesh, channel, "FullWeights");
    sl_fbx_run shapes = sl_fbx_held_by(mesh->objects, channel);
    size_t count = shapes.first ? (size_t)(shapes.end - shapes.first) : 0;
    for (size_t i = 0; i < count; i++) {
        /* Blender writes a single shape, and fills FullWeights with its vertices' weights. */
        double weight = full.count == count ? weight_of_shape(full, i, percent) : percent / 100;
        add_shape(mesh, shapes.first[i].object, weight, full.count == count ? (numbers){0} : full);
    }
    free(full.items);
}

void sl_fbx_apply_blend_shapes(const sl_fbx_deforming *mesh) {
    sl_fbx_run held = sl_fbx_held_by(mesh->objects, mesh->geometry);
    for (const sl_fbx_entry *each = held.first; each != held.end; each++) {
        if (!sl_fbx_is(each->object, "Deformer", "BlendShape")) {
            continue;
        }
        sl_fbx_run channels = sl_fbx_held_by(mesh->objects, each->object);
        for (const sl_fbx_entry *channel = channels.first; channel != channels.end; channel++) {
            apply_channel(mesh, channel->object);
        }
    }
}

/* Skins. */

/* A cluster ties vertices to a bone. Its Transform leads from the model's space to the bone's. */
static void add_cluster(const sl_fbx_deforming *mesh, const sl_fbx_record *cluster,
                        sl_fbx_properties model, sl_skinned_vertex *skinned) {
    const sl_fbx_record *bone = sl_fbx_first_held(mesh->objects, cluster, "Model", NULL);
    numbers indices = read_array(mesh, cluster, "Indexes");
    numbers weights = read_array(mesh, cluster, "Weights");
    numbers columns = read_array(mesh, cluster, "Transform");
    if (bone && columns.count == 16 && indices.count > 0) {
        sl_placement world = sl_fbx_world_placement(mesh->objects, bone);
        sl_fbx_transform posed = {.world =
                                      sl_nodes_place(&world, sl_nodes_from_columns(columns.items))};
        sl_placement joint = sl_fbx_mesh_placement(model, &posed);
        for (size_t i = 0; i < indices.count && i < weights.count; i++) {
            if (is_vertex(mesh, indices.items[i])) {
                size_t vertex = (size_t)indices.items[i];
                sl_skin_add_joint(&skinned[vertex], sl_vec3_load(vertex_at(mesh, vertex)), &joint,
                                  weights.items[i]);
            }
        }
    }
    free(indices.items);
    free(weights.items);
    free(columns.items);
}

double sl_fbx_apply_skin(const sl_fbx_deforming *mesh, sl_fbx_properties model,
                         const sl_fbx_transform *transform) {
    sl_skinned_vertex *skinned = calloc(vertex_count(mesh) + 1, sizeof *skinned);
    if (!skinned) {
        sl_allocated(&mesh->file->draft->error, false);
        return 0;
    }
    const sl_fbx_record *skin =
        sl_fbx_first_held(mesh->objects, mesh->geometry, "Deformer", "Skin");
    sl_fbx_run clusters = skin ? sl_fbx_held_by(mesh->objects, skin) : (sl_fbx_run){0};
    for (const sl_fbx_entry *each = clusters.first; each != clusters.end; each++) {
        add_cluster(mesh, each->object, model, skinned);
    }
    sl_placement rigid = sl_fbx_mesh_placement(model, transform);
    double handedness = 0;
    for (size_t i = 0; i < vertex_count(mesh); i++) {
        float *vertex = vertex_at(mesh, i);
        sl_vec3_store(vertex, sl_skin_position(&skinned[i], sl_vec3_load(vertex), &rigid));
        handedness += skinned[i].handedness;
    }
    free(skinned);
    return handedness;
}
