/* The results that are rows in C and columns on the wire: a world's description, and the lists of
 * worlds and instances. */
#include "columns.h"

#include <math.h>
#include <string.h>

enum {
    BOX_FLOATS = 6,
    MOST_COLUMNS = 9,
};

/* A member of a row, and the column that carries it. */
typedef struct column {
    const char *name;
    size_t offset;
    size_t bytes; /* Of one value in the row. */
    size_t width;
    const void *unset; /* For an sl_optional_*: the value that stands for one that is not set. */
} column;

/* The first column has one value for each row. */
typedef struct table {
    const ProtobufCMessageDescriptor *type;
    size_t row_bytes;
    column columns[MOST_COLUMNS + 1]; /* Ended by one with no name. */
} table;

#define WIDE(row, member, name, width)                                                             \
    { #name, offsetof(row, member), sizeof(((row *)0)->member) / (width), (width), NULL }
#define PLAIN(row, member, name) WIDE(row, member, name, 1)
#define OPTIONAL(row, member, name, unset)                                                         \
    { #name, offsetof(row, member), SL_OPTIONAL_VALUE_BYTES, 1, &(unset) }

static const int32_t not_tied = SL_AUTOMATIC;
static const int32_t no_object = SL_NONE;
static const float no_lod_base = NAN;

static const table systems = {
    &sightline__v1__systems__descriptor,
    sizeof(sl_system_info),
    {PLAIN(sl_system_info, name, names), PLAIN(sl_system_info, parent, parents)}};

static const table clusters = {
    &sightline__v1__clusters__descriptor,
    sizeof(sl_cluster_info),
    {PLAIN(sl_cluster_info, name, names), PLAIN(sl_cluster_info, system, systems),
     PLAIN(sl_cluster_info, flags, flags), WIDE(sl_cluster_info, bounds, bounds, BOX_FLOATS)}};

static const table portals = {&sightline__v1__portals__descriptor,
                              sizeof(sl_portal_info),
                              {PLAIN(sl_portal_info, name, names),
                               PLAIN(sl_portal_info, flags, flags),
                               WIDE(sl_portal_info, clusters, clusters, 2),
                               WIDE(sl_portal_info, bounds, bounds, BOX_FLOATS)}};

static const table objects = {
    &sightline__v1__objects__descriptor,
    sizeof(sl_object_info),
    {PLAIN(sl_object_info, name, names), PLAIN(sl_object_info, system, systems),
     PLAIN(sl_object_info, flags, flags), PLAIN(sl_object_info, layers, layers),
     WIDE(sl_object_info, bounds, bounds, BOX_FLOATS),
     PLAIN(sl_object_info, first_triangle, first_triangles),
     PLAIN(sl_object_info, triangle_count, triangle_counts),
     OPTIONAL(sl_object_info, ground_of, ground_of, not_tied)}};

static const table tfrag_blocks = {
    &sightline__v1__tfrag_blocks__descriptor,
    sizeof(sl_tfrag_block_info),
    {PLAIN(sl_tfrag_block_info, name, names), PLAIN(sl_tfrag_block_info, first_tfrag, first_tfrags),
     PLAIN(sl_tfrag_block_info, tfrag_count, tfrag_counts),
     OPTIONAL(sl_tfrag_block_info, lod_base, lod_bases, no_lod_base),
     OPTIONAL(sl_tfrag_block_info, first_object, first_objects, no_object)}};

static const table billboard_sets = {
    &sightline__v1__billboard_sets__descriptor,
    sizeof(sl_billboard_set_info),
    {PLAIN(sl_billboard_set_info, name, names), PLAIN(sl_billboard_set_info, count, counts)}};

static const table volumes = {&sightline__v1__volumes__descriptor,
                              sizeof(sl_volume_info),
                              {PLAIN(sl_volume_info, name, names),
                               PLAIN(sl_volume_info, kind, kinds),
                               WIDE(sl_volume_info, bounds, bounds, BOX_FLOATS),
                               PLAIN(sl_volume_info, first_triangle, first_triangles),
                               PLAIN(sl_volume_info, triangle_count, triangle_counts),
                               WIDE(sl_volume_info, target, targets, 3)}};

static const table key_runs = {&sightline__v1__keys__descriptor,
                               sizeof(sl_key_run),
                               {PLAIN(sl_key_run, owner, owners),
                                PLAIN(sl_key_run, first, first_keys),
                                PLAIN(sl_key_run, count, key_counts)}};

static const table keys = {&sightline__v1__keys__descriptor,
                           sizeof(sl_key),
                           {PLAIN(sl_key, name, names), PLAIN(sl_key, value, values)}};

static const table worlds = {
    &sightline__v1__worlds_result__descriptor,
    sizeof(sl_world_summary),
    {PLAIN(sl_world_summary, name, names), PLAIN(sl_world_summary, hash, hashes),
     PLAIN(sl_world_summary, up, up_axes), PLAIN(sl_world_summary, triangle_count, triangle_counts),
     PLAIN(sl_world_summary, object_count, object_counts),
     PLAIN(sl_world_summary, cluster_count, cluster_counts),
     PLAIN(sl_world_summary, portal_count, portal_counts),
     PLAIN(sl_world_summary, tfrag_count, tfrag_counts),
     PLAIN(sl_world_summary, triangle_count, large_triangle_counts)}};

static const table instances = {&sightline__v1__instances_result__descriptor,
                                sizeof(sl_instance_summary),
                                {PLAIN(sl_instance_summary, name, names),
                                 PLAIN(sl_instance_summary, world, worlds),
                                 PLAIN(sl_instance_summary, world_hash, world_hashes),
                                 PLAIN(sl_instance_summary, lifetime.lasting, lasting),
                                 PLAIN(sl_instance_summary, lifetime.idle_ms, idle_ms),
                                 PLAIN(sl_instance_summary, shut_door_count, shut_door_counts),
                                 PLAIN(sl_instance_summary, mover_count, mover_counts),
                                 PLAIN(sl_instance_summary, viewer_count, viewer_counts),
                                 PLAIN(sl_instance_summary, memory_bytes, memory_bytes)}};

/* Rows to columns. */

static void put_value(const column *self, const char *member, char *value, size_t value_bytes) {
    if (self->unset) {
        member = *(const bool *)member ? member + SL_OPTIONAL_VALUE_OFFSET : self->unset;
    }
    sl_copy_number(value, value_bytes, member, self->bytes);
}

static sl_status put_rows(const table *layout, const void *rows, size_t count, void *wire,
                          sl_codec codec) {
    for (const column *each = layout->columns; each->name; each++) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(layout->type, each->name);
        size_t value_bytes = sl_wire_number_bytes(field);
        char *values = sl_arena_allocate(codec.arena, count, each->width * value_bytes);
        if (!values) {
            return sl_codec_refuse_memory(codec);
        }
        sl_message_set_column(wire, field, (sl_field_values){values, count * each->width});
        for (size_t row = 0; row < count; row++) {
            const char *member = (const char *)rows + row * layout->row_bytes + each->offset;
            for (size_t i = 0; i < each->width; i++, values += value_bytes) {
                put_value(each, member + i * each->bytes, values, value_bytes);
            }
        }
    }
    return SL_OK;
}

/* `field` is the address of the pointer to the new message. */
static sl_status put_part(const table *layout, const void *rows, size_t count, void *field,
                          sl_codec codec) {
    void *wire = sl_arena_allocate(codec.arena, 1, layout->type->sizeof_message);
    if (!wire) {
        return sl_codec_refuse_memory(codec);
    }
    protobuf_c_message_init(layout->type, wire);
    *(void **)field = wire;
    return put_rows(layout, rows, count, wire, codec);
}

/* Columns to rows. */

static void take_value(const column *self, const char *value, size_t value_bytes, char *member) {
    if (self->unset) {
        bool is_set = memcmp(value, self->unset, value_bytes) != 0;
        *(bool *)member = is_set;
        memcpy(member + SL_OPTIONAL_VALUE_OFFSET, value, is_set ? value_bytes : 0);
    } else {
        sl_copy_number(member, self->bytes, value, value_bytes);
    }
}

/* `target` is the address of the pointer to the rows. A message that was left out has none. */
static sl_status take_rows(const table *layout, const void *wire, void *target, size_t *count,
                           sl_codec codec) {
    char *rows = NULL;
    for (const column *each = layout->columns; wire && each->name; each++) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(layout->type, each->name);
        sl_field_values values = sl_message_column(wire, field);
        if (!rows) {
            *count = values.count;
            rows = sl_arena_allocate(codec.arena, *count, layout->row_bytes);
            if (!rows) {
                return sl_codec_refuse_memory(codec);
            }
            *(void **)target = memset(rows, 0, *count * layout->row_bytes);
        }
        if (values.count == 0 && strcmp(each->name, "large_triangle_counts") == 0) {
            continue; /* An older daemon has only the narrow column. */
        }
        SL_TRY(sl_column_check_length(each->name, values.count, *count * each->width, codec.error));
        size_t value_bytes = sl_wire_number_bytes(field);
        const char *value = values.items;
        for (size_t row = 0; row < *count; row++) {
            char *member = rows + row * layout->row_bytes + each->offset;
            for (size_t i = 0; i < each->width; i++, value += value_bytes) {
                take_value(each, value, value_bytes, member + i * each->bytes);
            }
        }
    }
    return SL_OK;
}

/* The messages. */

static sl_status put_keys(const sl_key_table *all, Sightline__V1__Keys **wire, sl_codec codec) {
    SL_TRY(put_part(&key_runs, all->runs, all->run_count, wire, codec));
    return put_rows(&keys, all->keys, all->count, *wire, codec);
}

static sl_status take_keys(const Sightline__V1__Keys *wire, sl_key_table *all, sl_codec codec) {
    SL_TRY(take_rows(&key_runs, wire, &all->runs, &all->run_count, codec));
    SL_TRY(take_rows(&keys, wire, &all->keys, &all->count, codec));
    for (size_t i = 0; i < all->run_count; i++) {
        if ((uint64_t)all->runs[i].first + all->runs[i].count > all->count) {
            return SL_FAIL(codec.error, SL_PROTOCOL,
                           "the reply has a run that ends past its %zu keys", all->count);
        }
    }
    return SL_OK;
}

sl_status sl_description_to_wire(const sl_description *world, Sightline__V1__Description *wire,
                                 sl_codec codec) {
    codec.name = "description";
    wire->up = (Sightline__V1__Axis)world->up;
    wire->tolerance = world->tolerance;
    wire->step = world->step;
    wire->triangle_count = world->triangle_count;
    wire->ground_triangle_count = world->ground_triangle_count;
    wire->tfrag_count = world->tfrag_count;
    wire->ff7 = (Sightline__V1__Ff7Kind)world->ff7;
    wire->bounds = (float *)&world->bounds;
    wire->n_bounds = BOX_FLOATS;
    wire->layer_names = (char **)world->layer_names;
    wire->n_layer_names = SL_LAYER_COUNT;
    SL_PASS_COLUMN(*wire, *world, surface_names, world->surface_count);
    SL_PASS_COLUMN(*wire, *world, warnings, world->warning_count);
    SL_TRY(put_part(&systems, world->systems, world->system_count, &wire->systems, codec));
    SL_TRY(put_part(&clusters, world->clusters, world->cluster_count, &wire->clusters, codec));
    SL_TRY(put_part(&portals, world->portals, world->portal_count, &wire->portals, codec));
    SL_TRY(put_part(&objects, world->objects, world->object_count, &wire->objects, codec));
    SL_TRY(put_part(&volumes, world->volumes, world->volume_count, &wire->volumes, codec));
    SL_TRY(put_keys(&world->object_keys, &wire->object_keys, codec));
    SL_TRY(put_keys(&world->volume_keys, &wire->volume_keys, codec));
    SL_TRY(put_part(&tfrag_blocks, world->tfrag_blocks, world->tfrag_block_count,
                    &wire->tfrag_blocks, codec));
    return put_part(&billboard_sets, world->billboard_sets, world->billboard_set_count,
                    &wire->billboard_sets, codec);
}

sl_status sl_description_from_wire(const Sightline__V1__Description *wire, sl_description *world,
                                   sl_codec codec) {
    codec.name = "description";
    SL_TRY(sl_column_check_length("bounds", wire->n_bounds, BOX_FLOATS, codec.error));
    SL_TRY(sl_column_check_length("layer_names", wire->n_layer_names, SL_LAYER_COUNT, codec.error));
    *world = (sl_description){
        .hash = codec.world_hash,
        .up = (sl_axis)wire->up,
        .tolerance = wire->tolerance,
        .step = wire->step,
        .triangle_count = (size_t)wire->triangle_count,
        .ground_triangle_count = (size_t)wire->ground_triangle_count,
        .tfrag_count = (size_t)wire->tfrag_count,
        .surface_names = (const char *const *)wire->surface_names,
        .surface_count = wire->n_surface_names,
        .warnings = (const char *const *)wire->warnings,
        .warning_count = wire->n_warnings,
        .ff7 = (sl_ff7_kind)wire->ff7,
    };
    memcpy(&world->bounds, wire->bounds, sizeof world->bounds);
    memcpy(world->layer_names, wire->layer_names, sizeof world->layer_names);
    SL_TRY(take_rows(&systems, wire->systems, &world->systems, &world->system_count, codec));
    SL_TRY(take_rows(&clusters, wire->clusters, &world->clusters, &world->cluster_count, codec));
    SL_TRY(take_rows(&portals, wire->portals, &world->portals, &world->portal_count, codec));
    SL_TRY(take_rows(&objects, wire->objects, &world->objects, &world->object_count, codec));
    SL_TRY(take_rows(&volumes, wire->volumes, &world->volumes, &world->volume_count, codec));
    SL_TRY(take_keys(wire->object_keys, &world->object_keys, codec));
    SL_TRY(take_keys(wire->volume_keys, &world->volume_keys, codec));
    SL_TRY(take_rows(&tfrag_blocks, wire->tfrag_blocks, &world->tfrag_blocks,
                     &world->tfrag_block_count, codec));
    return take_rows(&billboard_sets, wire->billboard_sets, &world->billboard_sets,
                     &world->billboard_set_count, codec);
}

sl_status sl_worlds_result_to_wire(const sl_worlds_result *result,
                                   Sightline__V1__WorldsResult *wire, sl_codec codec) {
    return put_rows(&worlds, result->worlds, result->count, wire, codec);
}

sl_status sl_worlds_result_from_wire(const Sightline__V1__WorldsResult *wire,
                                     sl_worlds_result *result, sl_codec codec) {
    return take_rows(&worlds, wire, &result->worlds, &result->count, codec);
}

sl_status sl_instances_result_to_wire(const sl_instances_result *result,
                                      Sightline__V1__InstancesResult *wire, sl_codec codec) {
    return put_rows(&instances, result->instances, result->count, wire, codec);
}

sl_status sl_instances_result_from_wire(const Sightline__V1__InstancesResult *wire,
                                        sl_instances_result *result, sl_codec codec) {
    return take_rows(&instances, wire, &result->instances, &result->count, codec);
}
