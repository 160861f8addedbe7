// The passes along one axis and the store on the CPU, compiled for 32-bit costs.
#include <stdint.h>

typedef uint32_t cost_t;
#define FOR_COST(name) name##_32

#include "distance/cpu/envelope_template.h"
#include "distance/cpu/store_template.h"
#include "distance/cpu/sweep_template.h"
