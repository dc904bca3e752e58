/* Cutting convex polygons by convex volumes. A volume is what lies in front of all its planes. */
#ifndef SL_QUERIES_CHARACTER_CUTTING_H
#define SL_QUERIES_CHARACTER_CUTTING_H

#include "array.h"
#include "math/polygon.h"

#include <stdint.h>

/* The corners of many polygons, end to end. */
typedef SL_ARRAY(sl_vec3) sl_corners;

typedef struct sl_corner_run {
    uint32_t first, count;
} sl_corner_run;

typedef struct sl_cutter {
    const sl_plane *planes; /* With unit normals. */
    int count;
    double margin; /* Each plane is moved out by this. */
} sl_cutter;

/* Is given a polygon that has been written past the end of the corners, and keeps it by adding to
 * their count. */
typedef void sl_part_keeper(void *data, size_t count);

/* Makes room for either function below. False when memory ran out. */
bool sl_reserve_for_cut(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter);

/* Divides what is outside the volume into convex parts. */
void sl_cut_out(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter,
                sl_part_keeper *keep, void *data);

/* Gives the part that is inside the volume, and its number of corners, which is 0 if it has no
 * area. It lies past the end of the corners. */
const sl_vec3 *sl_common_part(sl_corners *corners, sl_corner_run polygon, const sl_cutter *cutter,
                              size_t *count);

/* The mean of the corners, which is inside a convex polygon. */
sl_vec3 sl_corners_mean(const sl_vec3 *corners, size_t count);

#endif
