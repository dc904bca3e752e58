#include "api/handles.h"
#include "fail.h"
#include "math/kernel.h"

#include <stdlib.h>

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
    if (path == SL_VECTOR_AUTO) {
        for (path = SL_VECTOR_AVX512; !sl_machine_has(path);) {
            path--;
        }
    }
    if (!sl_machine_has(path)) {
        return SL_FAIL(error, SL_UNSUPPORTED, "this machine lacks the %s vector path",
                       sl_vector_path_name(path));
    }
    *scratch = calloc(1, sizeof **scratch);
    if (!*scratch) {
        return SL_FAIL_MEMORY(error);
    }
    (*scratch)->path = path;
    return SL_OK;
}

sl_vector_path sl_scratch_vector_path(const sl_scratch *scratch) {
    return scratch->path;
}

uint64_t sl_scratch_steps(const sl_scratch *scratch) {
    return scratch->work.steps;
}

void sl_scratch_set_checkpoint(sl_scratch *scratch, uint64_t interval, sl_checkpoint *checkpoint,
                               void *context) {
    sl_work *work = &scratch->work;
    work->checkpoint = checkpoint;
    work->checkpoint_context = context;
    work->interval = interval;
    work->next_checkpoint = work->steps + interval;
}

void sl_scratch_set_spreader(sl_scratch *scratch, sl_spreader *spreader, void *context) {
    scratch->spreader = spreader;
    scratch->spreader_context = context;
}

sl_status sl_call_end(const sl_scratch *scratch, sl_status status, void *result,
                      size_t result_bytes, sl_error *error) {
    if (sl_work_is_stopped(&scratch->work)) {
        status = SL_FAIL(error, scratch->work.stop.status, "%s", scratch->work.stop.message);
    }
    if (status != SL_OK && result) {
        memset(result, 0, result_bytes);
    }
    return status;
}
