/* What last answered a client under each name, so that it can tell its caller of a change. */
#ifndef SL_ACQUAINTANCE_H
#define SL_ACQUAINTANCE_H

#include "batch.h"

/* Notes the reply of a batch, and returns sl_change bits. `known` begins empty. */
unsigned sl_acquaintance_update(sl_buffer *known, const sl_batch *batch);

#endif
