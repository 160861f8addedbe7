"""Scripts written for the command of any release still work with the one in $XACCEL_BIN.

Nothing here reads the help or a message, as their wording may change. Nothing here may be changed
or removed: a new release adds its flags, words, keys and columns to these lists.
"""

import csv
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

LABEL = "label shapes.png"
DISTANCE = "distance dots.png"
SUPERPIXELS = "superpixels photo.png"
STEREO = "stereo left.png right.png --disparities 8"
MOMENTS = "centroid_x,centroid_y,covariance_xx,covariance_xy,covariance_yy"
BOX = "label,left,top,width,height,area"
IN_VOLUMES = (
    f"{BOX},front,depth,centroid_x,centroid_y,centroid_z,covariance_xx,covariance_xy,covariance_yy,"
    "covariance_xz,covariance_yz,covariance_zz"
)

SHAPES = [[1, 2, 0, 0], [0, 0, 2, 0], [2, 0, 0, 0]]
DOTS = [[0, 9, 9], [9, 9, 9]]
RING = [[0, 0, 0, 0, 0, 7], [0, 5, 5, 5, 0, 0], [0, 5, 0, 5, 0, 0], [0, 5, 5, 5, 0, 0], [0] * 6]
# Its three pixels meet at an edge, and then at a corner.
STACK = [[[1, 0, 0], [0, 0, 0]], [[0, 2, 0], [0, 0, 0]], [[0, 0, 0], [0, 0, 3]]]


class Command:
    def __init__(self, folder):
        self.folder = folder
        self.program = Path(os.environ["XACCEL_BIN"]).resolve() / "xaccel"

    def start(self, arguments):
        command = [self.program, *arguments.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60)

    def run(self, arguments):
        done = self.start(arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def report(self, arguments):
        return json.loads(self.run(f"{arguments} --json"))

    def result(self, arguments):
        self.run(f"{arguments} -o result.tif")
        return self.image("result.tif")

    def take(self, name):
        """Removes a file and gives its place, so that no later run seems to have written it."""
        return (self.folder / name).replace(self.folder / f"taken-{name}")

    def image(self, name):
        path = self.take(name)
        return tifffile.imread(path) if path.suffix == ".tif" else np.asarray(Image.open(path))

    def assert_columns(self, name, columns):
        """Scripts also count columns, so new ones must come last. Returns the first row."""
        header, first_row, *_ = csv.reader(self.take(name).read_text().splitlines())
        assert header[: columns.count(",") + 1] == columns.split(",")
        return dict(zip(header, map(float, first_row), strict=True))


@pytest.fixture(scope="module")
def xaccel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    random = np.random.RandomState(1)  # unlike default_rng, it is the same in every NumPy
    blocks = random.randint(90, 160, (7, 9, 3)).repeat(9, 0).repeat(11, 1)
    photo = blocks + random.randint(-25, 26, blocks.shape)
    right = np.roll(photo, -3, 1) + random.randint(-40, 41, photo.shape)
    images = {"shapes": SHAPES, "dots": DOTS, "photo": photo, "left": photo, "right": right}
    images |= {"grey": photo[..., 0], "half": np.indices(photo.shape[:2])[1] < 50}
    images |= {"-dash": DOTS, "colours": [[[1, 2, 3], [3, 2, 1]]]}
    images |= {"ring": RING, "hills": [[1, 5, 3, 4, 0]], "seeds": [[4, 0, 0, 0, 6]]}
    images |= {"gap": [[1, 1, 0, 1, 1]], "corner": [[3, 0], [0, 0]], "slant": [[1, 0], [0, 1]]}
    images |= {"waist": [[1, 1, 1, 0, 1, 1, 1], [1] * 7, [1, 1, 1, 0, 1, 1, 1]]}
    for name, pixels in images.items():
        Image.fromarray(np.uint8(pixels)).save(folder / f"{name}.png")
    for name, pixels in {"left16": photo, "right16": right}.items():
        tifffile.imwrite(folder / f"{name}.tif", np.uint16(pixels[..., 0]) * 4)
    tifffile.imwrite(folder / "signed.tif", np.int16([[-1, 0]]))
    tifffile.imwrite(folder / "floats.tif", np.float32([[0.5, 1.5]]))
    tifffile.imwrite(folder / "infinite.tif", np.float32([[-np.inf, np.inf]]))
    tifffile.imwrite(folder / "stack.tif", np.uint8(STACK), photometric="minisblack")
    bands = {"photometric": "minisblack", "planarconfig": "contig"}
    tifffile.imwrite(folder / "bands.tif", np.uint8(np.dstack([DOTS, DOTS])), **bands)
    classes = Image.fromarray(np.uint8([[0, 1]]))
    classes.putpalette([9, 9, 9, 0, 0, 0])
    classes.save(folder / "classes.png")
    return Command(folder)


def assert_keys(report, **types):
    assert {key: type(report.get(key)) for key in types} == types


LABELS = {
    "": [[1, 1, 0, 0], [0, 0, 1, 0], [2, 0, 0, 0]],
    "--method auto --connectivity 8 --numbering consecutive --background 0 --min-area 0 "
    "--max-area 2147483647 --device auto": [[1, 1, 0, 0], [0, 0, 1, 0], [2, 0, 0, 0]],
    "--connectivity=4 --numbering first-pixel": [[1, 1, 0, 0], [0, 0, 7, 0], [9, 0, 0, 0]],
    "--numbering first_pixel --by-value": [[1, 2, 0, 0], [0, 0, 2, 0], [9, 0, 0, 0]],
    "--by-value --background none": [[1, 2, 3, 3], [3, 3, 2, 3], [4, 3, 3, 3]],
    "--background 2": [[1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 1, 1]],
    "--min-area 2": [[1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]],
    "--max-area 2": [[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]],
} | {
    f"--method {method}": [[0, 1, 2, 2], [2, 2, 6, 2], [8, 2, 2, 2]]
    for method in ["gold", "uf", "uf_hybrid", "uf-hybrid", "lequiv", "naive_prop", "naive-prop"]
}

EUCLIDEAN = np.sqrt([[0, 1, 4], [1, 2, 5]])
DISTANCES = {
    "": EUCLIDEAN,
    "--to zero --metric euclidean --method auto --spacing 1 1 --max-distance inf": EUCLIDEAN,
    "--metric l1 --method brute_force": [[0, 1, 2], [1, 2, 3]],
    "--metric chessboard --method brute-force --signed": [[-1, 1, 2], [1, 1, 2]],
    "--to nonzero": [[1, 0, 0], [0, 0, 0]],
    "--spacing 1.5,4 --max-distance 4.1": [[0, 1.5, 3], [4, np.inf, np.inf]],
    "--border": [[0, 1, 1], [1, 1, 1]],
}


@pytest.mark.parametrize("flags", LABELS)
def test_the_flags_of_label(xaccel, flags):
    assert xaccel.result(f"{LABEL} {flags}").tolist() == LABELS[flags]


def test_a_background_may_be_a_colour_or_negative(xaccel):
    assert xaccel.result("label colours.png --background 0x010203").tolist() == [[0, 1]]
    assert xaccel.result("label signed.tif --background -1").tolist() == [[0, 1]]


@pytest.mark.parametrize("flags", DISTANCES)
def test_the_flags_of_distance(xaccel, flags):
    np.testing.assert_allclose(xaccel.result(f"{DISTANCE} {flags}"), DISTANCES[flags], rtol=1e-6)


RESULTS = {
    "label classes.png": [[1, 0]],
    "label classes.png --palette colors": [[1, 0]],
    "label classes.png --palette indices": [[0, 1]],
    "distance shapes.png --to other --metric l1": [[1, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0]],
    "split waist.png --prominence 9 --spacing 1,1": [
        [1, 1, 1, 0, 1, 1, 1],
        [1] * 7,
        [1, 1, 1, 0, 1, 1, 1],
    ],
    "peaks hills.png --prominence 0.5": [[0, 1, 0, 2, 0]],
    "peaks hills.png --prominence 1.5": [[0, 1, 0, 0, 0]],
    "peaks hills.png --prominence 1.5 --mask gap.png": [[0, 1, 0, 2, 0]],
    "watershed hills.png --markers seeds.png": [[4, 4, 6, 6, 6]],
    "watershed hills.png --markers seeds.png --mask gap.png": [[4, 4, 0, 6, 6]],
    "watershed slant.png --markers corner.png --mask slant.png": [[3, 0], [0, 0]],
    "watershed slant.png --markers corner.png --mask slant.png --connectivity 8": [[3, 0], [0, 3]],
    "clean shapes.png --min-area 2": [[0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]],
    "clean shapes.png --min-area 2 --connectivity 4": [[0] * 4] * 3,
    "clean shapes.png --keep-largest 1": [[1, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]],
    "clean seeds.png --expand 1": [[4, 4, 0, 6, 6]],
    "clean seeds.png --expand 1 --spacing 2,1": [[4, 0, 0, 0, 6]],
    "clean seeds.png --renumber": [[1, 0, 0, 0, 2]],
    "clean ring.png --fill-holes": [*RING[:2], RING[1], *RING[3:]],
    "clean ring.png --fill-holes --max-hole-area 0": RING,
    "clean ring.png --clear-border": [[0] * 6, *RING[1:]],
}


@pytest.mark.parametrize("arguments", RESULTS)
def test_an_exact_result(xaccel, arguments):
    assert xaccel.result(arguments).tolist() == RESULTS[arguments]


COUNTS = {
    "label stack.tif": 1,
    "label stack.tif --connectivity 26": 1,
    "label stack.tif --connectivity 18": 2,
    "label stack.tif --connectivity 6": 3,
    "label stack.tif --slices": 3,
    "split waist.png": 2,
    "split waist.png --spacing 0.1,0.1": 1,
    "peaks hills.png --prominence 0": 2,
    "measure ring.png": 2,
}


@pytest.mark.parametrize("arguments", COUNTS)
def test_the_count(xaccel, arguments):
    output = "count.csv" if arguments.startswith("measure") else "count.tif"
    report = xaccel.report(f"{arguments} -o {output}")
    assert_keys(report, count=int)
    assert report["count"] == COUNTS[arguments]


@pytest.mark.parametrize(
    ("naming", "names"),
    [("index", [0, 1, 3, 4]), ("rank", [1, 2, 3, 4]), ("component", [1, 1, 2, 2])],
)
def test_the_names_of_the_nearest_sites(xaccel, naming, names):
    xaccel.result(f"distance gap.png --to nonzero --nearest n.tif --naming {naming}")
    assert xaccel.image("n.tif")[0, [0, 1, 3, 4]].tolist() == names


def test_the_third_spacing_is_between_slices(xaccel):
    distances = xaccel.result("distance stack.tif --to nonzero --spacing 9,9,2")
    assert distances[:, 0, 0].tolist() == [0, 2, 4]


# Superpixels and stereo may improve from release to release, so their results are not pinned.
ESTIMATES = {
    SUPERPIXELS: ["--size 9", "--count 5", "--alpha 99.5", "--min-area 150", "--compactness 30.5"]
    + ["--beta 9.5", "--color-deviation 20.5", "--iterations 3", "--no-split-and-merge"]
    + ["--method bass", "--color raw", "--color raw --sigma 90.5"],
    STEREO: ["--min-disparity -2", "--check mark", "--check none", "--levels 1", "--iterations 1"]
    + ["--cost absolute-difference", "--candidates 1", "--max-data-term 2.5", "--data-weight 0.25"]
    + ["--max-disc-term 5.5", "--disc-single-jump 0.5", "--no-subpixel"]
    + ["--mask half.png", "--right-mask half.png", "--check mark --speckle-size 9999"]
    + ["--check mark --speckle-size 9 --speckle-range 0"],
    "stereo left16.tif right16.tif --disparities 8": ["--bits 16"],
    "stereo left.png right.png --disparities 64": ["--no-local-minima"],
}


@pytest.mark.parametrize("start", ESTIMATES)
def test_each_flag_of_an_estimate_has_its_own_effect(xaccel, start):
    seen = {}
    for flags in ["", *ESTIMATES[start]]:
        result = xaccel.result(f"{start} {flags}").tobytes()
        assert result not in seen, f"'{flags}' does the same as '{seen[result]}'"
        seen[result] = flags


@pytest.mark.parametrize(
    ("start", "flags", "same_as"),
    [
        (
            SUPERPIXELS,
            "--size 15 --alpha 1 --min-area 0 --compactness 1 --beta 0.75 --color-deviation 2 "
            "--iterations 1",
            "",
        ),
        (STEREO, "--min-disparity 0 --check fill --cost gradient --levels 4 --iterations 6", ""),
        (STEREO, "--cost absolute_difference", "--cost absolute-difference"),
        (SUPERPIXELS, "--method adaptive --color srgb", ""),
        (f"{SUPERPIXELS} --method bass", "--alpha 0.5 --beta 0.5 --sigma 0.018", ""),
        (STEREO, "--candidates 4 --max-data-term 20 --data-weight 1", ""),
        (STEREO, "--max-disc-term 24 --disc-single-jump 4", ""),
        (f"{STEREO} --check mark", "--speckle-size 0", ""),
        (f"{STEREO} --check mark --speckle-size 500", "--speckle-range 1", ""),
    ],
)
def test_defaults_and_spellings_of_an_estimate(xaccel, start, flags, same_as):
    assert np.array_equal(xaccel.result(f"{start} {flags}"), xaccel.result(f"{start} {same_as}"))


@pytest.mark.parametrize(
    "arguments",
    [
        "superpixels shapes.png --size 2 --alpha 0.01 --compactness 0 --beta 0 "
        "--color-deviation 0.25",
        "superpixels shapes.png --size 65535 --alpha 100 --compactness 1000 --beta 100 "
        "--color-deviation 50 --iterations 100 --min-area 2147483647",
        "superpixels shapes.png --count 1",
        "superpixels shapes.png --count 2147483647",
        "stereo dots.png dots.png --disparities 1 --min-disparity -32768 --bits 8",
        "stereo dots.png dots.png --disparities 1024 --min-disparity 32767 --levels 8 "
        "--iterations 1000",
        f"{LABEL} --min-area 2147483647",
        f"{DISTANCE} --max-distance 0",
    ],
)
def test_no_range_has_narrowed(xaccel, arguments):
    xaccel.result(arguments)


def test_the_outputs_of_label(xaccel):
    columns = f"label,left,top,width,height,area,{MOMENTS}"
    report = xaccel.report(f"{LABEL} --output o.png --preview p.png --stats s.csv --repeat 2")
    assert_keys(report, device=str, ms=float, count=int)
    assert report["count"] == xaccel.image("o.png").max() == 2
    assert xaccel.image("p.png").shape[:2] == (3, 4)
    assert xaccel.assert_columns("s.csv", columns)["label"] == 1

    xaccel.run(f"{LABEL} -o o.tif --stats s.csv --intensity shapes.png --device cpu")
    assert xaccel.image("o.tif").dtype == np.int32
    row = xaccel.assert_columns("s.csv", f"{columns},intensity_min,intensity_max,intensity_mean")
    assert (row["area"], row["intensity_max"]) == (3, 2)


def test_the_outputs_of_distance(xaccel):
    files = "--output o.tif --preview p.png --nearest n.tif"
    assert_keys(xaccel.report(f"{DISTANCE} {files} --repeat 2 --device cpu"), device=str, ms=float)
    assert xaccel.image("o.tif").dtype == np.float32
    assert xaccel.image("p.png").shape[:2] == (2, 3)
    assert xaccel.image("n.tif").tolist() == [[0, 0, 0], [0, 0, 0]]


def test_the_outputs_of_superpixels(xaccel):
    files = "--output o.png --preview p.png --stats s.csv --adjacency a.csv"
    report = xaccel.report(f"{SUPERPIXELS} {files} --repeat 2 --device cpu")
    assert_keys(report, device=str, ms=float, count=int)
    assert report["count"] == xaccel.image("o.png").max() + 1
    assert xaccel.image("p.png").shape[:2] == (63, 99)
    assert xaccel.assert_columns("s.csv", f"label,area,{MOMENTS},red,green,blue")["label"] == 0
    xaccel.assert_columns("a.csv", "a,b,length")

    labels = xaccel.result("superpixels grey.png --mask half.png --stats s.csv")
    assert labels.dtype == np.int32 and (labels[:, :50] >= 0).all() and (labels[:, 50:] == -1).all()
    xaccel.assert_columns("s.csv", f"label,area,{MOMENTS},gray")


def test_the_outputs_of_stereo(xaccel):
    files = "--output o.png --preview p.png --confidence c.png"
    assert_keys(xaccel.report(f"{STEREO} {files} --repeat 2 --device cpu"), device=str, ms=float)
    assert round(np.median(xaccel.image("o.png")) / 256) == 3
    assert xaccel.image("p.png").shape[:2] == xaccel.image("c.png").shape == (63, 99)
    disparities = xaccel.result(STEREO)
    assert disparities.dtype == np.float32 and round(np.median(disparities)) == 3


ON_REGIONS = [
    "split {}",
    "peaks {} --prominence 0",
    "watershed {0} --markers {0}",
    "clean {} --renumber",
]


@pytest.mark.parametrize("start", ON_REGIONS)
def test_the_outputs_of_an_operation_on_regions(xaccel, start):
    start = start.format("shapes.png")
    files = "--output o.png --preview p.png --stats s.csv"
    report = xaccel.report(f"{start} {files} --repeat 2 --device cpu --palette colors")
    assert_keys(report, device=str, ms=float)
    assert xaccel.image("o.png").shape == xaccel.image("p.png").shape[:2] == (3, 4)
    assert xaccel.assert_columns("s.csv", f"{BOX},{MOMENTS}")["label"] == 1

    xaccel.result(
        f"{start} --stats s.csv --columns area,intensity_sum --intensity shapes.png --spacing 1,2"
    )
    xaccel.assert_columns("s.csv", "label,area,intensity_sum")


def test_the_outputs_of_measure(xaccel):
    files = "--output s.csv --preview p.png --intensity ring.png"
    report = xaccel.report(f"measure ring.png {files} --spacing 2,3 --repeat 2 --device cpu")
    assert_keys(report, device=str, ms=float, count=int)
    assert xaccel.image("p.png").shape[:2] == (5, 6)
    columns = f"{BOX},{MOMENTS},intensity_min,intensity_max,intensity_mean"
    row = xaccel.assert_columns("s.csv", columns)
    assert (row["label"], row["area"], row["centroid_x"]) == (5, 48, 4)


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        ("ring.png", "label,axis_major_length,axis_minor_length,orientation,eccentricity"),
        ("ring.png", "label,perimeter,perimeter_crofton,euler_number,touches_border"),
        ("ring.png", "label,area_convex,solidity,feret_diameter_max"),
        (
            "ring.png",
            "label,intensity_sum,intensity_std,intensity_mean,intensity_max,intensity_min",
        ),
        ("stack.tif", f"{IN_VOLUMES},surface_area"),
    ],
)
def test_the_columns_that_may_be_asked_for(xaccel, labels, columns):
    xaccel.run(f"measure {labels} -o s.csv --intensity {labels} --columns {columns}")
    xaccel.assert_columns("s.csv", columns)


TABLES = {
    "label stack.tif -o o.tif --stats": IN_VOLUMES,
    "measure stack.tif -o": IN_VOLUMES,
    "label stack.tif --slices -o o.tif --stats": f"slice,{BOX},{MOMENTS}",
    "measure stack.tif --slices -o": f"slice,{BOX},{MOMENTS}",
    "superpixels stack.tif --slices -o o.tif --stats": f"slice,label,area,{MOMENTS},gray",
    "superpixels bands.tif --color raw -o o.tif --stats": f"label,area,{MOMENTS},band_0,band_1",
    "measure dots.png --intensity bands.tif --columns intensity_max -o": (
        "label,intensity_max_0,intensity_max_1"
    ),
    "measure half.png --intensity photo.png --columns intensity_max -o": (
        "label,intensity_max_red,intensity_max_green,intensity_max_blue"
    ),
} | {
    f"{start.format('stack.tif')} --slices -o o.tif --stats": f"slice,{BOX},{MOMENTS}"
    for start in ON_REGIONS
}


@pytest.mark.parametrize("start", TABLES)
def test_the_columns_of_volumes_slices_and_bands(xaccel, start):
    xaccel.run(f"{start} s.csv")
    xaccel.assert_columns("s.csv", TABLES[start])


def extrema(report):
    """As JSON, in which an integer differs from a float."""
    assert_keys(report, found=bool, min_loc=list, max_loc=list)
    return json.dumps([report[key] for key in ["min", "max", "min_loc", "max_loc"]])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("dots.png --mask dots.png --repeat 2 --channel -1", "[9, 9, [1, 0], [1, 0]]"),
        ("colours.png --channel 2", "[1, 3, [0, 0], [1, 0]]"),
        ("floats.tif", "[0.5, 1.5, [0, 0], [1, 0]]"),
        ("infinite.tif", '["-inf", "inf", [0, 0], [1, 0]]'),
        ("stack.tif", "[0, 3, [1, 0, 0], [2, 1, 2]]"),
        ("classes.png --palette indices", "[0, 1, [0, 0], [1, 0]]"),
    ],
)
def test_the_report_of_minmax(xaccel, arguments, expected):
    report = xaccel.report(f"minmax {arguments}")
    assert_keys(report, device=str, ms=float)
    assert extrema(report) == expected


def test_minmax_reports_blue_green_and_red(xaccel):
    assert list(map(extrema, xaccel.report("minmax colours.png")["channels"])) == [
        "[1, 3, [1, 0], [0, 0]]",
        "[2, 2, [0, 0], [0, 0]]",
        "[1, 3, [0, 0], [1, 0]]",
    ]


def test_slices_are_taken_alone(xaccel):
    assert list(map(extrema, xaccel.report("minmax stack.tif --slices")["slices"])) == [
        "[0, 1, [1, 0, 0], [0, 0, 0]]",
        "[0, 2, [0, 0, 1], [1, 0, 1]]",
        "[0, 3, [0, 0, 2], [2, 1, 2]]",
    ]
    distances = xaccel.result("distance stack.tif --slices --to nonzero --metric l1")
    assert distances[:, 0, 0].tolist() == [0, 1, 3]


@pytest.mark.parametrize("device", ["cpu", "cuda", "opencl"])
def test_a_device_is_described_and_then_runs_or_fails(xaccel, device):
    description = xaccel.report(f"info --device {device}")[device]
    assert_keys(description, available=bool, devices=list)
    assert all(isinstance(model, str) for model in description["devices"])
    if description["available"]:
        assert xaccel.report(f"minmax dots.png --device {device}")["device"] == device
    else:
        assert_keys(description, reason=str)
        assert xaccel.start(f"minmax dots.png --device {device}").returncode == 1


def test_info_describes_every_device(xaccel):
    assert_keys(xaccel.report("info"), cpu=dict, cuda=dict, opencl=dict)


def test_the_plain_report_has_a_line_for_each_key(xaccel):
    lines = xaccel.run("minmax -- -dash.png").splitlines()
    assert {"found: true", "min: 0", "max: 9", "min_loc: [0,0]", "max_loc: [1,0]"} <= set(lines)


def test_the_version(xaccel):
    assert re.match(r"xaccel 1\.\d+\.\d+", xaccel.run("--version"))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--help", 0),
        ("label -h", 0),
        ("minmax missing.png", 1),
        (f"{LABEL} -o missing/o.tif", 1),
        ("", 2),
        ("no-such-subcommand", 2),
        ("minmax", 2),
        ("minmax dots.png --no-such-flag", 2),
        ("minmax dots.png --device no-such-device", 2),
        (f"{SUPERPIXELS} -o o.tif --size -1", 2),
    ],
)
def test_the_exit_status(xaccel, arguments, status):
    done = xaccel.start(arguments)
    assert done.returncode == status
    assert (bool(done.stdout), bool(done.stderr)) == (status == 0, status != 0)
