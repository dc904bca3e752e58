/* Whether a moving shape meets a triangle. It finds no fractions, so the tests judge an answer by
 * asking about the way up to it. */
#ifndef ORACLE_BODIES_H
#define ORACLE_BODIES_H

#include "oracle/oracle.h"

/* From its position: a box, or with a radius the points within that of the segment. */
typedef struct oracle_body {
    oracle_point low, high;
    double radius;
} oracle_body;

oracle_body oracle_body_from(const sl_sweep_query *query, sl_axis up);

double oracle_skin(oracle_body body, oracle_point position);

/* Larger on every side, or smaller if the growth is negative. */
oracle_body oracle_body_grown(oracle_body body, double growth);

bool oracle_body_meets(oracle_body body, oracle_point from, oracle_point to,
                       const oracle_triangle *triangle);

/* The first that it meets of those that block movement and have any of the layers, or NULL. */
const oracle_triangle *oracle_obstacle(const oracle *reference, oracle_body body, oracle_point from,
                                       oracle_point to, uint32_t layers);

double oracle_distance_to_triangle(oracle_point point, const oracle_triangle *triangle);

#endif
