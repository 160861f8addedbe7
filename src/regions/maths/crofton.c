// The weights of crofton.h. By symmetry, the shares are found among the directions that have no
// negative coordinate. One of those is named by its *axes*: a bit for each coordinate that is not
// 0.
#include "regions/maths/crofton.h"

#include "regions/maths/angles.h"
#include "regions/maths/neighbours.h"

enum { ALL_AXES = 7, MAX_CORNERS = 16 };

typedef struct vector {
    double x, y, z;
} vector;

// A convex polygon on the unit sphere.
typedef struct polygon {
    vector corners[MAX_CORNERS];
    int count;
} polygon;

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector blend(double s, vector a, double t, vector b)
{
    return (vector){s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z};
}

static vector unit(vector a)
{
    return blend(1 / sqrt(dot(a, a)), a, 0, a);
}

static vector step_along(int axes, const double spacing[3])
{
    return (vector){(axes & 1) * spacing[0], (axes >> 1 & 1) * spacing[1],
                    (axes >> 2) * spacing[2]};
}

// The part on the side to which `normal` points.
static polygon clipped(const polygon* whole, vector normal)
{
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count && part.count + 2 <= MAX_CORNERS; i++) {
        const vector a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        const double from = dot(a, normal), to = dot(b, normal);
        if (from >= 0)
            part.corners[part.count++] = a;
        if ((from > 0 && to < 0) || (from < 0 && to > 0))
            part.corners[part.count++] = unit(blend(to / (to - from), a, from / (from - to), b));
    }
    return part;
}

// A triangle of unit vectors has tan(Ω / 2) = a · (b × c) / (1 + a · b + b · c + c · a).
static double solid_angle(const polygon* shape)
{
    double sum = 0;
    for (int i = 2; i < shape->count; i++) {
        const vector a = shape->corners[0], b = shape->corners[i - 1], c = shape->corners[i];
        const vector cross = {b.y * c.z - b.z * c.y, b.z * c.x - b.x * c.z, b.x * c.y - b.y * c.x};
        sum += 2 * xa_angle(dot(a, cross), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum;
}

// The part of the first octant that is nearest to a direction.
static double share_of_octant(int axes, const double spacing[3])
{
    polygon cell = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 3};
    const vector own = unit(step_along(axes, spacing));
    for (int other = 1; other <= ALL_AXES; other++)
        if (other != axes)
            cell = clipped(&cell, blend(1, own, -1, unit(step_along(other, spacing))));
    return solid_angle(&cell) / (XA_PI / 2);
}

// The same of the first quadrant, where the diagonal gets half whatever its angle.
static double share_of_quadrant(int axes, const double spacing[3])
{
    const double diagonal = xa_angle(spacing[1], spacing[0]) / (XA_PI / 2);
    return axes == 1 ? diagonal / 2 : axes == 2 ? (1 - diagonal) / 2 : 0.5;
}

void xa_crofton_weights(const double spacing[3], bool of_volume,
                        double weights[XA_EARLIER_NEIGHBOURS])
{
    const double pixel = spacing[0] * spacing[1] * (of_volume ? spacing[2] : 1);
    for (int i = 0; i < XA_EARLIER_NEIGHBOURS; i++) {
        const xa_voxel to = xa_neighbour((xa_voxel){0}, i);
        const int axes = (to.x != 0) | (to.y != 0) << 1 | (to.z != 0) << 2;
        const double mirror_images = 1 << (xa_axes_apart(i) - 1);
        const double share = of_volume ? 4 * share_of_octant(axes, spacing)
                             : to.z    ? 0
                                       : XA_PI * share_of_quadrant(axes, spacing);
        const vector step = step_along(axes, spacing);
        weights[i] = share / mirror_images * pixel / sqrt(dot(step, step));
    }
}
