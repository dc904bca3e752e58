/* The triangles of a field that an instance has locked. */
#include "fail.h"
#include "games/ff7/rules.h"

static sl_status check_field(const sl_world *world, sl_error *error) {
    return world->description.ff7 == SL_FF7_FIELD
               ? SL_OK
               : SL_FAIL(error, SL_INVALID,
                         "the world is no FF7 field, so it has no triangles to lock");
}

static sl_status check_triangles(const sl_ff7 *ff7, const int32_t *triangles, size_t count,
                                 sl_error *error) {
    for (size_t i = 0; i < count; i++) {
        int32_t triangle = triangles ? triangles[i] : SL_NONE;
        if (triangle < 0 || triangle >= ff7->triangle_count) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no triangle %d; the field has %d",
                           triangle, ff7->triangle_count);
        }
    }
    return SL_OK;
}

sl_status sl_instance_set_locks(sl_instance *instance, const sl_locks_update *update,
                                sl_error *error) {
    const sl_ff7 *ff7 = instance->world->ff7;
    SL_TRY(check_field(instance->world, error));
    SL_TRY(check_triangles(ff7, update->unlock, update->unlock_count, error));
    SL_TRY(check_triangles(ff7, update->lock, update->lock_count, error));
    sl_state *changes = &instance->changes;
    size_t bytes = (size_t)ff7->triangle_count / 8 + 1;
    if (changes->locks.count == 0) {
        if (!SL_RESERVE(changes->locks, bytes)) {
            return SL_FAIL_MEMORY(error);
        }
        memset(changes->locks.items, 0, bytes);
        changes->locks.count = bytes;
    }
    for (size_t i = 0; i < update->unlock_count; i++) {
        changes->locks.items[update->unlock[i] / 8] &= (uint8_t) ~(1U << update->unlock[i] % 8);
    }
    for (size_t i = 0; i < update->lock_count; i++) {
        changes->locks.items[update->lock[i] / 8] |= (uint8_t)(1U << update->lock[i] % 8);
    }
    return SL_OK;
}

sl_status sl_world_locks(const sl_world *world, sl_scratch *scratch, sl_locks_result *result,
                         sl_error *error) {
    *result = (sl_locks_result){0};
    SL_TRY(check_field(world, error));
    sl_columns_reset(&scratch->columns);
    int32_t *triangles =
        sl_columns_take(&scratch->columns, (size_t)world->ff7->triangle_count, sizeof *triangles);
    if (!triangles) {
        return SL_FAIL_MEMORY(error);
    }
    for (int32_t i = 0; i < world->ff7->triangle_count; i++) {
        triangles[result->count] = i;
        result->count += sl_ff7_is_locked(world, i);
    }
    result->triangles = triangles;
    return SL_OK;
}
