#include "api/handles.h"
#include "fail.h"
#include "math/vector_path.h"

#include <stdlib.h>

sl_status sl_scratch_create(sl_vector_path path, sl_scratch **scratch, sl_error *error) {
    *scratch = NULL;
    SL_TRY(sl_choose_vector_path(path, &path, error));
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
