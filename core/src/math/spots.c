#include "math/spots.h"

size_t sl_spots_split(sl_spot *spots, size_t count) {
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_box_add_point(&bounds, spots[i].center);
    }
    sl_vec3 size = sl_box_half_size(&bounds);
    int axis = size.x >= sl_max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    double middle = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        sl_spot spot = spots[i];
        spots[i] = spots[low];
        spots[low] = spot;
        low += spot.center[axis] < middle;
    }
    return low > 0 ? low : count / 2;
}
