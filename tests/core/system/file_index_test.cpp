#include "core/system/file_index.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

TEST_CASE("file index: a path is recognised in any spelling, but a name is not a file in another directory") {
  FileIndex index([] { return Strings{"src/my a.c", "setup.py"}; });
  CHECK(index.known_end("see src/my a.c") == "src/my a.c");
  CHECK(index.known_end("error:my a.c") == "my a.c");
  CHECK(index.known_end("C:\\ci\\SRC\\\\my a.c") == "SRC\\\\my a.c");
  CHECK(index.known_end("/ci/app/setup.py") == "setup.py");
  CHECK(index.known_end("‘setup.py") == "setup.py");
  for (const auto* text : {"/usr/include/my a.c", "a.c", "old_setup.py", "ésetup.py", "setup.pyc", ""})
    CHECK(index.known_end(text).empty());
}

TEST_CASE("file index: it finds the end that a search of every path finds") {
  const auto seed = GENERATE(1U, 2U);
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Strings names{"a", "b", "ab", "a.c", "b.c", "a-b.c"};
  const auto random_path = [&] {
    Strings segments(1 + random() % 3);
    for (auto& segment : segments) segment = names[random() % names.size()];
    return join(segments, "/");
  };
  for (int round = 0; round < 300; ++round) {
    Strings paths(1 + random() % 6);
    std::ranges::generate(paths, random_path);
    FileIndex index([&] { return paths; });
    const auto text = random_path();
    std::string expected;
    for (auto start = text.size(); start-- > 0;) {
      if (start > 0 && text[start - 1] != '/') continue;
      const auto end = text.substr(start);
      const auto fits = [&](const std::string& path) {
        return path == end || (path.ends_with('/' + end) && (start == 0 || contains(end, "/")));
      };
      if (std::ranges::any_of(paths, fits)) expected = end;
    }
    CAPTURE(paths, text);
    CHECK(index.known_end(text) == expected);
  }
}

}  // namespace
}  // namespace fixwright::test
