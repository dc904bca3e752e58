#include "base/scratch.h"

#include "fail.h"
#include "queries/character/walking.h"

#include <stdlib.h>

#define KERNELS(path, suffix)                                                                      \
    { path, sl_block_##suffix, sl_hit_##suffix, sl_ground_##suffix, sl_floors_##suffix }

/* Narrowest first. */
static const sl_kernels all_kernels[] = {
    KERNELS(SL_VECTOR_PORTABLE, portable),
#ifdef __x86_64__
    KERNELS(SL_VECTOR_AVX2, avx2),
    KERNELS(SL_VECTOR_AVX512, avx512),
#endif
};

static bool machine_has(sl_vector_path path) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if (path != SL_VECTOR_PORTABLE) {
        return avx2 && (path == SL_VECTOR_AVX2 || avx512);
    }
#endif
    return path == SL_VECTOR_PORTABLE;
}

const char *sl_vector_path_name(sl_vector_path path) {
    static const char *const names[] = {"auto", "portable", "avx2", "avx512"};
    return (size_t)path < sizeof names / sizeof *names ? names[path] : "unknown";
}

static sl_status path_from_environment(sl_vector_path *path, sl_error *error) {
    const char *name = getenv("SIGHTLINE_VECTOR");
    for (*path = SL_VECTOR_AUTO; *path <= SL_VECTOR_AVX512; ++*path) {
        if (!name || !*name || strcmp(name, sl_vector_path_name(*path)) == 0) {
            return SL_OK;
        }
    }
    return SL_FAIL(error, SL_INVALID,
                   "SIGHTLINE_VECTOR is \"%.40s\"; it must be auto, portable, avx2 or avx512",
                   name);
}

sl_status sl_scratch_create(sl_vector_path path, sl_scratch **scratch, sl_error *error) {
    *scratch = NULL;
    if (path == SL_VECTOR_AUTO) {
        SL_TRY(path_from_environment(&path, error));
    }
    const sl_kernels *kernels = NULL;
    for (size_t i = 0; i < sizeof all_kernels / sizeof *all_kernels; i++) {
        if (machine_has(all_kernels[i].path) &&
            (path == SL_VECTOR_AUTO || path == all_kernels[i].path)) {
            kernels = &all_kernels[i];
        }
    }
    if (!kernels) {
        return SL_FAIL(error, SL_UNSUPPORTED, "this machine lacks the %s vector path",
                       sl_vector_path_name(path));
    }
    *scratch = calloc(1, sizeof **scratch);
    if (!*scratch) {
        return SL_FAIL_MEMORY(error);
    }
    (*scratch)->kernels = kernels;
    return SL_OK;
}

void sl_scratch_destroy(sl_scratch *scratch) {
    if (!scratch) {
        return;
    }
    sl_columns_free(&scratch->columns);
    free(scratch->lists.objects.items);
    free(scratch->lists.clusters.items);
    free(scratch->lists.movers.items);
    sl_sparse_set_free(&scratch->shut);
    sl_sparse_set_free(&scratch->named_doors);
    free(scratch->facets.items);
    sl_sparse_set_free(&scratch->surfaces);
    free(scratch->floors.items);
    sl_traversal_free(&scratch->walk);
    sl_sparse_set_free(&scratch->starts);
    sl_sparse_set_free(&scratch->clusters);
    sl_sparse_set_free(&scratch->objects);
    sl_sparse_set_free(&scratch->movers);
    free(scratch->pieces.items);
    sl_sparse_set_free(&scratch->shown);
    free(scratch->tfrags.items);
    free(scratch->modes.items);
    free(scratch->lods.items);
    sl_walking_free(scratch->walking);
    free(scratch);
}

sl_vector_path sl_scratch_vector_path(const sl_scratch *scratch) {
    return scratch->kernels->path;
}

uint64_t sl_scratch_steps(const sl_scratch *scratch) {
    return scratch->wave.steps + scratch->walk.steps;
}
