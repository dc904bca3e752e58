#include "collide/shape_cast.h"

#include "collide/face_list.h"

enum {
    PACKETS = 2, /* Between looks for a hit, which spares the faces beyond it. */
    STEPS_TO_TRY_A_FACE = 4,
    /* A long way is searched in parts, each twice as long as the last, so that it can end early. */
    FIRST_PART_IN_TRIANGLES = 4,
    MAX_PARTS = 16,
};

typedef struct search {
    sl_face_list list; /* First, so that its function can find the rest. */
    sl_shape_cast *cast;
    sl_sieve sieve;
    double share; /* Of the motion, to which the list and the sieve refer. */
} search;

static void try_face(search *self, const sl_face_packet *packet, int lane) {
    sl_shape_cast *cast = self->cast;
    sl_facet facet;
    sl_listed_facet(&facet, packet, lane);
    sl_shape_hit hit = {.face = sl_listed_face(packet, lane)};
    if (hit.face.placed->kind == SL_PLACED_STATIC) {
        __builtin_prefetch(&hit.face.placed->mesh->owners[hit.face.triangle]);
        __builtin_prefetch(&hit.face.placed->mesh->surfaces[hit.face.triangle]);
    }
    cast->context->scratch->work.steps += STEPS_TO_TRY_A_FACE;
    /* A box lands on many faces at once. One that would lose the tie must come sooner. */
    bool loses_ties = cast->hit.is_on_face && !sl_face_precedes(hit.face, cast->hit.face);
    double limit = sl_max(cast->hit.fraction, 0) * (loses_ties ? 1 - 0x1p-53 : 1);
    hit.fraction = sl_convex_cast(&cast->motion, &facet, limit, &hit.normal);
    if (hit.fraction > cast->hit.fraction) {
        return;
    }
    hit.is_on_face = sl_is_on_face(&facet, hit.normal);
    if (sl_shape_hit_precedes(&hit, &cast->hit) && sl_listed_flags(&self->list, hit.face)) {
        cast->hit = hit;
        cast->facet = facet;
        self->list.limit = sl_limit_after(hit.fraction / self->share);
    }
}

/* Tries the faces, nearest first in each packet, and empties the list. */
static bool try_faces(sl_face_list *list) {
    search *self = (search *)list;
    for (size_t first = 0; first < list->count; first += SL_PACKET_FACES) {
        float entries[SL_PACKET_FACES];
        for (uint32_t left = sl_sift(list, first, &self->sieve, list->limit, entries); left != 0;) {
            int nearest = __builtin_ctz(left);
            for (uint32_t rest = left & (left - 1); rest != 0; rest &= rest - 1) {
                int lane = __builtin_ctz(rest);
                nearest = entries[lane] < entries[nearest] ? lane : nearest;
            }
            if (entries[nearest] > list->limit) {
                break;
            }
            try_face(self, &list->packets[first / SL_PACKET_FACES], nearest);
            left &= ~(1U << nearest);
        }
    }
    list->count = 0;
    return true;
}

/* The filters' margins grow with the motion, so they leave out what lies beyond everything. */
static double share_in_reach(const sl_shape_cast *cast, sl_vec3 extent) {
    const sl_context *context = cast->context;
    double length = sl_largest_coordinate(cast->motion.by);
    double near = sl_largest_coordinate(cast->motion.from) + sl_largest_coordinate(extent);
    double size = sl_box_size(&context->world->description.bounds);
    if (length > near + size && sl_has_colliding_movers(context->state)) {
        sl_box movers = sl_bvh_node_box(sl_dynamic_tree_root(&context->state->movers.tree));
        size = sl_max(size, sl_box_size(&movers));
    }
    if (length > near + size && cast->filter->shut_doors &&
        context->world->door_mesh.trees->nodes) {
        sl_box doors = sl_bvh_node_box(context->world->door_mesh.trees->nodes);
        size = sl_max(size, sl_box_size(&doors));
    }
    return sl_min(2 * (near + size) / length, 1);
}

void sl_cast_shape(sl_shape_cast *cast) {
    sl_convex_motion motion = cast->motion;
    sl_vec3 extent = sl_convex_extent(&motion.shape);
    double share = share_in_reach(cast, extent);
    motion.by = sl_scale(motion.by, share);
    sl_face_packet packets[PACKETS];
    search self = {{cast->context, cast->filter, cast->axes, packets, 0, PACKETS * SL_PACKET_FACES,
                    try_faces, 1},
                   cast,
                   sl_sieve_for(&motion),
                   share};
    cast->hit = SL_NO_SHAPE_HIT;
    sl_thick_segment path =
        sl_thick_segment_from(cast->axes, motion.from, motion.by, extent, -motion.shrink);
    double length = FIRST_PART_IN_TRIANGLES *
                    (cast->context->world->typical_triangle_size + sl_largest_coordinate(extent));
    float part =
        (float)sl_min(sl_max(length / sl_largest_coordinate(motion.by), 1.0 / (1 << MAX_PARTS)), 1);
    for (float first = 0;
         first < self.list.limit && sl_gather_faces(&self.list, &path, first, first + part);
         part *= 2) {
        try_faces(&self.list);
        first += part;
    }
}
