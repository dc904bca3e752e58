/* A query's FF7 options, checked, and the game's look-ups and walks. */
#ifndef SL_GAMES_FF7_RULES_H
#define SL_GAMES_FF7_RULES_H

#include "games/ff7/ff7.h"
#include "queries/character/walker.h"

#include <stdlib.h>

enum {
    SL_TERRAIN_TYPE = 0x1F,
    SL_TERRAIN_SCRIPT = 0xE0,
    SL_COREL_BRIDGE = 13,
    SL_WUTAI_BRIDGE = 14,

    /* The bits of a memory's game_state. */
    SL_FF7_STATE_ON_BRIDGE = 1 << 0,
    SL_FF7_STATE_OTHER_FAN = 1 << 1,
    SL_FF7_STATE_WAIT_SHIFT = 2, /* Frames until the preferred fan may change again. */
    SL_FF7_STATE_WAIT = 0xF << SL_FF7_STATE_WAIT_SHIFT,
    SL_FF7_STATE_ON_WUTAI_BRIDGE = 1 << 6,
    SL_FF7_STATE_WIDE_SHIFT = 7, /* Frames for which the fans stay wide. */
    SL_FF7_STATE_WIDE = 7 << SL_FF7_STATE_WIDE_SHIFT,
};

typedef struct sl_ff7_rules {
    const sl_context *context;
    const sl_ff7 *ff7;
    const sl_ff7_options *options;
    /* Layers, slope and heights decide which triangles compete. Its surfaces are left out... */
    sl_ground_rules ground;
    const sl_sparse_set *surfaces; /* ...since like the masks they judge only the winner. */
    sl_ground_rules stored;        /* Its heights are those that a remembered triangle may have. */
    bool selective;                /* See sl_ground_is_selective. */
    uint32_t mask, bridge_mask;
    bool avoids_script_7;
    bool stays_level; /* Getting off a chocobo. */
    int32_t probe_radius;
} sl_ff7_rules;

/* `query` is the one that `ground` was made from, or NULL for walk and snap. For those, and with a
 * model, the default pick becomes the game's. */
sl_status sl_ff7_rules_from(sl_ff7_rules *rules, const sl_context *context,
                            const sl_ff7_options *options, const sl_ground_rules *ground,
                            const sl_ground_query *query, sl_error *error);

/* Only a field has triangles to lock. */
sl_status sl_ff7_check_field(const sl_world_data *world, sl_error *error);

static inline bool sl_ff7_is_locked(const sl_state *state, int32_t triangle) {
    return state->locks.count > 0 && (state->locks.items[triangle / 8] >> triangle % 8 & 1);
}

static inline bool sl_ff7_is_walkable(const sl_ff7_rules *rules, int32_t triangle, bool on_bridge) {

    if (rules->surfaces &&
        !sl_sparse_set_has(rules->surfaces, rules->context->world->mesh.surfaces[triangle])) {
        return false;
    }
    if (!rules->ff7->chunks) {
        return !sl_ff7_is_locked(rules->context->state, triangle);
    }
    uint32_t terrain = rules->ff7->triangles[triangle].terrain;
    if (rules->bridge_mask != 0 && (on_bridge || rules->options->on_bridge)) {
        return rules->bridge_mask >> (terrain & SL_TERRAIN_TYPE) & 1;
    }
    return (rules->mask >> (terrain & SL_TERRAIN_TYPE) & 1) &&
           !(rules->avoids_script_7 && (terrain & SL_TERRAIN_SCRIPT) == SL_TERRAIN_SCRIPT);
}

/* What one look-up found. */
typedef struct sl_found {
    sl_ground_status status;
    int32_t height;
    int32_t triangle;
} sl_found;

/* Whether a floor's height is within `above` and `below` of the point's. */
static inline bool sl_ff7_is_in_range(const sl_ground_rules *rules, int32_t level, int32_t height) {
    double climb = (double)height - level;
    return climb <= rules->above && -climb <= rules->below;
}

/* Whether a chocobo's rider at that level can get off onto a floor. */
static inline bool sl_ff7_is_level(int32_t level, int32_t height) {
    return height > (int64_t)level - 200 && height < (int64_t)level + 200;
}

/* The floor with the least key wins, and of equals the first. */
static inline int64_t sl_ff7_key(sl_ground_pick pick, int32_t level, int32_t height) {
    int64_t climb = (int64_t)height - level;
    return pick == SL_PICK_NEAREST ? llabs(climb) : pick == SL_PICK_LOWEST ? climb : -climb;
}

/* The look-ups. `memory` may be NULL, and is updated as the game does. With `all`, every floor that
 * is walkable is also added to it, which must have room for SL_FF7_MAX_FIELD_TRIANGLES more. */
sl_found sl_map_look_up(const sl_ff7_rules *rules, sl_whole_point point, sl_memory *memory,
                        sl_floors *all);
sl_found sl_field_look_up(const sl_ff7_rules *rules, sl_whole_point point, sl_memory *memory,
                          sl_floors *all);

enum {
    SL_MAP_PACKET = 64
};

/* The same for up to a packet of points with no memory, which need not be valid. A wm0 outgrows the
 * cache, so it pays to fetch for them all before testing any. */
void sl_map_look_up_many(const sl_ff7_rules *rules, const float *given, size_t count,
                         sl_found *founds);

static inline sl_found sl_ff7_look_up(const sl_ff7_rules *rules, const float point[3],
                                      sl_memory *memory, sl_floors *all) {
    sl_whole_point whole = sl_round_point_down(point);
    return rules->ff7->chunks ? sl_map_look_up(rules, whole, memory, all)
                              : sl_field_look_up(rules, whole, memory, all);
}

/* Notes in the memory whether its walker now stands on a bridge. */
static inline void sl_ff7_stand_on(sl_memory *memory, const sl_ff7 *ff7, int32_t triangle) {
    uint32_t type = ff7->triangles[triangle].terrain & SL_TERRAIN_TYPE;
    memory->game_state &= ~(uint32_t)(SL_FF7_STATE_ON_BRIDGE | SL_FF7_STATE_ON_WUTAI_BRIDGE);
    if (type == SL_COREL_BRIDGE || type == SL_WUTAI_BRIDGE) {
        memory->game_state |=
            SL_FF7_STATE_ON_BRIDGE | (type == SL_WUTAI_BRIDGE ? SL_FF7_STATE_ON_WUTAI_BRIDGE : 0);
    }
}

/* The walks, as sl_walk_all calls them. `data` is the rules. */
sl_walk_end sl_map_walk(sl_walker *walker, size_t item, const void *data);
sl_walk_end sl_field_walk(sl_walker *walker, size_t item, const void *data);

#endif
