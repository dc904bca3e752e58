/* The faces near a moving shape, copied into packets so that a vector of them can be sifted at
 * once. Floats only rule faces out, with a margin, and math/convex.h decides about the rest. */
#ifndef SL_COLLIDE_FACE_LIST_H
#define SL_COLLIDE_FACE_LIST_H

#include "collide/filter.h"
#include "math/convex.h"
#include "math/kernel.h"

enum {
    SL_PACKET_FACES = 16
};

typedef struct sl_face_packet {
    float corners[3][3][SL_PACKET_FACES]; /* By corner and then by axis, in plan. */
    int32_t triangles[SL_PACKET_FACES];
    const sl_placed_mesh *meshes[SL_PACKET_FACES];
} sl_face_packet;

typedef struct sl_face_list {
    const sl_context *context;
    const sl_filter *filter; /* Its bodies are those of its first item. */
    sl_plan_axes axes;
    sl_face_packet *packets;
    size_t count, capacity; /* In faces. The capacity is of whole packets. */
    /* Empties or enlarges a list that is full. False ends the search. */
    bool (*make_room)(struct sl_face_list *list);
    float limit; /* Nothing past this fraction of the path matters. `make_room` may lower it. */
} sl_face_list;

/* In the world's axes: a segment, and how far the shape can be from it along each axis. */
typedef struct sl_thick_segment {
    float4 from, to, padding;
} sl_thick_segment;

WIDE_INLINE float4 sl_float4_from_plan(sl_plan_axes axes, sl_vec3 point) {
    point = sl_vec3_from_plan(axes, point);
    return (float4){(float)point.x, (float)point.y, (float)point.z, 0};
}

/* For a box of that half size and more to spare, in plan. The padding also covers rounding. */
static inline sl_thick_segment sl_thick_segment_from(sl_plan_axes axes, sl_vec3 from, sl_vec3 by,
                                                     sl_vec3 half, double spare) {
    spare += 0x1p-21 * (sl_largest_coordinate(from) + sl_largest_coordinate(by) +
                        sl_largest_coordinate(half));
    return (sl_thick_segment){
        sl_float4_from_plan(axes, from), sl_float4_from_plan(axes, sl_add(from, by)),
        sl_float4_from_plan(axes, sl_add(half, (sl_vec3){spare, spare, spare}))};
}

/* A limit that keeps whatever ties with a hit. It is above 0. */
static inline float sl_limit_after(double fraction) {
    return (float)sl_min(sl_max(fraction, 0) * (1 + 0x1p-20) + 0x1p-100, 1);
}

/* Fills an empty list with at least the faces that the path touches between two fractions. Those of
 * the static mesh may yet fail the filter. False if the search was ended. */
bool sl_gather_faces(sl_face_list *list, const sl_thick_segment *path, float first, float last);

/* Adds the faces of one placed mesh that touch the box. */
bool sl_gather_mesh(sl_face_list *list, const sl_placed_mesh *placed, sl_box box);

static inline sl_face sl_listed_face(const sl_face_packet *packet, int lane) {
    return (sl_face){packet->meshes[lane], packet->triangles[lane]};
}

/* 0 if it fails the filter. */
static inline uint32_t sl_listed_flags(const sl_face_list *list, sl_face face) {
    return face.placed->mesh->owners ? sl_filter_face(list->context, list->filter, 0, face)
                                     : face.placed->flags;
}

static inline void sl_listed_facet(sl_facet *facet, const sl_face_packet *packet, int lane) {
    for (int i = 0; i < 3; i++) {
        facet->corners[i] = (sl_vec3){packet->corners[i][0][lane], packet->corners[i][1][lane],
                                      packet->corners[i][2][lane]};
    }
    sl_facet_finish(facet);
}

/* A moving shape, in floats and in plan. */
typedef struct sl_sieve {
    float from[3], by[3], half[3];
    float radius;
    float margin; /* For the rounding of these. */
} sl_sieve;

static inline sl_sieve sl_sieve_for(const sl_convex_motion *motion) {
    const sl_vec3 from = motion->from;
    const sl_vec3 by = motion->by;
    double off_box = motion->shape.radius > 0 ? 0 : motion->shrink;
    double radius = motion->shape.radius - (motion->shrink - off_box);
    const sl_vec3 half = sl_sub(motion->shape.half, (sl_vec3){off_box, off_box, off_box});
    double size = sl_largest_coordinate(by) + sl_largest_coordinate(half) + radius;
    return (sl_sieve){{(float)from.x, (float)from.y, (float)from.z},
                      {(float)by.x, (float)by.y, (float)by.z},
                      {(float)half.x, (float)half.y, (float)half.z},
                      (float)radius,
                      (float)(0x1p-23 * sl_largest_coordinate(from) + 0x1p-19 * size + 0x1p-58)};
}

/* The kernels. */

/* Gives a bit for each of a packet's first faces that the shape may touch by the limit, and for
 * each of those a fraction before which it does not. */
typedef uint32_t sl_sift_kernel(const sl_face_packet *packet, size_t count, const sl_sieve *sieve,
                                float limit, float entries[SL_PACKET_FACES]);

SL_DECLARE_KERNEL(sl_sift_kernel, sl_sift_packet);

/* For the packet that begins with that face. */
static inline uint32_t sl_sift(const sl_face_list *list, size_t first, const sl_sieve *sieve,
                               float limit, float entries[SL_PACKET_FACES]) {
    return SL_KERNEL(list->context->scratch->path, sl_sift_packet)(
        &list->packets[first / SL_PACKET_FACES], list->count - first, sieve, limit, entries);
}

/* sl_gather_faces for the static mesh. The list must be empty. */
typedef bool sl_gather_kernel(sl_face_list *list, const sl_thick_segment *path, float first,
                              float last);

SL_DECLARE_KERNEL(sl_gather_kernel, sl_gather_static_faces);

#endif
