#include "label/oracle.h"

#include "minmax/oracle.h"

#include <math.h>
#include <stdlib.h>

enum { AXES = 3, UNSEEN = -1 };

typedef struct flood {
    const xa_image* image;
    const xa_label_options* options;
    int32_t item, *labels, *members;
} flood;

static long double value_of(const xa_image* image, int32_t item, int32_t pixel)
{
    return value_at(image, (size_t)(item * xa_pixel_count(image) + pixel));
}

static int32_t coordinate(const xa_image* image, int32_t pixel, int axis)
{
    const int32_t row = pixel / image->width;
    return axis == 0 ? pixel % image->width : axis == 1 ? row % image->height : row / image->height;
}

// The `i`-th pixel of the 3×3×3 round `pixel`, or -1 if that is outside or no neighbour.
static int32_t neighbour(const flood* at, int32_t pixel, int i)
{
    const xa_image* image = at->image;
    const int32_t sides[AXES] = {image->width, image->height, xa_slices(image)};
    const int32_t steps[AXES] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    const int32_t connectivity = at->options->connectivity;
    int32_t axes_left = connectivity <= 6 ? 1 : connectivity == 18 ? 2 : 3, index = 0;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        const int32_t moved = coordinate(image, pixel, axis) + steps[axis];
        axes_left -= abs(steps[axis]);
        if (moved < 0 || moved >= sides[axis] || axes_left < 0)
            return -1;
        index = index * sides[axis] + moved;
    }
    return index;
}

// Lists the pixels of the component of `seed`, marks them as seen, and returns their number.
static int32_t gather(const flood* at, int32_t seed)
{
    const long double value = value_of(at->image, at->item, seed);
    int32_t area = 0;
    at->labels[at->members[area++] = seed] = 0;
    for (int32_t next = 0; next < area; next++)
        for (int i = 0; i < 27; i++) {
            const int32_t near = neighbour(at, at->members[next], i);
            if (near >= 0 && at->labels[near] == UNSEEN &&
                (!at->options->by_value || value_of(at->image, at->item, near) == value))
                at->labels[at->members[area++] = near] = 0;
        }
    return area;
}

components flood_fill(fixture* f, const xa_image* image, int32_t item,
                      const xa_label_options* options)
{
    const int32_t pixels = (int32_t)xa_pixel_count(image);
    const flood at = {image, options, item, new_image(f, pixels, 1, XA_I32, 1).data,
                      new_image(f, pixels, 1, XA_I32, 1).data};
    for (int32_t i = 0; i < pixels; i++)
        if (!options->has_background || value_of(image, item, i) != options->background)
            at.labels[i] = UNSEEN;
    int32_t count = 0;
    for (int32_t seed = 0; seed < pixels; seed++) {
        const int32_t area = at.labels[seed] == UNSEEN ? gather(&at, seed) : 0;
        if (!area || area < options->min_area || area > options->max_area)
            continue;
        count++;
        for (int32_t i = 0; i < area; i++)
            at.labels[at.members[i]] = options->numbering == XA_NUMBERING_CONSECUTIVE
                                           ? count
                                           : seed + options->has_background;
    }
    return (components){at.labels, count};
}

typedef struct region {
    int32_t area, low[AXES], high[AXES];
    long double sums[AXES], products[AXES][AXES];
    long double least, greatest, total; // of the values
    bool has_nan;
} region;

static void add_pixel(region* to, const request* r, int32_t item, int32_t pixel)
{
    const bool is_first = to->area++ == 0;
    for (int a = 0; a < AXES; a++) {
        const int32_t at = coordinate(&r->image, pixel, a);
        to->low[a] = is_first ? at : xa_min(to->low[a], at);
        to->high[a] = xa_max(to->high[a], at);
        to->sums[a] += at;
        for (int b = 0; b < AXES; b++)
            to->products[a][b] += (long double)at * coordinate(&r->image, pixel, b);
    }
    const long double value = r->values.data ? value_of(&r->values, item, pixel) : 0;
    to->least = is_first ? value : fminl(to->least, value);
    to->greatest = is_first ? value : fmaxl(to->greatest, value);
    to->total += value;
    to->has_nan |= isnan(value) != 0;
}

// Each column must be within a few roundings of a number of the size `scale`, or exact for 0.
static void assert_row(const xa_image* table, int32_t item, int32_t label,
                       const long double* expected, long double scale, const char* name)
{
    for (int32_t column = 0; table->data && column < table->width; column++) {
        const size_t row = (size_t)item * table->height + label;
        const long double got = value_at(table, row * table->width + column),
                          wanted = expected[column];
        const long double slack = isfinite(scale) ? 0x1p-50L * scale : 0;
        if (!(got == wanted || fabsl(got - wanted) <= slack || (isnan(got) && isnan(wanted))))
            fail_msg("column %d of %s, label %d of item %d: got %.18Lg, expected %.18Lg", column,
                     name, label, item, got, wanted);
    }
}

static void assert_described(const xa_label_outputs* out, int32_t item, int32_t label,
                             const region* g)
{
    const long double n = g->area;
    long double sides[AXES], means[AXES], covariances[AXES * (AXES + 1) / 2];
    for (int a = 0, column = 0; a < AXES; a++) {
        sides[a] = g->area ? g->high[a] - g->low[a] + 1 : 0;
        means[a] = (double)g->sums[a] / (double)n;
        for (int b = 0; b <= a; b++) // xx, xy, yy, xz, yz, zz
            covariances[column++] = (n * g->products[a][b] - g->sums[a] * g->sums[b]) / (n * n);
    }
    const long double stats[] = {g->low[0], g->low[1], sides[0], sides[1], n, g->low[2], sides[2]};
    assert_row(&out->stats, item, label, stats, 0, "stats");
    assert_row(&out->centroids, item, label, means, 0, "centroids");
    assert_row(&out->covariances, item, label, covariances,
               covariances[0] + covariances[2] + covariances[5], "covariances");

    const long double intensity[] = {g->least, g->greatest, g->total / n}, nans[] = {NAN, NAN, NAN};
    assert_row(&out->intensity, item, label, g->area && !g->has_nan ? intensity : nans,
               fmaxl(-g->least, g->greatest), "intensity");
}

void assert_labels_as_defined(fixture* f, const request* r)
{
    const xa_label_outputs* out = &r->outputs.label;
    const int32_t pixels = (int32_t)xa_pixel_count(&r->image);
    const int32_t rows = xa_max(xa_max(out->stats.height, out->centroids.height),
                                xa_max(out->covariances.height, out->intensity.height));
    for (int32_t item = 0; item < xa_items(&r->image); item++) {
        const components found = flood_fill(f, &r->image, item, &r->options.label);
        assert_int_equal(((const xa_count*)out->count.data)[item].count, found.count);
        region* regions = new_image(f, sizeof(region), rows + 1, XA_U8, 1).data;
        for (int32_t i = 0; i < pixels; i++) {
            assert_int_equal(value_of(&out->labels, item, i), found.labels[i]);
            if (found.labels[i] < rows)
                add_pixel(&regions[found.labels[i]], r, item, i);
        }
        for (int32_t label = 0; label < xa_min(rows, found.count + 1); label++)
            assert_described(out, item, label, &regions[label]);
    }
}
