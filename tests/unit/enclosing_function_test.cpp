#include "core/text/enclosing_function.hpp"

#include <string>

#include "tests/support/catch.hpp"

namespace fixwright::test {
namespace {

std::string function_around_here(const std::string& text) {
  return std::string(enclosing_function(text, text.find("here")).name);
}

TEST_CASE("enclosing function: it is found in the usual languages") {
  for (const auto* text :
       {"class A:\n    async def f(\n        self,\n    ):\n# why\n        if x:\n            here\n",
        "def g():\n    def f(here):\n        pass\n",
        "def f():\r\n    def g():\r\n        pass\r\n\r\n    call(\r\n        here)\r\n",
        "export const f = async (a) => {\n  each(a, () => {\n    here;\n  });\n};\n",
        "class A {\n  f(a: number): void {\n    for (;;) {\n      here;\n    }\n  }\n}\n",
        "static int\nf(void)\n{\n\tif (a) {\n\t} else if (b) {\n\t\there;\n\t}\n}\n",
        "void f() {  // why\n  here;\n}\n", "func (s *Shop) f() {\n\there\n}\n",
        "pub fn f<T>(a: T) {\n    here\n}\n"}) {
    CAPTURE(text);
    CHECK(function_around_here(text) == "f");
  }
}

TEST_CASE("enclosing function: code outside a function has none") {
  CHECK(function_around_here("def f():\n    pass\nif x:\n    here\n").empty());
  CHECK(function_around_here("here").empty());
  CHECK(enclosing_function("", 0).name.empty());
}

}  // namespace
}  // namespace fixwright::test
