#include <algorithm>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/report_builder.hpp"
#include "core/reports/report_format.hpp"
#include "core/reports/reviews/contract.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "core/system/files.hpp"

// Reads an evaluator's evaluation-report.json, with its feature's contract and progress file.
namespace fixwright {
namespace {

/// A failure's `location` may also be a URL route or a command, which must not be treated as a file.
bool names_a_file(const WrittenLocation& location, const std::string& root) {
  const auto& path = location.path;
  if (path.empty() || contains(path, "://")) return false;
  if (path_below(root, normal_path(join_path(root, path))) &&
      file_info(join_path(root, path)).kind == FileKind::regular)
    return true;
  return location.region.kind != Region::Kind::none && !contains(path, " ") && contains(name_of(path), ".");
}

class EvaluationReader {
public:
  EvaluationReader(Node value, ReportBuilder& builder) : builder_(builder) {
    evaluation_.feature = one_line(value["feature"].text());
    evaluation_.attempt = value["attempt"].integer().value_or(0);
    const auto directory = parent_of(builder.report().path);
    for (const auto& path : {value["contract"].text(), directory + "/contract.md"}) {
      const auto bytes = path.empty() || !evaluation_.contract.empty() ? std::nullopt : builder.read_beside(path);
      if (!bytes) continue;
      evaluation_.contract = relative(path);
      contract_ = read_contract(decoded(*bytes));
    }
    const auto feature_directory = evaluation_.contract.empty() ? relative(directory) : parent_of(evaluation_.contract);
    for (const auto* name : {"spec.md", "plan.md"}) documents_.push_back(join_path(feature_directory, name));
    for (const auto& path : {join_path(parent_of(feature_directory), "progress.json"),
                             std::string("docs/progress.json"), std::string("progress.json")}) {
      if (evaluation_.progress.empty()) read_progress(path);
    }
  }

  void read(const std::vector<Node>& failures) {
    builder_.report().evaluation = evaluation_;
    if (is_out_of_date_) {
      builder_.warn(
          fmt::format("{} is CLEAN in {}, so this report is out of date", evaluation_.feature, evaluation_.progress));
      builder_.hide(failures.size());
      return;
    }
    std::vector<std::vector<Node>> groups;
    std::map<std::pair<std::string, bool>, std::size_t> group_of;
    builder_.each(failures, [&](Node failure) {
      const auto group = group_of.try_emplace({ref_of(failure), is_test(failure)}, groups.size()).first->second;
      groups.resize(group_of.size());
      groups[group].push_back(failure);
    });
    for (const auto& group : groups) add(group);
  }

private:
  static bool is_test(Node failure) { return same_name(failure["kind"].view(), "test"); }
  static std::string ref_of(Node failure) { return one_line(failure.first_of({"ref", "kind"}).text()); }

  std::string relative(const std::string& path) const {
    return path_below(builder_.root(), real_path(join_path(builder_.root(), path))).value_or("");
  }

  void read_progress(const std::string& path) {
    auto bytes = builder_.read_beside(path);
    if (!bytes) return;
    evaluation_.progress = relative(path);
    const auto document = Document::parse(decoded(std::move(*bytes)));
    const auto feature = document ? document->root()["features"][evaluation_.feature] : Node();
    evaluation_.attempt = feature["attempt"].integer().value_or(evaluation_.attempt);
    is_out_of_date_ = !builder_.report().named && same_name(feature["state"].view(), "CLEAN");
  }

  /// Adds all the failures with the same `ref` as one finding, so that they get one commit.
  void add(const std::vector<Node>& failures) {
    ReportedFinding finding;
    auto review = std::make_shared<Review>();
    review->evaluation_check = ref_of(failures[0]);
    finding.id = review->evaluation_check;
    finding.rule = review->evaluation_check;
    finding.tool = "evaluator";
    finding.severity = Severity::high;
    // The failures of each attempt are new findings, even if their messages are the same.
    finding.distinction =
        Digest().add(builder_.report().digest).add(static_cast<std::uint64_t>(evaluation_.attempt)).value();
    for (const auto failure : failures) {
      const auto where = failure["location"].text();
      finding.description += failure["message"].text() + (where.empty() ? "" : " (" + where + ")") + '\n';
      if (failure["evidence"]) review->evidence += printable(failure["evidence"].text()) + '\n';
      const auto location = WrittenLocation::parse(where);
      if (names_a_file(location, builder_.root()))
        finding.places.push_back({builder_.file(location.path), location.region});
    }
    const auto criterion = std::ranges::find_if(
        contract_, [&](const auto& item) { return same_name(item.first, review->evaluation_check); });
    review->feature = evaluation_.feature;
    review->documents = documents_;
    review->test_failure = is_test(failures[0]);
    if (criterion != contract_.end()) review->criterion = printable(criterion->second);
    review->missing_from_contract =
        criterion == contract_.end() && !review->test_failure && !same_name(failures[0]["kind"].view(), "qa-finding");
    finding.review = std::move(review);
    builder_.add(std::move(finding), failures[0]["message"].text());
  }

  ReportBuilder& builder_;
  Evaluation evaluation_;
  std::map<std::string, std::string> contract_;
  Strings documents_;
  bool is_out_of_date_ = false;
};

bool is_evaluation_report(Node value) {
  return value["feature"] && (value["failures"].present() || value["pending"].present());
}

void read_evaluation_report(Node value, ReportBuilder& builder) {
  EvaluationReader(value, builder).read(value["failures"].items());
}

}  // namespace

const Format evaluation_format{is_evaluation_report, read_evaluation_report};

}  // namespace fixwright
