/* The reader of tfrags blocks, on blocks written here. */
#include "allocations.h"
#include "block_file.h"
#include "loading.h"
#include "support/random.h"

/* A square of 8 by 8 around (100, 200, 50), wound clockwise, that rises by 1 in 4 along x. At LOD 0
 * its middle is raised by 1. */
static const raw_tfrag square = {
    .sphere = {102400, 204800, 51200, 6144},
    .corners = {{1536, 3136, 784}, {1664, 3264, 816}, {-16, -32768, 32767}},
    .origin = {102400, 204800, 51200},
    .texture_count = 1,
    .mini_count = 2,
    .position_counts = {4, 0, 1},
    .positions = {{-4096, -4096, -1024},
                  {-4096, 4096, -1024},
                  {4096, -4096, 1024},
                  {4096, 4096, 1024},
                  {0, 0, 1024}},
    .record_counts = {4, 0, 1},
    .records = {0, 2, 4, 6, 8},
    .strips = {{4, 4}, {4}, {3}},
    .indices = {{0, 1, 4, 3, 3, 2, 4, 0}, {0, 1, 2, 3}, {0, 1, 2}},
};

static const char *save(const bytes *file) {
    return write_file("core.bin", file->data, file->size);
}

static void a_block_is_terrain_from_either_side(void **state) {
    bytes file;
    write_block(&file, &square, 1, 16);
    put_zeros(&file, 100);
    const sl_description *description = load(write_file("CORE.BIN", file.data, file.size));
    assert_int_equal(description->up, SL_AXIS_Z);
    assert_int_equal(description->tfrag_count, 1);
    assert_int_equal(description->ground_triangle_count, 4);
    assert_near(description->tfrag_blocks[0].lod_base.value, 16, 0);
    assert_box(object_named("tfrag 0")->bounds, XYZ(96, 196, 49), XYZ(104, 204, 51), 0);
    assert_near(ground_at(XYZ(100, 200, 60)), 51, 0);
    assert_near(ground_at(XYZ(98, 200, 60)), 50, 0);
    assert_true(is_blocked(XYZ(101, 201, 60), XYZ(101, 201, 40)));

    const sl_tfrag_block *block = loaded_scene()->tfrag_blocks;
    assert_memory_equal(block->spheres, ((float[]){100, 200, 50, 6}), sizeof(float[4]));
    assert_memory_equal(block->corners,
                        ((float[]){96, 196, 49, 104, 204, 51, -1, -2048, 2047.9375F}),
                        sizeof(float[9]));
    assert_int_equal(block->mini_spheres.count, 2);
    assert_memory_equal(block->mini_spheres.spheres + 4, ((float[]){100, 200, 50, 0.5F}),
                        sizeof(float[4]));
    assert_near(block->mini_spheres.distances[1], 25, 0);
    assert_memory_equal(block->mini_spheres.textures, "\0\1", 2);
}

/* Tiers may be absent, or have extra records. Half of the strips have three vertices. */
static raw_tfrag some_tfrag(rng *random) {
    raw_tfrag tfrag = {.texture_count = 1 + (int)rng_below(random, 4)};
    tfrag.base_only = rng_below(random, 2);
    tfrag.mini_count = (int)rng_below(random, 3);
    for (int axis = 0; axis < 3; axis++) {
        tfrag.origin[axis] = (int32_t)rng_below(random, 1 << 22) - (1 << 21);
    }
    size_t positions = 0;
    size_t records = 0;
    for (int tier = 0; tier < 3; tier++) {
        size_t count = tier == 0 || rng_below(random, 2) ? 1 + rng_below(random, 20) : 0;
        for (size_t i = 0; i < count; i++, positions++) {
            for (int axis = 0; axis < 3; axis++) {
                tfrag.positions[positions][axis] = (int16_t)rng_next(random);
            }
            tfrag.records[records++] = (int16_t)(2 * positions);
        }
        tfrag.position_counts[tier] = tfrag.record_counts[tier] = count;
        for (size_t extra = count > 0 ? rng_below(random, 6) : 0; extra > 0; extra--) {
            tfrag.records[records++] = (int16_t)(2 * rng_below(random, positions));
            tfrag.record_counts[tier]++;
        }
        size_t used = 0;
        for (size_t strip = 0, strips = rng_below(random, 9); strip < strips; strip++) {
            size_t length = rng_below(random, 2) ? 3 : 4 + rng_below(random, 10);
            tfrag.strips[2 - tier][strip] = (uint8_t)length;
            for (; length > 0; length--) {
                tfrag.indices[2 - tier][used++] = (uint8_t)rng_below(random, records);
            }
        }
    }
    return tfrag;
}

/* Compares one LOD, in either winding, and returns its number of triangles. */
static size_t assert_lod(const raw_tfrag *tfrag, int lod, const sl_tfrags_result *found) {
    size_t count = 0;
    const uint8_t *indices = tfrag->indices[lod];
    for (const uint8_t *length = tfrag->strips[lod]; *length; indices += *length++) {
        for (size_t first = 0; first + 2 < *length; first++, count++) {
            require(count < found->triangle_count);
            bool matched[3] = {false};
            for (size_t corner = 0; corner < 3; corner++) {
                const int16_t *position =
                    tfrag->positions[tfrag->records[indices[first + corner]] / 2];
                size_t match = 0;
                for (; match < 3; match++) {
                    const float *vertex = &found->vertices[9 * count + 3 * match];
                    if (!matched[match] && 1024.0 * vertex[0] == tfrag->origin[0] + position[0] &&
                        1024.0 * vertex[1] == tfrag->origin[1] + position[1] &&
                        1024.0 * vertex[2] == tfrag->origin[2] + position[2]) {
                        break;
                    }
                }
                require(match < 3);
                matched[match] = true;
            }
        }
    }
    assert_int_equal(found->triangle_count, count);
    assert_int_equal(found->triangle_counts[lod], count);
    return count;
}

static void every_lod_has_the_triangles_of_its_strips(void **state) {
    rng random = rng_seeded(62);
    sl_scratch *scratch;
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL), SL_OK);
    size_t triangles = 0;
    for (int round = 0; round < 100; round++) {
        raw_tfrag tfrags[3];
        for (size_t i = 0; i < COUNT_OF(tfrags); i++) {
            tfrags[i] = some_tfrag(&random);
        }
        bytes file;
        write_block(&file, tfrags, COUNT_OF(tfrags), 20);
        load(save(&file));
        sl_world *world;
        assert_int_equal(sl_world_create(loaded_scene(), &world, NULL), SL_OK);
        for (size_t i = 0; i < COUNT_OF(tfrags) * SL_LOD_COUNT; i++) {
            const raw_tfrag *tfrag = &tfrags[i / SL_LOD_COUNT];
            sl_tfrags_query query = {i / SL_LOD_COUNT, 1, true, (uint32_t)(i % SL_LOD_COUNT)};
            sl_tfrags_result found;
            assert_int_equal(sl_world_tfrags(world, scratch, &query, &found, NULL), SL_OK);
            assert_int_equal(found.base_only[0], tfrag->base_only);
            assert_int_equal(found.mini_sphere_count, tfrag->mini_count);
            triangles += assert_lod(tfrag, (int)query.lod, &found);
        }
        sl_world_release(world);
    }
    sl_scratch_destroy(scratch);
    assert_true(triangles > 5000);
}

static void a_world_file_places_blocks_beside_other_things(void **state) {
    bytes file;
    write_block(&file, &square, 1, 16);
    save(&file);
    write_text("hut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const sl_description *description = load(
        write_json("level.json",
                   "{'version': 1, 'up': 'z', 'files': [{'path': 'hut.obj'}, {'path': 'core.bin'},"
                   " {'path': 'core.bin', 'prefix': 'big ', 'scale': 2}]}"));
    assert_int_equal(description->tfrag_count, 2);
    const sl_tfrag_block_info *big = &description->tfrag_blocks[1];
    assert_string_equal(big->name, "big core");
    assert_string_equal(description->objects[big->first_object.value].name, "big tfrag 0");
    assert_int_equal(big->first_tfrag, 1);
    assert_near(big->lod_base.value, 32, 0);
    assert_near(ground_at(XYZ(200, 400, 200)), 102, 0);
}

static void each_fault_is_named(void **state) {
    bytes file;
    const raw_tfrag tfrags[2] = {square, square};
    const raw_places at = write_block(&file, tfrags, 2, 16);
    const struct {
        size_t offset;
        int value;
        const char *cause;
    } faults[] = {
        {0, 4, "claims 2 tfrags at offset 4"},
        {4, 0, "claims 0 tfrags"},
        {7, 0x7F, "claims 2130706434 tfrags"},
        {11, 0x7F, "its LOD base is inf"},
        {11, 0x4F, "its LOD base is 4.29497e+09"},
        {11, 0xC1, "its LOD base is -16"},
        {at.header + 15, 0x7F,
         "offset 140: not a sound Ratchet & Clank tfrags block: tfrag 1: its sphere is not finite"},
        {at.header + 15, 0xC5, "negative radius"},
        {at.header + 0x13, 0x7F, "its data would begin at"},
        {at.header + 0x13, 0xFF, "its data would begin at offset -"},
        {at.header + 0x15, 1, "list A ends before it begins"},
        {at.header + 0x22, 1, "list D ends before it begins"},
        {at.header + 0x1F, 0x7F, "end of its command lists"},
        {at.header + 0x1D, 0x7F, "end of its textures"},
        {at.header + 0x29, 0x7F, "end of its colours"},
        {at.header + 0x2C, 0x7F, "end of its mini spheres"},
        {at.header + 0x31, 0x7F, "end of its lighting"},
        {at.header + 0x39, 0x7F, "end of its clip corners"},
        {at.header + 0x3C, 6, "counts 6 vertices, but its lists hold 5"},
        {at.header + 0x3D, 3, "counts 3 triangles, but its lists hold 4"},
        {at.lists[0] + 3, 0x14, "list A has the unknown command 0x14"},
        {at.strips[1] - 2, 0, "runs past the end of list C"},
        {at.indices[1] - 3, 0x80, "list C repeats the command 0x6E"},
        {at.strips[1] - 3, 0xC0, "the strips of LOD 1 are missing"},
        {at.strips[0], 0x82, "a strip of LOD 0 has 2 vertices"},
        {at.strips[0], 0x80, "a strip of LOD 0 has 0 vertices"},
        {at.strips[1], 5,
         "a strip of LOD 1 has 5 vertices; it needs at least 3, and 4 indices are left"},
        {at.indices[2] + 1, 5, "a strip uses vertex record 5 of 5"},
        {at.base_records + 6, 1, "vertex record 0 has the address 1;"},
        {at.base_records + 6, 10, "has the address 10; it must be even, and from 0 to 8"},
        {at.base_records + 7, 0xFF, "has the address -256"},
        {at.minis + 3, 0x7F, "a mini sphere is not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        bytes spoilt = file;
        spoilt.data[faults[i].offset] = (uint8_t)faults[i].value;
        assert_refused(save(&spoilt), SL_INVALID, faults[i].cause);
    }
    bytes spoilt = file;
    spoilt.data[at.strips[2] - 2] = 1;
    set_i32(&spoilt, at.strips[2] + 4, 0);
    assert_refused(save(&spoilt), SL_INVALID, "the strips of LOD 2 have no terminator");
    spoilt = file;
    memset(&spoilt.data[at.origin - 4], 0, 20);
    memset(&spoilt.data[at.base_records - 24], 0, 20);
    assert_refused(save(&spoilt), SL_INVALID, "list B needs an origin");
}

static void other_bin_files_are_refused_as_such(void **state) {
    const char *cause = "core.bin: not a Ratchet & Clank tfrags block";
    bytes file = {0};
    assert_refused(save(&file), SL_INVALID, cause);
    put_zeros(&file, 4096);
    assert_refused(save(&file), SL_INVALID, cause);
    file.size = 0;
    for (int i = 0; i < 100; i++) {
        PUT_F32(&file, 1, -1, (float)i);
    }
    assert_refused(save(&file), SL_INVALID, cause);
    /* A header that happens to fit. */
    set_i32(&file, 0, 16);
    set_i32(&file, 4, 1);
    assert_refused(save(&file), SL_INVALID, "not a sound Ratchet & Clank tfrags block");
}

static void damage_and_lack_of_memory_are_survived(void **state) {
    bytes file;
    const raw_tfrag tfrags[2] = {square, square};
    write_block(&file, tfrags, 2, 16);
    assert_int_equal(load_damaged(save(&file), "core.bin", "core.bin", file.data, file.size), 0);
    assert_survives_lack_of_memory(save(&file));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_terrain_from_either_side),
        cmocka_unit_test(every_lod_has_the_triangles_of_its_strips),
        cmocka_unit_test(a_world_file_places_blocks_beside_other_things),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(other_bin_files_are_refused_as_such),
        cmocka_unit_test(damage_and_lack_of_memory_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
