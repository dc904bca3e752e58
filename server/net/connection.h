/* One connection: reading requests, answering them a turn at a time, and writing replies. */
#ifndef SL_CONNECTION_H
#define SL_CONNECTION_H

#include "net/turns.h"

/* Takes over a connected socket that does not block, and which the set has already counted. */
void sl_connection_open(sl_connections *owner, int descriptor);

/* From now on it answers only what has already arrived, and then closes. */
void sl_connection_drain(sl_connection *connection);

/* Closes it at once, whatever is unanswered or unsent. */
void sl_connection_abort(sl_connection *connection, const sl_error *cause);

/* False if the thread has handed the loop over. */
bool sl_connection_take_turn(sl_connection *connection);

/* Ends the turn in which that happened. It is for the thread that took the loop. */
void sl_connection_suspend(sl_connection *connection);

#endif
