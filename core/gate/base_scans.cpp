#include "core/gate/base_scans.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"
#include "core/identity/titles.hpp"
#include "core/state/stored_fix.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr std::string_view base_scans_directory = "bases";

bool has_expired(const StateDirectory& directory, const std::string& name) {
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

BaseScans::BaseScans(RepoState state, ObjectId base, BaseCheckout& checkout, BasePackages packages)
    : state_(std::move(state)),
      base_(std::move(base)),
      tree_(state_.workspace().repository().git().line({"rev-parse", base_ + "^{tree}"})),
      checkout_(checkout),
      packages_(std::move(packages)) {}

std::string BaseScans::stored_name(const Source& source) {
  Digest digest;
  digest.add(tree_).add(state_.workspace().config.setup).add(source.name).add(source.command).add(source.cwd);
  digest.add(source.output).add(source.pattern).add(nul_terminated(source.files));
  digest.add(packages_.install).add(nul_terminated(packages_.withheld)).add(nul_terminated(packages_.expected));
  digest.add(packages_.moved_from).add(packages_.moved_to);
  // A scratch checkout is as sparse as the work tree.
  if (const auto& repository = state_.workspace().repository(); repository.config_flag("core.sparsecheckout"))
    digest.add(read_file(repository.git_dir() + "/info/sparse-checkout").value_or(""));
  for (const auto& mapping : state_.workspace().config.path_mappings) digest.add(mapping.from).add(mapping.to);
  for (const auto& path : installation_of(source, state_.root(), checkout_.shared().all())) {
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
    scan.is_whole = root["whole"].boolean().value_or(false);
    scan.shared_digest = root["shared"].text();
    for (const auto node : root["files"].items()) scan.files.insert(read_bytes(node));
    for (const auto node : root["unfinished"].items()) scan.unfinished.push_back(node.text());
    // Otherwise git would be started for each file that has changed or moved.
    Strings paths;
    for (const auto node : root["findings"].items()) paths.push_back(read_bytes(node["path"]));
    state_.prefetch_attributes(paths);
    for (const auto node : root["findings"].items()) {
      const auto offset = [&](const char* key) { return static_cast<std::size_t>(node[key].integer().value_or(0)); };
      auto& anchor = scan.findings.emplace_back(
          FindingAnchor{node["tool"].text(), node["rule"].text(), node["title"].text(), read_bytes(node["path"])});
      anchor.text = text_of(anchor.path, node["text"].view());
      anchor.range = {offset("begin"), offset("end")};
      for (const auto fix : node["fixes"].items()) anchor.fixes.push_back(fix.text());
      has_texts = has_texts && (anchor.text ? anchor.text->id() : "") == node["text"].view();
    }
  });
  return is_valid && has_texts ? std::optional(std::move(scan)) : std::nullopt;
}

std::optional<BaseScans::Scan> BaseScans::load_current(const std::string& name) {
  // The digest is taken even if nothing is cached, so that it tells how the directories were before the coming scan.
  const auto& digest = checkout_.shared_digest();
  auto scan = load(name);
  return scan && scan->shared_digest == digest ? std::move(scan) : std::nullopt;
}

void BaseScans::save(const std::string& name, const Scan& scan) const {
  const auto& directory = state_.workspace().state;
  for (const auto& each : list_directory(directory.path(base_scans_directory))) {
    if (const auto other = join_path(base_scans_directory, each); has_expired(directory, other))
      directory.remove(other);
  }
  JsonWriter out(JsonWriter::Layout::compact);
  out.open('{').field("whole", scan.is_whole).field("shared", checkout_.shared_digest());
  out.key("files").array(scan.files, [&](const std::string& path) { write_bytes(out, path); });
  out.field("unfinished", scan.unfinished).key("findings").objects(scan.findings, [&](const FindingAnchor& anchor) {
    out.field("tool", anchor.tool).field("rule", anchor.rule).field("title", anchor.title);
    write_bytes(out.key("path"), anchor.path);
    out.field("text", anchor.text ? anchor.text->id() : "")
        .field("begin", anchor.range.begin)
        .field("end", anchor.range.end)
        .field("fixes", anchor.fixes);
  });
  directory.write(name, out.close('}').finish());
}

BaseScans::Scan BaseScans::scan(const Source& source, Strings files) {
  std::erase_if(files, [&](const std::string& path) { return !source.covers(path); });
  // Every file that the source covers is newer than the base.
  if (files.empty()) return {};
  std::ranges::sort(files);

  auto& checkout = checkout_.get(base_, packages_);
  checkout_.show(fmt::format("scanning {:.7} with {}", base_, one_line(source.name)));
  const auto verdict = rescan(source, files, {.head = {base_, {}}}, checkout, state_.workspace());
  if (const auto& failure = verdict.failure) {
    if (failure->code == Code::cancelled) fail("the scan was cancelled.");
    fail("at {} ({:.7}), {}. Try its command in {}: {}\n{}", base_ == state_.head().commit ? "HEAD" : "the merge base",
         base_, failure->cause, join_path(checkout.directory(), source.cwd), source.command, failure->excerpt);
  }
  return {*verdict.findings, verdict.unfinished};
}

BaseScans::Scan BaseScans::of(const Source& source) {
  const auto name = stored_name(source);
  if (auto stored = load_current(name); stored && stored->is_whole) return std::move(*stored);
  const auto listing = Listing::of_commit(state_.workspace().repository().git(), base_);
  Strings files;
  for (const auto& [path, entry] : listing.entries()) {
    if (entry.is_file()) files.emplace_back(path);
  }
  auto scanned = scan(source, std::move(files));
  scanned.is_whole = true;
  save(name, scanned);
  return scanned;
}

BaseScans::Scan BaseScans::of(const Source& source, const std::set<std::string>& files) {
  if (!takes_files(source)) return of(source);
  const auto name = stored_name(source);
  auto known = load_current(name).value_or(Scan());
  std::set<std::string> missing;
  for (const auto& path : files) {
    if (!known.has(path) && state_.text_at(base_, path)) missing.insert(path);
  }
  if (missing.empty()) return known;
  auto scanned = scan(source, {missing.begin(), missing.end()});
  std::ranges::move(scanned.unfinished, std::back_inserter(known.unfinished));
  for (auto& anchor : scanned.findings) {
    // A finding in another file would be added again when that file is scanned.
    if (missing.contains(anchor.path)) known.findings.push_back(std::move(anchor));
  }
  known.files.merge(missing);
  save(name, known);
  return known;
}

std::optional<BaseScans::Scan> BaseScans::cached(const Source& source, const std::set<std::string>& files) {
  auto known = load(stored_name(source));
  const auto is_known = [&](const std::string& path) { return known->has(path); };
  return known && std::ranges::all_of(files, is_known) ? known : std::nullopt;
}

bool BaseScans::ignores_checkout(const Source& source, const FindingAnchor& anchor) {
  const auto& directory = state_.workspace().state;
  const auto name = stored_name(source) + ".sees";
  if (!has_expired(directory, name)) return false;
  const auto scan_with = [&](const FileText& text) {
    const Snapshot tree{.head = {base_, {}}, .overlay = {{anchor.path, FileChange::between(anchor.text, text)}}};
    const auto verdict = rescan_one(source, anchor.path, tree, checkout_.get(base_, packages_), state_.workspace());
    if (checkout_.stop().stop_requested()) fail("the scan was cancelled.");
    return verdict.findings ? *verdict.findings : FindingAnchors();
  };
  if (ignores_the_checkout(anchor, scan_with)) return true;
  directory.write(name, "");
  return false;
}

FindingAnchors with_current_paths(FindingAnchors anchors, const RenamedFiles& renames) {
  if (renames.empty()) return anchors;
  const TitleRenamer titles(renames);
  for (auto& anchor : anchors) {
    const auto renamed = renames.find(anchor.path);
    auto title = titles.renamed(anchor.rule, anchor.title);
    if (renamed != renames.end()) {
      // The finding's own path is recognised even if it is not a single word.
      if (title == anchor.title) title = replace_all(title, anchor.path, renamed->second);
      anchor.path = renamed->second;
    }
    anchor.title = std::move(title);
  }
  return anchors;
}

FindingAnchor comparable_anchor(const Finding& finding, const std::string& root) {
  auto anchor = FindingAnchor::of(finding);
  anchor.id.clear();
  anchor.path = path_below(root, anchor.path).value_or(anchor.path);
  return anchor;
}

FindingAnchors comparable_anchors(const Findings& findings, const std::string& root) {
  FindingAnchors anchors;
  for (const auto& finding : findings) anchors.push_back(comparable_anchor(finding, root));
  return anchors;
}

}  // namespace fixwright
