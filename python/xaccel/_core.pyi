from collections.abc import Mapping

VERSION: tuple[int, int, int]
CUDA_ARCHITECTURES: str

class DeviceError(ValueError): ...

class Context:
    def __init__(
        self, device: str, device_index: int, stream: int, stream_owner: object
    ) -> None: ...
    def set_threads(self, threads: int) -> None: ...

class View:
    def table(self, offset: int, rows: int, columns: int, of_floats: bool) -> View: ...

def view(source: object) -> View | None: ...
def describe_gpu(index: int) -> tuple[bool, str]: ...
def label(
    context: Context,
    image: View,
    values: View | None,
    options: Mapping[str, object],
    **outputs: View,
) -> int: ...
def distance(
    context: Context, image: View, options: Mapping[str, object], **outputs: View
) -> None: ...
def minmax(
    context: Context, image: View, mask: View | None, channel: int
) -> list[tuple[float, float, tuple[int, int], tuple[int, int], bool]]: ...
def superpixels(
    context: Context,
    image: View,
    mask: View | None,
    previous: View | None,
    options: Mapping[str, object],
    **outputs: View,
) -> int: ...
def superpixels_measure(
    context: Context, labels: View, image: View | None, regions: int, **outputs: View
) -> int: ...
def stereo(
    context: Context, left: View, right: View, options: Mapping[str, object], **outputs: View
) -> None: ...
