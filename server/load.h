/* Loading the worlds that the command line names. */
#ifndef SL_LOAD_H
#define SL_LOAD_H

#include "service/registry.h"

#include <sightline/formats.h>

/* Reads [NAME=]FILE, builds its world and adds it at the end of the registry. */
sl_status sl_load_world(sl_registry *registry, const char *argument, const sl_read_options *options,
                        sl_error *error);

#endif
