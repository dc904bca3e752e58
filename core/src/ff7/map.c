/* The triangle under a point of a world map, and its height, as the PlayStation finds them. */
#include "ff7/rules.h"

typedef struct site {
    const sl_ff7_rules *rules;
    const sl_chunk *chunk;
    uint32_t tile;
    int32_t x, z; /* In the chunk. */
    int32_t level;
} site;

static inline int32_t side_of(const site *at, sl_whole_point from, sl_whole_point to) {
    return sl_gte_determinant(sl_gte_difference(to.z, from.z), sl_gte_difference(at->x, from.x),
                              sl_gte_difference(to.x, from.x), sl_gte_difference(at->z, from.z));
}

/* False unless the triangle covers the point, and the query lets it compete. */
static inline bool find_height(const site *at, int32_t triangle, int32_t *height) {
    const sl_ff7_rules *rules = at->rules;
    sl_whole_point v[3];
    sl_ff7_corners(v, rules->world, triangle, at->chunk->x, at->chunk->z);
    if ((side_of(at, v[0], v[1]) > 0) | (side_of(at, v[1], v[2]) > 0) |
        (side_of(at, v[2], v[0]) > 0)) {
        return false;
    }
    sl_whole_point normal = sl_gte_normal(v);
    /* A shift, which rounds down where a division would round toward zero. */
    normal = (sl_whole_point){normal.x >> 8, normal.y >> 8, normal.z >> 8};
    if (normal.y != 0) {
        *height = sl_wrapping_ratio(
            normal, (sl_whole_point){v[0].x - at->x, v[0].y, v[0].z - at->z}, normal.y);
    } else if (rules->options->skip_degenerate) {
        return false;
    } else {
        *height = (v[0].y + v[1].y + v[2].y) / 3;
    }
    return !rules->ground.selective ||
           sl_ground_allows(rules->world, &rules->ground, (uint32_t)triangle);
}

/* Heights are compared in 32 bits, and handed back in 16. */
static sl_found judge(const site *at, int32_t triangle, int32_t height, bool on_bridge) {
    bool walkable = sl_ff7_is_walkable(at->rules, triangle, on_bridge);
    return (sl_found){walkable ? SL_GROUND_FOUND : SL_GROUND_BLOCKED, (int16_t)height, triangle};
}

/* A slot serves only if it names a triangle of this very chunk, so none can be misread. */
static sl_found try_stored(const site *at, const sl_memory *memory) {
    sl_found found = {SL_GROUND_NONE, 0, SL_NONE};
    for (int i = 0; i < SL_MEMORY_SLOTS && found.status != SL_GROUND_FOUND; i++) {
        int32_t triangle = sl_slot_triangle(memory->slots[i]);
        int32_t index = triangle - at->chunk->first_triangle;
        int32_t height;
        if (index >= 0 && index < at->chunk->triangle_count &&
            memory->slots[i] == sl_slot_of(triangle, at->tile) &&
            find_height(at, triangle, &height) &&
            sl_ff7_is_in_range(&at->rules->stored, at->level, height)) {
            found = judge(at, triangle, height, memory->habits & SL_HABIT_ON_BRIDGE);
        }
    }
    return found;
}

static inline sl_found search(const site *at, bool on_bridge, sl_floor_list *all, uint64_t *work) {
    const sl_ground_rules *ground = &at->rules->ground;
    int32_t places[SL_BAND_KINDS];
    sl_band_places(places, at->x, at->z);
    int64_t least = INT64_MAX;
    sl_found best = {SL_GROUND_NONE, 0, SL_NONE};
    const uint64_t *bands = at->chunk->bands;
    for (int32_t first = 0; first < at->chunk->triangle_count; first += 64, bands += SL_BANDS) {
        uint64_t rest = UINT64_MAX;
        for (int kind = 0; kind < SL_BAND_KINDS; kind++) {
            rest &= bands[sl_first_band(kind) + (places[kind] >> SL_BAND_BITS)];
        }
        for (; rest != 0; rest &= rest - 1) {
            int32_t triangle = at->chunk->first_triangle + first + __builtin_ctzll(rest);
            int32_t height;
            ++*work;
            if (!find_height(at, triangle, &height) ||
                !sl_ff7_is_in_range(ground, at->level, height)) {
                continue;
            }
            if (all && sl_ff7_is_walkable(at->rules, triangle, on_bridge)) {
                all->items[all->count++] = (sl_floor){(int16_t)height, triangle};
            }
            int64_t key = sl_ff7_key(ground->pick, at->level, height);
            if (key < least) {
                least = key;
                best = (sl_found){SL_GROUND_FOUND, height, triangle};
            }
        }
    }
    return best.triangle == SL_NONE ? best : judge(at, best.triangle, best.height, on_bridge);
}

sl_found sl_map_look_up(const sl_ff7_rules *rules, sl_whole_point point, sl_memory *memory,
                        sl_floor_list *all, uint64_t *work) {
    const sl_ff7 *ff7 = rules->world->ff7;
    int32_t x = sl_wrap(point.x, SL_WORLD_WIDTH);
    int32_t z = sl_wrap(point.z, SL_WORLD_DEPTH);
    sl_cell cell = ff7->cells[z >> SL_CHUNK_BITS][x >> SL_CHUNK_BITS];
    site at = {rules,
               &ff7->chunks[cell.chunk],
               cell.tile,
               x & (SL_FF7_CHUNK_SIZE - 1),
               z & (SL_FF7_CHUNK_SIZE - 1),
               point.y};
    if (memory) {
        *work += SL_MEMORY_SLOTS;
        sl_found stored = try_stored(&at, memory);
        if (stored.status != SL_GROUND_NONE) {
            return stored;
        }
    }
    sl_found found = search(&at, memory && (memory->habits & SL_HABIT_ON_BRIDGE), all, work);
    if (memory && found.triangle != SL_NONE) {
        memmove(memory->slots + 1, memory->slots, sizeof memory->slots - sizeof *memory->slots);
        memory->slots[0] = sl_slot_of(found.triangle, at.tile);
    }
    return found;
}
