#include "queries/character/memory.h"

#include "queries/character/nearest.h"
#include "queries/character/solids.h"

_Static_assert(sizeof(sl_memory) == (SL_MEMORY_WORDS - 1) * sizeof(uint32_t),
               "the last word is the check");

/* A checksum that detects a damaged memory, or one from another world. A client can compute it, so
 * only that walker's own answer may depend on it. An empty memory is all zeros in every world. */
static uint32_t check_of(const sl_world *world, const uint32_t *words) {
    uint64_t check = world->description.hash;
    uint32_t any = 0;
    for (int i = 0; i < SL_MEMORY_WORDS - 1; i++) {
        check = (check ^ words[i]) * 0x9E3779B97F4A7C15U;
        check ^= check >> 32;
        any |= words[i];
    }
    return any ? (uint32_t)check : 0;
}

bool sl_memory_read(sl_memory *memory, const sl_world *world, const uint32_t *column, size_t item) {
    *memory = (sl_memory){0};
    if (!column) {
        return true;
    }
    const uint32_t *words = &column[SL_MEMORY_WORDS * item];
    bool is_valid = words[SL_MEMORY_WORDS - 1] == check_of(world, words);
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        is_valid &= sl_slot_triangle(words[i]) < (int32_t)world->description.triangle_count;
    }
    if (is_valid) {
        memcpy(memory, words, sizeof *memory);
    }
    return is_valid;
}

void sl_memory_write(uint32_t *column, size_t item, const sl_world *world,
                     const sl_memory *memory) {
    uint32_t *words = &column[SL_MEMORY_WORDS * item];
    memcpy(words, memory, sizeof *memory);
    words[SL_MEMORY_WORDS - 1] = check_of(world, words);
}

void sl_memory_note(sl_memory *memory, int32_t triangle) {
    uint32_t slot = sl_slot_of(triangle, 0);
    size_t moved = 0;
    while (moved < SL_MEMORY_SLOTS - 1 && memory->slots[moved] != slot) {
        moved++;
    }
    memmove(memory->slots + 1, memory->slots, moved * sizeof slot);
    memory->slots[0] = slot;
}

/* NaN unless the triangle is a floor there that the rules allow. */
static float allowed_height(const sl_world *world, const sl_ground_rules *rules, int32_t triangle,
                            const float point[3]) {
    if (triangle < 0 || !sl_is_own_floor(world, rules, triangle)) {
        return NAN;
    }
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    sl_ground_range range = sl_ground_range_at(rules, point, axes.up);
    float height = sl_floor_height(&world->triangles[triangle], axes, point);
    return sl_ground_range_holds(&range, height) ? height : NAN;
}

sl_floor sl_floor_near(const sl_world *world, const sl_ground_rules *rules, const float point[3],
                       double height, uint64_t *work) {
    int up = sl_plan_axes_for(world->description.up).up;
    sl_box column = sl_box_around(sl_vec3_load(point));
    column.min[up] = -INFINITY;
    column.max[up] = INFINITY;
    sl_solids_search search;
    sl_solids_begin(&search, world->solids, column);
    sl_floor best = {INFINITY, SL_NONE};
    for (sl_solids_run run; (run = sl_solids_next(&search, NULL, work)).count > 0;) {
        for (uint32_t i = 0; i < run.count; i++) {
            sl_floor floor = {allowed_height(world, rules, run.faces[i], point), run.faces[i]};
            double gain = fabs(best.height - height) - fabs(floor.height - height);
            best = gain > 0 || (gain == 0 && floor.triangle < best.triangle) ? floor : best;
        }
    }
    return best;
}

/* The triangle's height where it comes nearest to the point, as seen from above. */
static double height_toward(const sl_world *world, int32_t triangle, const float point[3]) {
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    sl_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = sl_to_plan(axes, world->triangles[triangle].vertices[i]);
    }
    return sl_nearest_on_outline(corners, 3, sl_to_plan(axes, point)).z;
}

sl_floor sl_memory_recall(const sl_memory *memory, const sl_world *world,
                          const sl_ground_rules *rules, const float point[3], uint64_t *work) {
    int32_t newest = sl_slot_triangle(memory->slots[0]);
    for (int i = 0; newest != SL_NONE && i < SL_MEMORY_SLOTS; i++) {
        int32_t triangle = sl_slot_triangle(memory->slots[i]);
        sl_floor floor = {allowed_height(world, rules, triangle, point), triangle};
        if (isnan(floor.height)) {
            continue;
        }
        if (i == 0) {
            return floor;
        }
        /* One large triangle can lie both before a bridge and under it. So an older triangle loses
         * to a floor that is nearer in height to the newest. */
        double level = height_toward(world, newest, point);
        sl_floor other = sl_floor_near(world, rules, point, level, work);
        return fabs(other.height - level) < fabs(floor.height - level) ? other : floor;
    }
    return (sl_floor){NAN, SL_NONE};
}
