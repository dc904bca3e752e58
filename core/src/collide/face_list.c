#include "collide/face_list.h"

#include "collide/overlap.h"

typedef struct gathering {
    sl_face_list *list;
    sl_box bounds;
} gathering;

static bool add_face(void *data, const sl_candidate *candidate) {
    const gathering *search = data;
    sl_face_list *list = search->list;
    if (!sl_triangle_touches_box(candidate->triangle, &search->bounds)) {
        return true;
    }
    if (list->count == list->capacity && !list->make_room(list)) {
        return false;
    }
    sl_face_packet *packet = &list->packets[list->count / SL_PACKET_FACES];
    size_t lane = list->count++ % SL_PACKET_FACES;
    if (lane == 0) {
        memset(packet->corners, 0, sizeof packet->corners);
    }
    for (int i = 0; i < 3; i++) {
        const float *corner = candidate->triangle->vertices[i];
        packet->corners[i][0][lane] = corner[list->axes.across];
        packet->corners[i][1][lane] = corner[list->axes.along];
        packet->corners[i][2][lane] = corner[list->axes.up];
    }
    packet->triangles[lane] = candidate->face.triangle;
    packet->meshes[lane] = candidate->face.placed;
    return true;
}

/* Everything but the static mesh. */
static bool gather_the_rest(sl_face_list *list, const sl_thick_segment *path, float first,
                            float last) {
    sl_filter rest = *list->filter;
    rest.without_static_mesh = true;
    gathering search = {list, sl_box_empty()};
    float from[3], to[3];
    float padding = 0;
    float length = 0;
    for (int axis = 0; axis < 3; axis++) {
        double run = (double)path->to[axis] - path->from[axis];
        from[axis] = (float)(path->from[axis] + first * run);
        to[axis] = (float)(path->from[axis] + last * run);
        search.bounds.min[axis] = sl_minf(from[axis], to[axis]) - path->padding[axis];
        search.bounds.max[axis] = sl_maxf(from[axis], to[axis]) + path->padding[axis];
        padding = sl_maxf(padding, path->padding[axis]);
        length = sl_maxf(length, fabsf(to[axis] - from[axis]));
    }
    return length <= 2 * padding
               ? sl_overlap_box(list->context, &rest, search.bounds, add_face, &search)
               : sl_overlap_segment(list->context, &rest, from, to, padding, add_face, &search);
}

bool sl_gather_mesh(sl_face_list *list, const sl_placed_mesh *placed, sl_box box) {
    return !sl_boxes_touch(&placed->bounds, &box) ||
           sl_overlap_mesh(list->context, list->filter, placed, box, add_face,
                           &(gathering){list, box});
}

bool sl_gather_faces(sl_face_list *list, const sl_thick_segment *path, float first, float last) {
    const sl_context *context = list->context;
    return SL_KERNEL(context->scratch->path, sl_gather_static_faces)(list, path, first, last) &&
           (!sl_filter_needs_rest(context, list->filter) ||
            gather_the_rest(list, path, first, sl_maxf(first, sl_minf(last, list->limit))));
}
