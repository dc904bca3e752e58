/* Random buildings: a block of rooms with windows and doors between them, and porches outside. */
#ifndef TEST_MAZE_H
#define TEST_MAZE_H

#include "support/random.h"
#include "support/scene_builder.h"

enum {
    MAZE_MAX_DOORS = 512
};

typedef struct maze {
    float corner; /* Its least x, y and z. */
    int32_t doors[MAZE_MAX_DOORS];
    size_t door_count;
} maze;

/* At or far from the origin. */
maze maze_build(rng *random, scene_builder *builder);

/* Mostly indoors. */
void maze_point(const maze *building, rng *random, float point[3]);

sl_camera maze_camera(const maze *building, rng *random);

#endif
