/* A walker's memory, which the client holds between queries. */
#ifndef SL_QUERIES_MEMORY_H
#define SL_QUERIES_MEMORY_H

#include "collide/floor.h"

enum {
    SL_MEMORY_SLOTS = 6,
    SL_SLOT_TILE_SHIFT = 27,
};

typedef struct sl_memory {
    /* Newest first. 0 is empty; otherwise one more than a triangle's number. Where a game's map
     * repeats, the bits from SL_SLOT_TILE_SHIFT tell which copy of it. */
    uint64_t slots[SL_MEMORY_SLOTS];
    uint32_t game_state; /* What a game's rules keep between frames. Any value is harmless. */
} sl_memory;

static inline uint32_t sl_slot_of(int32_t triangle, uint32_t tile) {
    return ((uint32_t)triangle + 1) | tile << SL_SLOT_TILE_SHIFT;
}

/* In a game's world. SL_NONE for an empty slot. */
static inline int32_t sl_slot_triangle(uint64_t slot) {
    return (int32_t)(slot & ((1U << SL_SLOT_TILE_SHIFT) - 1)) - 1;
}

/* Reads one item's memory from a column that may be NULL. Returns false, and an empty memory, if it
 * is not this world's. Whatever was sent, each slot is then empty or a triangle of the world. */
bool sl_memory_read(sl_memory *memory, const sl_world_data *world, const uint32_t *column,
                    size_t item);

void sl_memory_write(uint32_t *column, size_t item, const sl_world_data *world,
                     const sl_memory *memory);

/* Makes the triangle the newest, and drops its earlier slot or else the oldest. */
void sl_memory_note(sl_memory *memory, int64_t triangle);

/* The same for any face or none. A mover clears the memory, since it may carry the walker to
 * another storey. */
void sl_memory_note_face(sl_memory *memory, const sl_world_data *world, sl_face face);

/* A remembered triangle serves at any height, unless the query itself sets limits. */
static inline sl_ground_rules sl_rules_for_memory(const sl_ground_rules *rules,
                                                  const sl_ground_query *query) {
    sl_ground_rules wider = *rules;
    wider.above = query->above.set ? rules->above : INFINITY;
    return wider;
}

/* The floor that the memory leads to, if one of its triangles lies over or under the point. */
sl_floor sl_memory_recall(const sl_memory *memory, const sl_context *context,
                          const sl_ground_rules *rules, const float point[3]);

/* Of the static floors that the rules allow at the point, the nearest to a height, if any. */
sl_floor sl_floor_near(const sl_context *context, const sl_ground_rules *rules,
                       const float point[3], double height);

#endif
