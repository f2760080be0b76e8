#include "core/pull_requests/review_threads.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "core/base/unicode.hpp"
#include "core/pull_requests/review_comment.hpp"
#include "core/pull_requests/thread_locator.hpp"
#include "core/reports/report_builder.hpp"

namespace fixwright {
namespace {

std::string author_of(const ThreadComment& comment) {
  return comment.author.empty() ? "ghost" : comment.author;
}

Region region_of_thread(const ThreadPlace& place) {
  if (place.first_line == 0) return {};
  return {.kind = Region::Kind::lines,
          .line = static_cast<std::uint32_t>(place.first_line),
          .end_line = static_cast<std::uint32_t>(place.last_line)};
}

/// The last line keeps its line end, or its lack of one, unless the lines are deleted.
ReportedEdit edit_for(std::string lines, const ThreadPlace& place, FileNumber file) {
  auto region = region_of_thread(place);
  if (lines.ends_with('\n')) {
    lines.pop_back();
  } else if (lines.empty() && place.text && std::ranges::count(place.text->view(), '\n') >= region.end_line) {
    ++region.end_line;
    region.end_column = 1;
  }
  return {.file = file, .region = region, .text = std::move(lines), .own_line_ends = true};
}

ReportedOption option_for(const ReviewComment::Suggestion& suggestion, const ThreadPlace& place, FileNumber file) {
  // gh rewrites an escape for a control character, so that `\u001b` in source code arrives as `\^[`.
  static const RE2 rewritten(R"(\\\^[@-_])");
  ReportedOption option;
  option.edits.push_back(edit_for(suggestion.lines, place, file));
  if (!place.uncertainty.empty()) {
    option.unsupported_reason = place.uncertainty;
    option.unsupported_code = Code::stale;
  } else if (RE2::PartialMatch(suggestion.lines, rewritten)) {
    option.unsupported_reason =
        "gh may have rewritten an escape sequence in the suggestion. Copy it from GitHub by hand";
  } else if (!suggestion.closed) {
    option.unsupported_reason =
        "the suggestion's block is never closed, so it may contain more than code. Apply it by hand";
  }
  return option;
}

/// Returns the end of the diff hunk, to show as evidence if the thread's lines cannot be shown in the file.
std::string end_of_hunk(const ReviewThread& thread) {
  constexpr std::ptrdiff_t max_lines = 20;
  auto lines = split_copies(thread.hunk, '\n');
  lines.erase(lines.begin(), lines.end() - std::min(max_lines, std::ssize(lines)));
  return printable(join(lines, "\n"));
}

class ThreadReader {
public:
  ThreadReader(Report& report, const RepoState& state, const std::string& forge_head)
      : builder_(report, state.root(), state.workspace().warn),
        reviewers_(state.workspace().config.reviewers),
        locator_(state, forge_head) {}

  void read(const ReviewThread& thread) {
    const auto place = locator_.locate(thread);
    const auto file = file_for(thread.path, place.text);
    const auto& opening = thread.comments[0];
    const bool has_edits = thread.subject == ReviewThread::Subject::new_lines;
    Review review{.is_thread = true, .opened_by_outsider = !opening.is_trusted(reviewers_)};
    if (!has_edits || !place.uncertainty.empty()) review.evidence = end_of_hunk(thread);

    ReportedFinding finding;
    for (const auto& comment : thread.comments) {
      const bool is_first = &comment == &opening;
      if (!is_first && (comment.is_draft || comment.is_hidden)) continue;
      const auto parsed = read_review_comment(comment.body);
      const bool trusted = comment.is_trusted(reviewers_);
      if (is_first) {
        finding.title = parsed.title.empty() ? title_without_prose(parsed) : parsed.title;
        finding.severity = parsed.severity;
      }
      if (has_edits) {
        for (const auto& suggestion : parsed.suggestions) {
          auto& option = finding.options.emplace_back(option_for(suggestion, place, file));
          option.label = "Take the suggestion of " + author_of(comment);
          option.safety = trusted ? Safety::unknown : Safety::manual;
          option.from_outsider = !trusted;
        }
      }
      const auto words = description_part(comment, trim(has_edits ? parsed.prose : parsed.text), is_first, trusted);
      finding.description += words;
      if (trusted) review.trusted_description += words;
    }
    review.trusted_description = printable(trim(review.trusted_description));
    finding.id = thread.id;
    finding.tool = author_of(opening);
    finding.rule_info = builder_.rule_link(thread.id, opening.url);
    finding.review = std::make_shared<Review>(std::move(review));
    finding.places.push_back({file, region_of_thread(place)});
    builder_.add(std::move(finding), {});
  }

private:
  static std::string title_without_prose(const ReviewComment& parsed) {
    return parsed.suggestions.empty() ? "Address a review comment" : "Apply the suggested change";
  }

  /// Returns what one comment adds to the finding's description.
  static std::string description_part(const ThreadComment& comment, std::string_view words, bool is_first,
                                      bool trusted) {
    if (words.empty()) return {};
    if (is_first) return std::string(words);
    return fmt::format("\n\n{}{} replied: {}", author_of(comment), trusted ? "" : " (an outsider)", words);
  }

  /// Threads on one file may refer to different versions of it, so each version gets its own entry in the report.
  FileNumber file_for(const std::string& path, const FileText& text) {
    auto& files = builder_.report().files;
    const auto [known, is_new] =
        files_.try_emplace({path, text ? text->id() : ""}, static_cast<FileNumber>(files.size()));
    if (is_new) files.push_back({.path = path, .source = text});
    return known->second;
  }

  ReportBuilder builder_;
  const Strings& reviewers_;
  ThreadLocator locator_;
  std::map<std::pair<std::string, std::string>, FileNumber> files_;
};

}  // namespace

Report read_threads(const PullRequest& pull_request, ReportInfo info, const RepoState& state) {
  Report report{std::move(info)};
  ThreadReader reader(report, state, pull_request.head);
  for (const auto& thread : pull_request.threads) reader.read(thread);
  return report;
}

}  // namespace fixwright
