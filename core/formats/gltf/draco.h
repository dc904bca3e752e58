/* Draco's decoder, which has no C interface of its own. */
#ifndef SL_DRACO_H
#define SL_DRACO_H

#include "common/scalars.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its values are in the host's byte order, and last as long as the mesh. */
typedef struct sl_draco_values {
    const uint8_t *data; /* NULL if there are none. */
    size_t stride;
    size_t count;
    size_t width;
    sl_scalar type;
} sl_draco_values;

typedef struct sl_draco_mesh sl_draco_mesh;

/* NULL if the bytes are no mesh, or if memory ran out. */
sl_draco_mesh *sl_draco_decode(const uint8_t *bytes, size_t size, bool *out_of_memory);

void sl_draco_destroy(sl_draco_mesh *mesh);

/* Three for each triangle. */
sl_draco_values sl_draco_indices(const sl_draco_mesh *mesh);

/* One for each vertex. */
sl_draco_values sl_draco_attribute(const sl_draco_mesh *mesh, uint32_t id);

#ifdef __cplusplus
}
#endif

#endif
