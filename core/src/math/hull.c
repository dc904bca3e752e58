#include "math/hull.h"

#include <stdbool.h>

static bool precedes(sl_vec2 a, sl_vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

/* Appends the point, and drops the corners that it makes concave, except the first `fixed`. */
static size_t extend(sl_vec2 *hull, size_t count, size_t fixed, sl_vec2 point) {
    while (count > fixed && sl_orient2d(hull[count - 2], hull[count - 1], point) <= 0) {
        count--;
    }
    hull[count] = point;
    return count + 1;
}

/* Andrew's monotone chain. */
size_t sl_hull(sl_vec2 *hull, sl_vec2 *points, size_t count) {
    if (count == 0) {
        return 0;
    }
    for (size_t i = 1; i < count; i++) {
        sl_vec2 point = points[i];
        size_t place = i;
        for (; place > 0 && precedes(point, points[place - 1]); place--) {
            points[place] = points[place - 1];
        }
        points[place] = point;
    }
    size_t corners = 0;
    for (size_t i = 0; i < count; i++) {
        corners = extend(hull, corners, 1, points[i]);
    }
    size_t lower = corners;
    for (size_t i = count - 1; i-- > 0;) {
        corners = extend(hull, corners, lower, points[i]);
    }
    return corners - 1;
}
