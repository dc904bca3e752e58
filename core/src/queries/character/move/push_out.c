/* Freeing a character from what it overlaps. */
#include "collide/brushes.h"
#include "collide/enclosure.h"
#include "collide/overlap.h"
#include "math/half_spaces.h"
#include "queries/character/move/character.h"

enum {
    MAX_PUSHES = 8,
    MAX_EXITS = 8,
};

static bool is_deeper(const sl_character *character, double depth) {
    return character->touches.count > 0 && character->touches.items[0].apart.gap < -depth;
}

/* The shortest push that frees it, except that ground lifts it straight up. Pushed along the
 * normal, it would creep down a slope. */
static bool find_push(const sl_character *character, sl_vec3 *push) {
    const sl_touches *touches = &character->touches;
    sl_plane planes[SL_MAX_TOUCHES];
    *push = (sl_vec3){0, 0, 0};
    for (size_t i = 0; i < touches->count; i++) {
        const sl_separation *apart = &touches->items[i].apart;
        planes[i] = (sl_plane){apart->normal, apart->gap};
        if (touches->items[i].is_walkable) {
            push->z = sl_max(push->z, -apart->gap / apart->normal.z);
        }
    }
    sl_vec3 lift = *push;
    if (!sl_project_into(planes, touches->count, push)) {
        /* A gap that is as wide as it is, but for rounding, does not crush it. */
        for (size_t i = 0; i < touches->count; i++) {
            planes[i].offset += character->skin / 4;
        }
        *push = lift;
        if (!sl_project_into(planes, touches->count, push)) {
            return false;
        }
    }
    return sl_length(*push) <= 4 * sl_character_half_height(character);
}

bool sl_character_push_out(sl_character *character, double depth) {
    if (!is_deeper(character, depth)) {
        return true;
    }
    sl_character_mark start = sl_character_mark_now(character);
    sl_vec3 push;
    for (int i = 0; i < MAX_PUSHES && is_deeper(character, depth) && find_push(character, &push);
         i++) {
        for (size_t j = 0; j < character->touches.count; j++) {
            sl_character_note(character, &character->touches.items[j]);
        }
        sl_character_advance(character, push, true, &(sl_touch){0});
        sl_character_look(character);
    }
    /* It may have had to stay deeper than was asked. A sweep allows two skins. */
    if (!is_deeper(character, character->skin)) {
        return true;
    }
    sl_character_go_back(character, start);
    sl_character_look(character);
    return !is_deeper(character, 1.5 * character->skin);
}

/* Its last move left it under a quarter of a skin deep, and rounding adds less than that. */
static double resting_depth(const sl_character *character) {
    return character->skin / 2;
}

/* Up along the mover that it is deepest in, out of that, and down. */
static bool push_over_step(sl_character *character, const sl_support *before) {
    sl_character_mark start = sl_character_mark_now(character);
    character->passed = character->touches.items[0].face.placed;
    sl_character_advance(character, (sl_vec3){0, 0, character->climb}, false, &(sl_touch){0});
    character->passed = NULL;
    sl_character_look(character);
    if (sl_character_push_out(character, resting_depth(character)) &&
        sl_character_drop(character, character->climb) &&
        character->support.point.z <= before->point.z + character->climb) {
        return true;
    }
    sl_character_go_back(character, start);
    sl_character_look(character);
    return false;
}

bool sl_character_give_way(sl_character *character) {
    if (!is_deeper(character, resting_depth(character))) {
        return true;
    }
    sl_support before = character->support;
    sl_vec3 start = character->center;
    bool is_pushed = sl_face_has_moved(character->touches.items[0].face);
    if (!sl_character_push_out(character, resting_depth(character))) {
        return is_pushed && sl_is_supported(&before) && push_over_step(character, &before);
    }
    if (sl_is_supported(&before)) {
        sl_character_keep_to_ground(character, &before,
                                    sl_plan_length(sl_sub(character->center, start)));
    }
    return true;
}

/* A way out of a solid, through one of its faces. */
typedef struct way_out {
    sl_touch touch;
    double rank;
} way_out;

typedef struct exit_search {
    const sl_character *character;
    sl_vec3 bias;
    way_out best[MAX_EXITS + 1]; /* The shortest first. */
    size_t count;
} exit_search;

static bool comes_before(const way_out *a, const way_out *b) {
    return a->rank != b->rank ? a->rank < b->rank : sl_face_precedes(a->touch.face, b->touch.face);
}

static bool try_exit(void *data, const sl_candidate *candidate) {
    exit_search *search = data;
    const sl_character *character = search->character;
    sl_face face = candidate->face;
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    sl_facet facet;
    sl_facet_load(&facet, character->axes, &triangle);
    sl_convex point = {{0, 0, 0}, character->skin};
    sl_separation apart = sl_capsule_separation(&point, character->center, &facet);
    double height = sl_dot(facet.normal, sl_sub(character->center, facet.corners[0]));
    double depth =
        character->shape.radius + fabs(facet.normal.z) * character->shape.half.z - height;
    if (!(candidate->flags & SL_OBJECT_BLOCKS_MOVEMENT) || height > character->skin ||
        !sl_is_on_face(&facet, apart.normal) || depth > 2 * sl_character_half_height(character) ||
        (!sl_face_has_moved(face) &&
         sl_capsule_separation(&character->shape, character->center, &facet).gap >= 0)) {
        return true;
    }
    way_out way = {{{-depth, facet.normal, apart.point}, face, SL_FOOTING_WALL, true, false},
                   depth + sl_dot(search->bias, facet.normal)};
    size_t place = search->count;
    for (; place > 0 && comes_before(&way, &search->best[place - 1]); place--) {
        search->best[place] = search->best[place - 1];
    }
    search->best[place] = way;
    search->count += search->count < MAX_EXITS;
    return true;
}

/* Whether its centre is in a solid, from which the faces around it would push it the wrong way.
 * The mover is NULL if the solid is not one. */
static bool is_enclosed(const sl_character *character, const sl_placed_mesh **mover) {
    const sl_context *context = character->context;
    sl_filter solid = character->filter;
    solid.flags = SL_OBJECT_BLOCKS_MOVEMENT;
    float center[3];
    sl_from_plan(center, character->axes, character->center);
    *mover = sl_find_enclosing_mover(context, &solid, center, true).placed;
    return *mover || sl_find_brush(context, &solid, sl_vec3_load(center), character->skin) ||
           (is_deeper(character, 2 * character->skin) &&
            sl_find_enclosing_object(context, &solid, center).triangle != SL_NONE);
}

/* Out of a mover, through any face. Out of anything else, through a face that it overlaps. */
static void find_exits(exit_search *search, const sl_placed_mesh *mover) {
    const sl_character *character = search->character;
    const sl_vec3 still = {0, 0, 0};
    if (!mover) {
        sl_overlap_static(character->context, &character->filter,
                          sl_character_bounds(character, still, 0), try_exit, search);
        return;
    }
    /* Two characters at one place must go opposite ways. */
    const uint64_t *own = character->filter.bodies[0].movers;
    double bias = own && *own < mover->id ? -character->skin : character->skin;
    search->bias = (sl_vec3){bias, bias / 2, 0};
    sl_overlap_mesh(character->context, &character->filter, mover,
                    sl_character_bounds(character, still, 2 * sl_character_half_height(character)),
                    try_exit, search);
}

/* Only the shortest ways out of a mover are tried, so that one which presses it against a wall
 * crushes it, and does not send it out at the back. */
static bool leave(sl_character *character, const sl_placed_mesh *mover) {
    exit_search search = {character, .count = 0};
    find_exits(&search, mover);
    sl_character_mark start = sl_character_mark_now(character);
    for (size_t i = 0;
         i < search.count && (!mover || search.best[i].rank <= 1.25 * search.best->rank); i++) {
        const sl_touch *way = &search.best[i].touch;
        sl_character_note(character, way);
        character->passed = mover;
        sl_character_advance(character, sl_scale(way->apart.normal, -way->apart.gap), true,
                             &(sl_touch){0});
        character->passed = NULL;
        sl_character_look(character);
        const sl_placed_mesh *other;
        if (sl_character_give_way(character) && !is_enclosed(character, &other)) {
            return true;
        }
        sl_character_go_back(character, start);
    }
    sl_character_look(character);
    return false;
}

/* Whether it is deep in a floor, or at all into the back of one. A mover may have come down on it,
 * so counts only if it goes through its axis. */
static bool is_sunk_in(const sl_character *character, const sl_touch *touch) {
    double least_depth = character->shape.radius;
    if (!sl_face_has_moved(touch->face)) {
        least_depth = touch->is_walkable ? least_depth / 2 : least_depth;
        least_depth =
            touch->apart.normal.z < -SL_WALL_NORMAL_UP ? 2 * character->skin : least_depth;
    }
    if (touch->apart.gap > -least_depth || touch->footing == SL_FOOTING_WALL ||
        !(sl_listed_flags(&character->nearby, touch->face) & SL_OBJECT_GROUND)) {
        return false;
    }
    sl_triangle triangle = sl_face_triangle(touch->face);
    return sl_triangle_upness(&triangle, character->context->world->description.up) > 0;
}

/* Whether it has a floor near its feet, or any at all if just its head is in this one. */
static bool belongs_below(sl_character *character, const sl_touch *floor) {
    sl_vec3 feet = sl_character_feet(character);
    double lowest = floor->apart.gap < -character->shape.radius / 2
                        ? feet.z - 2 * sl_character_half_height(character)
                        : character->context->world->description.bounds.min[character->axes.up];
    feet.z += character->shape.radius;
    sl_surface below = sl_character_probe(character, feet, lowest - character->skin);
    return !isinf(below.height) && !below.faces_down;
}

/* The shortest way out of a floor may be aside, or down and out of the world. This puts it on top
 * instead, and returns whether it fits there. */
static bool rise_through_floor(sl_character *character) {
    const sl_move_workspace *workspace = character->workspace;
    size_t index = 0;
    while (index < workspace->touches.count &&
           !is_sunk_in(character, &workspace->touches.items[index])) {
        index++;
    }
    if (index == workspace->touches.count) {
        return false;
    }
    sl_touch floor = workspace->touches.items[index];
    if (floor.apart.normal.z < 0 && belongs_below(character, &floor)) {
        return false;
    }
    sl_character_mark start = sl_character_mark_now(character);
    sl_character_go(character,
                    (sl_vec3){start.center.x, start.center.y,
                              floor.apart.point.z + sl_character_half_height(character)});
    sl_character_choose_one_way_ground(character);
    sl_character_look(character);
    const sl_placed_mesh *mover;
    if (sl_character_give_way(character) && !is_enclosed(character, &mover)) {
        if (!sl_is_supported(&character->support)) {
            sl_character_drop(character, character->shape.radius);
        }
        return true;
    }
    sl_character_go_back(character, start);
    sl_character_choose_one_way_ground(character);
    sl_character_look(character);
    return false;
}

bool sl_character_escape(sl_character *character) {
    const sl_placed_mesh *mover;
    bool is_in_solid = is_enclosed(character, &mover);
    if (!mover && !character->crusher && is_deeper(character, resting_depth(character)) &&
        rise_through_floor(character)) {
        return true;
    }
    return is_in_solid ? leave(character, mover) : sl_character_give_way(character);
}
