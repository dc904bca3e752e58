#include "collide/overlap.h"
#include "queries/character/move/character.h"

#include <stdlib.h>

enum {
    FEW_TOUCHES = 16 /* Up to this many are sorted by insertion. */
};

/* A box in plan. */
typedef struct region {
    sl_vec3 min, max;
} region;

static sl_vec3 least(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){sl_min(a.x, b.x), sl_min(a.y, b.y), sl_min(a.z, b.z)};
}

static sl_vec3 greatest(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){sl_max(a.x, b.x), sl_max(a.y, b.y), sl_max(a.z, b.z)};
}

static region swept_region(const sl_character *character, sl_vec3 by, double spare) {
    sl_vec3 end = sl_add(character->center, by);
    sl_vec3 extent = sl_add(sl_convex_extent(&character->shape), (sl_vec3){spare, spare, spare});
    return (region){sl_sub(least(character->center, end), extent),
                    sl_add(greatest(character->center, end), extent)};
}

static sl_box box_of(const sl_character *character, region space) {
    sl_box box;
    sl_from_plan(box.min, character->axes, space.min);
    sl_from_plan(box.max, character->axes, space.max);
    return box;
}

sl_box sl_character_bounds(const sl_character *character, sl_vec3 by, double spare) {
    return box_of(character, swept_region(character, by, spare));
}

static bool keep(void *data, const sl_candidate *candidate) {
    sl_character *character = data;
    sl_move_workspace *workspace = character->workspace;
    size_t count = workspace->nearby.count;
    if (count == SL_MAX_MOVE_TRIANGLES || !SL_RESERVE(workspace->nearby, count + 1)) {
        character->failure = count == SL_MAX_MOVE_TRIANGLES ? SL_LIMIT : SL_NO_MEMORY;
        return false;
    }
    sl_nearby_face *near = &workspace->nearby.items[workspace->nearby.count++];
    sl_facet_load(&near->facet, character->axes, candidate->triangle);
    const sl_vec3 *corners = near->facet.corners;
    near->min = least(corners[0], least(corners[1], corners[2]));
    near->max = greatest(corners[0], greatest(corners[1], corners[2]));
    near->face = candidate->face;
    near->is_one_way = !(candidate->flags & SL_OBJECT_BLOCKS_MOVEMENT);
    character->has_one_way_ground |= near->is_one_way;
    return true;
}

/* A second search takes in a step up and down, since more are then likely to follow. Rounding keeps
 * the order of numbers, so the box has every face that the region does. */
static void cover(sl_character *character, region space) {
    sl_box box = box_of(character, space);
    if (!sl_box_contains(&character->covered, &box)) {
        bool is_first = sl_box_is_empty(&character->covered);
        double aside = is_first ? character->skin : character->shape.radius / 2;
        sl_vec3 spare = {aside, aside, is_first ? aside : character->climb + aside};
        character->covered =
            box_of(character, (region){sl_sub(space.min, spare), sl_add(space.max, spare)});
        character->workspace->nearby.count = 0;
        sl_overlap_box(character->context, &character->filter, character->covered, keep, character);
    }
    sl_work_add(&character->context->scratch->work, 1 + character->workspace->nearby.count);
}

void sl_character_expect(sl_character *character, sl_vec3 by) {
    cover(character, swept_region(character, by, character->skin));
}

static bool counts(const sl_character *character, const sl_nearby_face *near, const region *space) {
    bool touches = (near->min.x <= space->max.x) & (near->max.x >= space->min.x) &
                   (near->min.y <= space->max.y) & (near->max.y >= space->min.y) &
                   (near->min.z <= space->max.z) & (near->max.z >= space->min.z);
    const sl_facet *facet = &near->facet;
    return touches && near->face.placed != character->passed &&
           (!near->is_one_way ||
            (facet->normal.z >= 0 &&
             sl_dot(facet->normal, sl_sub(character->one_way_point, facet->corners[0])) > 0));
}

static sl_footing footing_on(const sl_character *character, const sl_facet *facet) {
    return sl_footing_on(&character->rules, sl_abs(facet->normal), SL_NONE);
}

static sl_touch touch_on(const sl_character *character, const sl_nearby_face *near,
                         sl_separation apart) {
    sl_touch touch = {apart, near->face, footing_on(character, &near->facet),
                      sl_is_on_face(&near->facet, apart.normal), false};
    /* Along a crest, the normal turns from one face's to the other's. */
    touch.is_walkable = (touch.footing == SL_FOOTING_WALKABLE &&
                         apart.normal.z >= fabs(near->facet.normal.z) - 0x1p-30) ||
                        apart.normal.z >= sl_max(character->rules.min_up, SL_EDGE_NORMAL_UP);
    return touch;
}

static int by_depth(const void *left, const void *right) {
    const sl_touch *a = left;
    const sl_touch *b = right;
    if (a->apart.gap != b->apart.gap) {
        return a->apart.gap < b->apart.gap ? -1 : 1;
    }
    if (a->is_on_face != b->is_on_face) {
        return a->is_on_face ? -1 : 1;
    }
    return sl_face_precedes(b->face, a->face) - sl_face_precedes(a->face, b->face);
}

static void sort_touches(sl_touch *touches, size_t count) {
    if (count > FEW_TOUCHES) {
        qsort(touches, count, sizeof *touches, by_depth);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        sl_touch next = touches[i];
        size_t place = i;
        for (; place > 0 && by_depth(&next, &touches[place - 1]) < 0; place--) {
            touches[place] = touches[place - 1];
        }
        touches[place] = next;
    }
}

/* Takes a touch unless it repeats a kept one, or is an edge that does not stand out of one. */
static void offer(sl_touches *kept, const sl_touch *touch, double skin) {
    for (sl_touch *known = kept->items; known < kept->items + kept->count; known++) {
        sl_vec3 normal = known->apart.normal;
        if (sl_dot(normal, touch->apart.normal) > 1 - 0x1p-30) {
            bool is_walkable = known->is_walkable || touch->is_walkable;
            bool is_better = touch->is_on_face && !known->is_on_face &&
                             touch->apart.gap < known->apart.gap + skin / 8;
            *known = is_better ? *touch : *known;
            known->is_walkable = is_walkable;
            return;
        }
        if (!touch->is_on_face &&
            sl_dot(normal, sl_sub(touch->apart.point, known->apart.point)) < skin / 2) {
            return;
        }
    }
    if (kept->count < SL_MAX_TOUCHES) {
        kept->items[kept->count++] = *touch;
    }
}

void sl_character_find_touches(sl_character *character) {
    sl_move_workspace *workspace = character->workspace;
    const sl_convex *shape = &character->shape;
    double skin = character->skin;
    region space = swept_region(character, (sl_vec3){0, 0, 0}, skin);
    cover(character, space);
    workspace->touches.count = 0;
    for (size_t i = 0; i < workspace->nearby.count; i++) {
        const sl_nearby_face *near = &workspace->nearby.items[i];
        if (!counts(character, near, &space) ||
            sl_capsule_plane_gap(shape, character->center, &near->facet) > skin) {
            continue;
        }
        sl_separation apart = sl_capsule_separation(shape, character->center, &near->facet);
        if (apart.gap <= skin && !SL_PUSH(workspace->touches, touch_on(character, near, apart))) {
            character->failure = SL_NO_MEMORY;
        }
    }
    sort_touches(workspace->touches.items, workspace->touches.count);
    character->touches.count = 0;
    for (size_t i = 0; i < workspace->touches.count; i++) {
        offer(&character->touches, &workspace->touches.items[i], skin);
    }
}

double sl_character_advance(sl_character *character, sl_vec3 by, bool is_leaving, sl_touch *touch) {
    region space = swept_region(character, by, -character->skin / 2);
    cover(character, space);
    sl_convex_motion motion = {character->shape, character->center, by, character->skin};
    sl_shape_hit first = SL_NO_SHAPE_HIT;
    const sl_nearby_face *met = NULL;
    for (size_t i = 0; i < character->workspace->nearby.count; i++) {
        const sl_nearby_face *near = &character->workspace->nearby.items[i];
        sl_shape_hit hit = {INFINITY, near->face, {0, 0, 0}, false};
        if (counts(character, near, &space)) {
            hit.fraction = sl_convex_cast(&motion, &near->facet, first.fraction, &hit.normal);
        }
        if (hit.fraction > 1 || (hit.fraction < 0 && (is_leaving || sl_dot(hit.normal, by) >= 0))) {
            continue;
        }
        hit.fraction = sl_max(hit.fraction, 0);
        hit.is_on_face = sl_is_on_face(&near->facet, hit.normal);
        if (sl_shape_hit_precedes(&hit, &first)) {
            first = hit;
            met = near;
        }
    }
    touch->face = first.face;
    if (!met) {
        sl_character_go(character, sl_add(motion.from, by));
        return 1;
    }
    motion.shrink = 0;
    double fraction = sl_convex_cast(&motion, &met->facet, 1, &(sl_vec3){0, 0, 0});
    fraction = sl_max(sl_min(fraction, first.fraction), 0);
    sl_character_go(character, sl_add(motion.from, sl_scale(by, fraction)));
    sl_separation apart = sl_capsule_separation(&motion.shape, character->center, &met->facet);
    apart.normal = first.is_on_face ? first.normal : apart.normal;
    *touch = touch_on(character, met, apart);
    return fraction;
}

sl_surface sl_character_probe(sl_character *character, sl_vec3 point, double lowest) {
    region space = {{point.x, point.y, lowest}, point};
    cover(character, space);
    sl_surface top = {-INFINITY, false};
    for (size_t i = 0; i < character->workspace->nearby.count; i++) {
        const sl_nearby_face *near = &character->workspace->nearby.items[i];
        double height =
            counts(character, near, &space) ? sl_facet_height(&near->facet, point) : NAN;
        if (height >= sl_max(lowest, top.height) && height <= point.z) {
            top.is_walkable = (height == top.height && top.is_walkable) ||
                              footing_on(character, &near->facet) == SL_FOOTING_WALKABLE;
            top.height = height;
        }
    }
    return top;
}
