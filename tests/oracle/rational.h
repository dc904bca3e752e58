/* Points with no rounding at all, over GMP's rationals. Each init has its clear. */
#ifndef ORACLE_RATIONAL_H
#define ORACLE_RATIONAL_H

#include "oracle/oracle.h"

#include <gmp.h>

typedef struct rational_point {
    mpq_t xyz[3];
} rational_point;

/* a - b */
void rational_init_difference(rational_point *result, const float a[3], const float b[3]);
void rational_init_cross(rational_point *result, const rational_point *a, const rational_point *b);
void rational_clear(rational_point *point);

void rational_init_dot(mpq_t result, const rational_point *a, const rational_point *b);

/* The float nearest to the value, unless that lies within 2^-52 of halfway between two. */
float rational_round(const mpq_t value);

/* A triangle's first corner is at 0, and its edges from there are the axes of u and v. */
typedef struct rational_triangle {
    rational_point edges[2];
    rational_point normal;
} rational_triangle;

void rational_init_triangle(rational_triangle *result, const oracle_triangle *triangle);
void rational_clear_triangle(rational_triangle *triangle);

/* Where the line offset + t * direction meets the triangle, edges included. False if it misses,
 * or is parallel. */
bool rational_meet(mpq_t t, const rational_triangle *triangle, const rational_point *offset,
                   const rational_point *direction);

#endif
