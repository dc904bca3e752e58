/* The triangles of a field that an instance has locked. */
#include "fail.h"
#include "games/ff7/rules.h"
#include "update/instance.h"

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

sl_status sl_update_locks(sl_instance_data *instance, const sl_locks_update *update,
                          sl_error *error) {
    const sl_ff7 *ff7 = instance->world->ff7;
    SL_TRY(sl_ff7_check_field(instance->world, error));
    SL_TRY(check_triangles(ff7, update->unlock, update->unlock_count, error));
    SL_TRY(check_triangles(ff7, update->lock, update->lock_count, error));
    sl_state *state = &instance->state;
    size_t bytes = (size_t)ff7->triangle_count / 8 + 1;
    if (state->locks.count == 0) {
        if (!SL_RESERVE(state->locks, bytes)) {
            return SL_FAIL_MEMORY(error);
        }
        memset(state->locks.items, 0, bytes);
        state->locks.count = bytes;
    }
    for (size_t i = 0; i < update->unlock_count; i++) {
        state->locks.items[update->unlock[i] / 8] &= (uint8_t) ~(1U << update->unlock[i] % 8);
    }
    for (size_t i = 0; i < update->lock_count; i++) {
        state->locks.items[update->lock[i] / 8] |= (uint8_t)(1U << update->lock[i] % 8);
    }
    return SL_OK;
}
