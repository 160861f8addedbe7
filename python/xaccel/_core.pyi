from collections.abc import Callable, Mapping

VERSION: tuple[int, int, int]
CUDA_ARCHITECTURES: str

class DeviceError(ValueError): ...

class Context:
    def __init__(
        self,
        device: str,
        device_index: int,
        stream: int,
        stream_owner: object,
        allocate: Callable[[int], tuple[object, int]] | None,
        knows_stream: bool,
        may_thread: bool,
    ) -> None: ...

class View:
    size: tuple[int, int]
    def table(self, offset: int, items: int, rows: int, columns: int, of_floats: bool) -> View: ...
    def items(self, first: int, count: int) -> View: ...

def set_threads(threads: int) -> None: ...
def view(source: object, batch_axes: int = 0, is_volume: bool = False) -> View | None: ...
def view_picture(source: object) -> View | None: ...
def describe_gpu(index: int) -> tuple[bool, str]: ...
def label(
    context: Context,
    image: View,
    values: View | None,
    options: Mapping[str, object],
    labels: View,
    counts: View | None = None,
    stats: View | None = None,
    centroids: View | None = None,
    covariances: View | None = None,
    intensity: View | None = None,
) -> int: ...
def tally(counts: View) -> tuple[int, int]: ...
def distance(
    context: Context,
    image: View,
    options: Mapping[str, object],
    distances: View,
    nearest: View | None = None,
) -> None: ...
def extremes(context: Context, image: View, mask: View | None = None) -> tuple[float, float]: ...
def minmax(
    context: Context, image: View, mask: View | None, options: Mapping[str, object]
) -> list[tuple[float, float, tuple[int, ...], tuple[int, ...]]]: ...
def minmax_of_batch(
    context: Context, image: View, mask: View | None, options: Mapping[str, object], results: View
) -> None: ...
def superpixels(
    context: Context,
    image: View,
    mask: View | None,
    previous: View | None,
    options: Mapping[str, object],
    labels: View,
    counts: View | None = None,
    origins: View | None = None,
    previous_ids: View | None = None,
    ids: View | None = None,
) -> int: ...
def superpixels_measure(
    context: Context,
    labels: View,
    image: View | None,
    regions: int,
    counts: View | None,
    areas: View | None = None,
    colors: View | None = None,
    centroids: View | None = None,
    covariances: View | None = None,
    edges: View | None = None,
    contours: View | None = None,
    thick_contours: View | None = None,
    mean_image: View | None = None,
) -> int: ...
def stereo(
    context: Context,
    left: View,
    right: View,
    mask: View | None,
    right_mask: View | None,
    options: Mapping[str, object],
    disparity: View,
    confidence: View | None = None,
) -> None: ...
def usual_columns(of_volume: bool, has_values: bool) -> list[str]: ...
def describe_column(name: object, has_spacing: bool) -> tuple[str, bool]: ...
def measure(
    context: Context,
    labels: View,
    values: View | None,
    columns: list[str],
    options: Mapping[str, object],
    ids: View,
    table: View | None,
    counts: View,
) -> None: ...
def relabel(
    context: Context,
    labels: View,
    old_ids: View | None,
    new_ids: View | None,
    result: View,
    counts: View,
) -> None: ...
def renumber(context: Context, labels: View, result: View, ids: View, counts: View) -> None: ...
def keep_largest(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def remove_small(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def clear_border(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def fill_holes(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def expand(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def split(
    context: Context, image: View, options: Mapping[str, object], result: View, counts: View
) -> None: ...
def peaks(
    context: Context,
    image: View,
    mask: View | None,
    options: Mapping[str, object],
    result: View,
    counts: View,
) -> None: ...
def watershed(
    context: Context,
    image: View,
    markers: View,
    mask: View | None,
    options: Mapping[str, object],
    result: View,
    counts: View,
) -> None: ...
