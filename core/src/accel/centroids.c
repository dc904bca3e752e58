#include "accel/centroids.h"

#include "math/wide.h"

size_t sl_centroids_split(sl_centroid *centroids, size_t count) {
    wide least = wide_splat(INFINITY);
    wide greatest = wide_splat(-INFINITY);
    for (size_t i = 0; i < count; i++) {
        wide center = (wide)((wide_int)wide_load(&centroids[i]) & (wide_int){-1, -1, -1, 0});
        least = wide_min(least, center);
        greatest = wide_max(greatest, center);
    }
    sl_box bounds = {{least[0], least[1], least[2]}, {greatest[0], greatest[1], greatest[2]}};
    sl_vec3 size = sl_box_half_size(&bounds);
    int axis = size.x >= sl_max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    double middle = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        sl_centroid centroid = centroids[i];
        centroids[i] = centroids[low];
        centroids[low] = centroid;
        low += centroid.center[axis] < middle;
    }
    return low > 0 ? low : count / 2;
}
