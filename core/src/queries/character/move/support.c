/* What a character stands on. */
#include "math/half_spaces.h"
#include "queries/character/move/character.h"

enum {
    NEAR_PROBES = 3,
    MAX_PROBES = 12, /* The others are for a wide bevel. */
};

/* In radii, from a step's edge: where the ground before it and beyond it is sought. */
static double probe_distance(int probe) {
    return probe == 0 ? 1.0 / 16 : probe == 1 ? 0.5 : probe - 1;
}

/* A capsule meets a stair at any angle, so the angle cannot tell a stair from a high ledge or from
 * the foot of a cliff. The ground on both sides can. A steep bevel counts as part of its step. */
bool sl_is_on_step(sl_character *character, const sl_touch *touch) {
    sl_vec3 edge = touch->apart.point;
    sl_vec3 back = sl_scale(sl_plan_direction(touch->apart.normal), character->shape.radius);
    double climb = character->climb;
    if (touch->apart.normal.z < 1.0 / 64) {
        return false;
    }
    sl_surface before = {.height = -INFINITY};
    for (int i = 0; i < (isinf(before.height) ? NEAR_PROBES : MAX_PROBES) && !before.is_walkable;
         i++) {
        sl_vec3 point = sl_add(edge, sl_scale(back, probe_distance(i)));
        point.z += character->skin;
        before = sl_character_probe(character, point, edge.z - climb);
    }
    for (int i = 0; i < MAX_PROBES && before.is_walkable; i++) {
        sl_vec3 point = sl_sub(edge, sl_scale(back, probe_distance(i)));
        point.z = character->center.z + sl_character_half_height(character);
        sl_surface beyond = sl_character_probe(character, point, before.height);
        if (beyond.is_walkable || isinf(beyond.height) || beyond.height > before.height + climb) {
            return beyond.height <= before.height + climb;
        }
    }
    return false;
}

static sl_support support_on(const sl_touch *touch) {
    return (sl_support){touch->face, touch->apart.point, touch->apart.normal,
                        touch->is_on_face && touch->is_walkable};
}

/* In a groove, faces that are each too steep hold it up together. It then stands as if on the plane
 * in which it would slide. */
static sl_support support_in_groove(const sl_character *character, const sl_touch *flattest) {
    const sl_touches *touches = &character->touches;
    sl_plane planes[SL_MAX_TOUCHES];
    for (size_t i = 0; i < touches->count; i++) {
        planes[i] = (sl_plane){touches->items[i].apart.normal, 0};
    }
    sl_vec3 slide = {0, 0, -1};
    sl_project_into(planes, touches->count, &slide);
    sl_vec3 push = sl_add(slide, (sl_vec3){0, 0, 1});
    sl_vec3 normal = sl_normalize(push);
    bool holds = normal.z > flattest->apart.normal.z + 0x1p-10 &&
                 sl_footing_on(&character->rules, normal, SL_NONE) == SL_FOOTING_WALKABLE &&
                 normal.z >= SL_EDGE_NORMAL_UP;
    return holds ? (sl_support){flattest->face, flattest->apart.point, normal, true}
                 : SL_NO_SUPPORT;
}

static bool is_flatter(const sl_touch *touch, const sl_touch *other) {
    return !other || touch->apart.normal.z > other->apart.normal.z;
}

static sl_support find_support(sl_character *character) {
    const sl_touches *touches = &character->touches;
    const sl_touch *end = touches->items + touches->count;
    const sl_touch *walkable = NULL;
    const sl_touch *flattest = NULL;
    for (const sl_touch *touch = touches->items; touch < end; touch++) {
        walkable = touch->is_walkable && is_flatter(touch, walkable) ? touch : walkable;
        flattest = is_flatter(touch, flattest) ? touch : flattest;
    }
    if (walkable) {
        return support_on(walkable);
    }
    for (const sl_touch *touch = touches->items; touch < end; touch++) {
        if (sl_is_on_step(character, touch)) {
            return support_on(touch);
        }
    }
    return touches->count > 1 && flattest->apart.normal.z > 0
               ? support_in_groove(character, flattest)
               : SL_NO_SUPPORT;
}

void sl_character_look(sl_character *character) {
    sl_character_find_touches(character);
    character->support = find_support(character);
}
