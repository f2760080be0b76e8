#include "core/verify/suppressions.hpp"

#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

struct Edit {
  std::string path;
  std::string before;
  std::string after;
};

std::vector<Suppression> suppressions_of(const Edit& edit, const std::string& finding_file) {
  return suppressions_in({{edit.path, FileChange::between(Text(edit.before), Text(edit.after))}}, {finding_file});
}

TEST_CASE("suppressions: each language's ways to silence a linter are found") {
  for (const auto& edit : std::vector<Edit>{{"a.py", "f()  # noqa: E1\n", "f()  # NOQA: E1, E2\n"},
                                            {"a.py", "f()\n", "f()  # type: ignore\n"},
                                            {"a.py", "f()\ng()\n", "# f()\n# g()\n"},
                                            {"a.ts", "f()\n", "// eslint-disable-next-line\nf()\n"},
                                            {"a.rs", "fn f() {}\n", "#[allow(dead_code)]\nfn f() {}\n"},
                                            {"a.go", "f()\n", "f() //nolint:errcheck\n"},
                                            {"a.cpp", "f();\n", "// NOLINTNEXTLINE\nf();\n"},
                                            {"a.cpp", "f();\n", "#if 0\nf();\n#endif\n"},
                                            {"a.cpp", "f();\n", "#ifndef __clang_analyzer__\nf();\n#endif\n"},
                                            {"A.java", "int a;\n", "@SuppressWarnings(\"unused\") int a;\n"},
                                            {"a.sh", "f\n", "# shellcheck disable=SC2086\nf\n"}}) {
    INFO(edit.after);
    CHECK(suppressions_of(edit, edit.path).size() == 1);
  }
  CHECK(suppressions_of({"pyproject.toml", "[tool.ruff]\n", "[tool.ruff]\nexclude = ['a.py']\n"}, "a.py").size() == 1);
  CHECK(suppressions_of({"web/.eslintignore", "", "a.js\n"}, "web/a.js").size() == 1);
}

TEST_CASE("suppressions: each language's ways to skip or delete a test are found") {
  for (const auto& edit :
       std::vector<Edit>{{"test_a.py", "def test_a(): f()\ndef test_b(): g()\n", "def test_b(): g()\n"},
                         {"test_a.py", "def test_a(): f()\n", "@pytest.mark.skip\ndef test_a(): f()\n"},
                         {"a.test.js", "it('a', f)\n", "it('a', f)\nit.only('b', g)\n"},
                         {"a.rs", "#[test]\nfn a() {}\n", "#[test]\n#[ignore]\nfn a() {}\n"},
                         {"a_test.go", "func TestA(t *T) {\n}\n", "func TestA(t *T) {\nt.Skip()\n}\n"},
                         {"a.cpp", "TEST(A, B) {\n}\n", "TEST(A, B) {\nGTEST_SKIP();\n}\n"},
                         {"ATest.java", "@Test\nvoid a() {}\n", "void a() {}\n"}}) {
    INFO(edit.after);
    const auto found = suppressions_of(edit, "other");
    REQUIRE(found.size() == 1);
    CHECK(found[0].affects_test);
  }
}

TEST_CASE("suppressions: ordinary changes are not reported") {
  for (const auto& edit :
       std::vector<Edit>{{"a.py", "f()  # noqa: E1, E2\n", "g()  # noqa: E1\n"},
                         {"a.py", "import os\nfrom . import b\nimport re\n", ""},
                         {"a.py", "f()\n", "nosecone()\n"},
                         {"test_a.py", "def test_a(): f()\n", "def test_a(): f()\ndef test_b(): g()\n"},
                         {"pyproject.toml", "[project]\n[tool.ruff]\n", "[project]\nname = 'a'\n[tool.ruff]\n"}}) {
    INFO(edit.after);
    CHECK(suppressions_of(edit, "a.py").empty());
  }
}

}  // namespace
}  // namespace fixwright::test
