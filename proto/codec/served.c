/* The daemon's lists. Those of worlds and instances are rows in C and columns on the wire. */
#include "codec.h"
#include "columns.h"

/* Each column, with the member of a row that it carries and that member's type on the wire. */
#define WORLD_COLUMNS(X)                                                                           \
    X(names, name, char *)                                                                         \
    X(hashes, hash, uint64_t)                                                                      \
    X(triangle_counts, triangle_count, uint32_t)                                                   \
    X(object_counts, object_count, uint32_t)                                                       \
    X(cluster_counts, cluster_count, uint32_t)                                                     \
    X(portal_counts, portal_count, uint32_t) X(tfrag_counts, tfrag_count, uint32_t)

#define INSTANCE_COLUMNS(X)                                                                        \
    X(names, name, char *)                                                                         \
    X(worlds, world, char *)                                                                       \
    X(world_hashes, world_hash, uint64_t)                                                          \
    X(idle_ms, lifetime.idle_ms, uint64_t)                                                         \
    X(shut_door_counts, shut_door_count, uint32_t)                                                 \
    X(mover_counts, mover_count, uint32_t)                                                         \
    X(viewer_counts, viewer_count, uint32_t) X(memory_bytes, memory_bytes, uint64_t)

#define ALLOCATE(field, member, type)                                                              \
    wire->field = sl_arena_allocate(arena, result->count, sizeof(type));                           \
    wire->n_##field = result->count;
#define WRITE(field, member, type) wire->field[i] = (type)rows[i].member;
#define CHECK(field, member, type) SL_CHECK_COLUMN(*wire, field, count, error);
#define READ(field, member, type) rows[i].member = wire->field[i];

sl_status sl_worlds_result_to_wire(const sl_worlds_result *result, sl_arena *arena,
                                   Sightline__V1__WorldsResult *wire, sl_error *error) {
    const sl_world_summary *rows = result->worlds;
    sightline__v1__worlds_result__init(wire);
    WORLD_COLUMNS(ALLOCATE);
    wire->up_axes = sl_byte_column(sl_arena_allocate(arena, result->count, 1), result->count);
    if (!wire->up_axes.data || arena->over_limit || arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < result->count; i++) {
        WORLD_COLUMNS(WRITE);
        wire->up_axes.data[i] = (uint8_t)rows[i].up;
    }
    return SL_OK;
}

sl_status sl_worlds_result_from_wire(const Sightline__V1__WorldsResult *wire, sl_arena *arena,
                                     sl_worlds_result *result, sl_error *error) {
    size_t count = wire->n_names;
    WORLD_COLUMNS(CHECK);
    SL_TRY(sl_column_check_length("up_axes", wire->up_axes.len, count, error));
    sl_world_summary *rows = sl_arena_allocate(arena, count, sizeof *rows);
    if (!rows) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        WORLD_COLUMNS(READ);
        rows[i].up = (sl_axis)wire->up_axes.data[i];
    }
    *result = (sl_worlds_result){rows, count};
    return SL_OK;
}

sl_status sl_instances_result_to_wire(const sl_instances_result *result, sl_arena *arena,
                                      Sightline__V1__InstancesResult *wire, sl_error *error) {
    const sl_instance_summary *rows = result->instances;
    sightline__v1__instances_result__init(wire);
    INSTANCE_COLUMNS(ALLOCATE);
    wire->lasting = sl_byte_column(sl_arena_allocate(arena, result->count, 1), result->count);
    if (!wire->lasting.data || arena->over_limit || arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < result->count; i++) {
        INSTANCE_COLUMNS(WRITE);
        wire->lasting.data[i] = (uint8_t)rows[i].lifetime.lasting;
    }
    return SL_OK;
}

sl_status sl_instances_result_from_wire(const Sightline__V1__InstancesResult *wire, sl_arena *arena,
                                        sl_instances_result *result, sl_error *error) {
    size_t count = wire->n_names;
    INSTANCE_COLUMNS(CHECK);
    SL_TRY(sl_column_check_length("lasting", wire->lasting.len, count, error));
    sl_instance_summary *rows = sl_arena_allocate(arena, count, sizeof *rows);
    if (!rows) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        INSTANCE_COLUMNS(READ);
        rows[i].lifetime.lasting = wire->lasting.data[i];
    }
    *result = (sl_instances_result){rows, count};
    return SL_OK;
}

Sightline__V1__StatsResult sl_stats_result_to_wire(const sl_stats_result *result) {
    Sightline__V1__StatsResult wire = SIGHTLINE__V1__STATS_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, names, result->count);
    SL_PASS_COLUMN(wire, *result, values, result->count);
    return wire;
}

sl_status sl_stats_result_from_wire(const Sightline__V1__StatsResult *wire, sl_stats_result *result,
                                    sl_error *error) {
    SL_CHECK_COLUMN(*wire, values, wire->n_names, error);
    *result = (sl_stats_result){(const char *const *)wire->names, wire->values, wire->n_names};
    return SL_OK;
}
