/* Volumes as unions of convex pieces, which a test also turns into a mesh. The reference thus knows
 * nothing of triangles, winding or rays. */
#ifndef ORACLE_VOLUMES_H
#define ORACLE_VOLUMES_H

#include <stdbool.h>
#include <stddef.h>

/* A box, turned about its centre. Its axes are the rows, of unit length and at right angles. */
typedef struct oracle_piece {
    double centre[3];
    double axes[3][3];
    double half_size[3];
} oracle_piece;

/* How far an upright capsule stays from the pieces, as its feet go along a segment. It is negative
 * or zero if it touches one. `up` is a coordinate's index. */
double oracle_body_gap(const oracle_piece *pieces, size_t count, const float from[3],
                       const float to[3], double radius, double height, int up);

/* The part of a line that is in a piece, as multiples of its direction. False if it misses. */
bool oracle_line_in_piece(const oracle_piece *piece, const double origin[3],
                          const double direction[3], double range[2]);

/* Where the pieces end on the way up from a floor, if gaps up to `tolerance` are crossed. NaN if
 * the floor is dry. */
double oracle_surface_over(const oracle_piece *pieces, size_t count, const float floor[3],
                           double tolerance, int up);

#endif
