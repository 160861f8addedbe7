"""Describes the C and C++ interface as facts, one a line, under the header or library of each.

A fact holds nothing that compatible growth changes: reserved words are left out, and each field,
enumerator, virtual function and default stands alone. So a release is compatible as long as its
facts are among the current ones. Sizes and offsets are those of 64-bit Linux.

To pin a new release, run the stage `compatibility`, and then in this folder

    XACCEL_BUILD=../../build/test-compatibility /usr/bin/python3 describe.py >releases/VERSION.txt
"""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from clang.cindex import AccessSpecifier, CursorKind, Index, TranslationUnit, TypeKind
from toolchain import INCLUDE, build, include_flags, libraries, run

RECORDS = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.UNION_DECL)
FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR)
SCOPES = (CursorKind.NAMESPACE, CursorKind.UNEXPOSED_DECL)  # the latter is extern "C"
HEADERS = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.h*"))
INCLUDE_ALL = "".join(f"#include <{header}>\n" for header in HEADERS)


def name_of(cursor):
    """The name with its namespaces and classes."""
    if cursor.kind == CursorKind.TRANSLATION_UNIT:
        return ""
    return "::".join(filter(None, (name_of(cursor.semantic_parent), cursor.spelling)))


def type_of(type_):
    return type_.get_canonical().spelling


def text_of(cursor):
    start, end = cursor.extent.start, cursor.extent.end
    return " ".join(Path(start.file.name).read_bytes()[start.offset : end.offset].decode().split())


def children(cursor, *kinds):
    return [child for child in cursor.get_children() if child.kind in kinds]


def fields(record_type, prefix="", start=0):
    """The path, type and offset of each field, also inside structs and unions that have no name."""
    for field in record_type.get_canonical().get_fields():
        offset = start + field.get_field_offsetof() // 8
        declaration = field.type.get_canonical().get_declaration()
        is_private = field.access_specifier == AccessSpecifier.PRIVATE
        path = prefix + ("(private)" if is_private else field.spelling)
        if declaration.kind in RECORDS and not declaration.spelling:
            yield from fields(field.type, f"{path}." if field.spelling else prefix, offset)
        elif not field.spelling.startswith("reserved"):
            yield path, field.type, offset


def signature(function):
    # The names of C++ parameters are the keywords of cv2.xaccel. Those of C are free to change.
    is_cpp = name_of(function).startswith("cv::")
    parameters = [
        f"{type_of(parameter.type)} {parameter.spelling * is_cpp}".strip()
        for parameter in function.get_arguments()
    ]
    static, const = "static " * function.is_static_method(), " const" * function.is_const_method()
    result = type_of(function.result_type)
    return f"{static}{name_of(function)}({', '.join(parameters)}){const} -> {result}"


def function_facts(function):
    yield signature(function)
    parameters = list(function.get_arguments())
    for parameter in parameters:
        _, has_default, default = text_of(parameter).partition("=")
        if has_default:  # the number of parameters tells overloads apart
            yield f"{name_of(function)}/{len(parameters)}: {parameter.spelling} = {default.strip()}"


def record_facts(record):
    name = name_of(record)
    yield f"{name}: {record.type.get_size()} bytes, aligned to {record.type.get_align()}"
    for base in children(record, CursorKind.CXX_BASE_SPECIFIER):
        yield f"{name}: derives from {type_of(base.type)}"
    for path, type_, offset in fields(record.type):
        yield f"{name}.{path}: {type_of(type_)} at {offset}"
    slot = 0
    for member in record.get_children():
        is_override = children(member, CursorKind.CXX_OVERRIDE_ATTR)
        if member.is_virtual_method() and member.kind == CursorKind.CXX_METHOD and not is_override:
            yield f"{name}: virtual function {slot} is {member.displayname}"
            slot += 1
        if member.access_specifier == AccessSpecifier.PUBLIC:
            yield from facts_of(member)


def facts_of(cursor):
    if cursor.kind in FUNCTIONS:
        yield from function_facts(cursor)
    elif cursor.kind in RECORDS and cursor.is_definition() and cursor.spelling:
        yield from record_facts(cursor)
    elif cursor.kind == CursorKind.ENUM_DECL:
        enum = f"{'enum class' if cursor.is_scoped_enum() else 'enum'} {name_of(cursor)}".strip()
        for enumerator in cursor.get_children():
            yield f"{enum}: {enumerator.spelling} = {enumerator.enum_value}"
    elif cursor.kind in (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
        yield f"typedef {name_of(cursor)} = {type_of(cursor.underlying_typedef_type)}"
    elif cursor.kind == CursorKind.MACRO_DEFINITION and not cursor.spelling.startswith("OPENCV_"):
        may_vary = cursor.spelling in ("XA_API", "XA_VERSION_MINOR", "XA_VERSION_PATCH")
        yield f"#define {cursor.spelling if may_vary else text_of(cursor)}"
    elif cursor.kind == CursorKind.INCLUSION_DIRECTIVE:
        yield from (f"#include {header}" for header in headers_at(cursor.get_included_file()))


def headers_at(file):
    """The public header that a file is, in a list that is empty for any other file."""
    return [header for header in HEADERS if file and file.name == str(INCLUDE / header)]


def declarations(scope):
    """Each declaration of a public header, after the name of that header."""
    for cursor in scope.get_children():
        for header in headers_at(cursor.location.file):
            yield from declarations(cursor) if cursor.kind in SCOPES else [(header, cursor)]


def parse_headers():
    options = (
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    )
    flags = ["-std=c++17", *include_flags()]
    unit = Index.create().parse("all.cpp", flags, [("all.cpp", INCLUDE_ALL)], options)
    errors = [str(found) for found in unit.diagnostics if found.severity >= found.Error]
    assert not errors, errors
    return list(declarations(unit.cursor))


def default_options(declared):
    """Only the libraries know the defaults, so this writes and runs a program that prints them."""
    statements = []
    for header, cursor in declared:
        if cursor.kind == CursorKind.FUNCTION_DECL and cursor.spelling.endswith("_defaults"):
            options = cursor.result_type
        elif cursor.kind in RECORDS and cursor.spelling.endswith("Options"):
            options = cursor.type
        else:
            continue
        for path, type_, _ in fields(options):
            if type_.get_canonical().kind not in (TypeKind.RECORD, TypeKind.CONSTANTARRAY):
                value = f"{name_of(cursor)}().{path}"
                statements.append(f'std::cout << "{header} {value} = " << +{value} << "\\n";\n')
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "defaults.cpp"
        source.write_text(
            f"{INCLUDE_ALL}#include <iostream>\n"
            f"int main() {{ std::cout.precision(17);\n{''.join(statements)}}}\n"
        )
        return [line.split(" ", 1) for line in run(build(source, Path(folder))).splitlines()]


def exports(library):
    """Weak symbols are left out, as a program that needs one has its own copy."""
    (soname,) = re.findall(r"SONAME +(\S+)", run("objdump", "--private-headers", library))
    listing = run("nm", "--dynamic", "--defined-only", library)
    return [(soname, symbol) for symbol in re.findall(r" [BDRT] (\S+)", listing)]


def describe():
    """The facts, in lists by header or library."""
    declared = parse_headers()
    found = [(header, fact) for header, cursor in declared for fact in facts_of(cursor)]
    found += default_options(declared)
    for library in libraries():
        found += exports(library)
    facts = defaultdict(list)
    for place, fact in found:
        if fact not in facts[place]:
            facts[place].append(fact)
    return dict(sorted(facts.items()))


if __name__ == "__main__":
    print("\n\n".join("\n".join([f"[{place}]", *facts]) for place, facts in describe().items()))
