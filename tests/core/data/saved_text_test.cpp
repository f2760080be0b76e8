#include "core/data/saved_text.hpp"

#include "core/config/config.hpp"
#include "core/data/json_writer.hpp"
#include "core/data/yaml.hpp"
#include "tests/core/reports/read.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/test_repo.hpp"

namespace fixwright::test {
namespace {

std::string values_in(std::string bytes) {
  const auto values = parse_saved(std::move(bytes));
  Strings all;
  for (const auto root : values.roots) all.push_back(root.json());
  return join(all, " ");
}

template <typename Unit>
std::string bytes_of(const Unit* text, bool big_endian) {
  std::string bytes;
  for (const unsigned unit : std::basic_string_view(text)) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i));
  }
  return bytes;
}

TEST_CASE("saved JSON and YAML read the same however they were saved") {
  const std::string json = "{\n  \"a\": [\"é\\n\", 1]\n}\n";
  const std::string yaml = "a:\n  - |\n    é\n  - 1\n";
  for (const auto& text : {json, yaml}) {
    const std::string language = text == json ? "json" : "yaml";
    for (const auto& saved : Strings{
             text,
             "\uFEFF" + text,
             replace_all(text, "\n", "\r\n"),
             replace_all(text, "\n", "\r"),
             "Here it is:\n\n```" + language + '\n' + text + "```\nAnything else?\n",
             "Here it is:\n~~~" + language + '\n' + text + "~~~\n",
             "```sh\nrun --it\n```\n```" + upper(language) + '\n' + text + "```",
             "```\n" + text + "```\n",
             "\n> app@1.0.0 lint\n> review\n\n" + text,
         }) {
      CAPTURE(saved);
      CHECK(values_in(saved) == R"({"a":["é\n",1]})");
    }
  }
}

TEST_CASE("saved text may be UTF-16 or UTF-32, with or without a BOM") {
  for (const bool big_endian : {false, true}) {
    CHECK(values_in(bytes_of(u"\uFEFF[\"é😀\"]", big_endian)) == R"(["é😀"])");
    CHECK(values_in(bytes_of(u"[\"é😀\"]", big_endian)) == R"(["é😀"])");
    CHECK(values_in(bytes_of(U"\uFEFF[\"é😀\"]", big_endian)) == R"(["é😀"])");
    CHECK(values_in(bytes_of(U"[\"é😀\"]", big_endian)) == R"(["é😀"])");
    CHECK(decoded(bytes_of(u"I’ve 😀", big_endian)) == "I’ve 😀");
    CHECK(decoded(bytes_of(u"\uFEFF", big_endian)).empty());
    CHECK(decoded(bytes_of(u"ab", big_endian) + std::string(2, '\0') + bytes_of(u"c", big_endian) + '\n') ==
          std::string("ab\0c", 4));
  }
}

TEST_CASE("saved JSON is found among log lines, and none of several values is lost") {
  CHECK(values_in("[INFO] started\n[1/4] Resolving\n{\"a\":1}\nwarning: done\n[{}]") == R"({"a":1} [{}])");
  CHECK(values_in("{\"a\":1}{\"a\":2},\n  {\"a\":3}\n") == R"({"a":1} {"a":2} {"a":3})");
  CHECK(values_in("\uFEFF{\"a\":1}\n\uFEFF{\"a\":2}\n") == R"({"a":1} {"a":2})");
  CHECK(values_in("Scan finished\n    {\"a\":1}\nBye\n") == R"({"a":1})");
  CHECK(values_in("a: |\n  {\"b\":1}\n") == R"({"a":"{\"b\":1}\n"})");
}

TEST_CASE("a YAML list in flow style is not taken for broken JSON") {
  CHECK(values_in("[{id: A, line: 2}, { id: B }]\n") == R"([{"id":"A","line":2},{"id":"B"}])");
}

TEST_CASE("saved JSON may have comments, trailing commas, NaN, huge numbers and lone surrogates") {
  CHECK(values_in("{/* a */ \"a\": [1, 2,], // b\n \"b\": \"// ,]\",}") == R"({"a":[1,2],"b":"// ,]"})");
  CHECK(values_in(R"({"a": NaN, "b": -Infinity, "c": "NaN"})") == R"({"a":[],"b":[],"c":"NaN"})");
  CHECK(values_in(R"(["\ud83d x \ude00 \ud83d\ude00 \\ud83d"])") == "[\"\uFFFD x \uFFFD 😀 \\\\ud83d\"]");
  CHECK(parse_saved(R"({"a": 123456789012345678901234567890, "b": 1})").roots[0]["b"].integer() == 1);
  CHECK(values_in("[[18446744073709551615, -9223372036854775808, 0.1234567890123456, 1E2,]]") ==
        values_in("[[18446744073709551615, -9223372036854775808, 0.1234567890123456, 1E2]]"));
}

TEST_CASE("saved text that cannot be read is refused with the place and the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "it is empty"},
      {"banner\n{\"findings\": [\n{\"id\": 1", "line 3: the JSON is cut off"},
      {"{\"findings\": [\n{\"id\" 1}]}", "line 2, column 7: it is not valid JSON. Missing a colon"},
      {"[\"a\\", "line 1: the JSON is cut off"},
      {"[\"caf\xC3", "line 1: the JSON is cut off"},
      {"[\"caf\xE9\"]", "line 1, column 6: it is not UTF-8"},
      {"[\"C:\\dir\"]", "line 1, column 5: it is not valid JSON. Invalid escape"},
      {"{\"findings\": [{\"title\": \"a\nb\"}]}", "raw line break"},
      {"{\"findings\": [{\"title\": \"caf\xE9\"}]}", "not UTF-8"},
      {"findings:\n- title: caf\xE9\n", "not UTF-8"},
      {"\x1F\x8B\x08", "compressed"},
      {bytes_of(u"[\"\xD83D\"]", false), "not valid UTF-16"},
      {"findings:\n\t- id: A\n\t  title: B\n", "not tabs"},
      {"findings:\n  - id:\u00A0A\n    title: B\n", "no-break spaces"},
      {"findings:\n\u00A0\u00A0- id: A\n", "line 2: it is indented with no-break spaces"},
      {"findings:\n  - title: Bug: null session\n", "Put quotes around"},
      {"findings:\n  - id: A\n    title: B\n    id: C\n", "line 4: `id` is given twice"},
      {"findings:\n  - new: &mut self\n", "line 2: a value starts with `&`"},
      {"findings:\n  - new: !done and ready\n", "line 2: a value starts with `!`"},
      {"fix_policy: {}", "it is a policy"},
      {"user_selections: []", "it is a selections file"},
      {R"({"plan_id": 1})", "it is a fix plan"},
      {R"({"results": [{"check_id": "a"}]})", "--sarif"},
      {"<?xml version='1.0'?><testsuites/>", "not a findings report"},
  };
  for (const auto& [bytes, cause] : cases) {
    CAPTURE(bytes);
    CHECK_CONTAINS(refusal_of(bytes), cause);
    CHECK(refusal_of(bytes).starts_with("report: "));
  }
}

TEST_CASE("YAML keeps each scalar's spelling, and follows aliases and merges") {
  CHECK(values_in("[007, 1.10, 12, '12', no, true, ~]") == R"(["007","1.10",12,"12","no",true,null])");
  CHECK(values_in("a: \"x\\_y\\Nz\\u00e9\"") == "{\"a\":\"x\u00A0y\u0085zé\"}");
  const auto values = parse_saved("a: &a {x: &one 1, y: 2}\nb:\n  <<: *a\n  y: *one\n");
  CHECK(values.roots[0]["b"]["x"].integer() == 1);
  CHECK(values.roots[0]["b"]["y"].integer() == 1);
}

TEST_CASE("written YAML and JSON read back as the same value") {
  const std::string json = R"({"a":["1234567","12e4567","no","","a: b #c","é\n\t\"\\",5,null,true,[],{}]})";
  const auto document = Document::parse(json).value();
  CHECK(values_in(to_yaml(document.root())) == json);
  CHECK(values_in(JsonWriter().node(document.root()).finish()) == json);
  CHECK(json_string("\xFF\x1b") == "\"\uFFFD\\u001b\"");
  // These sequences are truncated, overlong and a surrogate. Each invalid byte becomes one U+FFFD.
  CHECK(json_string("\xE2\x82 \xC0\x80 \xED\xA0\x80") == "\"\uFFFD\uFFFD \uFFFD\uFFFD \uFFFD\uFFFD\uFFFD\"");
  CHECK(json_string("\x7F\u009B") == R"("\u007f\u009b")");
}

TEST_CASE("a node is lenient about case, types and missing values") {
  const auto document = Document::parse(R"({"End-Line": " 12 ", "f": 3.0, "g": 3.5, "on": "Yes", "one": "x"})").value();
  const auto root = document.root();
  CHECK(root["end_line"].integer() == 12);
  CHECK(root["f"].integer() == 3);
  CHECK_FALSE(root["g"].integer());
  CHECK(root["on"].boolean() == true);
  CHECK(root["one"].texts() == Strings{"x"});
  CHECK(root["no"]["such"].at(3).items().empty());
}

TEST_CASE("limits: nesting is read up to 200 levels and refused past them") {
  const auto nested = [](std::size_t levels) { return std::string(levels, '[') + std::string(levels, ']'); };
  CHECK(values_in(nested(200)) == nested(200));
  for (const auto& bytes : {nested(202), nested(200'000), "a: " + nested(202), "a: " + nested(200'000),
                            "banner\n" + std::string(200'000, '['), replace_all(std::string(300, '-'), "-", "- ")}) {
    CHECK_CONTAINS(refusal_of(bytes), "limit of 200 levels");
  }
}

TEST_CASE("limits: YAML aliases cannot expand without bound") {
  std::string yaml = "a0: &a0 [x, x]\n";
  for (int n = 1; n < 60; ++n) yaml += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", n, n - 1);
  CHECK_CONTAINS(refusal_of(yaml), "aliases expand past the limit");
  CHECK_CONTAINS(refusal_of("a: &a [*a]"), "refers to itself");
}

TEST_CASE("limits: a report past 2 GiB and a config past 1 MiB are refused by name") {
  const TestRepo repo{{{"a.c", "a\n"}}};
  repo.sh("truncate -s 2049M \"$SIDE/huge.json\"");
  CHECK_CONTAINS(repo.fixwright({"list", repo.side + "/huge.json"}, 2).err, "huge.json");
  repo.write("fixwright.toml", '#' + std::string(max_config_size, 'x'));
  const auto errors = repo.fixwright({"list", repo.report("[]")}, 2).err;
  CHECK_CONTAINS(errors, "fixwright.toml");
  CHECK_CONTAINS(errors, "1 MiB");
}

}  // namespace
}  // namespace fixwright::test
