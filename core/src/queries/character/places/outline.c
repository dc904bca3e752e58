#include "queries/character/places/outline.h"

#include "math/plan.h"

/* The cosines and sines of eighths of a right angle. The first 1, 2 or 4 are evenly spaced too. */
static const double turns[SL_MAX_QUADRANT_SIDES][2] = {
    {1, 0},
    {0.70710678118654752, 0.70710678118654752},
    {0.92387953251128676, 0.38268343236508977},
    {0.38268343236508977, 0.92387953251128676},
    {0.98078528040323045, 0.19509032201612827},
    {0.83146961230254524, 0.55557023301960222},
    {0.55557023301960222, 0.83146961230254524},
    {0.19509032201612827, 0.98078528040323045},
};

/* Counting crossings is not misled by an edge that is too short to have a direction. */
bool sl_plan_holds(const sl_vec3 *corners, size_t count, sl_vec3 point) {
    bool is_inside = false;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 from = sl_sub(corners[last], point);
        sl_vec3 to = sl_sub(corners[i], point);
        if ((from.y > 0) != (to.y > 0)) {
            is_inside ^= sl_lerp(from, to, from.y / (from.y - to.y)).x > 0;
        }
    }
    return is_inside;
}

double sl_outline_depth(const sl_outline *outline, sl_vec3 point) {
    sl_vec3 nearest = sl_nearest_on_outline(outline->corners, outline->count, point);
    double gap = sl_plan_length(sl_sub(nearest, point));
    bool is_inside = sl_plan_holds(outline->corners, (size_t)outline->count, point);
    return outline->radius + (is_inside ? gap : -gap);
}

typedef struct plane_list {
    const sl_outline *outline;
    sl_plane *planes;
    int count;
} plane_list;

static void add_plane(plane_list *list, sl_vec3 outward) {
    double reach = -INFINITY;
    for (int i = 0; i < list->outline->count; i++) {
        reach = sl_max(reach, sl_plan_dot(list->outline->corners[i], outward));
    }
    list->planes[list->count++] =
        (sl_plane){{-outward.x, -outward.y, 0}, reach + list->outline->radius};
}

static void add_if_new(plane_list *list, sl_vec3 direction) {
    sl_vec3 outward = sl_plan_direction(direction);
    bool is_new = outward.x != 0 || outward.y != 0;
    for (int i = 0; i < list->count && is_new; i++) {
        is_new = sl_plan_dot(list->planes[i].normal, outward) > 0x1p-48 - 1;
    }
    if (is_new) {
        add_plane(list, outward);
    }
}

static void add_four_planes(plane_list *list, sl_vec3 along, const double turn[2]) {
    sl_vec3 first = {along.x * turn[0] - along.y * turn[1], along.x * turn[1] + along.y * turn[0],
                     0};
    add_plane(list, (sl_vec3){first.y, -first.x, 0});
    add_plane(list, (sl_vec3){-first.y, first.x, 0});
    add_plane(list, first);
    add_plane(list, sl_scale(first, -1));
}

/* The long sides come first, so that what they cut off stays in one part. */
int sl_outline_planes(const sl_outline *outline, int quadrant_sides,
                      sl_plane planes[SL_MAX_OUTLINE_PLANES]) {
    const sl_vec3 *corners = outline->corners;
    sl_vec3 longest = {0, 0, 0};
    double area = 0;
    for (int i = 0, last = outline->count - 1; i < outline->count; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        longest = sl_plan_dot(edge, edge) > sl_plan_dot(longest, longest) ? edge : longest;
        area += sl_cross(sl_sub(corners[last], corners[0]), edge).z;
    }
    double squared = sl_plan_dot(longest, longest);
    sl_vec3 along = squared > 0 ? sl_plan_direction(longest) : (sl_vec3){1, 0, 0};
    plane_list list = {outline, planes, 0};
    add_four_planes(&list, along, turns[0]);
    if (fabs(area) > 0x1p-30 * squared) {
        for (int i = 0, last = outline->count - 1; i < outline->count; last = i++) {
            sl_vec3 edge = sl_scale(sl_sub(corners[i], corners[last]), area);
            add_if_new(&list, (sl_vec3){edge.y, -edge.x, 0});
        }
    }
    for (int i = 1; i < quadrant_sides; i++) {
        add_four_planes(&list, along, turns[i]);
    }
    return list.count;
}

int sl_outline_planes_at(const sl_outline *outline, sl_vec3 point, sl_vec3 exact,
                         sl_plane planes[SL_MAX_OUTLINE_PLANES]) {
    sl_outline part = *outline;
    if (sl_plan_holds(outline->corners, (size_t)outline->count, point)) {
        part.radius = sl_min(part.radius, 0);
        return sl_outline_planes(&part, 1, planes);
    }
    for (int i = 0, last = outline->count - 1; i < outline->count; last = i++) {
        sl_vec3 edge = sl_sub(outline->corners[i], outline->corners[last]);
        sl_vec3 offset = sl_sub(point, outline->corners[last]);
        double along = sl_plan_dot(offset, edge);
        if (along >= 0 && along <= sl_plan_dot(edge, edge) &&
            fabs(sl_cross(edge, offset).z) < outline->radius * sl_plan_length(edge)) {
            part = (sl_outline){{outline->corners[last], outline->corners[i]}, 2, outline->radius};
            int count = sl_outline_planes(&part, 1, planes);
            planes[2].offset -= part.radius;
            planes[3].offset -= part.radius;
            return count;
        }
    }
    part.corners[0] = sl_nearest_on_outline(outline->corners, outline->count, point);
    part.count = 1;
    plane_list list = {&part, planes, sl_outline_planes(&part, SL_MAX_QUADRANT_SIDES, planes)};
    add_if_new(&list, sl_sub(exact, part.corners[0]));
    return list.count;
}
