// Stage 4 of the distance transform on the CPU, compiled for 32-bit costs.
#include <stdint.h>

typedef uint32_t cost_t;
#define SOLVE_BAND xa_distance_solve_narrow_band

#include "distance/cpu/tiles_template.h"
