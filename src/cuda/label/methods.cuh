// The methods of Oliveira and Lotufo, "A study on connected components labeling algorithms using
// GPUs" (2010), kept for comparison. All label by value, 4-connected, with first-pixel labels.
#ifndef XA_CUDA_LABEL_METHODS_CUH
#define XA_CUDA_LABEL_METHODS_CUH

#include "label/job.h"

namespace xa {

// Writes the labels and the count. All but `uf` wait for the device.
xa_status label_by_named_method(xa_engine* engine, const xa_label_job* job);

} // namespace xa

#endif
