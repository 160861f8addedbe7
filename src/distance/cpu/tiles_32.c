#include <stdint.h>

typedef uint32_t cost_t;
#define SOLVE_BAND xa_distance_solve_narrow_band

#include "distance/cpu/tiles_template.h"
