#include "core/run/stack/hidden_changes.hpp"

#include "tests/support/catch.hpp"

namespace fixwright {
namespace {

/// Returns whether `hunks` can still be restored once `old_text` has become `new_text` in a file of six lines.
bool fits_after_replacing(const std::string& hunks, const std::string& old_text, const std::string& new_text) {
  const Text file("a\nb\nc\nd\ne\nf\n");
  const auto begin = file.view().find(old_text);
  HiddenChanges hidden;
  hidden.add_patch("diff --git a/x.py b/x.py\n--- a/x.py\n+++ b/x.py\n" + hunks);
  return hidden.fit_after("x.py", Change::make(file, {{{begin, begin + old_text.size()}, new_text}}).value());
}

}  // namespace

TEST_CASE("A fix must leave the lines and the context of a hidden change alone") {
  const std::string hunk = "@@ -3,3 +3,3 @@\n c\n-d\n+D\n e\n";
  CHECK(fits_after_replacing(hunk, "a\n", ""));
  CHECK(fits_after_replacing(hunk, "f", "F"));
  CHECK_FALSE(fits_after_replacing(hunk, "d", "x"));
  CHECK_FALSE(fits_after_replacing(hunk, "c", "xc"));
  CHECK_FALSE(fits_after_replacing("@@ -1,2 +1,2 @@\n-a\n+A\n b\n", "a", "new\na"));
}

TEST_CASE("A fix must not renumber the lines above a hidden insertion with no context") {
  const std::string hunk = "@@ -3,0 +4 @@\n+new\n";
  CHECK(fits_after_replacing(hunk, "a", "A"));
  CHECK(fits_after_replacing(hunk, "e\n", ""));
  CHECK_FALSE(fits_after_replacing(hunk, "a\n", ""));
}

}  // namespace fixwright
