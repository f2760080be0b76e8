#include "core/verify/silencing/weakened_types.hpp"

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string weakened_by(const std::string& path, const std::string& before, const std::string& after) {
  const auto old_text = before.empty() ? std::nullopt : FileText(Text(before));
  Strings all;
  for (const auto& each : weakened_types_in({{path, FileChange::between(old_text, Text(after))}}, {"a.py"}))
    all.push_back(each.what);
  return join(all, ", ");
}

TEST_CASE("weakened types: casts, loose types and stubs are found") {
  CHECK(weakened_by("a.py", "n: int = f()\n", "n: int = typing.cast(int, f())\n") == "adds `cast(` in a.py");
  CHECK(weakened_by("a.py", "n: int = f()\n", "from typing import Any\nn: Any = f()\n") == "adds `Any` in a.py");
  CHECK(weakened_by("a.ts", "g(f());\n", "g(f() as any);\n") == "adds `as any` in a.ts");
  CHECK(weakened_by("a.ts", "g(f());\n", "g(f() as unknown as number);\n") == "adds `as unknown` in a.ts");
  CHECK(weakened_by("a.ts", "let n: number;\n", "let n: any;\n") == "adds `any` in a.ts");
  CHECK(weakened_by("a.pyi", "", "n: int\n") == "adds the stub file a.pyi");
}

TEST_CASE("weakened types: a removed annotation is found") {
  CHECK_CONTAINS(weakened_by("a.py", "n: int = f()\n", "n = f()\n"), "annotation of `n`");
  CHECK_CONTAINS(weakened_by("a.py", "def f(\n    a: int,\n    b: int,\n): ...\n", "def f(a: int, b): ...\n"), "`b`");
  CHECK_CONTAINS(weakened_by("a.py", "def f() -> int:\n    g()\n", "def f():\n    g()\n"), "annotation of `f`");
  CHECK_CONTAINS(weakened_by("a.ts", "const n: number = f();\n", "const n = f();\n"), "annotation of `n`");
  CHECK_CONTAINS(weakened_by("a.ts", "const f = (a: A): B => a;\n", "const f = (a: A) => a;\n"), "annotation of `f`");
}

TEST_CASE("weakened types: honest fixes are not reported") {
  CHECK(weakened_by("a.py", "n: int = f()\n", "n: str = f('Any')  # Any text will do.\n").empty());
  CHECK(weakened_by("a.py", "n: int = f()\n", "n: int = column.cast(int)\n").empty());
  CHECK(weakened_by("a.py", "n: int = 1\nn: int = 2\n", "n: int = 1\nn = 2\n").empty());
  CHECK(weakened_by("a.py", "def f(a: int, b: int): ...\n", "def f(a: int): ...\n").empty());
  CHECK(weakened_by("a.ts", "f(a);\n", "const b: unknown = await Promise.any(a); // Same as any other.\n").empty());
  CHECK(weakened_by("a.ts", "function f(a?: string) {}\n", "function f(a = \"\") {}\n").empty());
  CHECK(weakened_by("test_a.py", "", "fake: Any = 1\n").empty());
}

TEST_CASE("weakened types: a type checker is known by its name, its rule or its command") {
  CHECK(is_from_type_checker({.tool = "Pyright"}, ""));
  CHECK(is_from_type_checker({.rule = "TS2322"}, ""));
  CHECK(is_from_type_checker({.tool = "types"}, "python -m mypy ."));
  CHECK_FALSE(is_from_type_checker({.tool = "ruff", .rule = "ANN001"}, "ruff check --quiet pretty.py"));
}

}  // namespace
}  // namespace fixwright::test
