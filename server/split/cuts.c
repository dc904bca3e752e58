#include "cuts.h"

#include <string.h>

enum {
    MEMORY_VALUES = 8 /* In a walker's memory. */
};

/* Narrows a column that is empty or has `width` values for each item. */
#define NARROW(cut, message, field, width)                                                         \
    ((message)->field = narrow((cut), (message)->field, &(message)->n_##field, (width),            \
                               sizeof *(message)->field))

static void *narrow(sl_cut *cut, void *values, size_t *length, size_t width, size_t value_bytes) {
    if (*length != width * cut->total) {
        cut->failed |= *length != 0;
        return values;
    }
    *length = width * cut->count;
    return (char *)values + width * cut->first * value_bytes;
}

void *sl_cut_copy(sl_cut *cut, const void *message) {
    if (!message) {
        return NULL;
    }
    size_t bytes = ((const ProtobufCMessage *)message)->descriptor->sizeof_message;
    void *copy = sl_arena_allocate(cut->arena, 1, bytes);
    cut->failed |= !copy;
    return copy ? memcpy(copy, message, bytes) : NULL;
}

static Sightline__V1__Selection *cut_selection(const Sightline__V1__Selection *whole, sl_cut *cut) {
    Sightline__V1__Selection *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, objects, 1);
        NARROW(cut, part, movers, 1);
    }
    return part;
}

static void *cut_sight(const void *whole, sl_cut *cut) {
    Sightline__V1__SightQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, targets, 3);
        part->at_targets = cut_selection(part->at_targets, cut);
    }
    if (part && part->form == SIGHTLINE__V1__SIGHT_FORM__SIGHT_FORM_PAIRS) {
        NARROW(cut, part, origins, 3);
        part->at_origins = cut_selection(part->at_origins, cut);
    }
    return part;
}

static void *cut_ground(const void *whole, sl_cut *cut) {
    Sightline__V1__GroundQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, points, 3);
        NARROW(cut, part, memories, MEMORY_VALUES);
    }
    return part;
}

static void *cut_walk(const void *whole, sl_cut *cut) {
    Sightline__V1__WalkQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, starts, 3);
        NARROW(cut, part, targets, 3);
        NARROW(cut, part, memories, MEMORY_VALUES);
        NARROW(cut, part, start_triangles, 1);
        part->bodies = cut_selection(part->bodies, cut);
    }
    return part;
}

static void *cut_snap(const void *whole, sl_cut *cut) {
    Sightline__V1__SnapQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, points, 3);
    }
    return part;
}

static void *cut_locate(const void *whole, sl_cut *cut) {
    Sightline__V1__LocateQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        NARROW(cut, part, points, 3);
    }
    return part;
}

/* Any of the columns gives it, since cutting fails unless they agree. */
static size_t camera_count(const Sightline__V1__Cameras *cameras) {
    if (!cameras) {
        return 0;
    }
    size_t counts[] = {cameras->count,          cameras->n_eyes / 3,     cameras->n_forwards / 3,
                       cameras->n_ups / 3,      cameras->n_fovs_degrees, cameras->n_distances,
                       cameras->n_matrices / 16};
    size_t i = 0;
    while (i + 1 < sizeof counts / sizeof *counts && counts[i] == 0) {
        i++;
    }
    return counts[i];
}

static Sightline__V1__Cameras *cut_cameras(const Sightline__V1__Cameras *whole, sl_cut *cut) {
    Sightline__V1__Cameras *part = sl_cut_copy(cut, whole);
    if (part) {
        part->count = (uint32_t)cut->count;
        NARROW(cut, part, eyes, 3);
        NARROW(cut, part, forwards, 3);
        NARROW(cut, part, ups, 3);
        NARROW(cut, part, fovs_degrees, 1);
        NARROW(cut, part, distances, 1);
        NARROW(cut, part, matrices, 16);
    }
    return part;
}

static void *cut_views(const void *whole, sl_cut *cut) {
    Sightline__V1__ViewsQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        part->cameras = cut_cameras(part->cameras, cut);
        NARROW(cut, part, systems, 1);
        NARROW(cut, part, camera_layers, 1);
    }
    return part;
}

static void *cut_clip_views(const void *whole, sl_cut *cut) {
    Sightline__V1__ClipViewsQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        part->cameras = cut_cameras(part->cameras, cut);
        NARROW(cut, part, systems, 1);
    }
    return part;
}

const sl_cutter *sl_cutter_find(const sl_wire_operation *operation, size_t *total) {
    static const sl_cutter sight = {100, cut_sight, NULL};
    static const sl_cutter ground = {25, cut_ground, NULL};
    static const sl_cutter locate = {200, cut_locate, NULL};
    static const sl_cutter views = {7000, cut_views, NULL};
    static const sl_cutter walk = {2000, cut_walk, NULL};
    static const sl_cutter snap = {1000, cut_snap, NULL};
    static const sl_cutter clip_views = {5000, cut_clip_views, NULL};
    switch (operation->kind_case) {
    case SIGHTLINE__V1__OPERATION__KIND_SIGHT:
        if (operation->sight->form == SIGHTLINE__V1__SIGHT_FORM__SIGHT_FORM_ALL_PAIRS) {
            return sl_all_pairs_cutter(operation->sight, total);
        }
        *total = operation->sight->n_targets / 3;
        return &sight;
    case SIGHTLINE__V1__OPERATION__KIND_GROUND:
        *total = operation->ground->n_points / 3;
        return &ground;
    case SIGHTLINE__V1__OPERATION__KIND_LOCATE:
        *total = operation->locate->n_points / 3;
        return &locate;
    case SIGHTLINE__V1__OPERATION__KIND_VIEWS:
        *total = camera_count(operation->views->cameras);
        return &views;
    case SIGHTLINE__V1__OPERATION__KIND_WALK:
        *total = operation->walk->n_starts / 3;
        return &walk;
    case SIGHTLINE__V1__OPERATION__KIND_SNAP:
        *total = operation->snap->n_points / 3;
        return &snap;
    case SIGHTLINE__V1__OPERATION__KIND_CLIP_VIEWS:
        *total = camera_count(operation->clip_views->cameras);
        return &clip_views;
    default:
        return NULL;
    }
}
