/* Between an sl_scene and the bytes of a Scene message, which an upload sends in slices. On a pipe,
 * put them in a frame. Nothing is lost, except that empty text comes back as NULL. */
#ifndef SL_SCENE_CODEC_H
#define SL_SCENE_CODEC_H

#include "message.h"

#include <sightline/scene.h>

enum {
    SL_PLACEMENT_VALUES = 12,
    SL_SCENE_BYTES = INT32_MAX, /* The most that protobuf allows in a message. */
};

/* Appends the encoding, or on failure nothing. An array that several meshes share is written once.
 */
sl_status sl_scene_encode(const sl_scene *scene, sl_buffer *output, sl_error *error);

typedef void sl_scene_sink(void *context, const uint8_t *bytes, size_t size);

/* Passes on the same encoding a piece at a time, so it needs little memory and has no limit on its
 * size. sl_scene_decode reads any size, though other protobuf libraries do not. */
sl_status sl_scene_stream(const sl_scene *scene, sl_scene_sink *sink, void *context,
                          sl_error *error);

/* The scene lives in the arena. Any bytes are safe: each of its arrays is as long as it says. What
 * they hold is left for sl_world_create to judge. */
sl_status sl_scene_decode(const uint8_t *bytes, size_t size, sl_arena *arena, sl_scene *scene,
                          sl_error *error);

#endif
