"""cv2.xaccel keeps the names of every release. A new one adds its own, and removes none.

test/compatibility pins the C++ that they come from, with its keywords and constants. Only a build
of cv2 shows whether each is still marked for OpenCV's generator.
"""

import cv2
import pytest

FUNCTIONS = """
    setDevice getDevice getLastDevice haveDevice describeDevice releaseContexts
    label labelWithStats connectedComponents connectedComponentsWithAlgorithm
    connectedComponentsWithStats connectedComponentsWithStatsWithAlgorithm
    distance distanceWithNearest distanceTransform distanceTransformWithLabels
    minmax minMaxLoc superpixels stereo stereoWithConfidence stereoMasked
    createStereoConstantSpaceBP
    measure relabel renumber keepLargest removeSmall clearBorder fillHoles expand
    watershed peaks splitTouching
"""
ONE_CONSTANT_OF_EACH_ENUM = """
    ORDER_RGB DEVICE_CPU NUMBERING_FIRST_PIXEL LABEL_GOLD SITES_ZERO METRIC_L1 SITE_RANK
    DISTANCE_AUTO STEREO_COST_GRADIENT STEREO_CHECK_MARK SUPERPIXELS_BASS SUPERPIXELS_RAW
    COLUMN_AREA
"""
MEMBERS = {
    "StreamRef": "fromAddress",
    "LabelOptions": """forMethod connectivity byValue hasBackground background numbering minArea
        maxArea method dtype""",
    "DistanceOptions": """to metric spacingX spacingY maxDistance isSigned naming method dtype
        spacingZ border""",
    "MinmaxOptions": "channel",
    "Extrema": "found minVal maxVal minLoc maxLoc minZ maxZ",
    "RegionsOptions": """connectivity prominence n minArea maxArea distance spacingX spacingY
        spacingZ""",
    "SuperpixelsOptions": """size count minArea iterations compactness colorDeviation beta alpha
        splitAndMerge order method color sigma forMethod""",
    "Superpixels": """create getOptions setOptions getVideoMode setVideoMode iterate
        getNumberOfSuperpixels getLabels getOrigins getLabelContourMask getShapes getMeanColors
        getAdjacency getIds""",
    "StereoOptions": """forSize minDisparity disparities iterations levels candidates bits
        maxDataTerm dataWeight maxDiscTerm discSingleJump cost check order localMinima subpixel
        dtype speckleSize speckleRange""",
    "StereoConstantSpaceBP": """create estimateRecommendedParams getOptions setOptions compute
        getNumIters setNumIters getNumLevels setNumLevels getNrPlane setNrPlane getMsgType
        setMsgType getMaxDataTerm setMaxDataTerm getDataWeight setDataWeight getMaxDiscTerm
        setMaxDiscTerm getDiscSingleJump setDiscSingleJump getUseLocalInitDataCost
        setUseLocalInitDataCost""",
}


def missing(owner, names):
    return [name for name in names.split() if not hasattr(owner, name)]


def test_the_module_keeps_its_names():
    assert missing(cv2.xaccel, FUNCTIONS + ONE_CONSTANT_OF_EACH_ENUM) == []


@pytest.mark.parametrize("name", MEMBERS)
def test_a_class_keeps_its_members(name):
    assert missing(getattr(cv2.xaccel, name), MEMBERS[name]) == []
