/* A file through its reader. What loads is built and queried, and sometimes exported and read back.
 *
 *     fuzz_reader --write=FILE --load=FILE [libFuzzer's arguments]
 *
 * Each input is written to the first file. The second is the same, or one that refers to it. */
#include "fuzz_assert.h"
#include "libfuzzer.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum {
    POINTS = 8,
    FF7_BLOCK_BYTES = 0xB800,
    FF7_BLOCKS = 4,
    MAX_BUILT_TRIANGLES = 1 << 14, /* A few bytes can ask for millions, which only wastes time. */
};

static const char *written_path;
static const char *loaded_path;
static sl_scratch *scratch;

int LLVMFuzzerInitialize(int *argument_count, char ***arguments) {
    for (int i = 1; i < *argument_count; i++) {
        const char *argument = (*arguments)[i];
        written_path = strncmp(argument, "--write=", 8) == 0 ? argument + 8 : written_path;
        loaded_path = strncmp(argument, "--load=", 7) == 0 ? argument + 7 : loaded_path;
    }
    FUZZ_ASSERT(written_path && loaded_path);
    FUZZ_ASSERT(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) == SL_OK);
    return 0;
}

static void query(const sl_world *world) {
    sl_box box = sl_world_describe(world)->bounds;
    float points[3 * POINTS];
    for (int i = 0; i < 3 * POINTS; i++) {
        points[i] = box.min[i % 3] + (box.max[i % 3] - box.min[i % 3]) * (float)(i * i % 11) / 10;
    }
    sl_sight_query line = {
        .origins = points, .targets = points + 3 * POINTS / 2, .count = POINTS / 2};
    sl_sight_result sight;
    uint8_t there[POINTS / 2];
    FUZZ_ASSERT(sl_world_sight(world, scratch, &line, &sight, NULL) == SL_OK);
    memcpy(there, sight.statuses, sizeof there);
    sl_sight_query back = {
        .origins = line.targets, .targets = line.origins, .count = line.count, .hits = true};
    FUZZ_ASSERT(sl_world_sight(world, scratch, &back, &sight, NULL) == SL_OK);
    FUZZ_ASSERT(memcmp(there, sight.statuses, sizeof there) == 0);

    sl_ground_query floors = {
        .points = points, .count = POINTS, .pick = SL_PICK_ALL, .normals = true, .ids = true};
    FUZZ_ASSERT(sl_world_ground(world, scratch, &floors, &(sl_ground_result){0}, NULL) == SL_OK);

    sl_views_query views = {
        .cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = POINTS, .eyes = points}};
    FUZZ_ASSERT(sl_world_views(world, scratch, &views, &(sl_views_result){0}, NULL) == SL_OK);
    FUZZ_ASSERT(sl_world_clip(world, scratch, &(sl_clip_query){.camera.forward = {1, 0, 0}},
                              &(sl_clip_result){0}, NULL) == SL_OK);
}

static void export_and_read_back(const sl_scene *scene) {
    sl_scene *copy = NULL;
    sl_error error;
    if (sl_scene_write(scene, "exported.obj", &(sl_write_options){.overwrite = true}, NULL) !=
        SL_OK) {
        return;
    }
    if (sl_scene_read("exported.json", NULL, &copy, &error) != SL_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    FUZZ_ASSERT(copy && copy->object_count == scene->object_count &&
                copy->cluster_count == scene->cluster_count &&
                copy->portal_count == scene->portal_count);
    sl_scene_destroy(copy);
    remove("exported.obj");
    remove("exported.json");
}

static size_t count_triangles(const sl_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        count += scene->objects[i].mesh.triangle_count;
    }
    return count;
}

/* A PNG chunk with a wrong checksum never gets past libpng, so changed ones get the right one. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    size = LLVMFuzzerMutate(bytes, size, max_size);
    bool mend = size > 8 && memcmp(bytes, "\x89PNG", 4) == 0 && seed % 16 != 0;
    for (size_t at = 8; mend && size - at >= 12;) {
        uint32_t word;
        memcpy(&word, bytes + at, 4);
        uint32_t length = ntohl(word);
        if (length > size - at - 12) {
            break;
        }
        word = htonl((uint32_t)crc32(0, bytes + at + 4, length + 4));
        memcpy(bytes + at + 8 + length, &word, 4);
        at += length + 12;
    }
    return size;
}

/* An FF7 world map has a fixed size, so there the input is one block, padded and repeated. */
static void write_input(const uint8_t *bytes, size_t size) {
    static uint8_t block[FF7_BLOCK_BYTES];
    bool is_map = strstr(written_path, ".map") != NULL;
    if (is_map) {
        memset(block, 0, sizeof block);
        bytes = memcpy(block, bytes, size < sizeof block ? size : sizeof block);
        size = sizeof block;
    }
    remove(written_path); /* Overwriting a file makes some file systems wait for the disk. */
    FILE *file = fopen(written_path, "wb");
    FUZZ_ASSERT(file);
    for (int i = 0; i < (is_map ? FF7_BLOCKS : 1); i++) {
        FUZZ_ASSERT(fwrite(bytes, 1, size, file) == size);
    }
    FUZZ_ASSERT(fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    write_input(bytes, size);
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_error error = {0};
    sl_status status = sl_scene_read(loaded_path, NULL, &scene, &error);
    if (status == SL_OK && count_triangles(scene) <= MAX_BUILT_TRIANGLES) {
        status = sl_world_create(scene, &world, &error);
    }
    FUZZ_ASSERT(status == SL_OK || (error.status == status && strstr(error.message, ": ")));
    if (world) {
        query(world);
        if (sl_world_describe(world)->hash % 8 == 0) {
            export_and_read_back(scene);
        }
    }
    sl_world_release(world);
    sl_scene_destroy(scene);
    return 0;
}
