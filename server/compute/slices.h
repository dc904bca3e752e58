/* A large @sliced operation, answered in slices so that several threads can share it.
 *
 * A slice is answered by the operation's own handler. Items do not depend on each other, so the
 * joined result is the same however they were sliced. */
#ifndef SL_SLICES_H
#define SL_SLICES_H

#include "service/call.h"

/* Gives what sl_call_run would, for any operation, and slices it if that may help. */
sl_status sl_slices_run(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                        sl_any_result *result, sl_error *error);

#endif
