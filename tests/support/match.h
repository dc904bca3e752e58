/* A plain model of an instance. It makes random updates, applies each to the real instance and to
 * itself, and can write out what should now exist as a scene of its own. */
#ifndef TEST_MATCH_H
#define TEST_MATCH_H

#include "support/maze.h"
#include "support/scene_builder.h"

enum {
    MATCH_OBJECTS = 90,
    MATCH_MOVERS = 40,
    MATCH_THINGS = MATCH_OBJECTS + MATCH_MOVERS,
};

typedef struct match_thing {
    bool present;
    bool changed;
    float position[3];
    float scale[3];
    uint32_t turn; /* In the table of rotations. */
    sl_box box;
    int32_t mesh;
    uint32_t flags;
    uint32_t layers;
    int32_t surface;
} match_thing;

typedef struct match {
    scene_builder builder;
    maze building;
    sl_instance *instance;
    match_thing things[MATCH_THINGS]; /* The world's objects, then movers by rising id. */
    bool shut[MAZE_MAX_DOORS];
} match;

void match_begin(match *game, rng *random);
void match_end(match *game);

/* Makes one update of doors, objects or movers. */
void match_update(match *game, rng *random, sl_scratch *scratch);

/* On a lattice, so that lines often meet edges and surfaces often tie. */
void match_point(const match *game, rng *random, float point[3]);

uint64_t match_id(size_t thing);

/* The thing that a result names. */
size_t match_thing_of(int32_t object, uint64_t id);

/* Its objects are in the order that settles ties. */
typedef struct match_snapshot {
    scene_builder builder;
    int32_t objects[MATCH_THINGS]; /* By thing; SL_NONE where it is absent. */
    int32_t shut[MAZE_MAX_DOORS];
    size_t shut_count;
} match_snapshot;

/* A scene's triangle needs a surface, so a snapshot has one more, which stands for none. */
int32_t match_surface(int32_t in_snapshot);

/* With `as_boxes`, whatever has moved is only its bounds, as visibility sees it. */
void match_snap(const match *game, bool as_boxes, match_snapshot *snapshot);

#endif
