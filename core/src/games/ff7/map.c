/* The triangle under a point of a world map, and its height, as the PlayStation finds them. */
#include "games/ff7/rules.h"
#include "math/wide_pairs.h"

enum {
    MAX_CANDIDATES = SL_FF7_MAX_CHUNK_TRIANGLES + 8 * SL_MAP_PACKET,
    /* How far ahead a packet fetches: the work on this many hides a miss of the cache. */
    POINTS_AHEAD = 6,
    CANDIDATES_AHEAD = 24,
};

/* A point, and where it lies in the map's index. */
typedef struct map_point {
    const sl_ff7_rules *rules;
    const sl_chunk *chunk;
    uint32_t tile;
    int32_t x, z; /* In the chunk. */
    int32_t level;
    const uint8_t *bands[SL_BAND_KINDS];
} map_point;

static inline void locate(map_point *at, const sl_ff7_rules *rules, sl_whole_point point) {
    const sl_ff7 *ff7 = rules->ff7;
    int32_t x = sl_wrap(point.x, SL_WORLD_WIDTH);
    int32_t z = sl_wrap(point.z, SL_WORLD_DEPTH);
    sl_cell cell = ff7->cells[z >> SL_CHUNK_BITS][x >> SL_CHUNK_BITS];
    at->rules = rules;
    at->chunk = &ff7->chunks[cell.chunk];
    at->tile = cell.tile;
    at->x = x & (SL_FF7_CHUNK_SIZE - 1);
    at->z = z & (SL_FF7_CHUNK_SIZE - 1);
    at->level = point.y;
    int32_t places[SL_BAND_KINDS];
    sl_band_places(places, at->x, at->z);
    ptrdiff_t band_bytes = sl_band_bytes(at->chunk->triangle_count);
    for (int kind = 0; kind < SL_BAND_KINDS; kind++) {
        at->bands[kind] =
            at->chunk->bands + (sl_first_band(kind) + (places[kind] >> SL_BAND_BITS)) * band_bytes;
    }
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bands are read as words");

/* A bit for each of 64 triangles, from `first` in the chunk, that may cover the point. */
static inline uint64_t candidates_from(const map_point *at, int32_t first) {
    int32_t left = at->chunk->triangle_count - first;
    uint64_t found = left < 64 ? ((uint64_t)1 << left) - 1 : UINT64_MAX;
    for (int kind = 0; kind < SL_BAND_KINDS; kind++) {
        uint64_t word;
        memcpy(&word, at->bands[kind] + (first >> 3), sizeof word);
        found &= word;
    }
    return found;
}

/* All three edges at once. The differences wrap at 16 bits, as the console's do. */
static inline bool covers(const map_point *at, const sl_ff7_triangle *triangle) {
    pairs corners = pairs_load(triangle);
    pairs edges = pairs_rotate_three(corners) - corners;
    return (pairs_turn_bits(edges, pairs_splat(at->x, at->z) - corners) & 7) == 0;
}

/* Of a triangle that covers the point. False unless the query lets it compete. */
static inline bool find_height(const map_point *at, int32_t triangle, int32_t *height) {
    const sl_ff7_rules *rules = at->rules;
    sl_whole_point v[3];
    sl_ff7_corners(v, rules->ff7, triangle);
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
    return !rules->selective || sl_ground_allows(rules->context, &rules->ground, triangle);
}

/* Heights are compared in 32 bits, and handed back in 16. */
static inline sl_found judge(const map_point *at, int32_t triangle, int32_t height,
                             bool on_bridge) {
    bool walkable = sl_ff7_is_walkable(at->rules, triangle, on_bridge);
    return (sl_found){walkable ? SL_GROUND_FOUND : SL_GROUND_BLOCKED, (int16_t)height, triangle};
}

/* A slot serves only if it names a triangle of this very chunk, so none can be misread. */
static sl_found try_stored(const map_point *at, const sl_memory *memory) {
    sl_found found = {SL_GROUND_NONE, 0, SL_NONE};
    for (int i = 0; i < SL_MEMORY_SLOTS && found.status != SL_GROUND_FOUND; i++) {
        int32_t triangle = sl_slot_triangle(memory->slots[i]);
        int32_t index = triangle - at->chunk->first_triangle;
        int32_t height;
        if (index >= 0 && index < at->chunk->triangle_count &&
            memory->slots[i] == sl_slot_of(triangle, at->tile) &&
            covers(at, &at->rules->ff7->triangles[triangle]) &&
            find_height(at, triangle, &height) &&
            sl_ff7_is_in_range(&at->rules->stored, at->level, height)) {
            found = judge(at, triangle, height, memory->game_state & SL_FF7_STATE_ON_BRIDGE);
        }
    }
    return found;
}

typedef struct best_floor {
    int64_t key;
    int32_t height;
    int32_t triangle;
} best_floor;

static const best_floor no_winner = {INT64_MAX, 0, SL_NONE};

/* Triangles must be tried in order, since the first wins a tie. Returns whether this one counted.
 */
static inline bool try_floor(best_floor *best, const map_point *at, int32_t triangle,
                             int32_t *height) {
    const sl_ground_rules *ground = &at->rules->ground;
    if (!find_height(at, triangle, height) || !sl_ff7_is_in_range(ground, at->level, *height)) {
        return false;
    }
    int64_t key = sl_ff7_key(ground->pick, at->level, *height);
    bool wins = key < best->key;
    best->height = wins ? *height : best->height;
    best->triangle = wins ? triangle : best->triangle;
    best->key = wins ? key : best->key;
    return true;
}

static inline sl_found judge_winner(const map_point *at, best_floor best, bool on_bridge) {
    return best.triangle == SL_NONE ? (sl_found){SL_GROUND_NONE, 0, SL_NONE}
                                    : judge(at, best.triangle, best.height, on_bridge);
}

static sl_found search(const map_point *at, bool on_bridge, sl_floors *all) {
    best_floor best = no_winner;
    for (int32_t first = 0; first < at->chunk->triangle_count; first += 64) {
        for (uint64_t rest = candidates_from(at, first); rest != 0; rest &= rest - 1) {
            int32_t triangle = at->chunk->first_triangle + first + __builtin_ctzll(rest);
            int32_t height;
            sl_work_add(&at->rules->context->scratch->work, 1);
            if (covers(at, &at->rules->ff7->triangles[triangle]) &&
                try_floor(&best, at, triangle, &height) && all &&
                sl_ff7_is_walkable(at->rules, triangle, on_bridge)) {
                all->items[all->count++] = (sl_floor){
                    (int16_t)height, sl_static_face(at->rules->context->world, triangle)};
            }
        }
    }
    return judge_winner(at, best, on_bridge);
}

sl_found sl_map_look_up(const sl_ff7_rules *rules, sl_whole_point point, sl_memory *memory,
                        sl_floors *all) {
    map_point at;
    locate(&at, rules, point);
    if (memory) {
        sl_work_add(&rules->context->scratch->work, SL_MEMORY_SLOTS);
        sl_found stored = try_stored(&at, memory);
        if (stored.status != SL_GROUND_NONE) {
            return stored;
        }
    }
    sl_found found = search(&at, memory && (memory->game_state & SL_FF7_STATE_ON_BRIDGE), all);
    if (memory && found.triangle != SL_NONE) {
        memmove(memory->slots + 1, memory->slots, sizeof memory->slots - sizeof *memory->slots);
        memory->slots[0] = sl_slot_of(found.triangle, at.tile);
    }
    return found;
}

typedef struct candidate {
    int32_t point;
    int32_t triangle;
} candidate;

typedef struct packet {
    map_point located[SL_MAP_PACKET];
    best_floor winners[SL_MAP_PACKET];
    candidate candidates[MAX_CANDIDATES + 1];
    size_t candidate_count;
} packet;

/* Most words have at most three bits, which are taken with no branch to mispredict. */
static inline void list_candidates(packet *points, int32_t point) {
    const map_point *at = &points->located[point];
    candidate *next = &points->candidates[points->candidate_count];
    for (int32_t first = 0; first < at->chunk->triangle_count; first += 64) {
        int32_t base = at->chunk->first_triangle + first;
        uint64_t rest = candidates_from(at, first);
        do {
            for (int i = 0; i < 3; i++) {
                *next = (candidate){point, base + __builtin_ctzll(rest | (uint64_t)1 << 63)};
                next += rest != 0;
                rest &= rest - 1;
            }
        } while (rest != 0);
    }
    points->candidate_count = (size_t)(next - points->candidates);
}

static void try_candidates(packet *points, const sl_ff7_rules *rules) {
    const sl_ff7_triangle *triangles = rules->ff7->triangles;
    size_t count = points->candidate_count;
    size_t kept = 0;
    for (size_t i = 0; i < count + CANDIDATES_AHEAD; i++) {
        if (i < count) {
            const sl_ff7_triangle *later = &triangles[points->candidates[i].triangle];
            __builtin_prefetch(later);
            __builtin_prefetch(&later->terrain);
        }
        if (i >= CANDIDATES_AHEAD) {
            candidate next = points->candidates[i - CANDIDATES_AHEAD];
            points->candidates[kept] = next;
            kept += covers(&points->located[next.point], &triangles[next.triangle]);
        }
    }
    for (size_t i = 0; i < kept; i++) {
        candidate next = points->candidates[i];
        int32_t height;
        try_floor(&points->winners[next.point], &points->located[next.point], next.triangle,
                  &height);
    }
    sl_work_add(&rules->context->scratch->work, count);
    points->candidate_count = 0;
}

static inline void fetch_bands(const map_point *at) {
    size_t last_byte = ((size_t)at->chunk->triangle_count >> 6 << 3) + 7;
    for (int kind = 0; kind < SL_BAND_KINDS; kind++) {
        __builtin_prefetch(at->bands[kind]);
        __builtin_prefetch(at->bands[kind] + last_byte);
    }
}

void sl_map_look_up_many(const sl_ff7_rules *rules, const float *given, size_t count,
                         sl_found *founds) {
    packet points;
    points.candidate_count = 0;
    for (size_t i = 0; i < count + POINTS_AHEAD; i++) {
        if (i < count) {
            const float *point = &given[3 * i];
            bool is_valid = sl_point_is_valid(point);
            founds[i] = (sl_found){is_valid ? SL_GROUND_NONE : SL_GROUND_INVALID, 0, SL_NONE};
            locate(&points.located[i], rules,
                   is_valid ? sl_round_point_down(point) : (sl_whole_point){0, 0, 0});
            fetch_bands(&points.located[i]);
            points.winners[i] = no_winner;
        }
        if (points.candidate_count + SL_FF7_MAX_CHUNK_TRIANGLES > MAX_CANDIDATES) {
            try_candidates(&points, rules);
        }
        if (i >= POINTS_AHEAD) {
            list_candidates(&points, (int32_t)(i - POINTS_AHEAD));
        }
    }
    try_candidates(&points, rules);
    for (size_t i = 0; i < count; i++) {
        if (founds[i].status != SL_GROUND_INVALID) {
            founds[i] = judge_winner(&points.located[i], points.winners[i], false);
        }
    }
}
