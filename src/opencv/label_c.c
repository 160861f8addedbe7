#include "opencv/cvarr.h"

#include <opencv2/xaccel/label_c.h>

#include <stdlib.h>

static xa_status label_arrays(const CvArr* image, const CvArr* values,
                              const xa_label_options* options, const xa_label_outputs* outputs)
{
    xa_image image_view, values_view;
    void *image_copy = NULL, *values_copy = NULL;
    xa_status status = xa_input_cvarr("image", image, &image_view, &image_copy);
    if (status == XA_OK)
        status = xa_input_cvarr("values", values, &values_view, &values_copy);
    if (status == XA_OK) {
        xa_context* context = xa_thread_context(NULL, NULL, NULL);
        status = xa_thread_report(context,
                                  xa_label(context, &image_view, &values_view, options, outputs));
    }
    free(image_copy);
    free(values_copy);
    return status;
}

xa_status xaLabel(const CvArr* image, const CvArr* values, const xa_label_options* options,
                  CvArr* labels, CvArr* stats, CvArr* centroids, CvArr* moments, CvArr* intensity,
                  int* count)
{
    xa_count found = {0};
    xa_label_outputs outputs = {.count = xa_on_host(&found)};
    XA_TRY(xa_view_cvarr("labels", labels, &outputs.labels));
    XA_TRY(xa_view_cvarr("stats", stats, &outputs.stats));
    XA_TRY(xa_view_cvarr("centroids", centroids, &outputs.centroids));
    XA_TRY(xa_view_cvarr("moments", moments, &outputs.covariances));
    XA_TRY(xa_view_cvarr("intensity", intensity, &outputs.intensity));
    XA_TRY(label_arrays(image, values, options, &outputs));
    if (count)
        *count = found.count;
    return XA_OK;
}

xa_status xaConnectedComponentsWithStats(const CvArr* image, CvArr* labels, CvArr* stats,
                                         CvArr* centroids, int connectivity, int* label_count)
{
    xa_label_options options = xa_label_defaults();
    options.connectivity = connectivity;
    int count;
    XA_TRY(xaLabel(image, NULL, &options, labels, stats, centroids, NULL, NULL, &count));
    if (label_count)
        *label_count = count + 1;
    return XA_OK;
}

xa_status xaConnectedComponents(const CvArr* image, CvArr* labels, int connectivity,
                                int* label_count)
{
    return xaConnectedComponentsWithStats(image, labels, NULL, NULL, connectivity, label_count);
}
