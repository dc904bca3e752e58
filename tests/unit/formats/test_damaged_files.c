/* The small files of tests/files: cut short, damaged, and read with too little memory. */
#include "allocations.h"
#include "bytes.h"
#include "loading.h"

typedef struct copy {
    const char *path;
    bytes contents;
} copy;

static copy copy_of(const char *name) {
    char path[1000];
    snprintf(path, sizeof path, SIGHTLINE_SOURCE_DIR "/tests/files/%s", name);
    FILE *file = fopen(path, "rb");
    require(file);
    copy made = {0};
    made.contents.size = fread(made.contents.data, 1, sizeof made.contents.data, file);
    assert_true(feof(file));
    fclose(file);
    made.path = write_file(name, made.contents.data, made.contents.size);
    return made;
}

/* A file that is cut short loads only if all that it has lost is its last few bytes. */
static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    static const struct {
        const char *name;
        size_t spare_bytes;
    } files[] = {
        {"meshopt.glb", 0},   {"instanced.gltf", 1},
        {"skinned.gltf", 1},  {"sparse-strided.gltf", 1},
        {"geometric.fbx", 1}, {"binary.fbx", 25},
        {"hole.dae", 1},      {"skinned.dae", 1},
        {"strips.ply", 1},    {"newline.ply", 0},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *name = files[i].name;
        copy file = copy_of(name);
        assert_in_range(load_damaged(file.path, name, name, file.contents.data, file.contents.size),
                        0, files[i].spare_bytes);
    }
}

/* Not Collada or Draco, whose libraries do not always recover. */
static void running_out_of_memory_fails_cleanly(void **state) {
    static const char *const names[] = {
        "meshopt.glb", "instanced.gltf", "skinned.gltf", "sparse-strided.gltf", "geometric.fbx",
        "binary.fbx",  "strips.ply",     "plain.gltf",   "centimetres.fbx",     "mixed-units.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_survives_lack_of_memory(copy_of(names[i]).path);
    }
    write_file("floats.r32", (const float[16]){1, 2, NAN, 4, 5, 6}, 16 * sizeof(float));
    assert_survives_lack_of_memory(copy_of("floats.json").path);
    write_text("panes.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\nusemtl glass\nf 1 3 2\n");
    assert_survives_lack_of_memory(write_json(
        "panes.json", "{'version': 1, 'surfaces': ['mud'], 'files': [{'path': 'panes.obj', "
                      "'overrides': [{'material': 'glass', 'blocks_sight': false}]}]}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
