#include "opencv/cvarr.h"

#include <opencv2/xaccel/superpixels_c.h>

#include <stdlib.h>

xa_status xaSuperpixels(const CvArr* image, CvArr* labels, int* count,
                        const xa_superpixels_options* options, const CvArr* mask,
                        const CvArr* previous, CvArr* origins)
{
    xa_count found = {0};
    xa_image pixels, selected, start;
    xa_superpixels_outputs outputs = {.count = xa_on_host(&found)};
    XA_TRY(xa_view_cvarr("mask", mask, &selected));
    XA_TRY(xa_view_cvarr("previous", previous, &start));
    XA_TRY(xa_view_cvarr("labels", labels, &outputs.labels));
    XA_TRY(xa_view_cvarr("origins", origins, &outputs.origins));
    void* copy = NULL;
    XA_TRY(xa_input_cvarr("image", image, &pixels, &copy));

    xa_context* context = xa_thread_context(NULL, NULL, NULL);
    const xa_status status = xa_thread_report(
        context, xa_superpixels(context, &pixels, &selected, &start, options, &outputs));
    free(copy);
    if (count && status == XA_OK)
        *count = found.count;
    return status;
}

static xa_status measure(const CvArr* labels, int count, const CvArr* image,
                         const xa_superpixels_measures* outputs)
{
    xa_image label_view, image_view;
    void* copy = NULL;
    XA_TRY(xa_view_cvarr("labels", labels, &label_view));
    XA_TRY(xa_input_cvarr("image", image, &image_view, &copy));
    // An empty mask leaves no region, but still contours and a mean image to draw.
    const int32_t regions = count == 0 ? 1 : count;
    xa_context* context = xa_thread_context(NULL, NULL, NULL);
    const xa_status status = xa_thread_report(
        context, xa_superpixels_measure(context, &label_view, &image_view, regions, outputs));
    free(copy);
    return status;
}

xa_status xaSuperpixelShapes(const CvArr* labels, int count, CvArr* areas, CvArr* centroids,
                             CvArr* covariances)
{
    xa_superpixels_measures outputs = {0};
    XA_TRY(xa_view_cvarr("areas", areas, &outputs.areas));
    XA_TRY(xa_view_cvarr("centroids", centroids, &outputs.centroids));
    XA_TRY(xa_view_cvarr("covariances", covariances, &outputs.covariances));
    return measure(labels, count, NULL, &outputs);
}

xa_status xaSuperpixelColours(const CvArr* labels, int count, const CvArr* image, CvArr* colours,
                              CvArr* mean_image)
{
    xa_superpixels_measures outputs = {0};
    XA_TRY(xa_view_cvarr("colours", colours, &outputs.colors));
    XA_TRY(xa_view_cvarr("mean_image", mean_image, &outputs.mean_image));
    return measure(labels, count, image, &outputs);
}

xa_status xaSuperpixelAdjacency(const CvArr* labels, int count, CvArr* edges, int* edge_count)
{
    if (!edges || !edge_count)
        return XA_REFUSE("edges and edge_count must not be null");
    xa_count found = {0};
    xa_superpixels_measures outputs = {.edge_count = xa_on_host(&found)};
    XA_TRY(xa_view_cvarr("edges", edges, &outputs.edges));
    XA_TRY(measure(labels, count, NULL, &outputs));
    *edge_count = found.count;
    return XA_OK;
}

xa_status xaSuperpixelContours(const CvArr* labels, int count, CvArr* contours, int thick)
{
    if (!contours)
        return XA_REFUSE("contours must not be null");
    xa_superpixels_measures outputs = {0};
    XA_TRY(
        xa_view_cvarr("contours", contours, thick ? &outputs.thick_contours : &outputs.contours));
    return measure(labels, count, NULL, &outputs);
}
