/* Uploading and unloading worlds. */
#include "batch.h"
#include "codec/scene.h"
#include "fail.h"

enum {
    /* Small enough that taking one in does not hold up the daemon's other clients. */
    SLICE_BYTES = 256 << 10
};

static sl_status send_slices(sl_client *client, sl_batch *batch, const char *world,
                             const sl_buffer *bytes, int timeout_ms, uint64_t *hash,
                             sl_error *error) {
    size_t total = sl_buffer_size(bytes);
    for (size_t offset = 0; offset < total; offset += SLICE_BYTES) {
        sl_upload_slice slice = {total, offset, sl_buffer_front(bytes) + offset,
                                 total - offset < SLICE_BYTES ? total - offset : SLICE_BYTES};
        sl_upload_result result;
        sl_batch_reset(batch, world);
        size_t index = sl_batch_add(batch, &sl_upload_operation, &slice);
        SL_TRY(sl_client_call(client, batch, timeout_ms, error));
        SL_TRY(sl_batch_get(batch, index, &sl_upload_operation, &result, error));
        if (hash) {
            *hash = result.hash;
        }
    }
    return SL_OK;
}

sl_status sl_client_upload(sl_client *client, const char *world, const sl_scene *scene,
                           int timeout_ms, uint64_t *hash, sl_error *error) {
    sl_batch *batch = NULL;
    SL_TRY(sl_batch_create(&batch, error));
    sl_buffer bytes = {0};
    sl_status status = sl_scene_encode(scene, &bytes, error);
    if (status == SL_OK) {
        status = send_slices(client, batch, world, &bytes, timeout_ms, hash, error);
    }
    sl_buffer_free(&bytes);
    sl_batch_destroy(batch);
    return status;
}

sl_status sl_client_unload(sl_client *client, const char *world, int timeout_ms, sl_error *error) {
    sl_batch *batch = NULL;
    SL_TRY(sl_batch_create(&batch, error));
    sl_batch_reset(batch, world);
    size_t index = sl_batch_add(batch, &sl_unload_operation, NULL);
    sl_status status = sl_client_call(client, batch, timeout_ms, error);
    if (status == SL_OK) {
        status = sl_batch_get_status(batch, index, error);
    }
    sl_batch_destroy(batch);
    return status;
}
