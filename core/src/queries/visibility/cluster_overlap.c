#include "queries/visibility/cluster_overlap.h"

#include "math/polygon.h"

void sl_piece_from_triangle(sl_piece *piece, const sl_triangle *triangle) {
    piece->count = 3;
    sl_triangle_load(piece->corners, triangle);
}

void sl_piece_from_box_face(sl_piece *piece, const sl_box *box, int face) {
    piece->count = 4;
    for (int i = 0; i < 4; i++) {
        piece->corners[i] = sl_box_corner(box, sl_box_face_corner(face, i));
    }
}

static sl_plane moved_out(sl_plane plane, double distance) {
    plane.offset -= distance;
    return plane;
}

static void copy_piece(sl_piece *copy, const sl_piece *piece) {
    copy->count = piece->count;
    memcpy(copy->corners, piece->corners, piece->count * sizeof *piece->corners);
}

static void keep_behind(sl_piece *piece, sl_plane plane) {
    sl_piece whole;
    copy_piece(&whole, piece);
    piece->count = sl_polygon_clip(piece->corners, whole.corners, whole.count, plane, 0);
}

bool sl_piece_overlaps(const sl_piece *piece, const sl_volume_shape *volume) {
    sl_piece rest;
    copy_piece(&rest, piece);
    for (size_t i = 0; i < volume->plane_count && rest.count > 0; i++) {
        sl_plane plane = moved_out(volume->planes[i], volume->tolerance);
        if (rest.count < SL_PIECE_CORNERS &&
            (sl_polygon_side(rest.corners, rest.count, plane, 0) & SL_SIDE_FRONT)) {
            keep_behind(&rest, plane);
        }
    }
    return rest.count > 0;
}

bool sl_box_overlaps(const sl_box *box, const sl_volume_shape *volume) {
    sl_vec3 center = sl_box_center(box);
    sl_vec3 half_size = sl_box_half_size(box);
    double center_gap = -INFINITY;
    for (size_t i = 0; i < volume->plane_count; i++) {
        double distance = sl_plane_distance(volume->planes[i], center);
        if (distance - sl_dot(sl_abs(volume->planes[i].normal), half_size) > volume->tolerance) {
            return false;
        }
        center_gap = sl_max(center_gap, distance);
    }
    bool overlaps =
        center_gap <= volume->tolerance || sl_box_distance_squared(box, volume->center) == 0;
    for (int face = 0; face < 6 && !overlaps; face++) {
        sl_piece piece;
        sl_piece_from_box_face(&piece, box, face);
        overlaps = sl_piece_overlaps(&piece, volume);
    }
    return overlaps;
}

/* The clusters of a system, or without a world those listed. */
typedef struct cover {
    const sl_world *world;
    int32_t system;
    const sl_volume_shape *const *volumes;
    size_t count;
} cover;

static const sl_volume_shape *holder_of(const cover *clusters, sl_vec3 point) {
    const sl_world *world = clusters->world;
    for (size_t i = 0; !world && i < clusters->count; i++) {
        if (sl_volume_gap(clusters->volumes[i], point) <= clusters->volumes[i]->tolerance) {
            return clusters->volumes[i];
        }
    }
    uint32_t cursor = 0;
    int32_t cluster;
    while (world && (cluster = sl_graph_next_holder(&world->graph, point, &cursor)) != SL_NONE) {
        if (world->description.clusters[cluster].system == clusters->system) {
            return &world->graph.volumes[cluster];
        }
    }
    return NULL;
}

static sl_vec3 middle_of(const sl_piece *piece) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < piece->count; i++) {
        sum = sl_add(sum, piece->corners[i]);
    }
    return sl_scale(sum, 1 / (double)piece->count);
}

/* Queues the parts of the piece that lie outside the volume. Returns false if they do not fit. */
static bool subtract(sl_piece *piece, const sl_volume_shape *volume, sl_pieces *pending) {
    for (size_t i = 0; i < volume->plane_count && piece->count > 0; i++) {
        /* Slightly more than the tolerance, so that this volume holds no remainder's middle. */
        sl_plane plane = moved_out(volume->planes[i], volume->tolerance * (1 + 0x1p-10));
        if (!(sl_polygon_side(piece->corners, piece->count, plane, 0) & SL_SIDE_FRONT)) {
            continue;
        }
        bool reserved = SL_RESERVE(*pending, pending->count + 1);
        pending->out_of_memory |= !reserved;
        if (piece->count == SL_PIECE_CORNERS || !reserved) {
            return false;
        }
        sl_piece *outside = &pending->items[pending->count++];
        outside->count = sl_polygon_clip(outside->corners, piece->corners, piece->count,
                                         sl_plane_flip(plane), 0);
        keep_behind(piece, plane);
    }
    return true;
}

static bool sticks_out(const sl_piece *piece, const cover *clusters, sl_pieces *pending) {
    sl_piece rest;
    copy_piece(&rest, piece);
    pending->count = 0;
    for (size_t work = 64 + 16 * clusters->count; work > 0; work--) {
        const sl_volume_shape *volume = holder_of(clusters, middle_of(&rest));
        if (!volume || !subtract(&rest, volume, pending)) {
            return true;
        }
        if (pending->count == 0) {
            return false;
        }
        copy_piece(&rest, &pending->items[--pending->count]);
    }
    return true;
}

bool sl_piece_sticks_out(const sl_piece *piece, const sl_world *world, int32_t system,
                         sl_pieces *pending) {
    return sticks_out(piece, &(cover){world, system, NULL, world->description.cluster_count},
                      pending);
}

bool sl_box_sticks_out(const sl_box *box, const sl_volume_shape *const *volumes, size_t count,
                       sl_pieces *pending) {
    const cover clusters = {.volumes = volumes, .count = count};
    const sl_volume_shape *first = holder_of(&clusters, sl_box_corner(box, 0));
    bool in_one = first != NULL;
    for (int corner = 1; corner < 8 && first; corner++) {
        const sl_volume_shape *holder = holder_of(&clusters, sl_box_corner(box, corner));
        in_one &= holder == first;
        first = holder ? first : NULL;
    }
    bool outside = !first;
    for (int face = 0; face < 6 && !outside && !in_one; face++) {
        sl_piece piece;
        sl_piece_from_box_face(&piece, box, face);
        outside = sticks_out(&piece, &clusters, pending);
    }
    return outside;
}
