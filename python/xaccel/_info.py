"""What this build can do, and on what."""

import dataclasses

from . import _core

VERSION = ".".join(map(str, _core.VERSION))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Info:
    """What `info` finds. Printed, it is a short report.

    Attributes:
        version: xaccel's.
        built_with_cuda: Whether this build can use a GPU.
        cuda_architectures: Those that it was compiled for, in CMake's terms.
        gpus: The models of the CUDA devices, by index.
        why_no_gpu: If there is none, the reason.
    """

    version: str
    built_with_cuda: bool
    cuda_architectures: tuple[str, ...]
    gpus: tuple[str, ...]
    why_no_gpu: str | None

    def __str__(self) -> str:
        architectures = ", ".join(self.cuda_architectures)
        build = f"with CUDA for {architectures}" if self.built_with_cuda else "without CUDA"
        gpus = [f"GPU {index}: {model}" for index, model in enumerate(self.gpus)]
        lines = [f"xaccel {self.version}, built {build}", *(gpus or [f"No GPU: {self.why_no_gpu}"])]
        return "\n".join(lines)


def info() -> Info:
    """Says whether xaccel was built with CUDA, and which GPUs it finds. This starts CUDA."""
    gpus: list[str] = []
    found, text = _core.describe_gpu(0)
    while found:
        gpus.append(text)
        found, text = _core.describe_gpu(len(gpus))
    return Info(
        version=VERSION,
        built_with_cuda=bool(_core.CUDA_ARCHITECTURES),
        cuda_architectures=tuple(_core.CUDA_ARCHITECTURES.split()),
        gpus=tuple(gpus),
        why_no_gpu=None if gpus else text,
    )
