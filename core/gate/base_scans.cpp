#include "core/gate/base_scans.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/git/scratch/sharing.hpp"
#include "core/state/stored_fix.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::string_view base_scans_directory = "bases";

bool has_expired(const StateDirectory& directory, const std::string& name) {
  constexpr std::int64_t day_ns = std::int64_t{24} * 3600 * 1'000'000'000;
  return file_info(directory.path(name)).modified_ns < now_ns() - day_ns;
}

/// Returns the paths whose modification times change when the source's tool is upgraded.
Strings installation_of(const Source& source, const std::string& root, const Strings& shared) {
  const auto command = trim(source.command);
  const auto program = command.substr(0, command.find_first_of(" \t\n"));
  Strings paths;
  for (const auto& directory : split_copies(search_path(), ':')) paths.push_back(join_path(directory, program));
  for (const auto& each : shared) {
    for (const auto* below : {"/bin", "/.bin", "/.package-lock.json"}) paths.push_back(join_path(root, each) + below);
  }
  return paths;
}

}  // namespace

BaseScans::BaseScans(RepoState state, ObjectId base, AskConsent ask, ShowActivity show, std::stop_token stop)
    : state_(std::move(state)),
      base_(std::move(base)),
      tree_(state_.workspace().repository().git().line({"rev-parse", base_ + "^{tree}"})),
      shared_(find_shared(state_.workspace().repository(), state_.workspace().config.share, state_.workspace().warn)),
      ask_(std::move(ask)),
      show_(std::move(show)),
      stop_(std::move(stop)) {}

std::string BaseScans::stored_name(const Source& source) const {
  Digest digest;
  digest.add(tree_).add(state_.workspace().config.setup).add(source.name).add(source.command).add(source.cwd);
  digest.add(source.output).add(source.pattern).add(nul_terminated(source.files));
  for (const auto& mapping : state_.workspace().config.path_mappings) digest.add(mapping.from).add(mapping.to);
  for (const auto& path : installation_of(source, state_.root(), shared_)) {
    const auto info = file_info(path, Links::follow);
    if (info.kind != FileKind::missing) digest.add(path).add(static_cast<std::uint64_t>(info.modified_ns));
  }
  return fmt::format("{}/{}", base_scans_directory, digest.hex());
}

std::optional<BaseScans::Scan> BaseScans::load(const std::string& name) const {
  const auto& directory = state_.workspace().state;
  if (has_expired(directory, name)) return std::nullopt;
  Scan scan;
  std::unordered_map<std::string, FileText> texts;
  const auto text_of = [&](const std::string& path, std::string_view id) -> FileText {
    if (id.empty()) return std::nullopt;
    if (const auto cached = texts.find(path); cached != texts.end()) return cached->second;
    // A file that is unchanged since the base need not be read from git.
    const auto& working = state_.disk_text(path);
    texts[path] = working && working->id() == id ? working : state_.text_at(base_, path);
    return texts[path];
  };
  bool has_texts = true;
  const bool is_valid = directory.read_json(name, [&](Node root) {
    if (!root["findings"].is_array()) fail("it has no list of findings");
    for (const auto node : root["unfinished"].items()) scan.unfinished.push_back(node.text());
    for (const auto node : root["findings"].items()) {
      const auto offset = [&](const char* key) { return static_cast<std::size_t>(node[key].integer().value_or(0)); };
      auto& anchor = scan.findings.emplace_back(
          FindingAnchor{node["tool"].text(), node["rule"].text(), node["title"].text(), read_bytes(node["path"])});
      anchor.text = text_of(anchor.path, node["text"].view());
      anchor.range = {offset("begin"), offset("end")};
      has_texts = has_texts && (anchor.text ? anchor.text->id() : "") == node["text"].view();
    }
  });
  return is_valid && has_texts ? std::optional(std::move(scan)) : std::nullopt;
}

void BaseScans::save(const std::string& name, const Scan& scan) const {
  const auto& directory = state_.workspace().state;
  for (const auto& each : list_directory(directory.path(base_scans_directory))) {
    if (const auto other = join_path(base_scans_directory, each); has_expired(directory, other))
      directory.remove(other);
  }
  JsonWriter out(JsonWriter::Layout::compact);
  out.open('{')
      .field("unfinished", scan.unfinished)
      .key("findings")
      .objects(scan.findings, [&](const FindingAnchor& anchor) {
        out.field("tool", anchor.tool).field("rule", anchor.rule).field("title", anchor.title);
        write_bytes(out.key("path"), anchor.path);
        out.field("text", anchor.text ? anchor.text->id() : "")
            .field("begin", anchor.range.begin)
            .field("end", anchor.range.end);
      });
  directory.write(name, out.close('}').finish());
}

Checkout& BaseScans::checkout() {
  if (checkout_) return *checkout_;
  if (!ask_()) fail("untrusted: {}.", ask_().refusal().cause);
  const auto& workspace = state_.workspace();
  checkout_.emplace(*ask_(), workspace.repository(), Checkout::base_slot, shared_, workspace.config.setup, stop_,
                    project_directories(workspace.config));
  constexpr int interval_ms = 50;
  const auto lock_path = parent_of(checkout_->directory()) + ".lock";
  lock_ = FileLock::try_take(lock_path);
  while (!lock_) {
    if (stop_.stop_requested()) fail("the scan was cancelled.");
    sleep_ms(interval_ms);
    lock_ = FileLock::try_take(lock_path);
  }
  return *checkout_;
}

BaseScans::Scan BaseScans::scan(const Source& source) {
  const auto listing = Listing::of_commit(state_.workspace().repository().git(), base_);
  Strings files;
  for (const auto& [path, entry] : listing.entries()) {
    if (entry.is_file() && source.covers(std::string(path))) files.emplace_back(path);
  }
  // The branch has added every file that the source covers.
  if (files.empty()) return {};
  std::ranges::sort(files);

  show_(fmt::format("scanning {:.7} with {}", base_, one_line(source.name)));
  const auto verdict = rescan(source, files, {.head = {base_, {}}}, checkout(), state_.workspace());
  if (const auto& failure = verdict.failure) {
    if (failure->code == Code::cancelled) fail("the scan was cancelled.");
    fail("nothing can be compared, since at the merge base {:.7} {}. Try its command in {}: {}\n{}", base_,
         failure->cause, join_path(checkout().directory(), source.cwd), source.command, failure->excerpt);
  }
  auto anchors = *verdict.findings;
  for (auto& anchor : anchors) anchor.title = replace_all(anchor.title, checkout().directory(), state_.root());
  return {std::move(anchors), verdict.unfinished};
}

BaseScans::Scan BaseScans::of(const Source& source) {
  const auto name = stored_name(source);
  if (auto cached = load(name)) return std::move(*cached);
  auto scanned = scan(source);
  save(name, scanned);
  return scanned;
}

void BaseScans::require_reads_checkout(const Source& source, const FindingAnchor& anchor) {
  const auto& directory = state_.workspace().state;
  const auto name = stored_name(source) + ".sees";
  if (!has_expired(directory, name)) return;
  const auto scan_with = [&](const FileText& text) {
    const Snapshot tree{.head = {base_, {}}, .overlay = {{anchor.path, FileChange::between(anchor.text, text)}}};
    const auto verdict = rescan_one(source, anchor.path, tree, checkout(), state_.workspace());
    if (stop_.stop_requested()) fail("the scan was cancelled.");
    return verdict.findings ? *verdict.findings : FindingAnchors();
  };
  if (ignores_the_checkout(anchor, scan_with)) {
    fail(
        "nothing can be compared, since the source `{}` gives the same findings whatever the folder that it runs in "
        "holds. Make its command use relative paths and no server: {}",
        source.name, source.command);
  }
  directory.write(name, "");
}

}  // namespace fixwright
