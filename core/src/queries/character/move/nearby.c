#include "queries/character/move/character.h"

#include <stdlib.h>

enum {
    FEW_TOUCHES = 16 /* Up to this many are sorted by insertion. */
};

static sl_vec3 least(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){sl_min(a.x, b.x), sl_min(a.y, b.y), sl_min(a.z, b.z)};
}

static sl_vec3 greatest(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){sl_max(a.x, b.x), sl_max(a.y, b.y), sl_max(a.z, b.z)};
}

static sl_region swept_region(const sl_character *character, sl_vec3 by, double spare) {
    sl_vec3 end = sl_add(character->center, by);
    sl_vec3 extent = sl_add(sl_convex_extent(&character->shape), (sl_vec3){spare, spare, spare});
    return (sl_region){sl_sub(least(character->center, end), extent),
                       sl_add(greatest(character->center, end), extent)};
}

static sl_box box_of(const sl_character *character, sl_region space) {
    sl_box box;
    sl_from_plan(box.min, character->axes, space.min);
    sl_from_plan(box.max, character->axes, space.max);
    return box;
}

sl_box sl_character_bounds(const sl_character *character, sl_vec3 by, double spare) {
    return box_of(character, swept_region(character, by, spare));
}

static bool enlarge(sl_face_list *list) {
    sl_character *character = (sl_character *)list;
    sl_move_workspace *workspace = character->workspace;
    size_t count = list->capacity / SL_PACKET_FACES + 1;
    if (list->capacity >= SL_MAX_MOVE_TRIANGLES || !SL_RESERVE(workspace->packets, count)) {
        character->failure = list->capacity >= SL_MAX_MOVE_TRIANGLES ? SL_LIMIT : SL_NO_MEMORY;
        return false;
    }
    list->packets = workspace->packets.items;
    list->capacity += SL_PACKET_FACES;
    return true;
}

static void gather(sl_character *character, sl_region space, sl_vec3 spare) {
    sl_face_list *list = &character->nearby;
    character->covered = (sl_region){sl_sub(space.min, spare), sl_add(space.max, spare)};
    *list = (sl_face_list){character->context,
                           &character->filter,
                           character->axes,
                           list->packets,
                           0,
                           list->capacity,
                           enlarge,
                           1};
    sl_vec3 half = sl_scale(sl_sub(space.max, space.min), 0.5);
    sl_thick_segment box = sl_thick_segment_from(character->axes, sl_add(space.min, half),
                                                 (sl_vec3){0, 0, 0}, sl_add(half, spare), 0);
    sl_gather_faces(list, &box, 0, 1);
    for (size_t i = 0; i < character->stand_in_count; i++) {
        sl_box bounds = box_of(character, character->covered);
        sl_gather_mesh(list, &character->workspace->stand_ins.items[i].placed,
                       sl_box_padded(bounds, character->skin));
    }
}

void sl_character_expect(sl_character *character, sl_vec3 by) {
    double skins = 2 * character->skin;
    gather(character, swept_region(character, by, 0), (sl_vec3){skins, skins, skins});
}

/* A second search takes in a step up and down, since more are then likely to follow. */
static void cover(sl_character *character, sl_region space) {
    sl_vec3 beyond = greatest(sl_sub(character->covered.min, space.min),
                              sl_sub(space.max, character->covered.max));
    if (sl_max(beyond.x, sl_max(beyond.y, beyond.z)) > 0) {
        double aside = character->shape.radius / 2;
        gather(character, space, (sl_vec3){aside, aside, character->climb + aside});
    }
}

/* Goes through the faces that a motion may touch. */
typedef struct face_cursor {
    sl_character *character;
    sl_sieve sieve;
    float limit;
    size_t next_packet; /* Its first face. */
    uint32_t left;      /* A bit for each lane of the packet before it. */
    sl_face face;
    sl_facet facet;
} face_cursor;

WIDE_INLINE face_cursor faces_near(sl_character *character, const sl_convex_motion *motion) {
    sl_vec3 end = sl_add(motion->from, motion->by);
    double spare = -motion->shrink;
    sl_vec3 extent = sl_add(sl_convex_extent(&motion->shape), (sl_vec3){spare, spare, spare});
    cover(character, (sl_region){sl_sub(least(motion->from, end), extent),
                                 sl_add(greatest(motion->from, end), extent)});
    sl_work_add(&character->context->scratch->work, 1 + character->nearby.count / 4);
    return (face_cursor){character, sl_sieve_for(motion), .limit = 1};
}

static bool is_passed(const sl_character *character, const sl_placed_mesh *placed) {
    return placed == character->passed ||
           (character->stand_in_count > 0 && sl_character_find_stand_in(character, placed));
}

static bool counts(sl_character *character, sl_face face, const sl_facet *facet) {
    uint32_t flags =
        is_passed(character, face.placed) ? 0 : sl_listed_flags(&character->nearby, face);
    if (flags == 0 || (flags & SL_OBJECT_BLOCKS_MOVEMENT)) {
        return flags != 0;
    }
    character->has_one_way_ground = true;
    return facet->normal.z >= 0 &&
           sl_dot(facet->normal, sl_sub(character->one_way_point, facet->corners[0])) > 0;
}

/* Sets the face and the facet. False at the end. */
WIDE_INLINE bool next_face(face_cursor *cursor) {
    const sl_face_list *list = &cursor->character->nearby;
    do {
        for (; cursor->left == 0; cursor->next_packet += SL_PACKET_FACES) {
            if (cursor->next_packet >= list->count) {
                return false;
            }
            float entries[SL_PACKET_FACES];
            cursor->left =
                sl_sift(list, cursor->next_packet, &cursor->sieve, cursor->limit, entries);
        }
        const sl_face_packet *packet = &list->packets[cursor->next_packet / SL_PACKET_FACES - 1];
        int lane = __builtin_ctz(cursor->left);
        cursor->left &= cursor->left - 1;
        cursor->face = sl_listed_face(packet, lane);
        sl_listed_facet(&cursor->facet, packet, lane);
        list->context->scratch->work.steps++;
    } while (!counts(cursor->character, cursor->face, &cursor->facet));
    return true;
}

static sl_footing footing_on(const sl_character *character, const sl_facet *facet) {
    return sl_footing_on(&character->rules, sl_abs(facet->normal), SL_NONE);
}

static sl_touch touch_on(const sl_character *character, sl_face face, const sl_facet *facet,
                         sl_separation apart) {
    sl_touch touch = {apart, face, footing_on(character, facet), sl_is_on_face(facet, apart.normal),
                      false};
    /* Along a crest, the normal turns from one face's to the other's. */
    touch.is_walkable = (touch.footing == SL_FOOTING_WALKABLE &&
                         apart.normal.z >= fabs(facet->normal.z) - 0x1p-30) ||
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
    workspace->touches.count = 0;
    face_cursor near =
        faces_near(character, &(sl_convex_motion){*shape, character->center, {0, 0, 0}, -skin});
    while (next_face(&near)) {
        sl_separation apart = sl_capsule_separation(shape, character->center, &near.facet);
        if (apart.gap <= skin &&
            !SL_PUSH(workspace->touches, touch_on(character, near.face, &near.facet, apart))) {
            character->failure = SL_NO_MEMORY;
        }
    }
    sort_touches(workspace->touches.items, workspace->touches.count);
    character->touches.count = 0;
    for (size_t i = 0; i < workspace->touches.count; i++) {
        offer(&character->touches, &workspace->touches.items[i], skin);
    }
}

/* Whether the facet is behind something that it overlaps and is leaving, as the next triangle of a
 * wall is. It would otherwise catch on their seam. */
static bool is_left_behind(const sl_character *character, const sl_facet *facet, sl_vec3 by) {
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_separation *apart = &character->touches.items[i].apart;
        bool is_behind = apart->gap < -character->skin && sl_dot(apart->normal, by) > 0 &&
                         sl_dot(apart->normal, sl_sub(character->center, apart->point)) > 0;
        for (int j = 0; j < 3; j++) {
            is_behind &=
                sl_dot(apart->normal, sl_sub(facet->corners[j], apart->point)) < character->skin;
        }
        if (is_behind) {
            return true;
        }
    }
    return false;
}

double sl_character_advance(sl_character *character, sl_vec3 by, bool is_leaving, sl_touch *touch) {
    sl_convex_motion motion = {character->shape, character->center, by, character->skin};
    sl_shape_hit first = SL_NO_SHAPE_HIT;
    sl_facet met = {0};
    for (face_cursor near = faces_near(character, &motion); next_face(&near);) {
        sl_shape_hit hit = {.face = near.face};
        hit.fraction = sl_convex_cast(&motion, &near.facet, first.fraction, &hit.normal);
        if (hit.fraction > 1 || (hit.fraction < 0 && (is_leaving || sl_dot(hit.normal, by) >= 0)) ||
            (is_leaving && is_left_behind(character, &near.facet, by))) {
            continue;
        }
        hit.fraction = sl_max(hit.fraction, 0);
        hit.is_on_face = sl_is_on_face(&near.facet, hit.normal);
        if (sl_shape_hit_precedes(&hit, &first)) {
            first = hit;
            met = near.facet;
            near.limit = sl_limit_after(first.fraction);
        }
    }
    touch->face = first.face;
    if (first.face.triangle == SL_NONE) {
        sl_character_go(character, sl_add(motion.from, by));
        return 1;
    }
    motion.shrink = 0;
    double fraction = sl_convex_cast(&motion, &met, 1, &(sl_vec3){0, 0, 0});
    fraction = sl_max(sl_min(fraction, first.fraction), 0);
    sl_character_go(character, sl_add(motion.from, sl_scale(by, fraction)));
    sl_separation apart = sl_capsule_separation(&motion.shape, character->center, &met);
    apart.normal = first.is_on_face ? first.normal : apart.normal;
    *touch = touch_on(character, first.face, &met, apart);
    return fraction;
}

sl_surface sl_character_probe(sl_character *character, sl_vec3 point, double lowest) {
    sl_convex_motion down = {.from = point, .by = {0, 0, sl_min(lowest - point.z, 0)}};
    sl_surface top = {.height = -INFINITY};
    for (face_cursor near = faces_near(character, &down); next_face(&near);) {
        double height = sl_facet_height(&near.facet, point);
        if (height >= sl_max(lowest, top.height) && height <= point.z) {
            top.is_walkable = (height == top.height && top.is_walkable) ||
                              footing_on(character, &near.facet) == SL_FOOTING_WALKABLE;
            top.faces_down = (height == top.height && top.faces_down) || near.facet.normal.z < 0;
            top.height = height;
        }
    }
    return top;
}
