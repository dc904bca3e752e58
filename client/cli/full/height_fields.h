/* Fetching a served world's height fields, as a scene has them. */
#ifndef CLI_HEIGHT_FIELDS_H
#define CLI_HEIGHT_FIELDS_H

#include "command.h"

typedef struct cli_height_field {
    /* It lives in the run's pool. NULL if the object's triangles have surfaces or translucency of
     * their own, which samples cannot tell. */
    const sl_height_field *field;
    uint16_t surface;
} cli_height_field;

/* `known` is NULL, or the same field as it was fetched for another object. */
sl_status cli_fetch_height_field(cli_run *run, int32_t object, const sl_height_field *known,
                                 cli_height_field *fetched, sl_error *error);

#endif
