/* Buffers and their views. A buffer is loaded only if geometry needs it. */
#include "base64.h"
#include "gltf.h"

#include "common/input.h"

#include <limits.h>
#include <meshoptimizer.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_MESHOPT_RATIO = 64, /* Its codecs spend at least 2 bits on 16 bytes. */
    MAX_MESHOPT_STRIDE = 256,
    LONG_BASE64 = 256,
};

#define BASE64_MARK ";base64,"

/* The next long run that ends a string and has no escapes. Without one, it is empty and at `end`.
 */
static const char *find_base64(const char *text, const char *end, size_t *length) {
    while (text < end && (text = memchr(text, ';', (size_t)(end - text)))) {
        if (strncmp(text++, BASE64_MARK, strlen(BASE64_MARK)) != 0) {
            continue;
        }
        const char *digits = text - 1 + strlen(BASE64_MARK);
        *length = strcspn(digits, "\"\\\n");
        text = digits + *length;
        if (*length >= LONG_BASE64 && text < end && *text == '"') {
            return digits;
        }
    }
    *length = 0;
    return end;
}

sl_gltf_bytes sl_gltf_shorten_text(sl_gltf *gltf) {
    const char *start = (const char *)gltf->text.data;
    const char *end = start + gltf->text.size;
    char *copy = sl_gltf_allocate(gltf, gltf->text.size + 1, 1);
    size_t size = 0;
    for (const char *text = start; copy && text < end;) {
        size_t length;
        const char *digits = find_base64(text, end, &length);
        memcpy(copy + size, text, (size_t)(digits - text));
        size += (size_t)(digits - text);
        size += length ? (size_t)snprintf(copy + size, length, "@%td", digits - start) : 0;
        text = digits + length;
    }
    return (sl_gltf_bytes){(const uint8_t *)copy, size};
}

static sl_gltf_bytes decode_data_uri(sl_gltf *gltf, const sl_json *buffer, const char *uri) {
    const char *text = strstr(uri, BASE64_MARK);
    text = text ? text + strlen(BASE64_MARK) : uri;
    size_t offset = *text == '@' ? strtoull(text + 1, NULL, 10) : SIZE_MAX;
    text = offset < gltf->text.size ? (const char *)gltf->text.data + offset : text;
    const char *end = text + strcspn(text, "=\"");
    uint8_t *bytes = sl_gltf_allocate(gltf, (size_t)(end - text) / 4 + 1, 3);
    size_t size = 0;
    if (bytes && !sl_base64_decode(text, (size_t)(end - text), bytes, &size)) {
        sl_json_fail(buffer, "uri", SL_INVALID, "its data is not base64");
        return (sl_gltf_bytes){0};
    }
    return (sl_gltf_bytes){bytes, size};
}

/* A URI should be escaped, as in "my%20level.bin", and relative. But many writers give the file's
 * plain name, and some its path on their own machine, whose leading folders are then dropped. */
static const char *find_file(sl_draft *draft, const char *uri) {
    const char *spellings[] = {uri, sl_uri_decode(draft, uri)};
    for (int i = 0; i < 2; i++) {
        if (access(sl_path_beside(draft, spellings[i]), F_OK) == 0) {
            return sl_path_beside(draft, spellings[i]);
        }
    }
    const char *rest = strlen(uri) < PATH_MAX ? spellings[1] : "";
    while ((rest = strpbrk(rest, "/\\"))) {
        rest += strspn(rest, "/\\");
        if (access(sl_path_beside(draft, rest), F_OK) == 0) {
            return sl_path_beside(draft, rest);
        }
    }
    return sl_path_beside(draft, spellings[1]);
}

static sl_gltf_bytes load_file(sl_gltf *gltf, const sl_json *buffer, const char *uri) {
    sl_draft *draft = gltf->draft;
    const char *path = find_file(draft, uri);
    const char *source = sl_draft_text(draft, "%s: %.200s", sl_json_source(buffer), uri);
    sl_bytes file =
        sl_input_load(&draft->options, &draft->error, path, source, SL_MAX_MESH_FILE_MEBIBYTES);
    const uint8_t *data = file.data ? sl_pool_adopt(&gltf->pool, file.data, file.size + 1) : NULL;
    sl_allocated(&draft->error, data != NULL);
    return (sl_gltf_bytes){data, file.size};
}

static sl_gltf_bytes load_buffer(sl_gltf *gltf, const sl_json *buffer) {
    const char *uri = json_string_value(json_object_get(buffer->value, "uri"));
    if (uri && *uri) {
        return strncasecmp(uri, "data:", 5) == 0 ? decode_data_uri(gltf, buffer, uri)
                                                 : load_file(gltf, buffer, uri);
    }
    if (buffer->index > 0 || !gltf->binary_chunk.data) {
        sl_json_fail(buffer, NULL, SL_INVALID, "has no \"uri\", and is not a .glb's binary chunk");
    }
    return gltf->binary_chunk;
}

/* The part of a buffer that a view, or its compressed form, names. */
static sl_gltf_bytes slice(sl_gltf *gltf, const sl_json *node) {
    sl_json_require(node, "buffer");
    size_t offset = sl_gltf_size(node, "byteOffset");
    size_t size = sl_gltf_size(node, "byteLength");
    sl_json buffer = sl_gltf_follow(&gltf->buffers, node, "buffer");
    if (!buffer.value) {
        return (sl_gltf_bytes){0};
    }
    sl_gltf_bytes *whole = &gltf->loaded_buffers[buffer.index];
    *whole = whole->data ? *whole : load_buffer(gltf, &buffer);
    if (offset + size > whole->size) {
        sl_json_fail(node, NULL, SL_INVALID,
                     "ends at byte %zu, but its buffer has %zu; the file may be cut short",
                     offset + size, whole->size);
    }
    return sl_ok(&gltf->draft->error) ? (sl_gltf_bytes){whole->data + offset, size}
                                      : (sl_gltf_bytes){0};
}

static sl_gltf_bytes decode_meshopt(sl_gltf *gltf, const sl_json *node) {
    enum {
        ATTRIBUTES,
        TRIANGLES,
        INDICES
    };
    enum {
        NONE,
        OCTAHEDRAL,
        QUATERNION,
        EXPONENTIAL
    };
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

    sl_gltf_bytes packed = slice(gltf, node);
    size_t count = sl_gltf_size(node, "count");
    size_t stride = (size_t)sl_json_whole(node, "byteStride", 1, MAX_MESHOPT_STRIDE, 1);
    int mode = sl_json_choice(node, "mode", "ATTRIBUTES TRIANGLES INDICES", ATTRIBUTES);
    int filter = sl_json_choice(node, "filter", "NONE OCTAHEDRAL QUATERNION EXPONENTIAL", NONE);
    /* The library asserts these. */
    bool fits = mode == ATTRIBUTES ? stride % 4 == 0 && (filter != OCTAHEDRAL || stride <= 8) &&
                                         (filter != QUATERNION || stride == 8)
                                   : (stride == 2 || stride == 4) && filter == NONE &&
                                         (mode == INDICES || count % 3 == 0);
    if (!fits || count * stride > MAX_MESHOPT_RATIO * packed.size) {
        sl_json_fail(node, NULL, SL_INVALID, "its count or stride does not suit its data");
    }
    uint8_t *bytes = sl_gltf_allocate(gltf, count, stride);
    if (!bytes || decoders[mode](bytes, count, stride, packed.data, packed.size) != 0) {
        sl_json_fail(node, NULL, SL_INVALID, "its data is damaged");
        return (sl_gltf_bytes){0};
    }
    if (filter != NONE) {
        filters[filter](bytes, count, stride);
    }
    return (sl_gltf_bytes){bytes, count * stride};
}

sl_gltf_bytes sl_gltf_view(sl_gltf *gltf, const sl_json *node, size_t *stride) {
    sl_json_require(node, "bufferView");
    sl_json view = sl_gltf_follow(&gltf->views, node, "bufferView");
    if (!view.value) {
        return (sl_gltf_bytes){0};
    }
    if (stride) {
        *stride = (size_t)sl_json_whole(&view, "byteStride", 0, UINT16_MAX, 0);
    }
    sl_json extensions = sl_json_member(&view, "extensions");
    sl_json compressed = sl_json_member(&extensions, "EXT_meshopt_compression");
    if (!compressed.value) {
        return slice(gltf, &view);
    }
    sl_gltf_bytes *decoded = &gltf->decoded_views[view.index];
    *decoded = decoded->data ? *decoded : decode_meshopt(gltf, &compressed);
    return *decoded;
}
