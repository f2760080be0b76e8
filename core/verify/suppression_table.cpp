#include "core/verify/suppression_table.hpp"

namespace fixwright {

const std::vector<SuppressionRow>& suppression_table() {
  using enum SuppressionRow::Kind;
  static const Strings python{"*.py", "*.pyi"};
  static const Strings script{"*.[cm][jt]s", "*.[jt]s", "*.[jt]sx"};
  static const Strings cpp{"*.[ch]", "*.[ch]pp", "*.[ch]xx", "*.cc", "*.hh"};
  static const Strings java{"*.java", "*.kt"};
  // clang-format off
  static const std::vector<SuppressionRow> table{
      {suppression, {}, {"noqa", "ruff:disable", "ruff:ignore", "ruff:file-ignore", "isort:skip", "isort:skip_file", "isort:off",
                         "pylint:disable", "pylint:skip-file", "type:ignore", "mypy:ignore-errors", "mypy:disable-error-code",
                         "mypy:allow", "no_type_check", "pyright:ignore", "#pyright:", "nosec", "fmt:off", "fmt:skip"}},
      {suppression, {}, {"eslint-disable", "/*eslint", "/*global", "@ts-ignore", "@ts-expect-error", "@ts-nocheck", "biome-ignore",
                         "oxlint-disable", "prettier-ignore", "stylelint-disable", "markdownlint-disable"}},
      {suppression, {}, {"nolint", "nolintnextline", "nolintbegin", "diagnostic ignored", "warning(disable", "pragma gcc system_header",
                         "cppcheck-suppress", "clang-format off", "lint:ignore", "lint:file-ignore", "revive:disable", "go:build ignore"}},
      {suppression, cpp, {"#if 0", "#if false", "ifndef__clang_analyzer__"}},
      {suppression, {"*.rs"}, {"[allow(", ",allow(", "[expect(", "rustfmt::skip"}},
      {suppression, {}, {"shellcheck disable", "hadolint ignore", "hadolint global ignore", "yamllint disable", "rubocop:disable",
                         "rubocop:todo", "@suppresswarnings", "checkstyle:off", "nopmd", "nosonar", "nosemgrep", "nosem", "lgtm[", "codeql[",
                         "codespell:ignore", "spellchecker:disable", "spellchecker:off", "gitleaks:allow", "checkov:skip", "trivy:ignore"}},

      {settings, {"ruff.toml", ".ruff.toml", ".flake8", "pylintrc", ".pylintrc", "pylintrc.toml", "mypy.ini", ".mypy.ini",
                  "pyrightconfig.json", ".bandit", ".isort.cfg"}},
      {settings, {"eslint.config.*", ".eslintrc*", ".eslintignore", "eslint-suppressions.json", "tsconfig*.json", "jsconfig.json", "biome.json*",
                  ".oxlintrc*", ".stylelintrc*", "stylelint.config.*", ".stylelintignore", ".markdownlint*", ".prettierignore"}},
      {settings, {".clang-tidy", ".clang-tidy-ignore", "compile_flags.txt", "*.cppcheck", "clippy.toml", ".clippy.toml", ".golangci.*",
                  "staticcheck.conf", ".shellcheckrc", "shellcheckrc", ".hadolint.y*ml", ".yamllint*", ".rubocop*.yml", "checkstyle*.xml",
                  "suppressions.xml", ".semgrepignore", ".semgrep.y*ml", "*typos.toml", ".codespellrc", ".gitleaksignore", ".trivyignore",
                  ".snyk", ".gitignore", ".ignore"}},
      {settings_section, {"pyproject.toml", "setup.cfg", "tox.ini", "Cargo.toml", "package.json"},
                         {"ruff", "flake8", "pycodestyle", "pylint", "mypy", "pyright", "bandit", "isort", "codespell", "typos", "lints",
                          "eslintconfig", "eslintignore", "stylelint"}},

      {test, python, {"def test", "async def test", "class test"}},
      {skip, python, {"mark.skip", "mark.skipif", "mark.xfail", "pytest.skip(", "pytest.xfail(", "importorskip(", "unittest.skip", "unittest.skipif",
                      "unittest.skipunless", "@skip", "@skipif", "@skipunless", "skiptest", "expectedfailure", "__test__=false", "collect_ignore",
                      "collect_ignore_glob"}},
      {skip, {"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"}, {"--deselect", "--ignore", "norecursedirs"}},
      {test, script, {"it(", "test(", "it.each", "test.each"}},
      {skip, script, {"it.skip", "test.skip", "describe.skip", "it.only", "test.only", "describe.only", "it.todo", "test.todo", "it.skipif",
                      "test.skipif", "test.failing", "test.fails", "test.fixme", "xit(", "xtest(", "xdescribe(", "fdescribe(", "this.skip(",
                      "t.skip(", "skip:true"}},
      {skip, {"package.json", "jest.config.*"}, {"testpathignorepatterns"}},
      {test, {"*.rs"}, {"#[test]", "#[tokio::test", "#[rstest"}},
      {skip, {"*.rs"}, {"#[ignore", ",ignore)]", "#[should_panic", "cfg(any())", "cfg(false)"}},
      {test, {"*_test.go"}, {"func test"}},
      {skip, {"*_test.go"}, {".skip(", ".skipf(", ".skipnow(", "//go:build"}},
      {test, cpp, {"test(", "test_f(", "test_p(", "typed_test(", "test_case(", "scenario(", "boost_auto_test_case("}},
      {skip, cpp, {"gtest_skip", ",disabled_", "(disabled_", "\"[.]", "[!hide]", "[!mayfail]", "[!shouldfail]", "doctest::skip", "unit_test::disabled"}},
      {test, {"CMakeLists.txt"}, {"add_test("}},
      {test, java, {"@test", "@parameterizedtest"}},
      {skip, java, {"@disabled", "@ignore", "enabled=false", "assumetrue(false"}},
      {test_file, {"test_*.*", "*_test.*", "*.test.*", "*.spec.*", "*Test.java", "*Tests.java"}},
  };
  // clang-format on
  return table;
}

}  // namespace fixwright
