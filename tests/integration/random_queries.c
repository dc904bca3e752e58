#include "random_queries.h"

#include <math.h>

static bool one_in(query_maker *self, size_t chances) {
    return rng_below(self->random, chances) == 0;
}

static void fill_points(query_maker *self, float *points, size_t count) {
    const sl_box *bounds = &self->described->bounds;
    for (size_t i = 0; i < 3 * count; i++) {
        points[i] = rng_between(self->random, bounds->min[i % 3], bounds->max[i % 3]);
        points[i] = one_in(self, 100) ? NAN : points[i];
    }
}

/* Now and then it is zero, which must not be taken for an option left out. */
static sl_optional_float some_float(query_maker *self, double low, double high) {
    bool set = one_in(self, 2);
    return (sl_optional_float){set, one_in(self, 10) ? 0 : rng_between(self->random, low, high)};
}

static sl_optional_float some_distance(query_maker *self) {
    return some_float(self, 0, self->described->bounds.max[0] - self->described->bounds.min[0]);
}

static sl_optional_mask some_layers(query_maker *self) {
    bool set = one_in(self, 3);
    return (sl_optional_mask){set, rng_below(self->random, 16)};
}

static sl_optional_index some_system(query_maker *self) {
    bool set = one_in(self, 4);
    return (sl_optional_index){set, one_in(self, 2) ? SL_OUTDOORS : 0};
}

static sl_doors some_doors(query_maker *self) {
    if (self->door == SL_NONE || one_in(self, 2)) {
        return (sl_doors){0};
    }
    if (one_in(self, 2)) {
        return (sl_doors){.portals = &self->door, .portal_count = 1};
    }
    return (sl_doors){.names = &self->described->portals[self->door].name, .name_count = 1};
}

/* Looks along -z from the eye. Depth runs from 0 at 1 away to 1 at infinity. */
static void fill_matrix(query_maker *self, sl_camera *camera) {
    const float *eye = camera->eye;
    const float rows[4][4] = {
        {1, 0, 0, -eye[0]}, {0, 2, 0, -2 * eye[1]}, {0, 0, -1, eye[2] - 1}, {0, 0, -1, eye[2]}};
    camera->row_major = one_in(self, 2);
    camera->depth_range = one_in(self, 10) ? SL_DEPTH_UNNAMED : SL_DEPTH_ZERO_TO_ONE;
    for (size_t i = 0; i < 16; i++) {
        camera->matrix[i] = camera->row_major ? rows[i / 4][i % 4] : rows[i % 4][i / 4];
    }
}

static sl_camera some_camera(query_maker *self) {
    sl_camera camera = {.kind = (sl_camera_kind)rng_below(self->random, 3)};
    fill_points(self, camera.eye, 1);
    const sl_description *world = self->described;
    if (world->cluster_count > 0 && one_in(self, 2)) {
        const sl_box *room = &world->clusters[rng_below(self->random, world->cluster_count)].bounds;
        for (size_t axis = 0; axis < 3; axis++) {
            camera.eye[axis] = rng_between(self->random, room->min[axis], room->max[axis]);
        }
    }
    bool rolled = one_in(self, 2);
    for (size_t axis = 0; axis < 3; axis++) {
        camera.forward[axis] = rng_between(self->random, -1, 1);
        camera.up[axis] = rolled ? rng_between(self->random, -1, 1) : 0;
    }
    camera.fov_degrees = some_float(self, 10, 170);
    camera.aspect = some_float(self, 0.5, 3);
    camera.near_distance = some_distance(self).value / 20;
    camera.far_distance = some_distance(self);
    camera.range = some_distance(self);
    fill_matrix(self, &camera);
    return camera;
}

/* It needs all 64 bits. */
static uint64_t mover_id(size_t index) {
    return UINT64_MAX - 1000003 * index;
}

void choose_items(query_maker *self) {
    fill_points(self, self->origins, MOST_POINTS);
    fill_points(self, self->targets, MOST_POINTS);
    self->surface = (int32_t)rng_below(self->random, self->described->surface_count);
    self->door = SL_NONE;
    for (size_t i = 0; i < self->described->portal_count && self->door == SL_NONE; i++) {
        self->door = self->described->portals[i].flags & SL_PORTAL_DOOR ? (int32_t)i : SL_NONE;
    }
    for (size_t i = 0; i < MOST_POINTS; i++) {
        self->objects[i] = (int32_t)rng_below(self->random, self->described->object_count);
        self->movers[i] = mover_id(rng_below(self->random, MOVER_COUNT));
        self->systems[i] = (int32_t)rng_below(self->random, 3) - 2;
    }
    for (size_t i = 0; i < sizeof self->colors; i++) {
        self->looks[i] = rng_between(self->random, -0.01, 2);
        self->colors[i] = (uint8_t)rng_next(self->random);
    }
}

/* The column, or half of the time none. */
static const void *maybe(query_maker *self, const void *column) {
    return one_in(self, 2) ? column : NULL;
}

static sl_ff7_options some_ff7(query_maker *self) {
    static const char *const models[] = {NULL, "on-foot", "buggy", "gold-chocobo"};
    sl_ff7_options options = {.plain = one_in(self, 8)};
    if (self->described->ff7 != SL_FF7_NONE && !options.plain) {
        options.model = models[rng_below(self->random, 4)];
        options.getting_off = one_in(self, 4);
        options.on_bridge = one_in(self, 4);
        options.skip_degenerate = one_in(self, 2);
        options.wide_fans = one_in(self, 2);
        options.stride = one_in(self, 2) ? 0 : 4000;
    }
    return options;
}

sl_movers_update some_movers(query_maker *self) {
    const sl_box *bounds = &self->described->bounds;
    fill_points(self, self->origins, MOVER_COUNT);
    for (size_t i = 0; i < MOVER_COUNT; i++) {
        self->movers[i] = mover_id(i);
        self->flags[i] = SL_OBJECT_SOLID;
        for (size_t axis = 0; axis < 3; axis++) {
            float half = (bounds->max[axis] - bounds->min[axis]) / 16;
            self->boxes[6 * i + axis] = -half;
            self->boxes[6 * i + 3 + axis] = half;
        }
    }
    return (sl_movers_update){.count = MOVER_COUNT,
                              .ids = self->movers,
                              .positions = self->origins,
                              .boxes = self->boxes,
                              .flags = self->flags};
}

/* Either list has that many entries, or none. */
static sl_objects some_objects(query_maker *self, size_t count) {
    sl_objects chosen = {.objects = self->objects, .movers = self->movers};
    chosen.object_count = one_in(self, 2) ? count : 0;
    chosen.mover_count = one_in(self, 2) ? count : 0;
    return chosen;
}

sl_sight_query some_sight(query_maker *self) {
    sl_sight_query query = {.origins = self->origins, .targets = self->targets};
    query.form = (sl_sight_form)rng_below(self->random, 3);
    query.count = rng_below(self->random, MOST_POINTS);
    query.layers = some_layers(self);
    query.hits = query.form != SL_SIGHT_ALL_PAIRS && one_in(self, 2);
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.at_origins = some_objects(self, query.form == SL_SIGHT_ONE_TO_MANY ? 1 : query.count);
    query.at_targets = some_objects(self, query.form == SL_SIGHT_ALL_PAIRS ? 0 : query.count);
    return query;
}

sl_ground_query some_ground(query_maker *self) {
    sl_ground_query query = {.points = self->origins, .surfaces = &self->surface};
    query.count = rng_below(self->random, MOST_POINTS);
    query.pick = (sl_ground_pick)rng_below(self->random, 4);
    query.above = some_distance(self);
    query.below = some_distance(self);
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.surface_count = one_in(self, 4);
    query.normals = one_in(self, 2);
    query.ids = one_in(self, 2);
    query.liquids = query.normals != query.ids;
    if (query.pick != SL_PICK_ALL) {
        query.probe_radius = one_in(self, 2) ? some_distance(self).value / 50 : 0;
        query.remember = one_in(self, 2);
        query.memories = maybe(self, self->memories);
    }
    query.ff7 = some_ff7(self);
    return query;
}

sl_walk_query some_walk(query_maker *self) {
    sl_walk_query query = {
        .starts = self->origins, .targets = self->targets, .surfaces = &self->surface};
    query.count = rng_below(self->random, MOST_POINTS / 10);
    query.step = some_distance(self).value / 100;
    query.drop = some_distance(self);
    query.height = query.step + some_distance(self).value / 50;
    query.radius = some_distance(self).value / 200;
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.surface_count = one_in(self, 8);
    query.slide = one_in(self, 2);
    query.paths = one_in(self, 2);
    query.ids = one_in(self, 2);
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.bodies = some_objects(self, query.count);
    query.wade = some_float(self, 0, 2);
    query.allow_lava = one_in(self, 2);
    query.remember = one_in(self, 2);
    query.memories = maybe(self, self->memories);
    query.ff7 = some_ff7(self);
    return query;
}

sl_snap_query some_snap(query_maker *self) {
    sl_snap_query query = {.points = self->origins, .surfaces = &self->surface};
    query.count = rng_below(self->random, MOST_POINTS / 10);
    query.distance = some_distance(self);
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.surface_count = one_in(self, 4);
    query.through_walls = one_in(self, 2);
    query.ff7 = some_ff7(self);
    if (one_in(self, 2)) {
        query.count /= 4;
        query.radius = some_distance(self).value / 200;
        query.step = some_distance(self).value / 100;
        query.height = query.step + some_distance(self).value / 50;
    }
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.bodies = some_objects(self, query.count);
    query.wade = some_float(self, 0, 2);
    query.allow_lava = one_in(self, 2);
    return query;
}

sl_random_points_query some_random_points(query_maker *self) {
    sl_random_points_query query = {.centers = self->origins, .surfaces = &self->surface};
    query.count = rng_below(self->random, 4);
    query.distance = some_distance(self).value / 10;
    query.points_each = rng_below(self->random, 8);
    query.seed = (uint64_t)rng_below(self->random, 1000) << 40;
    query.step = some_distance(self).value / 100;
    query.drop = some_distance(self);
    query.height = query.step + some_distance(self).value / 50;
    query.radius = some_distance(self).value / 200;
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.surface_count = one_in(self, 8);
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.bodies = some_objects(self, query.count);
    query.wade = some_float(self, 0, 2);
    query.allow_lava = one_in(self, 2);
    return query;
}

sl_sweep_query some_sweep(query_maker *self) {
    static const float box[] = {-0.25F, -0.5F, -0.125F, 0.25F, 0.25F, 1};
    sl_sweep_query query = {.origins = self->origins, .targets = self->targets, .box = box};
    query.count = rng_below(self->random, MOST_POINTS / 10);
    query.box_count = one_in(self, 3) ? 6 : 0;
    query.radius = query.box_count > 0 ? 0 : some_distance(self).value / 200;
    query.height = one_in(self, 2) ? 5 * query.radius : 0;
    query.layers = some_layers(self);
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.at_origins = some_objects(self, query.count);
    query.at_targets = some_objects(self, query.count);
    return query;
}

sl_move_query some_move(query_maker *self) {
    sl_move_query query = {.feet = self->origins, .displacements = self->targets};
    query.count = rng_below(self->random, MOST_POINTS / 40);
    query.radius = some_distance(self).value / 50;
    query.height = 5 * query.radius;
    query.step = one_in(self, 2) ? query.radius : 0;
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.shut = some_doors(self);
    query.ignored = some_objects(self, 2);
    query.bodies = some_objects(self, query.count);
    return query;
}

sl_visible_query some_visible(query_maker *self) {
    sl_visible_query query = {.camera = some_camera(self)};
    query.system = some_system(self);
    query.layers = some_layers(self);
    query.shut = some_doors(self);
    return query;
}

sl_clip_query some_clip(query_maker *self) {
    sl_clip_query query = {.camera = some_camera(self)};
    query.draw_distance = some_distance(self);
    query.guard_band = some_float(self, 1, 8);
    query.lod_base = some_distance(self);
    query.lod_base.value /= 10;
    query.preset = (sl_clip_preset)rng_below(self->random, 3);
    query.cull_by_portals = one_in(self, 2);
    query.system = some_system(self);
    query.shut = some_doors(self);
    return query;
}

sl_clip_views_query some_clip_views(query_maker *self) {
    sl_clip_query each = some_clip(self);
    each.camera.kind = SL_CAMERA_PERSPECTIVE;
    sl_clip_views_query query = {
        .cameras = {each.camera, 1 + rng_below(self->random, 5), .eyes = self->origins},
        .draw_distance = each.draw_distance,
        .guard_band = each.guard_band,
        .lod_base = each.lod_base,
        .preset = each.preset,
        .cull_by_portals = each.cull_by_portals,
        .shut = each.shut,
    };
    query.systems = maybe(self, self->systems);
    return query;
}

sl_billboards_query some_billboards(query_maker *self) {
    sl_billboards_query query = {.camera = some_camera(self), .billboards.pivots = self->targets};
    if (self->described->billboard_set_count > 0 && one_in(self, 2)) {
        query.sets = &self->described->billboard_sets[0].name;
        query.set_count = 1;
    }
    query.billboards.count = one_in(self, 4) ? 0 : rng_below(self->random, MOST_POINTS);
    query.billboards.sizes = maybe(self, self->looks);
    query.billboards.atlas_rectangles = maybe(self, self->looks);
    query.billboards.colors = maybe(self, self->colors);
    query.order = (sl_billboard_order)rng_below(self->random, 2);
    query.cull_by_view = one_in(self, 2);
    query.cull_by_portals = one_in(self, 3);
    query.system = some_system(self);
    query.shut = some_doors(self);
    query.mesh = one_in(self, 2);
    query.z_ahead = one_in(self, 2);
    return query;
}

sl_tfrags_query some_tfrags(query_maker *self) {
    sl_tfrags_query query = {.first = rng_below(self->random, self->described->tfrag_count + 3)};
    query.count = rng_below(self->random, 20);
    query.vertices = one_in(self, 2);
    query.lod = rng_below(self->random, SL_LOD_COUNT);
    return query;
}
