// Read only by OpenCV's binding generator, and never compiled. The generator makes GpuMat overloads
// only inside cv::cuda, so these ask for them; each is served by the function for any InputArray.
namespace cv {
namespace xaccel {

/** The address of the CUDA stream for a call on a GpuMat. A cuda.Stream serves in its place. */
class CV_EXPORTS_W_SIMPLE StreamRef {
public:
    CV_WRAP_PHANTOM(static StreamRef fromAddress(size_t cudaStream));
};

CV_EXPORTS_W int label(cuda::GpuMat image, CV_OUT cuda::GpuMat& labels,
                       const LabelOptions& options = LabelOptions(),
                       const StreamRef& stream = StreamRef());

CV_EXPORTS_W int labelWithStats(cuda::GpuMat image, CV_OUT cuda::GpuMat& labels,
                                CV_OUT cuda::GpuMat& stats, CV_OUT cuda::GpuMat& centroids,
                                CV_OUT cuda::GpuMat& covariances, CV_OUT cuda::GpuMat& intensity,
                                cuda::GpuMat values = cuda::GpuMat(),
                                const LabelOptions& options = LabelOptions(),
                                const StreamRef& stream = StreamRef());

CV_EXPORTS_W int connectedComponents(cuda::GpuMat image, CV_OUT cuda::GpuMat& labels,
                                     int connectivity = 8, int ltype = CV_32S,
                                     const StreamRef& stream = StreamRef());

CV_EXPORTS_W int connectedComponentsWithStats(cuda::GpuMat image, CV_OUT cuda::GpuMat& labels,
                                              CV_OUT cuda::GpuMat& stats,
                                              CV_OUT cuda::GpuMat& centroids, int connectivity = 8,
                                              int ltype = CV_32S,
                                              const StreamRef& stream = StreamRef());

CV_EXPORTS_W void distance(cuda::GpuMat image, CV_OUT cuda::GpuMat& distances,
                           const DistanceOptions& options = DistanceOptions(),
                           const StreamRef& stream = StreamRef());

CV_EXPORTS_W void distanceWithNearest(cuda::GpuMat image, CV_OUT cuda::GpuMat& distances,
                                      CV_OUT cuda::GpuMat& nearest,
                                      const DistanceOptions& options = DistanceOptions(),
                                      const StreamRef& stream = StreamRef());

CV_EXPORTS_W void distanceTransform(cuda::GpuMat src, CV_OUT cuda::GpuMat& dst, int distanceType,
                                    int maskSize, int dstType = CV_32F,
                                    const StreamRef& stream = StreamRef());

CV_EXPORTS_AS(distanceTransformWithLabels)
void distanceTransform(cuda::GpuMat src, CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& labels,
                       int distanceType, int maskSize, int labelType = DIST_LABEL_CCOMP,
                       const StreamRef& stream = StreamRef());

CV_EXPORTS_W std::vector<Extrema> minmax(cuda::GpuMat image, cuda::GpuMat mask = cuda::GpuMat(),
                                         const MinmaxOptions& options = MinmaxOptions(),
                                         const StreamRef& stream = StreamRef());

CV_EXPORTS_W void minMaxLoc(cuda::GpuMat src, CV_OUT double* minVal, CV_OUT double* maxVal,
                            CV_OUT Point* minLoc, CV_OUT Point* maxLoc,
                            cuda::GpuMat mask = cuda::GpuMat(),
                            const StreamRef& stream = StreamRef());

CV_EXPORTS_W void stereo(cuda::GpuMat left, cuda::GpuMat right, CV_OUT cuda::GpuMat& disparity,
                         const StereoOptions& options = StereoOptions(),
                         const StreamRef& stream = StreamRef());

CV_EXPORTS_W void stereoWithConfidence(cuda::GpuMat left, cuda::GpuMat right,
                                       CV_OUT cuda::GpuMat& disparity,
                                       CV_OUT cuda::GpuMat& confidence,
                                       const StereoOptions& options = StereoOptions(),
                                       const StreamRef& stream = StreamRef());

CV_EXPORTS_W void stereoMasked(cuda::GpuMat left, cuda::GpuMat right, cuda::GpuMat mask,
                               cuda::GpuMat rightMask, CV_OUT cuda::GpuMat& disparity,
                               CV_OUT cuda::GpuMat& confidence,
                               const StereoOptions& options = StereoOptions(),
                               const StreamRef& stream = StreamRef());

CV_EXPORTS_W int superpixels(cuda::GpuMat image, CV_OUT cuda::GpuMat& labels,
                             cuda::GpuMat mask = cuda::GpuMat(),
                             const SuperpixelsOptions& options = SuperpixelsOptions(),
                             const StreamRef& stream = StreamRef());

CV_EXPORTS_W int measure(cuda::GpuMat labels, CV_OUT cuda::GpuMat& ids, CV_OUT cuda::GpuMat& table,
                         const std::vector<int>& columns, cuda::GpuMat values = cuda::GpuMat(),
                         const RegionsOptions& options = RegionsOptions(),
                         const StreamRef& stream = StreamRef());

CV_EXPORTS_W void relabel(cuda::GpuMat labels, cuda::GpuMat oldIds, cuda::GpuMat newIds,
                          CV_OUT cuda::GpuMat& result, const StreamRef& stream = StreamRef());

CV_EXPORTS_W int renumber(cuda::GpuMat labels, CV_OUT cuda::GpuMat& result,
                          CV_OUT cuda::GpuMat& ids, const StreamRef& stream = StreamRef());

CV_EXPORTS_W void keepLargest(cuda::GpuMat image, CV_OUT cuda::GpuMat& result,
                              const RegionsOptions& options = RegionsOptions(),
                              const StreamRef& stream = StreamRef());

CV_EXPORTS_W void removeSmall(cuda::GpuMat image, CV_OUT cuda::GpuMat& result,
                              const RegionsOptions& options, const StreamRef& stream = StreamRef());

CV_EXPORTS_W void clearBorder(cuda::GpuMat image, CV_OUT cuda::GpuMat& result,
                              const RegionsOptions& options = RegionsOptions(),
                              const StreamRef& stream = StreamRef());

CV_EXPORTS_W void fillHoles(cuda::GpuMat image, CV_OUT cuda::GpuMat& result,
                            const RegionsOptions& options = RegionsOptions(),
                            const StreamRef& stream = StreamRef());

CV_EXPORTS_W void expand(cuda::GpuMat labels, CV_OUT cuda::GpuMat& result,
                         const RegionsOptions& options = RegionsOptions(),
                         const StreamRef& stream = StreamRef());

CV_EXPORTS_W void watershed(cuda::GpuMat image, cuda::GpuMat markers, CV_OUT cuda::GpuMat& result,
                            cuda::GpuMat mask = cuda::GpuMat(),
                            const RegionsOptions& options = RegionsOptions(),
                            const StreamRef& stream = StreamRef());

CV_EXPORTS_W int peaks(cuda::GpuMat image, CV_OUT cuda::GpuMat& result,
                       cuda::GpuMat mask = cuda::GpuMat(),
                       const RegionsOptions& options = RegionsOptions(),
                       const StreamRef& stream = StreamRef());

CV_EXPORTS_W int splitTouching(cuda::GpuMat mask, CV_OUT cuda::GpuMat& result,
                               const RegionsOptions& options = RegionsOptions(),
                               const StreamRef& stream = StreamRef());

// Without a mark of its own, a class here adds its methods to the real one.
class StereoConstantSpaceBP {
public:
    CV_WRAP void compute(cuda::GpuMat left, cuda::GpuMat right, CV_OUT cuda::GpuMat& disparity,
                         const StreamRef& stream = StreamRef());
};

// The getters fill a GpuMat that is passed to them, and otherwise return a NumPy array.
class Superpixels {
public:
    CV_WRAP void iterate(cuda::GpuMat image, cuda::GpuMat mask = cuda::GpuMat(),
                         const StreamRef& stream = StreamRef());
    CV_WRAP void getLabels(CV_OUT cuda::GpuMat& labels);
    CV_WRAP void getLabelContourMask(CV_OUT cuda::GpuMat& image, bool thick_line = true);
    CV_WRAP void getMeanColors(cuda::GpuMat image, CV_OUT cuda::GpuMat& colors,
                               CV_OUT cuda::GpuMat& meanImage);
};

} // namespace xaccel
} // namespace cv
