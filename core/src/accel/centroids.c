#include "accel/centroids.h"

#include "math/wide.h"

/* Returns the axis along which they spread most. */
static int widest_axis(const sl_centroid *centroids, size_t count, double *middle) {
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
    *middle = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
    return axis;
}

/* Puts those that are under the limit first, and returns their count. */
static size_t partition(sl_centroid *centroids, size_t count, int axis, double limit) {
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        sl_centroid centroid = centroids[i];
        centroids[i] = centroids[low];
        centroids[low] = centroid;
        low += centroid.center[axis] < limit;
    }
    return low;
}

size_t sl_centroids_split(sl_centroid *centroids, size_t count) {
    double middle;
    int axis = widest_axis(centroids, count, &middle);
    size_t low = partition(centroids, count, axis, middle);
    return low > 0 ? low : count / 2;
}

/* Hoare's selection. */
void sl_centroids_split_at(sl_centroid *centroids, size_t count, size_t length, sl_work *work) {
    double middle;
    int axis = widest_axis(centroids, count, &middle);
    for (uint64_t random = count; length > 0 && length < count;) {
        random = random * 0x5851F42D4C957F2DU + 1;
        float pivot = centroids[(random >> 32) * count >> 32].center[axis];
        sl_work_add(work, count / 8);
        size_t low = partition(centroids, count, axis, pivot);
        if (low >= length) {
            count = low;
            continue;
        }
        /* With none under the pivot, those that equal it are passed over. */
        low = low > 0 ? low : partition(centroids, count, axis, nextafterf(pivot, INFINITY));
        length -= low < length ? low : length;
        centroids += low;
        count -= low;
    }
}
