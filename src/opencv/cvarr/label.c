// Connected components for CvMat and IplImage.
#include <opencv2/xaccel/label_c.h>

#include "opencv/cvarr/call.h"

xa_status xaLabel(const CvArr* image, const CvArr* values, const xa_label_options* options,
                  CvArr* labels, CvArr* stats, CvArr* centroids, CvArr* covariances,
                  CvArr* intensity, int* count)
{
    xa_cvarr_call call = {0};
    const xa_image image_view = xa_cvarr_input(&call, "image", image);
    const xa_image values_view = xa_cvarr_input(&call, "values", values);
    xa_count found = {0};
    const xa_label_outputs outputs = {.labels = xa_cvarr_output(&call, "labels", labels),
                                      .count = xa_on_host(&found),
                                      .stats = xa_cvarr_output(&call, "stats", stats),
                                      .centroids = xa_cvarr_output(&call, "centroids", centroids),
                                      .covariances =
                                          xa_cvarr_output(&call, "covariances", covariances),
                                      .intensity = xa_cvarr_output(&call, "intensity", intensity)};
    XA_TRY(XA_CVARR_RUN(&call, xa_label, &image_view, &values_view, options, &outputs));
    if (count)
        *count = found.count;
    return XA_OK;
}

xa_status xaConnectedComponentsWithStats(const CvArr* image, CvArr* labels, CvArr* stats,
                                         CvArr* centroids, int connectivity, int* label_count)
{
    xa_label_options options = xa_label_defaults();
    options.connectivity = connectivity;
    int count = 0;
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
