/* Random changes to any message of the schema, made through its descriptor. Most values are ones
 * that a client of the sample world might send, and a few are at the ends of their ranges. */
#ifndef TEST_MUTATE_H
#define TEST_MUTATE_H

#include "message.h"
#include "support/random.h"

/* The arena must not run out. */

ProtobufCMessage *random_message(rng *random, sl_arena *arena,
                                 const ProtobufCMessageDescriptor *type);

/* Sets, clears or extends one field, at any depth. */
void mutate_message(rng *random, sl_arena *arena, ProtobufCMessage *message);

/* Changes the scene inside an upload of one slice. False if it holds none. */
bool mutate_upload(rng *random, sl_arena *arena, Sightline__V1__Upload *upload);

#endif
