// load_saved stereo|superpixels FILE: loads saved parameters, and prints each as NAME=VALUE.
#include <opencv2/xaccel.hpp>

#include <iostream>

namespace {

using cv::xaccel::StereoConstantSpaceBP;
using cv::xaccel::Superpixels;

void print(const char* name, double value)
{
    std::cout << name << '=' << value << '\n';
}

void print(const StereoConstantSpaceBP& matcher)
{
    const cv::xaccel::StereoOptions options = matcher.getOptions();
    print("minDisparity", options.minDisparity);
    print("disparities", options.disparities);
    print("iterations", options.iterations);
    print("levels", options.levels);
    print("candidates", options.candidates);
    print("bits", options.bits);
    print("maxDataTerm", options.maxDataTerm);
    print("dataWeight", options.dataWeight);
    print("maxDiscTerm", options.maxDiscTerm);
    print("discSingleJump", options.discSingleJump);
    print("cost", options.cost);
    print("check", options.check);
    print("order", options.order);
    print("localMinima", options.localMinima);
    print("subpixel", options.subpixel);
    print("dtype", options.dtype);
    print("speckleSize", options.speckleSize);
    print("speckleRange", options.speckleRange);
    print("msgType", matcher.getMsgType());
}

void print(const Superpixels& superpixels)
{
    const cv::xaccel::SuperpixelsOptions options = superpixels.getOptions();
    print("size", options.size);
    print("count", options.count);
    print("minArea", options.minArea);
    print("iterations", options.iterations);
    print("compactness", options.compactness);
    print("colorDeviation", options.colorDeviation);
    print("beta", options.beta);
    print("alpha", options.alpha);
    print("splitAndMerge", options.splitAndMerge);
    print("order", options.order);
    print("method", options.method);
    print("color", options.color);
    print("sigma", options.sigma);
    print("videoMode", superpixels.getVideoMode());
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 3)
        return 2;
    std::cout.precision(17);
    if (std::string(argv[1]) == "stereo")
        print(*cv::Algorithm::load<StereoConstantSpaceBP>(argv[2]));
    else
        print(*cv::Algorithm::load<Superpixels>(argv[2]));
    return 0;
}
