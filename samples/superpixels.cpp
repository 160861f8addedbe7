// Paints a photograph with the mean colours of 650 superpixels.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/xaccel.hpp>

#include <iostream>

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " PHOTOGRAPH PAINTING\n";
        return 2;
    }
    const cv::Mat photograph = cv::imread(argv[1]);

    cv::xaccel::SuperpixelsOptions options;
    options.count = 650;
    const auto superpixels = cv::xaccel::Superpixels::create(options);
    superpixels->iterate(photograph);

    cv::Mat painting;
    superpixels->getMeanColors(photograph, cv::noArray(), painting);
    std::cout << superpixels->getNumberOfSuperpixels() << " superpixels\n";
    return cv::imwrite(argv[2], painting) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what();
    return 1;
}
