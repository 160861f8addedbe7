// Superpixels, and their measures, for CvMat and IplImage.
#include <opencv2/xaccel/superpixels_c.h>

#include "opencv/cvarr/call.h"

xa_status xaSuperpixels(const CvArr* image, const CvArr* mask, const CvArr* previous,
                        const xa_superpixels_options* options, CvArr* labels, CvArr* origins,
                        int* count)
{
    xa_cvarr_call call = {0};
    const xa_image image_view = xa_cvarr_input(&call, "image", image);
    const xa_image mask_view = xa_cvarr_input(&call, "mask", mask);
    const xa_image previous_view = xa_cvarr_input(&call, "previous", previous);
    xa_count found = {0};
    const xa_superpixels_outputs outputs = {.labels = xa_cvarr_output(&call, "labels", labels),
                                            .count = xa_on_host(&found),
                                            .origins = xa_cvarr_output(&call, "origins", origins)};
    XA_TRY(XA_CVARR_RUN(&call, xa_superpixels, &image_view, &mask_view, &previous_view, options,
                        &outputs));
    if (count)
        *count = found.count;
    return XA_OK;
}

typedef struct survey {
    xa_cvarr_call call;
    xa_image labels, image;
    xa_superpixels_measures wanted;
} survey;

static survey survey_of(const CvArr* labels, const CvArr* image)
{
    survey begun = {0};
    begun.labels = xa_cvarr_input(&begun.call, "labels", labels);
    begun.image = xa_cvarr_input(&begun.call, "image", image);
    return begun;
}

// An empty mask gives a count of 0, which the core refuses. There are still contours and a mean
// image to draw, so ask for one region.
static xa_status measure(survey* of, int count)
{
    return XA_CVARR_RUN(&of->call, xa_superpixels_measure, &of->labels, &of->image,
                        count == 0 ? 1 : count, &of->wanted);
}

xa_status xaSuperpixelsShapes(const CvArr* labels, int count, CvArr* areas, CvArr* centroids,
                              CvArr* covariances)
{
    survey shapes = survey_of(labels, NULL);
    shapes.wanted.areas = xa_cvarr_output(&shapes.call, "areas", areas);
    shapes.wanted.centroids = xa_cvarr_output(&shapes.call, "centroids", centroids);
    shapes.wanted.covariances = xa_cvarr_output(&shapes.call, "covariances", covariances);
    return measure(&shapes, count);
}

xa_status xaSuperpixelsMeanColors(const CvArr* labels, int count, const CvArr* image, CvArr* colors,
                                  CvArr* mean_image)
{
    survey means = survey_of(labels, image);
    means.wanted.colors = xa_cvarr_output(&means.call, "colors", colors);
    means.wanted.mean_image = xa_cvarr_output(&means.call, "mean_image", mean_image);
    return measure(&means, count);
}

xa_status xaSuperpixelsAdjacency(const CvArr* labels, int count, CvArr* edges, int* edge_count)
{
    if (!edges || !edge_count)
        return XA_REFUSE("edges and edge_count must not be null");
    xa_count found = {0};
    survey graph = survey_of(labels, NULL);
    graph.wanted.edges = xa_cvarr_output(&graph.call, "edges", edges);
    graph.wanted.edge_count = xa_on_host(&found);
    XA_TRY(measure(&graph, count));
    *edge_count = found.count;
    return XA_OK;
}

xa_status xaSuperpixelsContours(const CvArr* labels, int count, int thick, CvArr* contours)
{
    if (!contours)
        return XA_REFUSE("contours must not be null");
    survey borders = survey_of(labels, NULL);
    xa_image* view = thick ? &borders.wanted.thick_contours : &borders.wanted.contours;
    *view = xa_cvarr_output(&borders.call, "contours", contours);
    return measure(&borders, count);
}
