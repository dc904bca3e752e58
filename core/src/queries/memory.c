#include "queries/memory.h"

#include "collide/overlap.h"

_Static_assert(sizeof(sl_memory) == (SL_MEMORY_WORDS - 1) * sizeof(uint32_t),
               "the last word is the check");

/* A checksum that detects a damaged memory, or one from another world. A client can compute it, so
 * only that walker's own answer may depend on it. An empty memory is all zeros in every world. */
static uint32_t check_of(const sl_world_data *world, const uint32_t *words) {
    uint64_t check = world->description.hash;
    uint32_t any = 0;
    for (int i = 0; i < SL_MEMORY_WORDS - 1; i++) {
        check = (check ^ words[i]) * 0x9E3779B97F4A7C15U;
        check ^= check >> 32;
        any |= words[i];
    }
    return any ? (uint32_t)check : 0;
}

bool sl_memory_read(sl_memory *memory, const sl_world_data *world, const uint32_t *column,
                    size_t item) {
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

void sl_memory_write(uint32_t *column, size_t item, const sl_world_data *world,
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

void sl_memory_note_face(sl_memory *memory, sl_face face) {
    if (sl_face_has_moved(face)) {
        *memory = (sl_memory){0};
    } else if (face.triangle != SL_NONE) {
        sl_memory_note(memory, face.triangle);
    }
}

/* NaN unless the triangle is a floor there that the rules allow. */
static float allowed_height(const sl_context *context, const sl_ground_rules *rules, int32_t index,
                            const float point[3]) {
    const sl_world_data *world = context->world;
    const sl_triangle *triangle = &world->mesh.triangles[index];
    if (!(world->description.objects[world->mesh.owners[index]].flags & SL_OBJECT_GROUND) ||
        sl_triangle_upness(triangle, world->description.up) <= 0 ||
        !sl_ground_allows(context, rules, index)) {
        return NAN;
    }
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    sl_ground_range range = sl_ground_range_at(rules, point, axes.up);
    float height = sl_floor_height(triangle, axes, point);
    return sl_ground_range_holds(&range, height) ? height : NAN;
}

typedef struct floor_search {
    const sl_context *context;
    const sl_ground_rules *rules;
    const float *point;
    double height;
    sl_floor best;
} floor_search;

static bool try_floor(void *data, const sl_candidate *candidate) {
    floor_search *search = data;
    int32_t triangle = candidate->face.triangle;
    float height = allowed_height(search->context, search->rules, triangle, search->point);
    double gain = fabs(search->best.height - search->height) - fabs(height - search->height);
    if (gain > 0 || (gain == 0 && triangle < search->best.face.triangle)) {
        search->best = (sl_floor){height, candidate->face};
    }
    return true;
}

sl_floor sl_floor_near(const sl_context *context, const sl_ground_rules *rules,
                       const float point[3], double height) {
    int up = sl_plan_axes_for(context->world->description.up).up;
    sl_box column = sl_box_around(sl_vec3_load(point));
    column.min[up] = -INFINITY;
    column.max[up] = INFINITY;
    sl_filter filter = {.flags = SL_OBJECT_GROUND, .layers = rules->layers};
    floor_search search = {context, rules, point, height, {INFINITY, SL_NO_FACE}};
    sl_overlap_mesh(context, &filter, &context->world->placed_static, column, try_floor, &search);
    return search.best;
}

/* The triangle's height where it comes nearest to the point, as seen from above. */
static double height_toward(const sl_world_data *world, int32_t triangle, const float point[3]) {
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, axes, &world->mesh.triangles[triangle]);
    return sl_nearest_on_outline(corners, 3, sl_to_plan(axes, point)).z;
}

sl_floor sl_memory_recall(const sl_memory *memory, const sl_context *context,
                          const sl_ground_rules *rules, const float point[3]) {
    int32_t newest = sl_slot_triangle(memory->slots[0]);
    for (int i = 0; newest != SL_NONE && i < SL_MEMORY_SLOTS; i++) {
        int32_t triangle = sl_slot_triangle(memory->slots[i]);
        sl_floor floor = {triangle == SL_NONE ? NAN
                                              : allowed_height(context, rules, triangle, point),
                          sl_static_face(context->world, triangle)};
        if (isnan(floor.height)) {
            continue;
        }
        if (i == 0) {
            return floor;
        }
        /* One large triangle can lie both before a bridge and under it. So an older triangle loses
         * to a floor that is nearer in height to the newest. */
        double level = height_toward(context->world, newest, point);
        sl_floor other = sl_floor_near(context, rules, point, level);
        return fabs(other.height - level) < fabs(floor.height - level) ? other : floor;
    }
    return SL_NO_FLOOR;
}
