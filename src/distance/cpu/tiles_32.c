// Stage 4 of the distance transform on the CPU, compiled for 32-bit costs.
#include <stdint.h>

typedef uint32_t cost_t;
#define FOR_COST(name) name##_32

#include "distance/cpu/tiles_template.h"
