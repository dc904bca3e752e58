/* What is opaque in a world and among its movers, and whether it stops a line. */
#ifndef ORACLE_OCCLUDERS_H
#define ORACLE_OCCLUDERS_H

#include "oracle/oracle.h"

#include <sightline/updates.h>

/* The columns of sl_movers_update, with no defaults. */
typedef struct oracle_mover {
    int32_t object; /* A movable object, or SL_MOVER. */
    uint64_t id;
    bool present;
    float position[3], rotation[4], scale[3], velocity[3];
    sl_box box;
    int32_t mesh, team;
    uint32_t flags, layers;
} oracle_mover;

typedef struct oracle_box {
    oracle_point min, max;
} oracle_box;

typedef struct oracle_face {
    oracle_point corners[3];
    const oracle_triangle *triangle; /* Of the world as loaded, */
    const oracle_mover *mover;       /* or else of this. */
} oracle_face;

typedef struct oracle_occluders {
    const oracle *reference;
    /* A line that passes within half of this of a face is stopped. It starts as the tolerance. In a
     * scene with no seams it can be 0, and then every grazing line counts. */
    double seam;
    bool *shut;  /* By portal. */
    bool *moved; /* By object. */

    /* Real levels are too large to try every face. Node i has the children 2i + 1 and 2i + 2, which
     * take half of its faces each. */
    oracle_face *faces;
    size_t face_count;
    oracle_box *nodes;

    oracle_face *moving_faces;
    size_t moving_face_count;
    const oracle_mover **spheres;
    size_t sphere_count;
} oracle_occluders;

oracle_occluders oracle_occluders_create(const oracle *reference);
void oracle_occluders_destroy(oracle_occluders *self);

/* Replaces the movers, which must last until the next call. */
void oracle_occluders_move(oracle_occluders *self, const oracle_mover *movers, size_t count);

oracle_box oracle_mover_bounds(const oracle *reference, const oracle_mover *mover);

typedef struct oracle_line {
    oracle_point from, to;
    double time; /* For which the occluders have followed their velocities. */
    uint32_t layers;
    uint64_t ignored[2]; /* The ids of two movers. */
} oracle_line;

/* `face` is NULL, or one to try first. It gets the face that stops the line, or NULL. */
bool oracle_line_is_clear(const oracle_occluders *self, const oracle_line *line,
                          const oracle_face **face);

#endif
