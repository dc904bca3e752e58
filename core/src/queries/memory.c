#include "queries/memory.h"

#include "collide/overlap.h"
#include "golden_ratio.h"
#include "world/numbers.h"

/* A word for each slot, then a spare one, then the check. The spare word is a game's state in a
 * small world. In a larger one it has each slot's high bits. In the largest, the last two slots
 * give way to those of the others. */
enum {
    SPARE_WORD = SL_MEMORY_SLOTS,
    SPARE_BITS = 5,
    FEWER_SLOTS = 4,
    MORE_BITS = 16,
};

_Static_assert(SPARE_WORD + 2 == SL_MEMORY_WORDS, "the last word is the check");
_Static_assert(1ULL * SL_MAX_OBJECTS * SL_MAX_TRIANGLES <= 1ULL << (32 + MORE_BITS),
               "a slot holds any triangle");

typedef struct slot_format {
    int slot_count;
    int high_bits; /* Of each slot, which lie end to end in the words after the slots' own. */
} slot_format;

static bool is_large(const sl_world_data *world) {
    return world->description.triangle_count >= 1 << SL_SLOT_TILE_SHIFT;
}

/* For a large world. */
static slot_format format_for(const sl_world_data *world) {
    return world->description.triangle_count < 1ULL << (32 + SPARE_BITS)
               ? (slot_format){SL_MEMORY_SLOTS, SPARE_BITS}
               : (slot_format){FEWER_SLOTS, MORE_BITS};
}

static void read_wide_slots(sl_memory *memory, slot_format format, const uint32_t *words) {
    *memory = (sl_memory){0};
    uint64_t highs = words[format.slot_count] | (uint64_t)words[format.slot_count + 1] << 32;
    for (int i = 0; i < format.slot_count; i++, highs >>= format.high_bits) {
        memory->slots[i] = words[i] | (highs & ((1U << format.high_bits) - 1)) << 32;
    }
}

static void write_high_bits(uint32_t *words, slot_format format, const sl_memory *memory) {
    uint64_t highs = 0;
    for (int i = 0; i < format.slot_count; i++) {
        highs |= memory->slots[i] >> 32 << i * format.high_bits;
    }
    for (int i = format.slot_count; i <= SPARE_WORD; i++, highs >>= 32) {
        words[i] = (uint32_t)highs;
    }
}

/* SL_NONE for an empty slot. */
static int64_t number_in(const sl_world_data *world, uint64_t slot) {
    return world->ff7 ? sl_slot_triangle(slot) : (int64_t)slot - 1;
}

/* A checksum that detects a damaged memory, or one from another world. A client can compute it, so
 * only that walker's own answer may depend on it. An empty memory is all zeros in every world. */
static uint32_t check_of(const sl_world_data *world, const uint32_t *words) {
    uint64_t sum = 0;
    uint64_t factor = world->description.hash | 1;
    uint32_t any = 0;
    /* Only the additions depend on one another, so the words are mixed side by side. */
    for (int i = 0; i < SL_MEMORY_WORDS - 1; i++, factor += 0x3C6EF372FE94F82AU) {
        uint64_t product = (words[i] + 1ULL) * factor;
        sum += product ^ product >> 29;
        any |= words[i];
    }
    return any ? (uint32_t)(sum * SL_GOLDEN_RATIO >> 32) : 0;
}

bool sl_memory_read(sl_memory *memory, const sl_world_data *world, const uint32_t *column,
                    size_t item) {
    if (!column) {
        *memory = (sl_memory){0};
        return true;
    }
    const uint32_t *words = &column[SL_MEMORY_WORDS * item];
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        memory->slots[i] = words[i];
    }
    memory->game_state = words[SPARE_WORD];
    if (is_large(world)) {
        read_wide_slots(memory, format_for(world), words);
    }
    bool is_valid = words[SL_MEMORY_WORDS - 1] == check_of(world, words);
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        is_valid &= number_in(world, memory->slots[i]) < (int64_t)world->description.triangle_count;
    }
    if (!is_valid) {
        *memory = (sl_memory){0};
    }
    return is_valid;
}

void sl_memory_write(uint32_t *column, size_t item, const sl_world_data *world,
                     const sl_memory *memory) {
    uint32_t *words = &column[SL_MEMORY_WORDS * item];
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        words[i] = (uint32_t)memory->slots[i];
    }
    words[SPARE_WORD] = memory->game_state;
    if (is_large(world)) {
        write_high_bits(words, format_for(world), memory);
    }
    words[SL_MEMORY_WORDS - 1] = check_of(world, words);
}

void sl_memory_note(sl_memory *memory, int64_t triangle) {
    uint64_t slot = (uint64_t)triangle + 1;
    uint64_t newer = slot;
    for (int i = 0; i < SL_MEMORY_SLOTS && (i == 0 || newer != slot); i++) {
        uint64_t older = memory->slots[i];
        memory->slots[i] = newer;
        newer = older;
    }
}

void sl_memory_note_face(sl_memory *memory, const sl_world_data *world, sl_face face) {
    if (sl_face_has_moved(face)) {
        *memory = (sl_memory){0};
    } else if (face.triangle != SL_NONE) {
        sl_memory_note(memory, sl_face_number(world, face));
    }
}

/* NaN unless the face, which is as it was loaded, is a floor there that the rules allow. */
static float allowed_height(const sl_context *context, const sl_ground_rules *rules, sl_face face,
                            const float point[3]) {
    const sl_description *world = &context->world->description;
    int32_t object = sl_face_object(face);
    const sl_object_info *info = &world->objects[object];
    sl_triangle triangle = sl_face_triangle(face);
    if (!(info->flags & SL_OBJECT_GROUND) || !(info->layers & rules->layers) ||
        sl_object_has_moved(context->state, info, object) ||
        sl_triangle_upness(&triangle, world->up) <= 0 ||
        !sl_ground_rules_allow(rules, world->up, &triangle, sl_face_surface(face))) {
        return NAN;
    }
    sl_plan_axes axes = sl_plan_axes_for(world->up);
    sl_ground_range range = sl_ground_range_at(rules, point, axes.up);
    float height = sl_floor_height(&triangle, axes, point);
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
    float height = allowed_height(search->context, search->rules, candidate->face, search->point);
    double gain = fabs(search->best.height - search->height) - fabs(height - search->height);
    if (gain > 0 || (gain == 0 && sl_face_precedes(candidate->face, search->best.face))) {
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
    sl_overlap_static(context, &filter, column, try_floor, &search);
    return search.best;
}

/* The triangle's height where it comes nearest to the point, as seen from above. */
static double height_toward(const sl_world_data *world, sl_face face, const float point[3]) {
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    sl_vec3 corners[3];
    sl_triangle triangle = sl_face_triangle(face);
    sl_triangle_to_plan(corners, axes, &triangle);
    return sl_nearest_on_outline(corners, 3, sl_to_plan(axes, point)).z;
}

sl_floor sl_memory_recall(const sl_memory *memory, const sl_context *context,
                          const sl_ground_rules *rules, const float point[3]) {
    sl_face newest = SL_NO_FACE;
    for (int i = 0; i < SL_MEMORY_SLOTS; i++) {
        int64_t number = number_in(context->world, memory->slots[i]);
        if (number == SL_NONE) {
            break;
        }
        sl_face face = sl_numbered_face(context->world, number);
        sl_floor floor = {allowed_height(context, rules, face, point), face};
        newest = i == 0 ? face : newest;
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
