/* A best-first search over the tree's boxes and the ground's triangles. When the nearest point of a
 * triangle is hidden, the shadow that hides it is cut out, and the convex parts that remain go back
 * into the queue. So the answer can lie at the edge of a shadow, in the middle of a triangle. */
#include "queries/character/ground_search.h"

#include "math/polygon.h"
#include "queries/character/walker.h"

static bool is_within_reach(const sl_ground_search *search, double squared) {
    /* Two triangles that share their nearest point may round its distance differently. */
    return squared * (1 - 0x1p-40) <= search->squared;
}

static void push(sl_ground_search *search, sl_snap_candidate added) {
    sl_walking *walking = search->filter->scratch->walking;
    if (!SL_PUSH(walking->candidates, added)) {
        search->out_of_memory = true;
        return;
    }
    sl_snap_candidate *heap = walking->candidates.items;
    size_t place = walking->candidates.count - 1;
    for (; place > 0 && heap[(place - 1) / 2].squared > added.squared; place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = added;
}

static sl_snap_candidate pop(sl_walking *walking) {
    sl_snap_candidate *heap = walking->candidates.items;
    sl_snap_candidate nearest = heap[0];
    size_t count = --walking->candidates.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].squared < heap[child].squared;
        if (heap[child].squared >= heap[count].squared) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    return nearest;
}

static const sl_triangle *triangle_of(const sl_ground_search *search, int32_t face) {
    return sl_face_triangle(search->filter->world, search->filter->scratch, face);
}

/* The polygon is convex, and runs anticlockwise about the normal. It may have no area. */
static sl_vec3 nearest_on(const sl_vec3 *corners, size_t count, sl_vec3 normal, sl_vec3 point) {
    sl_vec3 best = corners[0];
    double least = INFINITY;
    bool is_inside = count > 2;
    bool has_area = false;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        sl_vec3 offset = sl_sub(point, corners[last]);
        double side = sl_dot(sl_cross(edge, offset), normal);
        double squared = sl_dot(edge, edge);
        double part = squared > 0 ? sl_min(sl_max(sl_dot(offset, edge) / squared, 0), 1) : 0;
        sl_vec3 gap = sl_sub(offset, sl_scale(edge, part));
        is_inside &= side >= 0;
        has_area |= side > 0;
        if (sl_dot(gap, gap) < least) {
            least = sl_dot(gap, gap);
            best = sl_add(corners[last], sl_scale(edge, part));
        }
    }
    double above = sl_dot(sl_sub(point, corners[0]), normal) / sl_dot(normal, normal);
    return is_inside && has_area ? sl_sub(point, sl_scale(normal, above)) : best;
}

/* Queues the polygon that has been written past the end of the corners. */
static void push_polygon(sl_ground_search *search, int32_t face, sl_vec3 normal, size_t count) {
    sl_walking *walking = search->filter->scratch->walking;
    const sl_vec3 *corners = &walking->corners.items[walking->corners.count];
    search->work += count;
    if (count < 3 || (search->view && sl_viewpoint_hides(search->view, corners, count))) {
        return;
    }
    sl_vec3 gap = sl_sub(nearest_on(corners, count, normal, search->point), search->point);
    if (is_within_reach(search, sl_dot(gap, gap))) {
        push(search, (sl_snap_candidate){sl_dot(gap, gap), 0, face,
                                         (uint32_t)walking->corners.count, (uint32_t)count});
        walking->corners.count += count;
        search->is_too_large |= walking->corners.count > SL_MAX_SEARCH_CORNERS;
    }
}

static bool can_go_on(const sl_ground_search *search) {
    return !search->out_of_memory && !search->is_too_large && search->work <= SL_MAX_QUERY_WORK;
}

static bool push_face(void *context, const sl_face *face) {
    sl_ground_search *search = context;
    const sl_world *world = search->filter->world;
    sl_walking *walking = search->filter->scratch->walking;
    sl_box box = sl_triangle_box(face->triangle);
    if (!is_within_reach(search, sl_box_distance_squared(&box, search->point))) {
        return can_go_on(search);
    }
    sl_vec3 normal = sl_triangle_normal(face->triangle);
    double upness = world->description.up == SL_AXIS_Y ? normal.y : normal.z;
    if (upness <= SL_WALL_NORMAL_UP * sl_length(normal) ||
        !sl_ground_rules_allow(world, search->rules, face->triangle, face->surface)) {
        return can_go_on(search);
    }
    int32_t number;
    if (!sl_face_keep(search->filter, face, &number) ||
        !SL_RESERVE(walking->corners, walking->corners.count + 3)) {
        search->out_of_memory = true;
        return false;
    }
    sl_triangle_load(&walking->corners.items[walking->corners.count], face->triangle);
    push_polygon(search, number, normal, 3);
    return can_go_on(search);
}

static bool is_box_hidden(const sl_ground_search *search, const sl_box *box) {
    if (!search->view || search->view->found == 0) {
        return false;
    }
    sl_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = sl_box_corner(box, i);
    }
    return sl_viewpoint_hides(search->view, corners, 8);
}

static void open_child(sl_ground_search *search, uint32_t child) {
    const sl_solids *solids = search->filter->world->solids;
    sl_solids_run run = sl_solids_leaf(solids, child);
    search->work += 2 * run.count + 2;
    for (uint32_t i = 0; i < run.count; i++) {
        sl_face face = sl_static_face(search->filter, run.faces[i]);
        if ((face.flags & SL_OBJECT_GROUND) &&
            (!search->accepts || search->accepts(search->context, face.number))) {
            push_face(search, &face);
        }
    }
    for (int i = 0; run.count == 0 && i < SL_SOLIDS_WIDTH; i++) {
        const sl_solids_node *node = &solids->nodes[child >> SL_SOLIDS_COUNT_BITS];
        sl_box box = {{node->min[0][i], node->min[1][i], node->min[2][i]},
                      {node->max[0][i], node->max[1][i], node->max[2][i]}};
        double squared = sl_box_distance_squared(&box, search->point);
        if (!sl_box_is_empty(&box) && is_within_reach(search, squared) &&
            !is_box_hidden(search, &box)) {
            push(search, (sl_snap_candidate){.squared = squared, .child = node->children[i]});
        }
    }
}

/* Queues the parts of a polygon that are outside a shadow by at least the margin. */
static void cut_out(sl_ground_search *search, sl_snap_candidate polygon, sl_vec3 normal,
                    const sl_shadow *shadow) {
    sl_walking *walking = search->filter->scratch->walking;
    size_t count = polygon.corner_count;
    size_t most = count + SL_MAX_SHADOW_PLANES;
    if (!SL_RESERVE(walking->corners, walking->corners.count + (SL_MAX_SHADOW_PLANES + 2) * most)) {
        search->out_of_memory = true;
        return;
    }
    const sl_vec3 *rest = &walking->corners.items[polygon.first_corner];
    sl_vec3 *spare = &walking->corners.items[walking->corners.count + SL_MAX_SHADOW_PLANES * most];
    for (int i = 0; i < shadow->count; i++) {
        sl_plane plane = shadow->planes[i];
        plane.offset += search->view->margin;
        push_polygon(search, polygon.face, normal,
                     sl_polygon_clip(&walking->corners.items[walking->corners.count], rest, count,
                                     plane, 0));
        sl_vec3 *inside = spare + (size_t)(i % 2) * most;
        count = sl_polygon_clip(inside, rest, count, sl_plane_flip(plane), 0);
        rest = inside;
    }
}

static void try_polygon(sl_ground_search *search, sl_snap_candidate polygon) {
    const sl_face_filter *filter = search->filter;
    bool is_nearer = polygon.squared < search->squared * (1 - 0x1p-40);
    if (!is_nearer && search->face != SL_NONE &&
        !sl_face_precedes(filter->world, filter->scratch, polygon.face, search->face)) {
        return;
    }
    const sl_triangle *triangle = triangle_of(search, polygon.face);
    sl_vec3 normal = sl_triangle_normal(triangle);
    sl_vec3 nearest = nearest_on(&filter->scratch->walking->corners.items[polygon.first_corner],
                                 polygon.corner_count, normal, search->point);
    sl_shadow shadow;
    if (search->view && sl_find_shadow(search->view, triangle, nearest, &shadow)) {
        cut_out(search, polygon, normal, &shadow);
    } else {
        search->squared = polygon.squared;
        search->face = polygon.face;
        search->nearest = nearest;
    }
}

static void run_queue(sl_ground_search *search) {
    sl_walking *walking = search->filter->scratch->walking;
    while (walking->candidates.count > 0 && can_go_on(search) &&
           is_within_reach(search, walking->candidates.items[0].squared)) {
        sl_snap_candidate next = pop(walking);
        if (next.corner_count == 0) {
            open_child(search, next.child);
        } else {
            try_polygon(search, next);
        }
    }
    walking->candidates.count = walking->corners.count = 0;
}

void sl_search_world(sl_ground_search *search) {
    push(search, (sl_snap_candidate){.child = 0});
    run_queue(search);
}

void sl_search_movers(sl_ground_search *search) {
    double reach = sl_min(sqrt(search->squared), 4 * (double)SL_MAX_COORDINATE);
    sl_box box = sl_box_around(search->point);
    box = sl_box_padded(box, reach + sl_rounding_slack(sl_box_size(&box) + (float)reach));
    sl_overlap overlap = {box, .flags = SL_OBJECT_GROUND, .context = search, .work = &search->work};
    sl_overlap_movers(search->filter, &overlap, push_face);
    run_queue(search);
}
