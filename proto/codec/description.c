#include "codec.h"
#include "columns.h"

#include <math.h>
#include <string.h>

/* Pairs a member of an sl_*_info with the column that carries it. */
typedef struct column {
    const char *name;
    size_t member_offset;
    size_t member_bytes;
    size_t values_per_row;
    size_t values_offset;
    size_t length_offset;
} column;

#define COLUMN(row, member, message, field, values)                                                \
    {                                                                                              \
        .name = #field, .member_offset = offsetof(row, member),                                    \
        .member_bytes = sizeof(((row *)0)->member), .values_per_row = (values),                    \
        .values_offset = offsetof(message, field), .length_offset = offsetof(message, n_##field)   \
    }

enum {
    BOX_FLOATS = 6,
    MOST_COLUMNS = 8,
};

/* The first column has one value for each row. */
typedef struct table {
    size_t row_bytes;
    column columns[MOST_COLUMNS + 1]; /* Ended by one with no name. */
} table;

static const table system_table = {
    sizeof(sl_system_info),
    {
        COLUMN(sl_system_info, name, Sightline__V1__Systems, names, 1),
        COLUMN(sl_system_info, parent, Sightline__V1__Systems, parents, 1),
    },
};

static const table cluster_table = {
    sizeof(sl_cluster_info),
    {
        COLUMN(sl_cluster_info, name, Sightline__V1__Clusters, names, 1),
        COLUMN(sl_cluster_info, system, Sightline__V1__Clusters, systems, 1),
        COLUMN(sl_cluster_info, flags, Sightline__V1__Clusters, flags, 1),
        COLUMN(sl_cluster_info, bounds, Sightline__V1__Clusters, bounds, BOX_FLOATS),
    },
};

static const table portal_table = {
    sizeof(sl_portal_info),
    {
        COLUMN(sl_portal_info, name, Sightline__V1__Portals, names, 1),
        COLUMN(sl_portal_info, flags, Sightline__V1__Portals, flags, 1),
        COLUMN(sl_portal_info, clusters, Sightline__V1__Portals, clusters, 2),
        COLUMN(sl_portal_info, bounds, Sightline__V1__Portals, bounds, BOX_FLOATS),
    },
};

static const table object_table = {
    sizeof(sl_object_info),
    {
        COLUMN(sl_object_info, name, Sightline__V1__Objects, names, 1),
        COLUMN(sl_object_info, system, Sightline__V1__Objects, systems, 1),
        COLUMN(sl_object_info, flags, Sightline__V1__Objects, flags, 1),
        COLUMN(sl_object_info, layers, Sightline__V1__Objects, layers, 1),
        COLUMN(sl_object_info, bounds, Sightline__V1__Objects, bounds, BOX_FLOATS),
        COLUMN(sl_object_info, first_triangle, Sightline__V1__Objects, first_triangles, 1),
        COLUMN(sl_object_info, triangle_count, Sightline__V1__Objects, triangle_counts, 1),
    },
};

static const table block_table = {
    sizeof(sl_tfrag_block_info),
    {
        COLUMN(sl_tfrag_block_info, name, Sightline__V1__TfragBlocks, names, 1),
        COLUMN(sl_tfrag_block_info, first_tfrag, Sightline__V1__TfragBlocks, first_tfrags, 1),
        COLUMN(sl_tfrag_block_info, tfrag_count, Sightline__V1__TfragBlocks, tfrag_counts, 1),
    },
};

static const table set_table = {
    sizeof(sl_billboard_set_info),
    {
        COLUMN(sl_billboard_set_info, name, Sightline__V1__BillboardSets, names, 1),
    },
};

static sl_status fail_allocation(const sl_arena *arena, sl_error *error) {
    if (arena->over_limit) {
        return SL_FAIL(error, SL_LIMIT, "the description passes the limit of %zu bytes",
                       arena->limit_bytes);
    }
    return SL_FAIL_MEMORY(error);
}

static bool rows_to_columns(const table *layout, const void *rows, size_t count, sl_arena *arena,
                            void *message) {
    for (const column *each = layout->columns; each->name; each++) {
        char *values = sl_arena_allocate(arena, count, each->member_bytes);
        if (!values) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            memcpy(values + i * each->member_bytes,
                   (const char *)rows + i * layout->row_bytes + each->member_offset,
                   each->member_bytes);
        }
        size_t length = count * each->values_per_row;
        memcpy((char *)message + each->values_offset, &values, sizeof values);
        memcpy((char *)message + each->length_offset, &length, sizeof length);
    }
    return true;
}

static bool ties_to_column(const sl_description *description, sl_arena *arena,
                           Sightline__V1__Objects *wire) {
    wire->ground_of = sl_arena_allocate(arena, description->object_count, sizeof *wire->ground_of);
    for (size_t i = 0; wire->ground_of && i < description->object_count; i++) {
        sl_optional_index tie = description->objects[i].ground_of;
        wire->ground_of[wire->n_ground_of++] = tie.set ? tie.value : SL_AUTOMATIC;
    }
    return wire->ground_of != NULL;
}

static sl_status ties_from_column(const Sightline__V1__Objects *wire, sl_object_info *objects,
                                  sl_error *error) {
    SL_CHECK_COLUMN(*wire, ground_of, wire->n_names, error);
    for (size_t i = 0; i < wire->n_ground_of; i++) {
        bool tied = wire->ground_of[i] != SL_AUTOMATIC;
        objects[i].ground_of = (sl_optional_index){tied, tied ? wire->ground_of[i] : 0};
    }
    return SL_OK;
}

static bool blocks_to_columns(const sl_description *description, sl_arena *arena,
                              Sightline__V1__TfragBlocks *wire) {
    size_t count = wire->n_lod_bases = wire->n_first_objects = description->tfrag_block_count;
    wire->lod_bases = sl_arena_allocate(arena, count, sizeof *wire->lod_bases);
    wire->first_objects = sl_arena_allocate(arena, count, sizeof *wire->first_objects);
    if (!wire->lod_bases || !wire->first_objects) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const sl_tfrag_block_info *block = &description->tfrag_blocks[i];
        wire->lod_bases[i] = block->lod_base.set ? block->lod_base.value : NAN;
        wire->first_objects[i] = block->first_object.set ? block->first_object.value : SL_NONE;
    }
    return rows_to_columns(&block_table, description->tfrag_blocks, count, arena, wire);
}

static bool sets_to_columns(const sl_description *description, sl_arena *arena,
                            Sightline__V1__BillboardSets *wire) {
    size_t count = wire->n_counts = description->billboard_set_count;
    wire->counts = sl_arena_allocate(arena, count, sizeof *wire->counts);
    for (size_t i = 0; wire->counts && i < count; i++) {
        wire->counts[i] = (uint32_t)description->billboard_sets[i].count;
    }
    return wire->counts &&
           rows_to_columns(&set_table, description->billboard_sets, count, arena, wire);
}

sl_status sl_description_to_wire(const sl_description *description, sl_arena *arena,
                                 sl_wire_description *wire, sl_error *error) {
    *wire = (sl_wire_description){
        SIGHTLINE__V1__DESCRIPTION__INIT,    SIGHTLINE__V1__SYSTEMS__INIT,
        SIGHTLINE__V1__CLUSTERS__INIT,       SIGHTLINE__V1__PORTALS__INIT,
        SIGHTLINE__V1__OBJECTS__INIT,        SIGHTLINE__V1__TFRAG_BLOCKS__INIT,
        SIGHTLINE__V1__BILLBOARD_SETS__INIT,
    };
    Sightline__V1__Description *message = &wire->message;
    message->up = (Sightline__V1__Axis)description->up;
    message->tolerance = description->tolerance;
    message->bounds = (float *)&description->bounds;
    message->n_bounds = BOX_FLOATS;
    message->triangle_count = description->triangle_count;
    message->ground_triangle_count = description->ground_triangle_count;
    message->tfrag_count = description->tfrag_count;
    message->systems = &wire->systems;
    message->clusters = &wire->clusters;
    message->portals = &wire->portals;
    message->objects = &wire->objects;
    message->tfrag_blocks = &wire->tfrag_blocks;
    message->billboard_sets = &wire->billboard_sets;
    message->ff7 = (Sightline__V1__Ff7Kind)description->ff7;
    message->layer_names = (char **)description->layer_names;
    message->n_layer_names = SL_LAYER_COUNT;
    SL_PASS_COLUMN(*message, *description, surface_names, description->surface_count);
    SL_PASS_COLUMN(*message, *description, warnings, description->warning_count);

    bool built = rows_to_columns(&system_table, description->systems, description->system_count,
                                 arena, &wire->systems) &&
                 rows_to_columns(&cluster_table, description->clusters, description->cluster_count,
                                 arena, &wire->clusters) &&
                 rows_to_columns(&portal_table, description->portals, description->portal_count,
                                 arena, &wire->portals) &&
                 rows_to_columns(&object_table, description->objects, description->object_count,
                                 arena, &wire->objects) &&
                 ties_to_column(description, arena, &wire->objects) &&
                 blocks_to_columns(description, arena, &wire->tfrag_blocks) &&
                 sets_to_columns(description, arena, &wire->billboard_sets);
    return built ? SL_OK : fail_allocation(arena, error);
}

static size_t column_length(const void *message, const column *which) {
    return *(const size_t *)((const char *)message + which->length_offset);
}

static sl_status columns_to_rows(const table *layout, const void *message, sl_arena *arena,
                                 void **rows, size_t *count, sl_error *error) {
    if (!message) {
        return SL_OK;
    }
    *count = column_length(message, &layout->columns[0]);
    *rows = sl_arena_allocate(arena, *count, layout->row_bytes);
    if (!*rows) {
        return fail_allocation(arena, error);
    }
    for (const column *each = layout->columns; each->name; each++) {
        SL_TRY(sl_column_check_length(each->name, column_length(message, each),
                                      *count * each->values_per_row, error));
        const char *values = NULL;
        memcpy(&values, (const char *)message + each->values_offset, sizeof values);
        for (size_t i = 0; i < *count; i++) {
            memcpy((char *)*rows + i * layout->row_bytes + each->member_offset,
                   values + i * each->member_bytes, each->member_bytes);
        }
    }
    return SL_OK;
}

static sl_status blocks_from_columns(const Sightline__V1__TfragBlocks *wire, sl_arena *arena,
                                     sl_description *description, sl_error *error) {
    void *rows = NULL;
    SL_TRY(
        columns_to_rows(&block_table, wire, arena, &rows, &description->tfrag_block_count, error));
    sl_tfrag_block_info *blocks = rows;
    description->tfrag_blocks = blocks;
    if (!wire) {
        return SL_OK;
    }
    SL_CHECK_COLUMN(*wire, lod_bases, wire->n_names, error);
    SL_CHECK_COLUMN(*wire, first_objects, wire->n_names, error);
    for (size_t i = 0; i < wire->n_names; i++) {
        bool has_base = !isnan(wire->lod_bases[i]);
        bool has_objects = wire->first_objects[i] != SL_NONE;
        blocks[i].lod_base = (sl_optional_float){has_base, has_base ? wire->lod_bases[i] : 0};
        blocks[i].first_object =
            (sl_optional_index){has_objects, has_objects ? wire->first_objects[i] : 0};
    }
    return SL_OK;
}

static sl_status sets_from_columns(const Sightline__V1__BillboardSets *wire, sl_arena *arena,
                                   sl_description *description, sl_error *error) {
    void *rows = NULL;
    SL_TRY(
        columns_to_rows(&set_table, wire, arena, &rows, &description->billboard_set_count, error));
    sl_billboard_set_info *sets = rows;
    description->billboard_sets = sets;
    if (!wire) {
        return SL_OK;
    }
    SL_CHECK_COLUMN(*wire, counts, wire->n_names, error);
    for (size_t i = 0; i < wire->n_names; i++) {
        sets[i].count = wire->counts[i];
    }
    return SL_OK;
}

sl_status sl_description_from_wire(const Sightline__V1__Description *wire, sl_arena *arena,
                                   sl_description *description, sl_error *error) {
    SL_CHECK_COLUMN(*wire, bounds, BOX_FLOATS, error);
    SL_CHECK_COLUMN(*wire, layer_names, SL_LAYER_COUNT, error);
    sl_description read = {
        .up = (sl_axis)wire->up,
        .tolerance = wire->tolerance,
        .triangle_count = (size_t)wire->triangle_count,
        .ground_triangle_count = (size_t)wire->ground_triangle_count,
        .tfrag_count = (size_t)wire->tfrag_count,
        .surface_names = (const char *const *)wire->surface_names,
        .surface_count = wire->n_surface_names,
        .warnings = (const char *const *)wire->warnings,
        .warning_count = wire->n_warnings,
        .ff7 = (sl_ff7_kind)wire->ff7,
    };
    memcpy(&read.bounds, wire->bounds, sizeof read.bounds);
    memcpy(read.layer_names, wire->layer_names, sizeof read.layer_names);

    void *systems = NULL;
    void *clusters = NULL;
    void *portals = NULL;
    void *objects = NULL;
    SL_TRY(
        columns_to_rows(&system_table, wire->systems, arena, &systems, &read.system_count, error));
    SL_TRY(columns_to_rows(&cluster_table, wire->clusters, arena, &clusters, &read.cluster_count,
                           error));
    SL_TRY(
        columns_to_rows(&portal_table, wire->portals, arena, &portals, &read.portal_count, error));
    SL_TRY(
        columns_to_rows(&object_table, wire->objects, arena, &objects, &read.object_count, error));
    if (objects) {
        SL_TRY(ties_from_column(wire->objects, objects, error));
    }
    SL_TRY(blocks_from_columns(wire->tfrag_blocks, arena, &read, error));
    SL_TRY(sets_from_columns(wire->billboard_sets, arena, &read, error));
    read.systems = systems;
    read.clusters = clusters;
    read.portals = portals;
    read.objects = objects;
    *description = read;
    return SL_OK;
}
