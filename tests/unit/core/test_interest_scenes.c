/* Interest's promise, in scenes made to break it. Each must also hide most of what is hidden. */
#include "arena.h"

#include "oracle/points.h"
#include "support/terrain.h"

enum {
    FAR = 2 * ARENA_REACH,
    FIRST_PROP = 100, /* The id of the first mover that a scene adds. */
    PROPS = 4,
    SLATS = 12,
    CROWD = 60,
};

static void add_triangle(arena *self, oracle_point a, oracle_point b, oracle_point c) {
    arena_polygon(self, (oracle_point[]){a, b, c}, 3);
}

static void add_block(arena *self, oracle_point center, oracle_point half) {
    for (int side = -1; side <= 1; side += 2) {
        oracle_point axes[3] = {
            {side * half.x, 0, 0}, {0, side * half.y, 0}, {0, 0, side * half.z}};
        for (int i = 0; i < 3; i++) {
            oracle_point sum = plus(axes[(i + 1) % 3], axes[(i + 2) % 3]);
            oracle_point difference = minus(axes[(i + 1) % 3], axes[(i + 2) % 3]);
            oracle_point corners[4] = {plus(axes[i], sum), plus(axes[i], difference),
                                       minus(axes[i], sum), minus(axes[i], difference)};
            for (int j = 0; j < 4; j++) {
                corners[j] = plus(center, corners[j]);
            }
            arena_polygon(self, corners, 4);
        }
    }
}

static void build_nothing(arena *self) {
    (void)self;
}

/* Walls. */

static double just_over_tolerance(const arena *self) {
    return 1.05 * self->tolerance + 2 * self->float_step;
}

static void build_slits(arena *self) {
    double width = just_over_tolerance(self);
    double y = arena_between(self, -3, 3);
    double z = arena_between(self, -3, 3);
    arena_wall(self, 0, -FAR, y, -FAR, FAR);
    arena_wall(self, 0, y + width, FAR, -FAR, z);
    arena_wall(self, 0, y + width, FAR, z + width, FAR);
}

static void slits_just_wider_than_the_tolerance_stay_open(void **state) {
    arena_play(&(arena_kind){build_slits, .least_hidden = 0.8}, 1);
}

/* Each side of the slit could be welded toward its middle, and then cut at the specks there. */
static void build_slit_with_specks(arena *self) {
    double half = 0.6 * self->tolerance + self->float_step;
    for (int end = -1; end <= 1; end += 2) {
        for (int i = -1; i <= 1; i++) {
            oracle_point speck = {0, i * 0.75 * half, end * (i == 0 ? FAR - 1 : FAR)};
            add_triangle(self, speck, plus(speck, (oracle_point){1, i, end}),
                         plus(speck, (oracle_point){2, i, 3 * end}));
        }
    }
    arena_wall(self, 0, -FAR, -half, -FAR, FAR);
    arena_wall(self, 0, half, FAR, -FAR, FAR);
}

static void stray_vertices_do_not_close_a_slit(void **state) {
    arena_play(&(arena_kind){build_slit_with_specks, .least_hidden = 0.8}, 2);
}

static void build_pinhole(arena *self) {
    double width = just_over_tolerance(self);
    arena_wall(self, 0, -FAR, 0, -FAR, width);
    arena_wall(self, 0, 0, FAR, -FAR, 0);
    arena_wall(self, 0, width, FAR, 0, FAR);
    arena_wall(self, 0, -FAR, width, width, FAR);
}

static void a_pinhole_stays_open(void **state) {
    arena_play(&(arena_kind){build_pinhole, .has_seams = true, .least_hidden = 0.8}, 3);
}

static void build_blocks(arena *self) {
    for (int i = 0; i < 4; i++) {
        oracle_point half = plus(arena_anywhere(self, 2), (oracle_point){2.1, 4, 4});
        half.x = i == 0 ? 2 * just_over_tolerance(self) : half.x;
        add_block(self, arena_anywhere(self, 6), half);
    }
}

static void corners_and_thin_walls_hide_nothing_that_grazes_them(void **state) {
    arena_play(&(arena_kind){build_blocks, .mingles = true, .least_hidden = 0.6}, 4);
}

/* Cuts a rectangle up at random. Each piece has its own vertices, a little out of place. */
static void add_pieces(arena *self, double y0, double y1, double z0, double z1, int cuts) {
    double share = arena_between(self, 0.3, 0.7);
    if (cuts > 0 && y1 - y0 > z1 - z0) {
        add_pieces(self, y0, y0 + share * (y1 - y0), z0, z1, cuts - 1);
        add_pieces(self, y0 + share * (y1 - y0), y1, z0, z1, cuts - 1);
    } else if (cuts > 0) {
        add_pieces(self, y0, y1, z0, z0 + share * (z1 - z0), cuts - 1);
        add_pieces(self, y0, y1, z0 + share * (z1 - z0), z1, cuts - 1);
    } else if (!arena_one_in(self, 12)) {
        oracle_point corners[4] = {{0, y0, z0}, {0, y1, z0}, {0, y1, z1}, {0, y0, z1}};
        for (int i = 0; i < 4; i++) {
            corners[i] = plus(corners[i], arena_anywhere(self, self->tolerance / 40));
        }
        arena_polygon(self, corners, 4)->mesh.clockwise = arena_one_in(self, 2);
    }
}

static void build_unwelded_wall(arena *self) {
    add_pieces(self, -12, 12, -12, 12, 7);
}

static void an_unwelded_wall_with_t_junctions_hides(void **state) {
    arena_play(&(arena_kind){build_unwelded_wall, .has_seams = true, .least_hidden = 0.7}, 5);
}

/* A wall of tiles, each there up to three times and facing either way, with fins on its edges. */
static void build_repeated_faces(arena *self) {
    for (int y = -12; y < 12; y += 4) {
        for (int z = -12; z < 12; z += 4) {
            for (uint32_t copies = arena_one_in(self, 12) ? 0 : 1 + rng_below(&self->random, 3);
                 copies > 0; copies--) {
                sl_object *tile = arena_wall(self, 0, y, y + 4, z, z + 4);
                tile->mesh.clockwise = arena_one_in(self, 2);
                tile->flags |= arena_one_in(self, 4) ? SL_OBJECT_TWO_SIDED : 0;
            }
            if (arena_one_in(self, 4)) {
                add_triangle(self, (oracle_point){0, y, z}, (oracle_point){0, y + 4, z},
                             (oracle_point){arena_between(self, -3, 3), y, z + 1});
            }
        }
    }
}

static void repeated_and_two_sided_faces_hide(void **state) {
    arena_play(&(arena_kind){build_repeated_faces, .least_hidden = 0.5}, 6);
}

/* A cone, cut into a fan in which many triangles are thinner than the tolerance. */
static void build_slivers(arena *self) {
    oracle_point tip = arena_anywhere(self, 1);
    oracle_point rim = {0, 7, 0};
    for (double angle = 0; angle < 6;) {
        angle += arena_one_in(self, 3) ? 0.5 : pow(10, arena_between(self, -8, -1));
        oracle_point next = {0, 7 * cos(angle), 7 * sin(angle)};
        add_triangle(self, tip, rim, next);
        add_triangle(self, tip, times(0.5, plus(tip, next)), next);
        rim = next;
    }
}

static void slivers_hide(void **state) {
    arena_play(&(arena_kind){build_slivers, .has_seams = true, .least_hidden = 0.5}, 7);
}

static void build_heap(arena *self) {
    oracle_point corners[14];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = arena_anywhere(self, 12);
    }
    for (int i = 0; i < 24; i++) {
        uint32_t a = rng_below(&self->random, COUNT_OF(corners));
        uint32_t b = rng_below(&self->random, COUNT_OF(corners));
        add_triangle(self, corners[a], corners[b], corners[i % 5]);
    }
}

static void a_heap_of_crossing_triangles_hides(void **state) {
    arena_play(&(arena_kind){build_heap, .has_seams = true, .mingles = true, .least_hidden = 0.5},
               8);
}

static void add_hills(arena *self, double frequency, double roughness) {
    enum {
        SIDE = 17
    };
    oracle_point grid[SIDE][SIDE];
    double phase = arena_between(self, 0, 7);
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            double height = 5 * sin(0.9 * frequency * x + phase) * cos(0.7 * frequency * y) +
                            arena_between(self, -2 - roughness, -2);
            grid[x][y] = (oracle_point){2 * x - ARENA_REACH, 2 * y - ARENA_REACH, height};
            if (x > 0 && y > 0) {
                add_triangle(self, grid[x - 1][y - 1], grid[x][y - 1], grid[x][y]);
                add_triangle(self, grid[x - 1][y - 1], grid[x][y], grid[x - 1][y]);
            }
        }
    }
}

static void build_terrain(arena *self) {
    add_hills(self, 1, 1);
}

static void hills_hide(void **state) {
    arena_play(&(arena_kind){build_terrain, .mingles = true, .least_hidden = 0.6}, 9);
}

/* The distant triangle makes the others small for their level, so they merge into curved polygons.
 */
static void build_gentle_terrain(arena *self) {
    add_hills(self, 0.3, 0.1);
    add_triangle(self, (oracle_point){600, 0, 0}, (oracle_point){600, 1, 0},
                 (oracle_point){600, 0, 1});
}

static void gentle_hills_hide(void **state) {
    arena_play(&(arena_kind){build_gentle_terrain, .mingles = true, .least_hidden = 0.6}, 90);
}

/* Nine tiles of one landscape. Some are damaged: they have holes or glass, are on another layer or
 * there twice, or stand off their neighbours by about the tolerance. */
static void add_tiles(arena *self, size_t cells, bool damaged) {
    hills shape = {cells + 1,
                   cells + 1,
                   2.0 * ARENA_REACH / 3 / (double)cells,
                   12,
                   .roughness = 0.2 / (double)cells,
                   .floats = arena_one_in(self, 2)};
    size_t start = rng_below(&self->random, 100);
    for (size_t tile = 0; tile < 9; tile++) {
        size_t column = tile % 3 * cells;
        size_t row = tile / 3 * cells;
        shape.first[0] = start + column;
        shape.first[1] = row;
        sl_height_field *field = terrain_hills(&self->parts, shape);
        sl_object *object = terrain_add(&self->parts, field, 0, 0, 0);
        oracle_point corner = {(double)column * shape.spacing - ARENA_REACH,
                               ARENA_REACH - (double)row * shape.spacing, -8};
        uint8_t *marks = sl_pool_allocate(&self->parts.pool, 2 * cells * cells, 1);
        require(marks);
        for (size_t i = 0; i < 2 * cells * cells; i++) {
            marks[i] = arena_one_in(self, cells * cells / 2);
        }
        uint32_t damage = damaged ? rng_below(&self->random, 8) : UINT32_MAX;
        field->cell_holes = damage == 0 ? marks : NULL;
        object->translucent = damage == 1 ? marks : NULL;
        object->layers = damage == 2 ? 2 : 1;
        if (damage == 3 || damage == 4) {
            corner = plus(corner, arena_anywhere(self, (damage == 3 ? 0.3 : 3) * self->tolerance));
        }
        arena_placement(self, corner, (double *)object->placement);
        if (damage == 5) {
            sl_object copy = *object;
            *builder_marker(&self->parts, "", 0, 0, 0) = copy;
        }
    }
}

static void build_tiles(arena *self) {
    add_tiles(self, 3 + rng_below(&self->random, 12), false);
}

static void height_fields_hide_across_their_seams(void **state) {
    arena_play(&(arena_kind){build_tiles, .has_seams = true, .mingles = true, .least_hidden = 0.6},
               91);
}

static void build_damaged_tiles(arena *self) {
    add_tiles(self, 3 + rng_below(&self->random, 12), true);
}

static void holes_and_gaps_in_height_fields_hide_nothing(void **state) {
    arena_play(
        &(arena_kind){build_damaged_tiles, .has_seams = true, .mingles = true, .least_hidden = 0.5},
        92);
}

static void build_windows(arena *self) {
    static const uint32_t flags[] = {
        SL_OBJECT_SOLID | SL_OBJECT_TRANSLUCENT,  SL_OBJECT_BLOCKS_MOVEMENT,
        SL_OBJECT_BLOCKS_SIGHT_BY_LAYER,          SL_OBJECT_OPAQUE,
        SL_OBJECT_OPAQUE | SL_OBJECT_TRANSLUCENT, SL_OBJECT_SOLID | SL_OBJECT_HIDDEN};
    static const uint8_t half_glass[] = {0, 1};
    for (int y = -12; y < 12; y += 4) {
        for (int z = -12; z < 12; z += 4) {
            sl_object *tile = arena_wall(self, 0, y, y + 4, z, z + 4);
            tile->flags = arena_one_in(self, 3) ? flags[rng_below(&self->random, COUNT_OF(flags))]
                                                : tile->flags;
            tile->translucent = arena_one_in(self, 8) ? half_glass : NULL;
            tile->layers = arena_one_in(self, 4) ? 2 : 1;
        }
    }
}

static void glass_and_other_layers_hide_nothing(void **state) {
    arena_play(&(arena_kind){build_windows, .least_hidden = 0.8}, 10);
}

/* Clusters and doors. */

static void add_rooms(arena *self, double x) {
    builder_room(&self->parts, "west",
                 arena_box(self, (oracle_point){-FAR, -FAR, -FAR}, (oracle_point){x, FAR, FAR}));
    builder_room(&self->parts, "east",
                 arena_box(self, (oracle_point){x, -FAR, -FAR}, (oracle_point){FAR, FAR, FAR}));
}

static void add_wall_with_doorway(arena *self) {
    arena_wall(self, 0, -FAR, -3, -FAR, FAR);
    arena_wall(self, 0, 3, FAR, -FAR, FAR);
    arena_wall(self, 0, -3, 3, -FAR, -4);
    arena_wall(self, 0, -3, 3, 4, FAR);
}

static void build_wrong_clusters(arena *self) {
    add_wall_with_doorway(self);
    add_rooms(self, arena_between(self, -4, 4));
}

static void clusters_with_no_portal_hide_nothing(void **state) {
    arena_play(&(arena_kind){build_wrong_clusters, .keeps_axes = true, .least_hidden = 0.8}, 11);
}

static void build_doors(arena *self) {
    add_wall_with_doorway(self);
    add_rooms(self, 0);
    for (int y = -3; y < 3; y += 3) {
        builder_portal(&self->parts, "door", SL_PORTAL_DOOR,
                       arena_box(self, (oracle_point){0, y, -4}, (oracle_point){0, y + 3, 4}));
    }
}

static void swing_doors(arena *self, int tick) {
    (void)tick;
    if (arena_one_in(self, 3)) {
        int32_t door = (int32_t)rng_below(&self->random, 2);
        audit_shut(self->audit, door, !arena_one_in(self, 3));
    }
}

static void a_door_hides_only_while_it_is_shut(void **state) {
    arena_play(&(arena_kind){build_doors, swing_doors, .keeps_axes = true, .least_hidden = 0.8},
               12);
}

/* Occluders that move. */

static void build_sliding_door(arena *self) {
    arena_wall(self, 0, -3, 3, -4, 4)->flags |= SL_OBJECT_MOVABLE;
    add_wall_with_doorway(self);
}

static oracle_mover movable_object(int32_t object) {
    oracle_mover mover = audit_box(0, FLOATS(0, 0, 0), 0);
    mover.object = object;
    mover.flags = SL_OBJECT_SOLID;
    return mover;
}

static void slide_door(arena *self, int tick) {
    if (tick > 8 && arena_one_in(self, 3)) {
        oracle_mover door = movable_object(0);
        arena_vector(self, arena_anywhere(self, arena_one_in(self, 3) ? 0 : 2), door.position);
        arena_vector(self, arena_anywhere(self, arena_one_in(self, 2) ? 0 : 10), door.velocity);
        door.present = !arena_one_in(self, 6);
        door.flags |= arena_one_in(self, 6) ? SL_OBJECT_TRANSLUCENT : 0;
        audit_put(self->audit, &door);
    }
}

static void a_movable_object_hides_from_where_it_is(void **state) {
    arena_play(
        &(arena_kind){build_sliding_door, slide_door, .has_seams = true, .least_hidden = 0.6}, 13);
}

/* Slats that overlap and do not touch, so that many bodies are hidden only by two together. */
static void build_slats(arena *self) {
    for (int i = 0; i < SLATS; i++) {
        double y = 2 * i - SLATS;
        arena_wall(self, 0.1 * (i % 2), y, y + 2.8, -FAR, FAR)->flags |=
            i % 2 ? SL_OBJECT_MOVABLE : 0;
    }
}

static void blink_slats(arena *self, int tick) {
    for (int32_t i = 1; i < SLATS && tick % 4 >= 2; i += 2) {
        oracle_mover slat = movable_object(i);
        slat.present = tick % 4 == 3;
        audit_put(self->audit, &slat);
    }
}

static void a_shared_proof_ends_when_one_occluder_goes(void **state) {
    arena_play(&(arena_kind){build_slats, blink_slats, .least_hidden = 0.6}, 17);
}

/* They huddle in groups, and each drifts in its own direction. */
static void move_crowd(arena *self, int tick) {
    for (int i = 0; i < CROWD; i++) {
        oracle_point group = {4, 3 * (i % 4) - 6, 0};
        oracle_point drift = {sin(i), sin(2.1 * i), sin(3.3 * i)};
        float position[3];
        arena_point(self, plus(group, times(0.05 * tick, drift)), position);
        oracle_mover member =
            audit_box(FIRST_PROP + (uint64_t)i, position, 0.3F * (float)self->unit);
        member.team = i % 8 - 1;
        audit_put(self->audit, &member);
    }
}

static void a_crowd_hides_no_member_that_shows(void **state) {
    arena_play(&(arena_kind){add_wall_with_doorway, move_crowd, .least_hidden = 0.7}, 18);
}

/* Three meshes about the world's origin: a bent sheet with some glass, a sheet with a slit, and a
 * sheet whose seam opens when it is enlarged. */
static void build_meshes(arena *self) {
    static const uint8_t glass[] = {0, 0, 0, 1};
    float u = (float)(5 * self->unit);
    sl_object *bent = builder_polygon(
        &self->parts, FLOATS(u / 2, 0, 0, 0, -u, -u, 0, u, -u, 0, u, u, 0, -u, u, 0, -u, -u), 6);
    bent->translucent = glass;
    bent->flags |= SL_OBJECT_MOVABLE;
    for (int i = 0; i < 2; i++) {
        float gap = self->parts.scene.tolerance * (i == 0 ? 3 : 0.1F);
        builder_triangles(&self->parts,
                          FLOATS(0, 0, -u, 0, 0, u, 0, -u, 0, 0, gap, u, 0, gap, -u, 0, u, 0), 2)
            ->flags |= SL_OBJECT_MOVABLE;
    }
}

static oracle_mover random_prop(arena *self, uint64_t id) {
    float position[3];
    arena_point(self, arena_anywhere(self, 5), position);
    oracle_mover prop = audit_box(id, position, (float)(4 * self->unit));
    bool turns = !arena_one_in(self, 3);
    for (int i = 0; i < 3; i++) {
        prop.rotation[i] = turns ? (float)arena_between(self, -1, 1) : 0;
        prop.scale[i] = (float)arena_between(self, 0.5, 2);
        prop.scale[i] *= arena_one_in(self, 3) ? -1.0F : 1.0F;
    }
    if (arena_one_in(self, 4)) {
        float *flattened = &prop.scale[rng_below(&self->random, 3)];
        *flattened = arena_one_in(self, 2) ? 0 : 1e-5F;
    }
    arena_vector(self, arena_anywhere(self, arena_one_in(self, 2) ? 0 : 8), prop.velocity);
    prop.layers = arena_one_in(self, 6) ? 2 : 1;
    prop.present = !arena_one_in(self, 10);
    return prop;
}

static void move_meshes(arena *self, int tick) {
    for (int32_t i = 0; tick == 0 && i < 3; i++) {
        oracle_mover original = movable_object(i);
        original.present = false;
        audit_put(self->audit, &original);
    }
    for (uint64_t i = 0; i < PROPS; i++) {
        if (tick == 0 || arena_one_in(self, 12)) {
            oracle_mover prop = random_prop(self, FIRST_PROP + i);
            prop.mesh = (int32_t)rng_below(&self->random, 3);
            prop.scale[1] *= prop.mesh == 2 && arena_one_in(self, 2) ? 30 : 1;
            prop.flags = arena_one_in(self, 2) ? 0 : SL_OBJECT_SOLID;
            prop.flags |= arena_one_in(self, 8) ? SL_OBJECT_TRANSLUCENT : 0;
            audit_put(self->audit, &prop);
        }
    }
}

static void mesh_movers_hide_however_they_are_posed(void **state) {
    arena_play(&(arena_kind){build_meshes, move_meshes, .has_seams = true, .mingles = true,
                             .least_hidden = 0.4},
               14);
}

static void move_smoke(arena *self, int tick, int32_t shape) {
    for (uint64_t i = 0; i < PROPS / 2; i++) {
        if (tick == 0 || arena_one_in(self, 12)) {
            oracle_mover smoke = random_prop(self, FIRST_PROP + i);
            smoke.mesh = shape;
            smoke.flags = arena_one_in(self, 8) ? SL_OBJECT_SOLID : SL_OBJECT_OPAQUE;
            audit_put(self->audit, &smoke);
        }
    }
}

static void move_boxes(arena *self, int tick) {
    move_smoke(self, tick, SL_NONE);
}

static void move_spheres(arena *self, int tick) {
    move_smoke(self, tick, SL_SPHERE);
}

static void boxes_of_smoke_hide(void **state) {
    arena_play(&(arena_kind){build_nothing, move_boxes, .mingles = true, .least_hidden = 0.5}, 15);
}

static void spheres_of_smoke_hide(void **state) {
    arena_play(&(arena_kind){build_nothing, move_spheres, .mingles = true, .least_hidden = 0.4},
               16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slits_just_wider_than_the_tolerance_stay_open),
        cmocka_unit_test(stray_vertices_do_not_close_a_slit),
        cmocka_unit_test(a_pinhole_stays_open),
        cmocka_unit_test(corners_and_thin_walls_hide_nothing_that_grazes_them),
        cmocka_unit_test(an_unwelded_wall_with_t_junctions_hides),
        cmocka_unit_test(repeated_and_two_sided_faces_hide),
        cmocka_unit_test(slivers_hide),
        cmocka_unit_test(a_heap_of_crossing_triangles_hides),
        cmocka_unit_test(hills_hide),
        cmocka_unit_test(gentle_hills_hide),
        cmocka_unit_test(height_fields_hide_across_their_seams),
        cmocka_unit_test(holes_and_gaps_in_height_fields_hide_nothing),
        cmocka_unit_test(glass_and_other_layers_hide_nothing),
        cmocka_unit_test(clusters_with_no_portal_hide_nothing),
        cmocka_unit_test(a_door_hides_only_while_it_is_shut),
        cmocka_unit_test(a_movable_object_hides_from_where_it_is),
        cmocka_unit_test(a_shared_proof_ends_when_one_occluder_goes),
        cmocka_unit_test(a_crowd_hides_no_member_that_shows),
        cmocka_unit_test(mesh_movers_hide_however_they_are_posed),
        cmocka_unit_test(boxes_of_smoke_hide),
        cmocka_unit_test(spheres_of_smoke_hide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
