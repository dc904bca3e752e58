/* Encoding a scene a field at a time, so that its large arrays are copied only into the output. */
#include "codec.h"
#include "columns.h"
#include "height_field.h"
#include "originals.h"
#include "scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIECE_BYTES = 1 << 20,  /* A stream's output is passed on once it has so many. */
    FIELD_VALUES = 1 << 18, /* A longer column is written as several fields. */
};

/* One of the scene's arrays, and where it begins in the message's column. */
typedef struct run {
    const void *values;
    size_t length;
    size_t first;
} run;

/* Distinct arrays, by address. */
typedef struct runs {
    run *items;
    size_t count;
} runs;

typedef struct encoder {
    sl_buffer *output;
    size_t output_limit_bytes;
    sl_arena arena; /* For one part. */
    runs vertices;
    runs indices;
    runs height_fields; /* Each of length 1. */
    int32_t *originals; /* By object. */
    int32_t *object_key_originals;
    int32_t *volume_key_originals;
    sl_error *error;
    sl_scene_sink *sink; /* NULL unless it streams. */
    void *context;
} encoder;

static sl_status refuse_size(const encoder *self) {
    return SL_FAIL(self->error, SL_LIMIT, "the scene passes the limit on encoded size, %d bytes",
                   SL_SCENE_BYTES);
}

static sl_status append(encoder *self, const Sightline__V1__Scene *fields) {
    sl_status status = self->arena.out_of_memory ? SL_NO_MEMORY
                                                 : sl_message_append(self->output, &fields->base,
                                                                     self->output_limit_bytes);
    sl_arena_reset(&self->arena);
    if (self->sink && sl_buffer_size(self->output) >= PIECE_BYTES) {
        self->sink(self->context, sl_buffer_front(self->output), sl_buffer_size(self->output));
        sl_buffer_truncate(self->output, 0);
    }
    if (status == SL_LIMIT) {
        return refuse_size(self);
    }
    return status == SL_OK ? SL_OK : SL_FAIL_MEMORY(self->error);
}

static ProtobufCBinaryData text(const char *value) {
    return sl_byte_column((const uint8_t *)value, value ? strlen(value) : 0);
}

static ProtobufCBinaryData *texts(encoder *self, const char *const *values, size_t count) {
    ProtobufCBinaryData *column = sl_arena_allocate(&self->arena, count, sizeof *column);
    for (size_t i = 0; column && i < count; i++) {
        column[i] = text(values[i]);
    }
    return column;
}

static sl_status append_header(encoder *self, const sl_scene *scene) {
    Sightline__V1__Scene fields = SIGHTLINE__V1__SCENE__INIT;
    fields.source = text(scene->source);
    fields.up = (Sightline__V1__Axis)scene->up;
    fields.tolerance = scene->tolerance;
    fields.step = scene->step;
    fields.surface_names = texts(self, scene->surface_names, scene->surface_count);
    fields.n_surface_names = scene->surface_count;
    fields.layer_names = texts(self, scene->layer_names, SL_LAYER_COUNT);
    fields.n_layer_names = SL_LAYER_COUNT;
    fields.warnings = texts(self, scene->warnings, scene->warning_count);
    fields.n_warnings = scene->warning_count;
    return append(self, &fields);
}

/* Meshes. */

static int by_address(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const run *)a)->values;
    uintptr_t second = (uintptr_t)((const run *)b)->values;
    return (first > second) - (first < second);
}

/* Keeps the longest use of each array, and lays them end to end. */
static void merge_runs(runs *all) {
    qsort(all->items, all->count, sizeof(run), by_address);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        run next = all->items[i];
        run *last = kept ? &all->items[kept - 1] : NULL;
        if (!last || last->values != next.values) {
            next.first = last ? last->first + last->length : 0;
            all->items[kept++] = next;
        } else if (next.length > last->length) {
            last->length = next.length;
        }
    }
    all->count = kept;
}

static size_t first_of(const runs *all, const void *values) {
    const run *found =
        bsearch(&(run){.values = values}, all->items, all->count, sizeof(run), by_address);
    return found ? found->first : 0;
}

static sl_status note_mesh(encoder *self, const sl_mesh *mesh) {
    if (mesh->vertex_count > SL_SCENE_BYTES || mesh->triangle_count > SL_SCENE_BYTES) {
        return refuse_size(self);
    }
    self->vertices.items[self->vertices.count++] =
        (run){mesh->vertices, 3 * (mesh->vertices ? mesh->vertex_count : 0), 0};
    self->indices.items[self->indices.count++] =
        (run){mesh->indices, 3 * (mesh->indices ? mesh->triangle_count : 0), 0};
    return SL_OK;
}

static sl_status append_runs(encoder *self, const runs *all) {
    for (const run *each = all->items; each < all->items + all->count; each++) {
        for (size_t done = 0; done < each->length; done += FIELD_VALUES) {
            size_t length = each->length - done < FIELD_VALUES ? each->length - done : FIELD_VALUES;
            Sightline__V1__Scene fields = SIGHTLINE__V1__SCENE__INIT;
            if (all == &self->vertices) {
                SL_SET_COLUMN(fields, vertices, (const float *)each->values + done, length);
            } else {
                SL_SET_COLUMN(fields, indices, (const uint32_t *)each->values + done, length);
            }
            SL_TRY(append(self, &fields));
        }
    }
    return SL_OK;
}

static sl_status append_meshes(encoder *self, const sl_scene *scene) {
    size_t most =
        scene->cluster_count + scene->portal_count + scene->object_count + scene->volume_count + 1;
    self->vertices.items = calloc(most, sizeof(run));
    self->indices.items = calloc(most, sizeof(run));
    if (!self->vertices.items || !self->indices.items) {
        return SL_FAIL_MEMORY(self->error);
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        SL_TRY(note_mesh(self, &scene->clusters[i].mesh));
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        SL_TRY(note_mesh(self, &scene->portals[i].mesh));
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY((size_t)self->originals[i] == i ? note_mesh(self, &scene->objects[i].mesh) : SL_OK);
    }
    for (size_t i = 0; i < scene->volume_count; i++) {
        SL_TRY(note_mesh(self, &scene->volumes[i].mesh));
    }
    merge_runs(&self->vertices);
    merge_runs(&self->indices);
    SL_TRY(append_runs(self, &self->vertices));
    return append_runs(self, &self->indices);
}

static Sightline__V1__SceneMesh mesh_to_wire(const encoder *self, const sl_mesh *mesh) {
    Sightline__V1__SceneMesh wire = SIGHTLINE__V1__SCENE_MESH__INIT;
    wire.first_vertex = first_of(&self->vertices, mesh->vertices) / 3;
    wire.vertex_count = mesh->vertices ? mesh->vertex_count : 0;
    wire.triangle_count = mesh->triangle_count;
    wire.clockwise = mesh->clockwise;
    if (mesh->indices) {
        wire.optional_first_index_case =
            SIGHTLINE__V1__SCENE_MESH__OPTIONAL_FIRST_INDEX_FIRST_INDEX;
        wire.first_index = first_of(&self->indices, mesh->indices);
    }
    return wire;
}

/* Parts. */

#define SET_ORIGIN(wire, part)                                                                     \
    ((wire).name = text((part)->name), (wire).source = text((part)->source),                       \
     SL_SET_COLUMN(wire, placement, (part)->placement, SL_PLACEMENT_VALUES))

#define SET_MEMBER(wire, part, wire_mesh)                                                          \
    (SET_ORIGIN(wire, part), (wire).system = (part)->system, (wire).flags = (part)->flags,         \
     (wire).mesh = &(wire_mesh))

#define APPEND_PART(self, field, wire)                                                             \
    append((self), &(Sightline__V1__Scene){                                                        \
                       .base = PROTOBUF_C_MESSAGE_INIT(&sightline__v1__scene__descriptor),         \
                       .n_##field = 1,                                                             \
                       .field = (__typeof__(wire) *[]){&(wire)}})

static sl_status append_height_field(encoder *self, const sl_height_field *field) {
    if (!sl_height_field_has_valid_size(field) || !field->samples == !field->float_samples) {
        return SL_FAIL(self->error, SL_INVALID,
                       "a height field needs either 16-bit samples or floats, at least 2 by 2 and "
                       "at most %d in all",
                       SL_MAX_SAMPLES);
    }
    size_t count = field->columns * field->rows;
    Sightline__V1__SceneHeightField wire = SIGHTLINE__V1__SCENE_HEIGHT_FIELD__INIT;
    wire.columns = (uint32_t)field->columns;
    wire.rows = (uint32_t)field->rows;
    wire.samples = sl_byte_column((const uint8_t *)field->samples, count * sizeof *field->samples);
    SL_PASS_COLUMN(wire, *field, float_samples, count);
    wire.column_spacing = field->spacing[0];
    wire.row_spacing = field->spacing[1];
    wire.scale = field->scale;
    SL_PASS_BYTES(wire, *field, sample_holes, count);
    SL_PASS_BYTES(wire, *field, cell_holes, (field->columns - 1) * (field->rows - 1));
    return APPEND_PART(self, height_fields, wire);
}

static sl_status append_height_fields(encoder *self, const sl_scene *scene) {
    runs *all = &self->height_fields;
    all->items = calloc(scene->object_count + 1, sizeof(run));
    if (!all->items) {
        return SL_FAIL_MEMORY(self->error);
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        all->items[all->count] = (run){scene->objects[i].height_field, 1, 0};
        all->count += scene->objects[i].height_field != NULL;
    }
    merge_runs(all);
    for (size_t i = 0; i < all->count; i++) {
        SL_TRY(append_height_field(self, all->items[i].values));
    }
    return SL_OK;
}

static sl_status append_system(encoder *self, const sl_system *system) {
    Sightline__V1__SceneSystem wire = SIGHTLINE__V1__SCENE_SYSTEM__INIT;
    SET_ORIGIN(wire, system);
    wire.optional_parent_case = SIGHTLINE__V1__SCENE_SYSTEM__OPTIONAL_PARENT_PARENT;
    wire.parent = system->parent;
    return APPEND_PART(self, systems, wire);
}

static sl_status append_cluster(encoder *self, const sl_cluster *cluster) {
    SL_TRY(sl_column_check_given("a cluster's planes", cluster->planes, cluster->plane_count,
                                 self->error));
    Sightline__V1__SceneCluster wire = SIGHTLINE__V1__SCENE_CLUSTER__INIT;
    Sightline__V1__SceneMesh mesh = mesh_to_wire(self, &cluster->mesh);
    SET_MEMBER(wire, cluster, mesh);
    SL_PASS_COLUMN(wire, *cluster, planes, 4 * cluster->plane_count);
    return APPEND_PART(self, clusters, wire);
}

static sl_status append_portal(encoder *self, const sl_portal *portal) {
    Sightline__V1__ScenePortal wire = SIGHTLINE__V1__SCENE_PORTAL__INIT;
    Sightline__V1__SceneMesh mesh = mesh_to_wire(self, &portal->mesh);
    SET_MEMBER(wire, portal, mesh);
    wire.clusters = (int32_t *)portal->clusters;
    wire.n_clusters = portal->clusters_stated ? 2 : 0;
    return APPEND_PART(self, portals, wire);
}

/* If memory runs out, the arena says so when the part is appended. */
static Sightline__V1__SceneKey **keys_to_wire(encoder *self, const sl_key *keys, size_t count) {
    Sightline__V1__SceneKey **list = sl_arena_allocate(&self->arena, count, sizeof(void *));
    Sightline__V1__SceneKey *items = sl_arena_allocate(&self->arena, count, sizeof *items);
    for (size_t i = 0; list && items && i < count; i++) {
        list[i] = &items[i];
        sightline__v1__scene_key__init(list[i]);
        items[i].name = text(keys[i].name);
        items[i].value = text(keys[i].value);
    }
    return list;
}

static sl_status append_volume(encoder *self, const sl_volume *volume, size_t index) {
    SL_TRY(sl_column_check_given("a volume's keys", volume->keys, volume->key_count, self->error));
    Sightline__V1__SceneVolume wire = SIGHTLINE__V1__SCENE_VOLUME__INIT;
    Sightline__V1__SceneMesh mesh = mesh_to_wire(self, &volume->mesh);
    SET_ORIGIN(wire, volume);
    wire.system = volume->system;
    wire.kind = (Sightline__V1__VolumeKind)volume->kind;
    wire.mesh = &mesh;
    wire.depth = volume->depth;
    SL_PASS_COLUMN(wire, *volume, target, 3);
    if ((size_t)self->volume_key_originals[index] != index) {
        wire.optional_keys_like_case = SIGHTLINE__V1__SCENE_VOLUME__OPTIONAL_KEYS_LIKE_KEYS_LIKE;
        wire.keys_like = (uint32_t)self->volume_key_originals[index];
    } else {
        wire.keys = keys_to_wire(self, volume->keys, volume->key_count);
        wire.n_keys = volume->key_count;
    }
    return APPEND_PART(self, volumes, wire);
}

static bool is_unset(const sl_box *box) {
    static const uint8_t zeros[sizeof *box];
    return memcmp((const uint8_t *)box, zeros, sizeof zeros) == 0;
}

static sl_status append_object(encoder *self, const sl_object *object, size_t index) {
    SL_TRY(sl_column_check_given("an object's clusters", object->clusters, object->cluster_count,
                                 self->error));
    SL_TRY(sl_column_check_given("an object's keys", object->keys, object->key_count, self->error));
    Sightline__V1__SceneObject wire = SIGHTLINE__V1__SCENE_OBJECT__INIT;
    Sightline__V1__SceneMesh mesh = mesh_to_wire(self, &object->mesh);
    SET_MEMBER(wire, object, mesh);
    wire.layers = object->layers;
    wire.box = (float *)&object->box;
    wire.n_box = is_unset(&object->box) ? 0 : sizeof object->box / sizeof(float);
    wire.surface = object->surface;
    if ((size_t)self->object_key_originals[index] != index) {
        wire.optional_keys_like_case = SIGHTLINE__V1__SCENE_OBJECT__OPTIONAL_KEYS_LIKE_KEYS_LIKE;
        wire.keys_like = (uint32_t)self->object_key_originals[index];
    } else {
        wire.keys = keys_to_wire(self, object->keys, object->key_count);
        wire.n_keys = object->key_count;
    }
    SL_PASS_COLUMN(wire, *object, clusters, object->cluster_count);
    SL_SET_OPTION(wire, optional_ground_of, ground_of,
                  SIGHTLINE__V1__SCENE_OBJECT__OPTIONAL_GROUND_OF_GROUND_OF, object->ground_of);
    const sl_brushes *brushes = &object->brushes;
    SL_TRY(sl_column_check_given("brushes.bounds", brushes->bounds, brushes->count, self->error));
    SL_TRY(sl_column_check_given("brushes.plane_counts", brushes->plane_counts, brushes->count,
                                 self->error));
    SL_TRY(sl_column_check_given("brushes.planes", brushes->planes, brushes->plane_count,
                                 self->error));
    SL_SET_COLUMN(wire, brush_bounds, brushes->bounds, 6 * brushes->count);
    SL_SET_COLUMN(wire, brush_plane_counts, brushes->plane_counts, brushes->count);
    SL_SET_COLUMN(wire, brush_planes, brushes->planes, 4 * brushes->plane_count);
    if (object->height_field) {
        wire.optional_height_field_case =
            SIGHTLINE__V1__SCENE_OBJECT__OPTIONAL_HEIGHT_FIELD_HEIGHT_FIELD;
        wire.height_field = (uint32_t)first_of(&self->height_fields, object->height_field);
    }
    if ((size_t)self->originals[index] != index && (object->surfaces || object->translucent)) {
        wire.optional_faces_like_case = SIGHTLINE__V1__SCENE_OBJECT__OPTIONAL_FACES_LIKE_FACES_LIKE;
        wire.faces_like = (uint32_t)self->originals[index];
        return APPEND_PART(self, objects, wire);
    }
    SL_PASS_BYTES(wire, *object, translucent,
                  object->translucent ? sl_object_triangle_count(object) : 0);
    if (object->surfaces) {
        wire.n_surfaces = sl_object_triangle_count(object);
        wire.surfaces = sl_arena_allocate(&self->arena, wire.n_surfaces, sizeof *wire.surfaces);
        for (size_t i = 0; wire.surfaces && i < wire.n_surfaces; i++) {
            wire.surfaces[i] = object->surfaces[i];
        }
    }
    return APPEND_PART(self, objects, wire);
}

static sl_status append_ff7(encoder *self, const sl_ff7_scene *ff7) {
    SL_TRY(sl_column_check_given("ff7.terrains", ff7->terrains, ff7->terrain_count, self->error));
    SL_TRY(sl_column_check_given("ff7.links", ff7->links, ff7->link_count, self->error));
    Sightline__V1__SceneFf7 wire = SIGHTLINE__V1__SCENE_FF7__INIT;
    wire.kind = (Sightline__V1__Ff7Kind)ff7->kind;
    SL_PASS_COLUMN(wire, *ff7, terrains, ff7->terrain_count);
    SL_PASS_COLUMN(wire, *ff7, links, ff7->link_count);
    Sightline__V1__Scene fields = SIGHTLINE__V1__SCENE__INIT;
    fields.ff7 = &wire;
    return append(self, &fields);
}

static sl_status lod_to_wire(encoder *self, const sl_tfrag_lod *lod, size_t tfrag_count,
                             Sightline__V1__SceneTfragLod *storage,
                             Sightline__V1__SceneTfragLod **field) {
    if (!lod->counts) {
        return SL_OK;
    }
    SL_TRY(
        sl_column_check_given("a LOD's vertices", lod->vertices, lod->triangle_count, self->error));
    sightline__v1__scene_tfrag_lod__init(storage);
    SL_PASS_COLUMN(*storage, *lod, counts, tfrag_count);
    SL_PASS_COLUMN(*storage, *lod, vertices, 9 * lod->triangle_count);
    *field = storage;
    return SL_OK;
}

static sl_status append_tfrag_block(encoder *self, const sl_tfrag_block *block) {
    const sl_mini_spheres *minis = &block->mini_spheres;
    size_t mini_count = minis->counts ? minis->count : 0;
    SL_TRY(sl_column_check_given("a block's spheres", block->spheres, block->count, self->error));
    SL_TRY(sl_column_check_given("a block's corners", block->corners, block->count, self->error));
    SL_TRY(
        sl_column_check_given("a block's mini spheres", minis->spheres, mini_count, self->error));
    Sightline__V1__SceneMiniSpheres wire_minis = SIGHTLINE__V1__SCENE_MINI_SPHERES__INIT;
    SL_PASS_COLUMN(wire_minis, *minis, counts, block->count);
    SL_PASS_COLUMN(wire_minis, *minis, spheres, 4 * mini_count);
    SL_PASS_COLUMN(wire_minis, *minis, distances, mini_count);
    SL_PASS_BYTES(wire_minis, *minis, textures, mini_count);

    Sightline__V1__SceneTfragBlock wire = SIGHTLINE__V1__SCENE_TFRAG_BLOCK__INIT;
    SET_ORIGIN(wire, block);
    wire.system = block->system;
    wire.mini_spheres = minis->counts ? &wire_minis : NULL;
    SL_PASS_COLUMN(wire, *block, spheres, 4 * block->count);
    SL_PASS_COLUMN(wire, *block, corners, 24 * block->count);
    SL_PASS_BYTES(wire, *block, base_only, block->count);
    SL_SET_OPTION(wire, optional_lod_base, lod_base,
                  SIGHTLINE__V1__SCENE_TFRAG_BLOCK__OPTIONAL_LOD_BASE_LOD_BASE, block->lod_base);
    SL_SET_OPTION(wire, optional_first_object, first_object,
                  SIGHTLINE__V1__SCENE_TFRAG_BLOCK__OPTIONAL_FIRST_OBJECT_FIRST_OBJECT,
                  block->first_object);
    Sightline__V1__SceneTfragLod lods[2];
    SL_TRY(lod_to_wire(self, &block->coarser[0], block->count, &lods[0], &wire.lod1));
    SL_TRY(lod_to_wire(self, &block->coarser[1], block->count, &lods[1], &wire.lod2));
    return APPEND_PART(self, tfrag_blocks, wire);
}

static sl_status append_billboard_set(encoder *self, const sl_billboard_set *set) {
    Sightline__V1__Billboards members = SIGHTLINE__V1__BILLBOARDS__INIT;
    SL_TRY(sl_fields_to_wire(&sl_billboards_layout, &set->members, &members.base,
                             (sl_codec){.error = self->error, .name = "billboards"}));
    Sightline__V1__SceneBillboardSet wire = SIGHTLINE__V1__SCENE_BILLBOARD_SET__INIT;
    SET_ORIGIN(wire, set);
    wire.system = set->system;
    wire.members = &members;
    return APPEND_PART(self, billboard_sets, wire);
}

static sl_status append_scene(encoder *self, const sl_scene *scene) {
    sl_error *error = self->error;
    SL_TRY(sl_column_check_given("systems", scene->systems, scene->system_count, error));
    SL_TRY(sl_column_check_given("clusters", scene->clusters, scene->cluster_count, error));
    SL_TRY(sl_column_check_given("portals", scene->portals, scene->portal_count, error));
    SL_TRY(sl_column_check_given("objects", scene->objects, scene->object_count, error));
    SL_TRY(sl_column_check_given("volumes", scene->volumes, scene->volume_count, error));
    SL_TRY(
        sl_column_check_given("surface_names", scene->surface_names, scene->surface_count, error));
    SL_TRY(sl_column_check_given("warnings", scene->warnings, scene->warning_count, error));
    SL_TRY(sl_column_check_given("tfrag_blocks", scene->tfrag_blocks, scene->tfrag_block_count,
                                 error));
    SL_TRY(sl_column_check_given("billboard_sets", scene->billboard_sets,
                                 scene->billboard_set_count, error));
    self->originals = sl_find_originals(scene->objects, scene->object_count);
    self->object_key_originals = sl_find_object_key_originals(scene->objects, scene->object_count);
    self->volume_key_originals = sl_find_volume_key_originals(scene->volumes, scene->volume_count);
    if (!self->originals || !self->object_key_originals || !self->volume_key_originals) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(append_header(self, scene));
    SL_TRY(append_meshes(self, scene));
    SL_TRY(append_height_fields(self, scene));
    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(append_system(self, &scene->systems[i]));
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        SL_TRY(append_cluster(self, &scene->clusters[i]));
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        SL_TRY(append_portal(self, &scene->portals[i]));
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY(append_object(self, &scene->objects[i], i));
    }
    for (size_t i = 0; i < scene->volume_count; i++) {
        SL_TRY(append_volume(self, &scene->volumes[i], i));
    }
    for (size_t i = 0; i < scene->tfrag_block_count; i++) {
        SL_TRY(append_tfrag_block(self, &scene->tfrag_blocks[i]));
    }
    for (size_t i = 0; i < scene->billboard_set_count; i++) {
        SL_TRY(append_billboard_set(self, &scene->billboard_sets[i]));
    }
    return append_ff7(self, &scene->ff7);
}

static sl_status encode(encoder self, const sl_scene *scene) {
    self.output_limit_bytes = sl_buffer_size(self.output) + SL_SCENE_BYTES;
    self.arena.limit_bytes = SIZE_MAX;
    sl_status status = append_scene(&self, scene);
    sl_arena_free(&self.arena);
    free(self.vertices.items);
    free(self.indices.items);
    free(self.height_fields.items);
    free(self.originals);
    free(self.object_key_originals);
    free(self.volume_key_originals);
    return status;
}

sl_status sl_scene_encode(const sl_scene *scene, sl_buffer *output, sl_error *error) {
    size_t size_before = sl_buffer_size(output);
    sl_status status = encode((encoder){.output = output, .error = error}, scene);
    if (status != SL_OK) {
        sl_buffer_truncate(output, size_before);
    }
    return status;
}

sl_status sl_scene_stream(const sl_scene *scene, sl_scene_sink *sink, void *context,
                          sl_error *error) {
    sl_buffer piece = {0};
    sl_status status = encode(
        (encoder){.output = &piece, .error = error, .sink = sink, .context = context}, scene);
    if (status == SL_OK) {
        sink(context, sl_buffer_front(&piece), sl_buffer_size(&piece));
    }
    sl_buffer_free(&piece);
    return status;
}
