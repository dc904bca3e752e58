#include "math/vector_path.h"

#include "fail.h"
#include "math/kernel.h"

#include <stdlib.h>
#include <string.h>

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

sl_status sl_choose_vector_path(sl_vector_path wanted, sl_vector_path *chosen, sl_error *error) {
    if (wanted == SL_VECTOR_AUTO) {
        SL_TRY(path_from_environment(&wanted, error));
    }
    if (wanted == SL_VECTOR_AUTO) {
        for (wanted = SL_VECTOR_AVX512; !sl_machine_has(wanted);) {
            wanted--;
        }
    }
    if (!sl_machine_has(wanted)) {
        return SL_FAIL(error, SL_UNSUPPORTED, "this machine lacks the %s vector path",
                       sl_vector_path_name(wanted));
    }
    *chosen = wanted;
    return SL_OK;
}
