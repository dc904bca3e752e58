/* Game engines' coordinates. An exporter converts a level to its format's right-handed axes and its
 * unit, and this converts it back, as the engine's own importer would. */
#ifndef SL_ENGINES_H
#define SL_ENGINES_H

#include "draft.h"

#define SL_ENGINE_NAMES "none unity unreal godot" /* As sl_engine. */

sl_axis sl_engine_up(sl_engine engine);

/* The default, in the engine's unit. */
float sl_engine_tolerance(sl_engine engine);

/* The placement for a mesh file. A file that declares no unit, and so has 0, is taken to be in the
 * engine's. NULL when memory ran out. */
const double *sl_engine_conversion(sl_draft *draft, sl_engine engine, sl_axis file_up,
                                   double metres_per_unit);

/* Converts a mesh file that is served alone. */
void sl_engine_convert(sl_draft *draft);

#endif
