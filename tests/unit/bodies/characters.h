/* Moving one character, tick by tick. */
#ifndef TEST_CHARACTERS_H
#define TEST_CHARACTERS_H

#include "unit/walking/fixture.h"

typedef struct character {
    const sl_world *world;
    sl_move_query query;
    float feet[3];
    sl_move_result result; /* Of its last tick. */
    bool may_be_overrun;   /* By a mover that crushes it and is gone within one tick. */
} character;

/* With a radius of 0.3, a height of 1.8, a step of 0.4 and a slope limit of 45 degrees. */
character person_at(const sl_world *world, float x, float y, float z);

/* Unless it is crushed, it must then fit where it is. */
sl_move_status tick(character *self, float dx, float dy, float dz);

/* Returns the last status. Every one must be `expected`, unless that is SL_MOVE_INVALID. */
sl_move_status ticks(character *self, int count, const float by[3], sl_move_status expected);

#define ANY_STATUS SL_MOVE_INVALID

/* Applies an update of one item, which must succeed. */
void change_mover(sl_instance *instance, sl_movers_update update);
void place_mover(sl_instance *instance, uint64_t id, float x, float y, float z);

/* As a caller does that prints them with so many decimals. */
void round_feet(character *self, int digits);

/* Whether its last tick touched something with about that normal. */
bool touched(const character *self, float x, float y, float z);

#endif
