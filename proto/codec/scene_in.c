/* Decoding a scene. The core trusts the lengths of a scene's arrays, so they are all checked here.
 */
#include "codec.h"
#include "columns.h"
#include "height_field.h"
#include "scene.h"

#include <string.h>

typedef struct decoder {
    const Sightline__V1__Scene *wire;
    sl_arena *arena;
    const char *field; /* Of the Scene, with the index in it: what is being read. */
    size_t index;
    sl_error *error;
    const struct decoded_field *height_fields;
} decoder;

typedef struct decoded_field {
    sl_height_field field;
    size_t triangle_count;
} decoded_field;

static sl_status refuse(const decoder *self, const char *problem) {
    return SL_FAIL(self->error, SL_INVALID, "the scene's %s[%zu]: %.400s", self->field, self->index,
                   problem);
}

static sl_status refuse_allocation(const decoder *self) {
    if (self->arena->over_limit) {
        return SL_FAIL(self->error, SL_LIMIT,
                       "the scene passes the limit on decoded size, %zu bytes",
                       self->arena->limit_bytes);
    }
    return SL_FAIL_MEMORY(self->error);
}

static sl_status read_text(decoder *self, ProtobufCBinaryData wire, const char **text) {
    *text = NULL;
    if (wire.len == 0) {
        return SL_OK;
    }
    if (memchr(wire.data, '\0', wire.len)) {
        return refuse(self, "its text holds a NUL character");
    }
    char *copy = sl_arena_allocate(self->arena, wire.len + 1, 1);
    if (!copy) {
        return refuse_allocation(self);
    }
    memcpy(copy, wire.data, wire.len);
    copy[wire.len] = '\0';
    *text = copy;
    return SL_OK;
}

static sl_status read_placement(decoder *self, const double *values, size_t length,
                                const double **placement) {
    *placement = values;
    return length == 0 || length == SL_PLACEMENT_VALUES
               ? SL_OK
               : refuse(self, "a placement needs 12 numbers");
}

static bool run_fits(uint64_t first, uint64_t count, size_t width, size_t length) {
    return first <= length && count <= (length - first) / width;
}

static sl_status read_mesh(decoder *self, const Sightline__V1__SceneMesh *wire, sl_mesh *mesh) {
    if (!wire) {
        return SL_OK;
    }
    const Sightline__V1__Scene *scene = self->wire;
    bool indexed = wire->optional_first_index_case != 0;
    if (!run_fits(wire->first_vertex, wire->vertex_count, 1, scene->n_vertices / 3)) {
        return refuse(self, "its mesh runs past the end of the vertices");
    }
    if (indexed && !run_fits(wire->first_index, wire->triangle_count, 3, scene->n_indices)) {
        return refuse(self, "its mesh runs past the end of the indices");
    }
    if (!indexed && wire->triangle_count > wire->vertex_count / 3) {
        return refuse(self, "a mesh without indices needs three vertices for each triangle");
    }
    *mesh = (sl_mesh){
        .vertices = wire->vertex_count ? scene->vertices + 3 * wire->first_vertex : NULL,
        .vertex_count = (size_t)wire->vertex_count,
        .indices = indexed && wire->triangle_count ? scene->indices + wire->first_index : NULL,
        .triangle_count = (size_t)wire->triangle_count,
        .clockwise = wire->clockwise,
    };
    return SL_OK;
}

#define READ_ORIGIN(self, wire, part)                                                              \
    SL_TRY(read_text(self, (wire)->name, &(part)->name));                                          \
    SL_TRY(read_text(self, (wire)->source, &(part)->source));                                      \
    SL_TRY(read_placement(self, (wire)->placement, (wire)->n_placement, &(part)->placement))

static sl_status read_system(decoder *self, const Sightline__V1__SceneSystem *wire,
                             sl_system *system) {
    *system = (sl_system){.parent = wire->optional_parent_case ? wire->parent : SL_OUTDOORS};
    READ_ORIGIN(self, wire, system);
    return SL_OK;
}

static sl_status read_cluster(decoder *self, const Sightline__V1__SceneCluster *wire,
                              sl_cluster *cluster) {
    if (wire->n_planes % 4 != 0) {
        return refuse(self, "a plane needs 4 numbers");
    }
    *cluster = (sl_cluster){.system = wire->system,
                            .flags = wire->flags,
                            .planes = wire->planes,
                            .plane_count = wire->n_planes / 4};
    READ_ORIGIN(self, wire, cluster);
    return read_mesh(self, wire->mesh, &cluster->mesh);
}

static sl_status read_portal(decoder *self, const Sightline__V1__ScenePortal *wire,
                             sl_portal *portal) {
    *portal = (sl_portal){.system = wire->system, .flags = wire->flags};
    if (wire->n_clusters == 2) {
        portal->clusters_stated = true;
        memcpy(portal->clusters, wire->clusters, sizeof portal->clusters);
    } else if (wire->n_clusters != 0) {
        return refuse(self, "a portal states two clusters or none");
    }
    READ_ORIGIN(self, wire, portal);
    return read_mesh(self, wire->mesh, &portal->mesh);
}

static bool is_empty_or(size_t length, size_t expected) {
    return length == 0 || length == expected;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "16-bit samples are not converted");

static sl_status read_height_field(decoder *self, const Sightline__V1__SceneHeightField *wire,
                                   decoded_field *decoded) {
    sl_height_field field = {wire->columns,
                             wire->rows,
                             wire->samples.len ? (const void *)wire->samples.data : NULL,
                             wire->n_float_samples ? wire->float_samples : NULL,
                             {wire->column_spacing, wire->row_spacing},
                             wire->scale,
                             wire->sample_holes.len ? wire->sample_holes.data : NULL,
                             wire->cell_holes.len ? wire->cell_holes.data : NULL};
    size_t count = field.columns * field.rows;
    if (!sl_height_field_has_valid_size(&field)) {
        return refuse(self, "it needs at least 2 by 2 samples, and at most 2^29 in all");
    }
    if (!field.samples == !field.float_samples ||
        !is_empty_or(wire->samples.len, count * sizeof(uint16_t)) ||
        !is_empty_or(wire->n_float_samples, count)) {
        return refuse(self, "it needs either two bytes or a float for each sample");
    }
    if (!is_empty_or(wire->sample_holes.len, count) ||
        !is_empty_or(wire->cell_holes.len, (field.columns - 1) * (field.rows - 1))) {
        return refuse(self, "holes need a byte for each sample or each cell, or none");
    }
    *decoded = (decoded_field){field, sl_height_field_triangle_count(&field)};
    return SL_OK;
}

static sl_status read_surface(decoder *self, uint32_t wire, uint16_t *surface) {
    *surface = (uint16_t)wire;
    return wire < SL_MAX_SURFACES ? SL_OK : refuse(self, "a surface is beyond 65535");
}

static sl_status read_surfaces(decoder *self, const Sightline__V1__SceneObject *wire,
                               size_t triangle_count, sl_object *object) {
    SL_TRY(read_surface(self, wire->surface, &object->surface));
    if (wire->n_surfaces == 0) {
        return SL_OK;
    }
    if (wire->n_surfaces != triangle_count) {
        return refuse(self, "it needs a surface for each triangle, or none");
    }
    uint16_t *surfaces = sl_arena_allocate(self->arena, wire->n_surfaces, sizeof *surfaces);
    if (!surfaces) {
        return refuse_allocation(self);
    }
    for (size_t i = 0; i < wire->n_surfaces; i++) {
        SL_TRY(read_surface(self, wire->surfaces[i], &surfaces[i]));
    }
    object->surfaces = surfaces;
    return SL_OK;
}

static sl_status read_keys(decoder *self, Sightline__V1__SceneKey *const *wire, size_t count,
                           const sl_key **keys) {
    if (count == 0) {
        return SL_OK;
    }
    sl_key *items = sl_arena_allocate(self->arena, count, sizeof *items);
    if (!items) {
        return refuse_allocation(self);
    }
    for (size_t i = 0; i < count; i++) {
        SL_TRY(read_text(self, wire[i]->name, &items[i].name));
        SL_TRY(read_text(self, wire[i]->value, &items[i].value));
    }
    *keys = items;
    return SL_OK;
}

static sl_status check_keys_like(decoder *self, size_t earlier, size_t own_count) {
    return earlier < self->index && own_count == 0
               ? SL_OK
               : refuse(self, "keys_like must name an earlier one, in place of keys of its own");
}

/* Like an object, it is one of the scene's array, whose earlier ones have been read. */
static sl_status read_volume(decoder *self, const Sightline__V1__SceneVolume *wire,
                             sl_volume *volume) {
    if (wire->n_target != 0 && wire->n_target != 3) {
        return refuse(self, "a target needs 3 numbers");
    }
    *volume = (sl_volume){.system = wire->system,
                          .kind = (sl_volume_kind)wire->kind,
                          .depth = wire->depth,
                          .target = wire->n_target ? wire->target : NULL,
                          .key_count = wire->n_keys};
    READ_ORIGIN(self, wire, volume);
    SL_TRY(read_keys(self, wire->keys, wire->n_keys, &volume->keys));
    if (wire->optional_keys_like_case) {
        SL_TRY(check_keys_like(self, wire->keys_like, wire->n_keys));
        const sl_volume *original = volume - (self->index - wire->keys_like);
        volume->keys = original->keys;
        volume->key_count = original->key_count;
    }
    return read_mesh(self, wire->mesh, &volume->mesh);
}

/* The object is one of the scene's array, whose earlier ones have been read. */
static sl_status share_faces(decoder *self, size_t earlier, sl_object *object) {
    const sl_object *original = earlier < self->index ? object - (self->index - earlier) : NULL;
    if (!original || original->mesh.triangle_count != object->mesh.triangle_count) {
        return refuse(self, "faces_like must name an earlier object with as many triangles");
    }
    if (object->height_field != original->height_field) {
        return refuse(self, "faces_like must name an object with the same height field");
    }
    if (object->surfaces || object->translucent) {
        return refuse(self, "with faces_like, it can have no surfaces or translucent of its own");
    }
    object->surfaces = original->surfaces;
    object->translucent = original->translucent;
    return SL_OK;
}

static sl_status read_object(decoder *self, const Sightline__V1__SceneObject *wire,
                             sl_object *object) {
    *object = (sl_object){
        .system = wire->system,
        .flags = wire->flags,
        .layers = wire->layers,
        .clusters = wire->clusters,
        .cluster_count = wire->n_clusters,
        .ground_of = SL_OPTION(*wire, optional_ground_of, ground_of),
        .key_count = wire->n_keys,
    };
    if (wire->n_box * sizeof(float) == sizeof object->box) {
        memcpy(&object->box, wire->box, sizeof object->box);
    } else if (wire->n_box != 0) {
        return refuse(self, "a box needs 6 numbers");
    }
    READ_ORIGIN(self, wire, object);
    SL_TRY(read_keys(self, wire->keys, wire->n_keys, &object->keys));
    if (wire->optional_keys_like_case) {
        SL_TRY(check_keys_like(self, wire->keys_like, wire->n_keys));
        const sl_object *original = object - (self->index - wire->keys_like);
        object->keys = original->keys;
        object->key_count = original->key_count;
    }
    SL_TRY(read_mesh(self, wire->mesh, &object->mesh));
    size_t triangle_count = object->mesh.triangle_count;
    if (wire->optional_height_field_case) {
        if (wire->height_field >= self->wire->n_height_fields) {
            return refuse(self, "its height field is past the end of height_fields");
        }
        object->height_field = &self->height_fields[wire->height_field].field;
        triangle_count = self->height_fields[wire->height_field].triangle_count;
    }
    if (!is_empty_or(wire->translucent.len, triangle_count)) {
        return refuse(self, "translucent needs an entry for each triangle, or none");
    }
    object->brushes =
        (sl_brushes){wire->n_brush_plane_counts, wire->brush_bounds, wire->brush_plane_counts,
                     wire->brush_planes, wire->n_brush_planes / 4};
    if (wire->n_brush_bounds != 6 * object->brushes.count || wire->n_brush_planes % 4 != 0) {
        return refuse(self, "a brush needs 6 numbers for its bounds, and 4 for each plane");
    }
    object->translucent = wire->translucent.len > 0 ? wire->translucent.data : NULL;
    SL_TRY(read_surfaces(self, wire, triangle_count, object));
    return wire->optional_faces_like_case ? share_faces(self, wire->faces_like, object) : SL_OK;
}

static sl_status read_lod(decoder *self, const Sightline__V1__SceneTfragLod *wire,
                          size_t tfrag_count, sl_tfrag_lod *lod) {
    if (!wire) {
        return SL_OK;
    }
    *lod = (sl_tfrag_lod){wire->counts, wire->n_vertices / 9, wire->vertices};
    return wire->n_counts == tfrag_count && wire->n_vertices % 9 == 0
               ? SL_OK
               : refuse(self,
                        "a LOD needs a count for each tfrag, and 9 numbers for each triangle");
}

static sl_status read_mini_spheres(decoder *self, const Sightline__V1__SceneMiniSpheres *wire,
                                   size_t tfrag_count, sl_mini_spheres *minis) {
    if (!wire) {
        return SL_OK;
    }
    size_t count = wire->n_spheres / 4;
    *minis =
        (sl_mini_spheres){wire->counts, count, wire->spheres, wire->distances, wire->textures.data};
    if (wire->n_counts != tfrag_count || wire->n_spheres % 4 != 0) {
        return refuse(self, "mini spheres need a count for each tfrag, and 4 numbers each");
    }
    if ((wire->n_distances && wire->n_distances != count) ||
        (wire->textures.len && wire->textures.len != count)) {
        return refuse(self, "distances and textures need an entry for each mini sphere, or none");
    }
    return SL_OK;
}

static sl_status read_tfrag_block(decoder *self, const Sightline__V1__SceneTfragBlock *wire,
                                  sl_tfrag_block *block) {
    size_t count = wire->n_spheres / 4;
    if (wire->n_spheres % 4 != 0 || wire->n_corners != 24 * count) {
        return refuse(self, "a tfrag needs 4 numbers in spheres and 24 in corners");
    }
    if (wire->base_only.len && wire->base_only.len != count) {
        return refuse(self, "base_only needs a byte for each tfrag, or none");
    }
    *block = (sl_tfrag_block){
        .system = wire->system,
        .count = count,
        .spheres = wire->spheres,
        .corners = wire->corners,
        .base_only = wire->base_only.data,
        .lod_base = SL_OPTION(*wire, optional_lod_base, lod_base),
        .first_object = SL_OPTION(*wire, optional_first_object, first_object),
    };
    READ_ORIGIN(self, wire, block);
    SL_TRY(read_lod(self, wire->lod1, count, &block->coarser[0]));
    SL_TRY(read_lod(self, wire->lod2, count, &block->coarser[1]));
    return read_mini_spheres(self, wire->mini_spheres, count, &block->mini_spheres);
}

static sl_status read_billboard_set(decoder *self, const Sightline__V1__SceneBillboardSet *wire,
                                    sl_billboard_set *set) {
    *set = (sl_billboard_set){.system = wire->system};
    READ_ORIGIN(self, wire, set);
    sl_error problem;
    return !wire->members ||
                   sl_fields_from_wire(&sl_billboards_layout, &wire->members->base, &set->members,
                                       (sl_codec){.error = &problem}) == SL_OK
               ? SL_OK
               : refuse(self, problem.message);
}

static sl_ff7_scene read_ff7(const Sightline__V1__SceneFf7 *wire) {
    return wire ? (sl_ff7_scene){(sl_ff7_kind)wire->kind, wire->terrains, wire->n_terrains,
                                 wire->links, wire->n_links}
                : (sl_ff7_scene){0};
}

static sl_status read_warning(decoder *self, ProtobufCBinaryData wire, const char **warning) {
    SL_TRY(read_text(self, wire, warning));
    return *warning ? SL_OK : refuse(self, "it is empty");
}

/* Fills the scene's array from the message's field of the same name. */
#define READ_ALL(self, scene, name, count, type, read)                                             \
    do {                                                                                           \
        (scene)->count = (self).wire->n_##name;                                                    \
        __typeof__(type) *items = sl_arena_allocate((self).arena, (scene)->count, sizeof(type));   \
        if (!items) {                                                                              \
            return refuse_allocation(&(self));                                                     \
        }                                                                                          \
        (self).field = #name;                                                                      \
        for ((self).index = 0; (self).index < (scene)->count; (self).index++) {                    \
            SL_TRY(read(&(self), (self).wire->name[(self).index], &items[(self).index]));          \
        }                                                                                          \
        (scene)->name = items;                                                                     \
    } while (0)

sl_status sl_scene_decode(const uint8_t *bytes, size_t size, sl_arena *arena, sl_scene *scene,
                          sl_error *error) {
    decoder self = {.arena = arena, .field = "source", .error = error};
    ProtobufCMessage *message = NULL;
    sl_status status =
        sl_message_decode(&sightline__v1__scene__descriptor, bytes, size, arena, &message, NULL);
    if (status == SL_PROTOCOL) {
        return SL_FAIL(error, SL_INVALID, "the %zu bytes are not a Scene message", size);
    }
    if (status != SL_OK) {
        return refuse_allocation(&self);
    }
    SL_TRY(sl_message_check(message, error));
    const Sightline__V1__Scene *wire = self.wire = (const Sightline__V1__Scene *)message;
    size_t vertex_count = 0;
    SL_TRY(sl_column_count_points("vertices", wire->n_vertices, &vertex_count, error));
    *scene = (sl_scene){.up = (sl_axis)wire->up,
                        .tolerance = wire->tolerance,
                        .step = wire->step,
                        .ff7 = read_ff7(wire->ff7)};
    SL_TRY(read_text(&self, wire->source, &scene->source));
    self.field = "layer_names";
    for (; self.index < wire->n_layer_names; self.index++) {
        if (self.index == SL_LAYER_COUNT) {
            return refuse(&self, "there are only 32 layers");
        }
        SL_TRY(read_text(&self, wire->layer_names[self.index], &scene->layer_names[self.index]));
    }
    READ_ALL(self, scene, systems, system_count, sl_system, read_system);
    READ_ALL(self, scene, clusters, cluster_count, sl_cluster, read_cluster);
    READ_ALL(self, scene, portals, portal_count, sl_portal, read_portal);
    struct {
        const decoded_field *height_fields;
        size_t count;
    } fields;
    READ_ALL(self, &fields, height_fields, count, decoded_field, read_height_field);
    self.height_fields = fields.height_fields;
    READ_ALL(self, scene, objects, object_count, sl_object, read_object);
    READ_ALL(self, scene, volumes, volume_count, sl_volume, read_volume);
    READ_ALL(self, scene, tfrag_blocks, tfrag_block_count, sl_tfrag_block, read_tfrag_block);
    READ_ALL(self, scene, billboard_sets, billboard_set_count, sl_billboard_set,
             read_billboard_set);
    READ_ALL(self, scene, surface_names, surface_count, const char *, read_text);
    READ_ALL(self, scene, warnings, warning_count, const char *, read_warning);
    return SL_OK;
}
