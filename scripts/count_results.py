"""Adds up JUnit reports from cmocka, GoogleTest and pytest, and names the failures."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    # OpenCV's runner reports a skipped test as passed, with only this property to tell.
    marks = {p.get("name"): p.get("value") for p in case.iter("property")} | case.attrib
    skipped = case.find("skipped") is not None or marks.get("custom_status") == "skipped"
    return "skipped" if skipped else "passed"


def main(reports: list[str]) -> int:
    counts: Counter[str] = Counter()
    for report in reports:
        for case in ElementTree.parse(report).iter("testcase"):
            counts[outcome(case)] += 1
            if outcome(case) == "failed":
                print(f"{report}: {case.get('name')}: {''.join(case.itertext()).strip()}")
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
