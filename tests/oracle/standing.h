/* Plain measures of the room around a place, and a flood over a raster for where a walker can go.
 * The world must have Z up. */
#ifndef ORACLE_STANDING_H
#define ORACLE_STANDING_H

#include "oracle/walk.h"

/* From an upright capsule with its feet at the point to what blocks movement. Negative if they
 * overlap. */
double oracle_capsule_gap(const oracle *reference, oracle_point feet, double radius, double height);

/* The level distance from the point to what blocks movement, between two heights over it. */
double oracle_level_gap(const oracle *reference, oracle_point feet, double bottom, double top);

/* Whether the point is in one of the scene's brushes. Those with a placement are left out. */
bool oracle_is_in_brush(const oracle *reference, oracle_point point);

enum {
    ORACLE_MAX_STOREYS = 4
};

typedef struct oracle_raster_cell {
    int count;
    double heights[ORACLE_MAX_STOREYS]; /* At which the walker got to its middle. */
} oracle_raster_cell;

typedef struct oracle_raster {
    oracle_point center;
    double distance, spacing;
    double clearance; /* Kept from whatever is between the knee and the head. */
    double knee;
    int half_width; /* These two are set by the flood. Free the cells. */
    oracle_raster_cell *cells;
} oracle_raster;

/* Walks from the center to each neighbouring cell, and so on, within the distance. */
void oracle_flood(const oracle *reference, const oracle_walker *walker, oracle_raster *raster);

/* Columns and rows count from the center. NULL outside the raster. */
oracle_raster_cell *oracle_raster_at(const oracle_raster *raster, int column, int row);

/* The storey of a cell, which may be NULL, that is within the margin of a height. -1 if none is. */
int oracle_storey_near(const oracle_raster_cell *cell, double height, double margin);

#endif
