/* Seen from above, a hole is where a disc as wide as the walker's radius fits without overlapping
 * the ground. Any other place off the ground is in a narrow gap. (This is the morphological closing
 * of the ground.) So the answer does not depend on the heading, and a ledge stays where it is.
 *
 * A line that starts in a narrow gap first meets a disc that touches the ground twice. The centres
 * of those discs are where two of the ground's edges or corners cross, once each is offset by the
 * disc's radius. */
#include "queries/character/gaps.h"

#include "golden_ratio.h"
#include "math/polygon.h"

#include <stdlib.h>

enum {
    MAX_CORNERS = 6, /* Of a triangle that has been cut three times. */
    CELLS_ACROSS = 4,
    INDEX_BITS = 24, /* The limit on work keeps the edges fewer than 2^24. */
};

typedef struct gap_search {
    sl_walker *walker;
    const sl_gap_query *query;
    sl_ground_edges *edges;
    sl_vec3 point;
    double disc; /* The disc's radius. */
    bool is_on_ground;
    double hole_first; /* Where the line first enters a hole, or else leaves the gap. */
    sl_gap gap;
} gap_search;

static double cross(sl_vec3 a, sl_vec3 b) {
    return a.x * b.y - a.y * b.x;
}

/* A bridge is at most two discs' radii long, and a disc reaches as far from any point in it. */
static bool is_near(const gap_search *search, sl_vec3 a, sl_vec3 b) {
    double reach = 2 * search->disc;
    return sl_max(a.x, b.x) >= search->point.x - reach &&
           sl_min(a.x, b.x) <= search->point.x + 2 * reach && sl_max(a.y, b.y) >= -reach &&
           sl_min(a.y, b.y) <= reach;
}

static bool add_side(void *data, const sl_candidate *candidate) {
    gap_search *search = data;
    sl_walker *walker = search->walker;
    const sl_gap_query *query = search->query;
    sl_vec3 whole[MAX_CORNERS];
    sl_vec3 kept[MAX_CORNERS];
    sl_line_transform(whole, &query->strip->line, walker->axes, candidate->triangle);
    if (sl_walker_footing(walker, sl_corners_normal(whole), sl_face_surface(candidate->face)) !=
        SL_FOOTING_WALKABLE) {
        return true;
    }
    size_t count = sl_polygon_clip(kept, whole, 3, sl_plane_flip(query->bottom), 0);
    count = sl_polygon_clip(whole, kept, count, (sl_plane){{0, 0, -1}, query->lowest}, 0);
    count = sl_polygon_clip(kept, whole, count, (sl_plane){{0, 0, 1}, -query->highest}, 0);
    if (count < 3) {
        return !sl_walker_must_stop(walker);
    }
    bool holds_point = true;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 along = sl_sub(kept[i], kept[last]);
        if (along.x != 0 || along.y != 0) {
            holds_point &= cross(along, sl_sub(search->point, kept[last])) > 0;
            walker->out_of_memory |=
                is_near(search, kept[last], kept[i]) &&
                !SL_PUSH(*search->edges, (sl_ground_edge){kept[last], kept[i], candidate->face});
        }
    }
    search->is_on_ground |= holds_point && sl_plan_length(sl_sub(kept[1], kept[0])) > 0;
    return !sl_walker_must_stop(walker);
}

static int by_face(const void *left, const void *right) {
    const sl_ground_edge *a = left;
    const sl_ground_edge *b = right;
    if (!sl_face_equals(a->face, b->face)) {
        return sl_face_precedes(a->face, b->face) ? -1 : 1;
    }
    return a->from.x != b->from.x ? (a->from.x > b->from.x) - (a->from.x < b->from.x)
                                  : (a->from.y > b->from.y) - (a->from.y < b->from.y);
}

static void gather_sides(gap_search *search) {
    const sl_gap_query *query = search->query;
    const sl_walker *walker = search->walker;
    sl_box box = sl_line_box(&query->strip->line, walker->axes, query->distance,
                             query->distance + 2 * search->disc, 2 * search->disc, query->lowest,
                             query->highest);
    search->edges->count = 0;
    sl_walker_overlap_ground(walker, box, add_side, search);
    /* Of edges that tie the first is taken, which must not depend on the order of some tree. */
    if (!search->is_on_ground && search->edges->count > 1) {
        qsort(search->edges->items, search->edges->count, sizeof(sl_ground_edge), by_face);
    }
}

/* How far along the edge the point is, as seen from above: 0 at its start and 1 at its end. */
static double fraction_along(const sl_ground_edge *edge, sl_vec3 point) {
    sl_vec3 along = sl_sub(edge->to, edge->from);
    return sl_plan_dot(sl_sub(point, edge->from), along) / sl_plan_dot(along, along);
}

static sl_vec3 nearest_on(const sl_ground_edge *edge, sl_vec3 point) {
    return sl_lerp(edge->from, edge->to, sl_min(sl_max(fraction_along(edge, point), 0), 1));
}

static double squared_distance(const sl_ground_edge *edge, sl_vec3 point) {
    sl_vec3 offset = sl_sub(point, nearest_on(edge, point));
    return sl_plan_dot(offset, offset);
}

static sl_vec3 outward(const sl_ground_edge *edge) {
    return sl_plan_direction((sl_vec3){edge->to.y - edge->from.y, edge->from.x - edge->to.x, 0});
}

static bool is_clear(const gap_search *search, sl_vec3 centre, double least) {
    const sl_ground_edges *edges = search->edges;
    size_t clear = 0;
    while (clear < edges->count &&
           !(squared_distance(&edges->items[clear], centre) < least * least)) {
        clear++;
    }
    sl_walker_add_work(search->walker, clear + 1);
    return clear == edges->count;
}

static bool disc_fits(const gap_search *search, sl_vec3 centre) {
    return is_clear(search, centre, search->disc - search->walker->skin / 4);
}

/* The usual case, a plain ledge: the disc fits straight out from the nearest ground. */
static bool is_plain_ledge(gap_search *search) {
    const sl_ground_edge *nearest = NULL;
    double least = search->disc * search->disc;
    for (size_t i = 0; i < search->edges->count; i++) {
        double squared = squared_distance(&search->edges->items[i], search->point);
        nearest = squared < least ? &search->edges->items[i] : nearest;
        least = sl_min(least, squared);
    }
    if (!nearest) {
        return true;
    }
    sl_vec3 foot = nearest_on(nearest, search->point);
    sl_vec3 out = sqrt(least) > search->walker->skin * 0x1p-10
                      ? sl_plan_direction(sl_sub(search->point, foot))
                      : outward(nearest);
    search->gap.normal = sl_scale(out, -1);
    return disc_fits(search, sl_add(foot, sl_scale(out, search->disc)));
}

static bool same_place(sl_vec3 a, sl_vec3 b) {
    return a.x == b.x && a.y == b.y;
}

/* The same for an edge and its reverse. */
static uint64_t hash_of(const sl_ground_edge *edge) {
    const double sums[2] = {edge->from.x + edge->to.x, edge->from.y + edge->to.y};
    uint64_t bits[2];
    memcpy(bits, sums, sizeof bits);
    return (bits[0] ^ (bits[1] << 32 | bits[1] >> 32)) * SL_GOLDEN_RATIO;
}

/* An edge that two triangles share is inside the ground. Most are, and the search is quadratic. */
static void drop_shared_edges(gap_search *search) {
    sl_ground_edges *edges = search->edges;
    sl_walk_workspace *workspace = search->walker->workspace;
    const uint64_t index_mask = (1U << INDEX_BITS) - 1;
    if (!SL_RESERVE(workspace->edge_keys, edges->count)) {
        search->walker->out_of_memory = true;
        return;
    }
    uint64_t *keys = workspace->edge_keys.items;
    for (size_t i = 0; i < edges->count; i++) {
        keys[i] = (hash_of(&edges->items[i]) & ~index_mask) | i;
    }
    sl_sort_ids(keys, edges->count);
    for (size_t i = 1; i < edges->count; i++) {
        sl_ground_edge *a = &edges->items[keys[i - 1] & index_mask];
        sl_ground_edge *b = &edges->items[keys[i] & index_mask];
        if (a->face.triangle != SL_NONE && same_place(a->from, b->to) &&
            same_place(a->to, b->from)) {
            a->face = b->face = SL_NO_FACE;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        edges->items[kept] = edges->items[i];
        kept += edges->items[i].face.triangle != SL_NONE;
    }
    edges->count = kept;
}

/* The ground carries for the edge margin into a hole, as it does past any edge. */
static void try_disc(gap_search *search, sl_vec3 centre, bool is_between_corners) {
    double margin = search->walker->edge_margin;
    double radius = search->disc - margin;
    if (!(fabs(centre.y) < radius)) {
        return;
    }
    double half_chord = sqrt(radius * radius - centre.y * centre.y);
    double first = centre.x - half_chord;
    if (first >= search->hole_first || centre.x + half_chord <= search->point.x) {
        return;
    }
    if (search->query->at_start &&
        sl_plan_length(sl_sub(centre, search->point)) > radius - margin) {
        if (centre.x <= search->point.x) {
            return;
        }
        first = sl_max(first, search->point.x + search->walker->skin / 4);
    }
    if (first < search->hole_first && disc_fits(search, centre)) {
        search->hole_first = first;
        search->gap.normal = sl_plan_direction(sl_sub(search->point, centre));
        search->gap.is_between_corners = is_between_corners;
    }
}

static void try_two_corners(gap_search *search, sl_vec3 a, sl_vec3 b) {
    sl_vec3 along = sl_sub(b, a);
    double squared = sl_plan_dot(along, along);
    double excess = search->disc * search->disc - squared / 4;
    if (squared > 0 && excess >= 0) {
        sl_vec3 aside = sl_scale((sl_vec3){along.y, -along.x, 0}, sqrt(excess / squared));
        try_disc(search, sl_add(sl_lerp(a, b, 0.5), aside), true);
        try_disc(search, sl_sub(sl_lerp(a, b, 0.5), aside), true);
    }
}

static void try_edge_and_corner(gap_search *search, const sl_ground_edge *edge, sl_vec3 corner) {
    sl_vec3 out = outward(edge);
    double offset = search->disc - sl_plan_dot(sl_sub(corner, edge->from), out);
    if (fabs(offset) <= search->disc) {
        sl_vec3 middle = sl_add(corner, sl_scale(out, offset));
        sl_vec3 aside = sl_scale((sl_vec3){out.y, -out.x, 0},
                                 sqrt(search->disc * search->disc - offset * offset));
        try_disc(search, sl_add(middle, aside), false);
        try_disc(search, sl_sub(middle, aside), false);
    }
}

static void try_two_edges(gap_search *search, const sl_ground_edge *a, const sl_ground_edge *b) {
    sl_vec3 out = outward(b);
    sl_vec3 from = sl_add(a->from, sl_scale(outward(a), search->disc));
    sl_vec3 along = sl_sub(a->to, a->from);
    double fraction =
        (search->disc - sl_plan_dot(sl_sub(from, b->from), out)) / sl_plan_dot(along, out);
    if (fraction >= 0 && fraction <= 1) {
        try_disc(search, sl_add(from, sl_scale(along, fraction)), false);
    }
}

/* A line that runs within the edge margin can also enter a hole by drawing away from a single edge
 * or corner. */
static void try_leaving(gap_search *search, const sl_ground_edge *edge) {
    double past = search->walker->edge_margin * (1 + 0x1p-6);
    sl_vec3 out = outward(edge);
    if (out.x > 0) {
        sl_vec3 point = {(sl_plan_dot(edge->from, out) + past) / out.x, 0, 0};
        double fraction = fraction_along(edge, point);
        if (fraction >= 0 && fraction <= 1) {
            try_disc(search, sl_add(point, sl_scale(out, search->disc - past)), false);
        }
    }
    if (fabs(edge->from.y) < past) {
        sl_vec3 away = {sqrt(past * past - edge->from.y * edge->from.y), -edge->from.y, 0};
        try_disc(search, sl_add(edge->from, sl_scale(away, search->disc / past)), false);
    }
}

/* Moves the edges that a disc in a hole may touch to the front, and returns their count. The places
 * for its centre are divided into cells, and a cell that is all too near the ground is ruled out.
 * On a fine grating that leaves none. */
static size_t select_edges(gap_search *search) {
    sl_ground_edge *edges = search->edges->items;
    double side = 2 * search->disc / CELLS_ACROSS;
    double half_diagonal = side * 0.71;
    double reach = search->disc + half_diagonal;
    int columns = CELLS_ACROSS + (int)ceil((search->hole_first - search->point.x) / side);
    size_t selected = 0;
    for (int cell = 0; cell < columns * CELLS_ACROSS; cell++) {
        int column = cell / CELLS_ACROSS;
        sl_vec3 centre = {search->point.x - search->disc + side * (column + 0.5),
                          side * (cell % CELLS_ACROSS + 0.5) - search->disc, 0};
        if (!is_clear(search, centre, search->disc - half_diagonal - search->walker->skin)) {
            continue;
        }
        for (size_t i = selected; i < search->edges->count; i++) {
            if (squared_distance(&edges[i], centre) <= reach * reach) {
                sl_ground_edge edge = edges[i];
                edges[i] = edges[selected];
                edges[selected++] = edge;
            }
        }
    }
    return selected;
}

/* Every corner of the ground's outline is the start of one of its edges. */
static void find_first_hole(gap_search *search) {
    const sl_ground_edge *edges = search->edges->items;
    size_t count = select_edges(search);
    for (size_t i = 0; i < count && !sl_walker_must_stop(search->walker); i++) {
        sl_walker_add_work(search->walker, i);
        try_leaving(search, &edges[i]);
        for (size_t j = 0; j < i && !sl_walker_must_stop(search->walker); j++) {
            try_two_edges(search, &edges[i], &edges[j]);
            try_edge_and_corner(search, &edges[i], edges[j].from);
            try_edge_and_corner(search, &edges[j], edges[i].from);
            try_two_corners(search, edges[i].from, edges[j].from);
        }
    }
}

/* Where the line next comes onto the ground, or `last` if that is sooner. */
static double far_side(const gap_search *search, double last) {
    for (size_t i = 0; i < search->edges->count; i++) {
        const sl_ground_edge *edge = &search->edges->items[i];
        if (edge->from.y >= 0 && edge->to.y <= 0 && edge->from.y > edge->to.y) {
            double x = sl_lerp(edge->from, edge->to, edge->from.y / (edge->from.y - edge->to.y)).x;
            last = x >= search->point.x ? sl_min(last, x) : last;
        }
    }
    return last;
}

static bool is_alongside(const gap_search *search, const sl_ground_edge *edge) {
    double ahead = fraction_along(edge, (sl_vec3){search->point.x + search->walker->skin, 0, 0});
    return ahead > 0 && ahead < 1;
}

/* The side that is nearest in height, so that a walker who stands over a gap stays where it is.
 * Among sides of about one height, it is one alongside the walker, and then the nearest. */
static const sl_ground_edge *carrying_side(const gap_search *search) {
    const sl_ground_edge *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < search->edges->count; i++) {
        const sl_ground_edge *edge = &search->edges->items[i];
        sl_vec3 offset = sl_sub(nearest_on(edge, search->point), search->point);
        double distance = sl_plan_length(offset) / (2 * search->disc);
        double cost = fabs(offset.z) + search->walker->height_tolerance *
                                           (distance + (is_alongside(search, edge) ? 0 : 1));
        if (distance <= 1 && cost < least) {
            least = cost;
            best = edge;
        }
    }
    return best;
}

/* It is level across the gap, and rises with the side along it. */
static sl_span bridge_beside(const gap_search *search, const sl_ground_edge *side) {
    double first = search->point.x;
    double last = search->hole_first;
    sl_vec3 along = sl_sub(side->to, side->from);
    double rate = along.x / sl_plan_dot(along, along); /* Of the fraction along the side. */
    double rise = is_alongside(search, side) ? rate * along.z : 0;
    if (rise != 0) {
        last = sl_min(last, first + ((rate > 0) - fraction_along(side, search->point)) / rate);
    }
    last = sl_max(last, first + search->walker->skin / 4);
    return (sl_span){first,
                     last,
                     first,
                     last,
                     .height = nearest_on(side, search->point).z - rise * first,
                     .rise = rise,
                     .face = side->face,
                     .footing = SL_FOOTING_WALKABLE,
                     .is_bridge = true};
}

/* A disc of radius r reaches at most w^2 / 8r between two points of ground that are w apart. If
 * that is within the edge margin, no search is needed. This is how most planks are crossed. */
static bool is_short_hop(const sl_walker *walker, const sl_gap_query *query, sl_span *bridge) {
    const sl_span *left = query->left;
    double widest = sqrt(4 * walker->query->radius * walker->edge_margin);
    double last = INFINITY;
    for (size_t i = 0; i < query->strip->spans.count; i++) {
        const sl_span *span = &query->strip->spans.items[i];
        sl_vec3 entry = {span->first, 0, sl_span_height(span, span->first)};
        if (span->footing == SL_FOOTING_WALKABLE && span->first > query->distance &&
            span->first < span->last && entry.z >= query->lowest && entry.z <= query->highest &&
            sl_plane_distance(query->bottom, entry) >= 0) {
            last = sl_min(last, span->first);
        }
    }
    *bridge = (sl_span){query->distance,
                        last,
                        query->distance,
                        last,
                        .height = sl_span_height(left, left->last),
                        .face = left->face,
                        .footing = SL_FOOTING_WALKABLE,
                        .is_bridge = true};
    return left->first < left->last &&
           last - left->last <= sl_min(widest, walker->query->radius / 2);
}

sl_gap sl_find_gap(sl_walker *walker, const sl_gap_query *query) {
    gap_search search = {walker,
                         query,
                         &walker->workspace->edges,
                         {query->distance, 0, query->feet},
                         walker->query->radius / 2,
                         .gap.normal = {-1, 0, 0}};
    if (query->left && is_short_hop(walker, query, &search.gap.bridge)) {
        search.gap.is_narrow = true;
        return search.gap;
    }
    gather_sides(&search);
    if (search.is_on_ground || sl_walker_must_stop(walker) || is_plain_ledge(&search)) {
        return search.gap;
    }
    drop_shared_edges(&search);
    double far = far_side(&search, query->distance + walker->query->radius);
    search.hole_first = sl_max(far, query->distance + walker->skin / 4);
    find_first_hole(&search);
    const sl_ground_edge *side = carrying_side(&search);
    search.gap.is_narrow = side && search.hole_first > query->distance + walker->skin / 8;
    if (search.gap.is_narrow) {
        search.gap.bridge = bridge_beside(&search, side);
    }
    return search.gap;
}
