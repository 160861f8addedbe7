// Arithmetic in cost_t, the unsigned type that the including file has chosen. That file also
// defines FOR_COST(name), which adds the type's width to the name of a function.
#ifndef XA_DISTANCE_CPU_COSTS_TEMPLATE_H
#define XA_DISTANCE_CPU_COSTS_TEMPLATE_H

#include "distance/cpu/passes.h"

XA_INLINE cost_t least(cost_t a, cost_t b)
{
    return a < b ? a : b;
}

XA_INLINE cost_t cost_along(xa_axis_weights weights, uint32_t offset)
{
    return ((cost_t)weights.square * offset + (cost_t)weights.linear) * offset;
}

#endif
