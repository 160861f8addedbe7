"""Makes the chart, the summary in doc/benchmarks.md and the README's table of speeds.

It reads doc/benchmark-tables.md and doc/benchmark-tables-python.md. Needs Matplotlib.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[1]
DOC = ROOT / "doc"

# By how the programs' headings start, in the order of the summary.
OPERATIONS = {
    "label": "Labelling",
    "distance": "Distance",
    "minmax": "minMaxLoc",
    "superpixels": "Superpixels",
    "stereo": "Stereo",
}
PEER_NAMES = {
    "ArgMin": "CUB",
    "BASS": "published BASS",
    "MinMaxIndx": "NPP",
    "NPP PBA": "NPP",
    "cv::minMaxLoc": "OpenCV",
}
# Tables of xaccel against itself, and NPP's labels, which are slower than BKE's and CV-CUDA's.
LEFT_OUT = re.compile(r"Hard patterns|Superpixels of larger|Labels on the GPU: by value")
RECORDED = "†"
CLOSE = 1.05  # below this ratio, a peer is listed as winning or level


@dataclass(frozen=True)
class Table:
    section: str
    title: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Timing:
    """One input, timed with xaccel and one peer. `ratio` is the peer's time over ours."""

    operation: str
    device: str
    language: str
    task: str  # tells apart an operation's tables that share inputs but not options
    input: str
    peer: str
    ratio: float


@dataclass(frozen=True)
class Summary:
    operation: str
    device: str
    mean: float
    peers: str
    worst: Timing


def read_tables(page: Path) -> Iterator[Table]:
    section = title = ""
    for block in page.read_text(encoding="utf-8").split("\n\n"):
        lines = block.strip().splitlines()
        if block.startswith("## "):
            section = lines[0].removeprefix("## ")
        elif block.startswith("### "):
            title = lines[0].removeprefix("### ")
        elif block.startswith("|"):
            header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
            yield Table(section, title, header, [row for row in rows if "**" not in row[0]])


def operation_of(heading: str) -> str | None:
    return next((name for key, name in OPERATIONS.items() if heading.lower().startswith(key)), None)


def cpu(threads: str) -> str:
    return "CPU, 1 thread" if threads == "1" else f"CPU, {threads} threads"


def device_of(title: str, row_name: str) -> str:
    if "CPU" not in title:
        return "OpenCL" if "OpenCL" in title else "CUDA"
    threads = re.search(r"threads: (\d+)|(\d+) threads", f"{title}; {row_name}")
    return cpu(threads[1] or threads[2] if threads else "1")


def peer_of(column: str) -> str:
    name = re.split(r",| \(", column)[0]
    return PEER_NAMES.get(name, name) + (RECORDED if "recorded" in column else "")


def cpp_timings(table: Table) -> Iterator[Timing]:
    operation = operation_of(table.section)
    if not operation or LEFT_OUT.match(table.title):
        return
    task = table.title if operation == "Labelling" else ""
    for name, _, _, ratio, _ in table.rows:
        device, peer = device_of(table.title, name), peer_of(table.header[2])
        image = re.sub(r", threads: \d+", "", name)
        yield Timing(operation, device, "C++", task, image, peer, float(ratio.rstrip("×")))


def python_timings(table: Table) -> Iterator[Timing]:
    """Of peers_cpu.py, whose columns are xaccel on one thread and on all, and then the peers."""
    operation = operation_of(table.header[0])
    if not operation:
        return
    task, _, all_threads_column, *peers = table.header
    all_threads = all_threads_column.removeprefix("xaccel, ")
    for name, on_one, on_all, *times in table.rows:
        image = f"{table.section}, {name}"
        timed = {peer: float(time) for peer, time in zip(peers, times, strict=True) if time}
        alone = {peer: time for peer, time in timed.items() if not peer.endswith(all_threads)}
        contests = [("1", on_one, alone)]
        if alone != timed:  # a peer that may take all threads is sometimes faster on one
            contests.append((all_threads, on_all, timed))
        for threads, ours, rivals in contests:
            for peer, time in rivals.items():
                ratio = time / float(ours)
                yield Timing(operation, cpu(threads), "Python", task, image, peer_of(peer), ratio)


def against_fastest_peer(timings: Iterable[Timing]) -> list[Timing]:
    rivals = defaultdict(list)
    for t in timings:
        rivals[t.operation, t.device, t.language, t.task, t.input].append(t)
    return [min(group, key=lambda t: t.ratio) for group in rivals.values()]


def mean_of(timings: list[Timing]) -> float:
    return geometric_mean(t.ratio for t in timings)


def summarise(timings: list[Timing]) -> Iterator[Summary]:
    devices = sorted({t.device for t in timings}, key=lambda name: (name.startswith("CPU"), name))
    for operation in OPERATIONS.values():
        for device in devices:
            found = [t for t in timings if (t.operation, t.device) == (operation, device)]
            if not found:
                continue
            # C++ and Python have different peers. Pooled, the slower ones would flatter the mean.
            languages = sorted({t.language for t in found})
            harder = min(([t for t in found if t.language == x] for x in languages), key=mean_of)
            peers = ", ".join(dict.fromkeys(t.peer for t in harder))
            worst = min(found, key=lambda t: t.ratio)
            yield Summary(operation, device, mean_of(harder), peers, worst)


def times(ratio: float) -> str:
    decimals = 0 if ratio >= 9.95 else 1 if ratio >= 1.95 else 2
    return f"{ratio:.{decimals}f}×"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |\n" for cells in (header, *rows)]
    return lines[0] + "|---" * len(header) + "|\n" + "".join(lines[1:])


def summary_table(summaries: list[Summary]) -> str:
    def row(s: Summary) -> list[str]:
        worst = f"{times(s.worst.ratio)} {s.worst.peer}"
        return [s.operation, s.device, s.peers, f"**{times(s.mean)}**", worst]

    header = ["Operation", "Device", "Fastest peers", "Geometric mean", "Worst case"]
    return markdown(header, map(row, summaries))


def losses_table(timings: list[Timing]) -> str:
    close = sorted((t for t in timings if t.ratio < CLOSE), key=lambda t: t.ratio)
    rows = ([t.operation, t.device, t.input, t.peer, times(t.ratio)] for t in close)
    return markdown(["Operation", "Device", "Input", "Peer", "Ratio"], rows)


def readme_table(summaries: list[Summary]) -> str:
    cells = {(s.operation, s.device): f"**{times(s.mean)}** {s.peers}" for s in summaries}
    devices = ["CUDA", *sorted({s.device for s in summaries if s.device.startswith("CPU")})]
    rows = ([name, *(cells.get((name, d), "–") for d in devices)] for name in OPERATIONS.values())
    return markdown(["Operation", *devices], rows)


def replace_table(page: Path, name: str, table: str) -> None:
    """Replaces the table that follows the page's comment of that name."""
    marker = f"<!-- {name}: made by scripts/chart.py -->\n\n"
    before, after = page.read_text(encoding="utf-8").split(marker)
    page.write_text(before + marker + table + re.sub(r"\A(\|.*\n)*", "", after), encoding="utf-8")


def draw(summaries: list[Summary]) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "xaccel"})
    figure, axes = plt.subplots(figsize=(8, 1.2 + 0.25 * len(summaries)), layout="constrained")
    names = [f"{s.operation}, {s.device}{RECORDED * (RECORDED in s.peers)}" for s in summaries]
    means, worst = [s.mean for s in summaries], [s.worst.ratio for s in summaries]
    colours = ["#bc4c00" if s.device.startswith("CPU") else "#1f6feb" for s in summaries]
    axes.scatter(means, names, color=colours)
    axes.scatter(worst, names, color=colours, marker="|")
    axes.hlines(range(len(names)), worst, means, colors=colours, alpha=0.5)
    axes.set_xscale("log")
    axes.set_xlabel(
        "Against the fastest peer: the worst case (tick) and the geometric mean (dot)\n"
        f"{RECORDED} with a peer's recorded times"
    )
    ticks = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.set_xlim(0.8 * min(1, *worst), 1.25 * max(means))
    axes.minorticks_off()
    axes.axvline(1, color="black")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    figure.savefig(DOC / "benchmarks.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    sources = {"benchmark-tables.md": cpp_timings, "benchmark-tables-python.md": python_timings}
    timings: list[Timing] = []
    for page, timings_of in sources.items():
        found = [timing for table in read_tables(DOC / page) for timing in timings_of(table)]
        if not found:
            raise SystemExit(f"doc/{page} has no table of times")
        timings += against_fastest_peer(found)
    summaries = list(summarise(timings))
    replace_table(DOC / "benchmarks.md", "summary", summary_table(summaries))
    replace_table(DOC / "benchmarks.md", "losses", losses_table(timings))
    replace_table(ROOT / "README.md", "speed", readme_table(summaries))
    draw(summaries)


if __name__ == "__main__":
    main()
