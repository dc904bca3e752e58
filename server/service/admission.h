/* Admitting a request: checking it as a whole, and getting hold of its world and instance. */
#ifndef SL_ADMISSION_H
#define SL_ADMISSION_H

#include "service/call.h"

/* Sets the call's names. Then sets `call->world`, or `call->suspended` if the instance is busy:
 * call again after the waker's call. Whatever the outcome, `*served` is NULL or a reference, and
 * the instance is to be unlocked. */
sl_status sl_admit(sl_call *call, sl_arena *request_arena, sl_served_world **served,
                   sl_error *error);

#endif
