// Saving and loading the two Algorithms. test/compatibility has the files of every format.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using xaccel::StereoConstantSpaceBP;
using xaccel::Superpixels;

// In both, no value is the default.
const char* const stereoSample = R"(%YAML:1.0
---
xaccel_StereoConstantSpaceBP: { name: xaccel_StereoConstantSpaceBP, formatVersion: 2,
    minDisparity: -3, disparities: 40, iterations: 5, levels: 3, candidates: 2, bits: 12,
    maxDataTerm: 17.5, dataWeight: 0.07, maxDiscTerm: 0.9, discSingleJump: 0.3, cost: 1, check: 2,
    order: 1, localMinima: 0, subpixel: 0, dtype: 5, msgType: 3 }
)";

const char* const superpixelsSample = R"(%YAML:1.0
---
xaccel_Superpixels: { name: xaccel_Superpixels, formatVersion: 2, size: 11, count: 77, minArea: 30,
    iterations: 2, compactness: 7, colorDeviation: 3., beta: 0.3, alpha: 20., splitAndMerge: 0,
    order: 1, videoMode: 1 }
)";

void expectSample(const StereoConstantSpaceBP& matcher)
{
    const xaccel::StereoOptions o = matcher.getOptions();
    EXPECT_EQ(
        std::tuple(-3, 40, 5, 3, 2, 12),
        std::tuple(o.minDisparity, o.disparities, o.iterations, o.levels, o.candidates, o.bits));
    EXPECT_EQ(Vec4d(17.5, 0.07, 0.9, 0.3),
              Vec4d(o.maxDataTerm, o.dataWeight, o.maxDiscTerm, o.discSingleJump));
    EXPECT_EQ(std::tuple(1, 2, 1, false, false, CV_32F, CV_16S),
              std::tuple(o.cost, o.check, o.order, o.localMinima, o.subpixel, o.dtype,
                         matcher.getMsgType()));
}

void expectSample(const Superpixels& superpixels)
{
    const xaccel::SuperpixelsOptions o = superpixels.getOptions();
    EXPECT_EQ(Vec4i(11, 77, 30, 2), Vec4i(o.size, o.count, o.minArea, o.iterations));
    EXPECT_EQ(Vec4d(7, 3, 0.3, 20), Vec4d(o.compactness, o.colorDeviation, o.beta, o.alpha));
    EXPECT_EQ(std::tuple(false, 1, true),
              std::tuple(o.splitAndMerge, o.order, superpixels.getVideoMode()));
}

template <typename Saved>
void expectRoundTrips(const char* sample)
{
    for (const char* extension : {".yml", ".xml", ".json"}) {
        const std::string path = tempfile(extension);
        Algorithm::loadFromString<Saved>(sample)->save(path);
        expectSample(*Algorithm::load<Saved>(path));
        std::remove(path.c_str());
    }
}

template <typename Saved>
void expectRefusalsChangeNothing(const char* sample)
{
    const char* edits[][3] = {{"formatVersion: 2", "formatVersion: 99", "reads 1 to"},
                              {"formatVersion: 2", "formatVersion: 0", "reads 1 to"},
                              {"name: xaccel_", "name: other_", "not the saved options"},
                              {"order: 1", "lost: 1", "order is missing"},
                              {"order: 1", "order: rgb", "order is missing or not an integer"},
                              {"order: 1", "order: 0.5", "order is missing or not an integer"}};
    const Ptr<Saved> loaded = Algorithm::loadFromString<Saved>(sample);
    for (const auto& [from, to, words] : edits) {
        std::string text = sample;
        text.insert(text.find("iterations: ") + strlen("iterations: "), "9");
        text.replace(text.find(from), strlen(from), to);
        const FileStorage storage(text, FileStorage::READ | FileStorage::MEMORY);
        EXPECT_TRUE(refused([&] { loaded->read(storage.getFirstTopLevelNode()); }, words));
        expectSample(*loaded);
    }
}

TEST(Xaccel_Settings, survive_a_file)
{
    expectRoundTrips<StereoConstantSpaceBP>(stereoSample);
    expectRoundTrips<Superpixels>(superpixelsSample);
}

// In the layout that save() writes, with one line for each value.
std::string editedByAPerson(const std::string& from, const std::string& to)
{
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    storage << "saved"
            << "{";
    Algorithm::loadFromString<Superpixels>(superpixelsSample)->write(storage);
    storage << "}";
    std::string text = storage.releaseAndGetString();
    return text.replace(text.find(from), from.size(), to);
}

TEST(Xaccel_Settings, take_words_and_comments)
{
    const char* edits[][2] = {{"splitAndMerge: 0", "splitAndMerge: false"},
                              {"videoMode: 1", "videoMode: True  # for the camera"},
                              {"videoMode: 1", "videoMode: true # note: for the camera"},
                              {"size: 11", "size: 11 # pixels"},
                              {"name: xaccel_Superpixels", "name: xaccel_Superpixels  # ours"}};
    for (const auto& [from, to] : edits)
        expectSample(*Algorithm::loadFromString<Superpixels>(editedByAPerson(from, to)));
}

TEST(Xaccel_Settings, warn_of_keys_that_are_ignored)
{
    const char* edits[][2] = {{"beta:", ""},
                              {"betta: 9\n   beta:", "unknown saved key betta"},
                              {"size: 99\n   beta:", "repeated saved key size"}};
    for (const auto& [to, words] : edits) {
        const std::string text = editedByAPerson("beta:", to);
        testing::internal::CaptureStderr();
        const Ptr<Superpixels> loaded = Algorithm::loadFromString<Superpixels>(text);
        const std::string logged = testing::internal::GetCapturedStderr();
        expectSample(*loaded);
        EXPECT_TRUE(*words ? logged.find(words) != std::string::npos : logged.empty()) << logged;
    }
}

TEST(Xaccel_Settings, are_refused_whole)
{
    expectRefusalsChangeNothing<StereoConstantSpaceBP>(stereoSample);
    expectRefusalsChangeNothing<Superpixels>(superpixelsSample);
}

} // namespace
} // namespace opencv_test
